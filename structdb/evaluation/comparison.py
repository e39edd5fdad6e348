"""Stored runs on the same items as one table, with paired tests across them."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral

import pandas as pd

from structdb.errors import Note, StructdbError, UsageError
from structdb.evaluation.results import Result, parse_report
from structdb.evaluation.rows import method_of
from structdb.store import runs
from structdb.store.engines.connection import Connection


def compare(db: Connection, numbers: Sequence[int], baseline: str | None, statistic: str | None) -> Result:
    """A method that several of them hold is named with its run: `2:lead`."""
    if not all(isinstance(number, Integral) for number in numbers):
        raise UsageError("Give runs by their numbers, such as `result.run`.")
    if len(set(numbers)) != len(numbers) or len(numbers) < 2:
        raise UsageError("Name two or more different runs. See: structdb runs")
    results = [Result.read(db, int(number)) for number in numbers]
    first = results[0]
    for other in results[1:]:
        _check_alike(db, first, other)
    measures = _shared_measures(results)
    held_by = Counter(name for result in results for name in set(map(method_of, result.methods)))
    names = {
        result.run: {m: f"{result.run}:{m}" if held_by[method_of(m)] > 1 else m for m in result.methods}
        for result in results
    }
    methods = [name for own in names.values() for name in own.values()]
    scores = pd.concat(r.per_item.assign(method=r.per_item["method"].map(names[r.run])) for r in results)
    baseline = baseline or first.baseline
    baseline, statistic = parse_report(
        methods, names[first.run].get(baseline, baseline), statistic or first.statistic
    )
    return replace(
        first,
        signature="\n".join(f"run {result.run}: {result.signature}" for result in results),
        methods=methods,
        baseline=baseline,
        statistic=statistic,
        per_item=scores[scores["measure"].isin(measures)].reset_index(drop=True),
        other_measures={name: how for name, how in first.other_measures.items() if name in measures},
        scored_whole=[names[result.run][m] for result in results for m in result.scored_whole],
        command=None,
    )


def _rouge(result: Result) -> str:
    return "|".join(part for part in result.signature.split("|") if part.startswith(("rouge:", "combine:")))


def _check_alike(db: Connection, first: Result, other: Result) -> None:
    both = f"Runs {first.run} and {other.run}"
    for result in (result for result in (first, other) if result.status != "complete"):
        raise StructdbError(f"Run {result.run} is outdated: its documents have changed. Run it again.")
    one, two = runs.scored_items(db, first.run), runs.scored_items(db, other.run)
    if one != two:
        raise StructdbError(
            f"{both} have {len(one):,} and {len(two):,} items, of which {len(one & two):,} are the same in "
            "text and reference. A paired test needs the same items: run the methods in one experiment."
        )
    if _rouge(first) != _rouge(other):
        raise StructdbError(f"{both} were scored with {_rouge(first)} and {_rouge(other)}. Use one for both.")


def _shared_measures(results: Sequence[Result]) -> set[str]:
    """Those that every run has, in a version that is known to be the same."""
    held = [set(result.per_item["measure"]) for result in results]
    shared = {
        name
        for name in set.intersection(*held)
        if name not in results[0].other_measures
        or all(r.other_measures[name].is_like(results[0].other_measures[name]) for r in results)
    }
    if lost := sorted(set.union(*held) - shared):
        message = f"Left out, as not every run has it under the same version: {', '.join(lost)}."
        warnings.warn(message, Note, stacklevel=2)
    return shared
