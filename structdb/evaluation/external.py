"""Summaries from other systems: reading them, and matching them to stored items."""

from __future__ import annotations

import io
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from structdb.arguments import FilePath, Rows
from structdb.errors import BadInput, UsageError
from structdb.evaluation.config import ExperimentConfig, short_hash
from structdb.evaluation.items import Items
from structdb.evaluation.row_order import by_rows
from structdb.loaders.columns import PAPER_ID, USUAL, plain_name
from structdb.loaders.csv_table import cell_value, csv_rows
from structdb.loaders.keys import bare_key
from structdb.loaders.records import first_scalar
from structdb.loaders.tables import CSV_SUFFIXES, dict_rows
from structdb.overlap.lines import break_at_sentences, break_at_separators
from structdb.store.engines.connection import Connection
from structdb.store.items import Item
from structdb.text.normalize import normalize
from structdb.text.tokens import first_words
from structdb.textfile import read_text

Systems = dict[str, dict[str, str]]  # summaries, by system and item
UNKNOWN = "unknown or ambiguous in the file"
MISSING = "missing from the file"
_ID_FIELDS = ("item", *USUAL["key"], PAPER_ID)
# Beside a prediction, `summary` is the reference.
_SUMMARY_FIELDS = ("prediction", "predicted_summary", "generated_summary", "summary")


@dataclass
class ExternalSummaries:
    """Each system's summaries, by item id or key."""

    systems: Systems = field(default_factory=dict)
    by_row: bool = False  # they have no ids, and stand under their row's number
    labels: list[str] = field(default_factory=list)  # of those rows, in a pandas index

    @staticmethod
    def read(source: FilePath | Rows | Iterable[str], name: str | None = None) -> ExternalSummaries:
        """JSON Lines, a JSON array, CSV, or records: an id, `summary`, and perhaps `method`.

        Records without ids, strings, and the lines of a text file are in the order of the loaded rows.
        """
        if isinstance(source, str | PathLike):
            where, default, records = f"{source}, ", Path(source).stem, _records(source)
        else:
            rows = enumerate(_memory_records(source), 1)
            where, default, records = "", "outside", ((f"record {n}", row) for n, row in rows)
        external = ExternalSummaries(labels=_index_labels(source))
        for place, record in records:
            given = record if isinstance(record, Mapping) else {"summary": record}
            row = {plain_name(name): value for name, value in given.items()}
            item = bare_key(first_scalar(row, *_ID_FIELDS))
            if not external.systems:
                external.by_row = row.keys().isdisjoint(_ID_FIELDS)
            summary = next((row[name] for name in _SUMMARY_FIELDS if name in row), None)
            if isinstance(summary, list) and all(isinstance(line, str) for line in summary):
                summary = "\n".join(summary)
            if bool(item) == external.by_row or not isinstance(summary, str):
                raise BadInput(
                    f"{where}{place}: a record needs `item` or `key`, and `summary` as text. "
                    "Records in row order all go without a key."
                )
            system = normalize(str(row.get("method") or row.get("system") or name or default))
            texts = external.systems.setdefault(system, {})
            if item in texts:
                raise BadInput(
                    f"{where}{place}: a second summary of {item} by {system}. Name each in `method`."
                )
            texts[item or str(len(texts))] = break_at_separators(summary)
        if not external.systems:
            raise BadInput(f"There are no summaries in {source if where else 'the records'}.")
        if name and normalize(name) not in external.systems:
            raise UsageError("--name does not apply, since every summary names its system in `method`.")
        return external

    def match(
        self, db: Connection, items: Items, tested: list[Item], config: ExperimentConfig
    ) -> tuple[Systems, list[Item]]:
        """Summaries by system and item id, and the items that all systems cover. Others count as skipped."""
        by_name: dict[str, set[str]] = defaultdict(set)
        for item in tested:
            by_name[item.key].add(item.id)
            for key in (item.key, items.entries[item.summary_id].key):
                by_name[key.lower()].add(item.id)
        by_name.update({item.id.lower(): {item.id} for item in tested})
        languages = {item.id: item.language for item in tested}
        left_out = {id_ for ids in items.skipped.values() for id_ in ids}
        taken = {method.name for method in config.chosen}
        matched: Systems = {}
        unknown = []
        for system, texts in self.systems.items():
            own = matched[f"{system} (outside)" if system in taken else system] = {}
            for name, text in self._named(db, tested, texts).items():
                if len(ids := by_name.get(name) or by_name[name.lower()]) == 1:
                    if (id_ := next(iter(ids))) in own:
                        raise BadInput(f"{system} has two summaries of {id_}, under different names.")
                    own[id_] = _cut(break_at_sentences(text, languages[id_]), config.budget.words)
                elif name not in left_out:
                    unknown.append(name)
        covered = set.intersection(*map(set, matched.values()))
        if not covered:
            raise BadInput(
                f"No stored item has a summary from every system in the file. Items have ids such as "
                f"{min(languages)}; the file has {next(iter(next(iter(self.systems.values()))))}."
            )
        for reason, listed in (
            (UNKNOWN, sorted(set(unknown))),
            (MISSING, sorted(i.id for i in tested if i.id not in covered)),
        ):
            if listed:
                items.skipped[reason] = listed
        systems = {system: {id_: texts[id_] for id_ in covered} for system, texts in matched.items()}
        return systems, [item for item in tested if item.id in covered]

    def _named(self, db: Connection, tested: list[Item], texts: dict[str, str]) -> Mapping[str, str]:
        """Where an index gave the items their keys, it still holds after its frame was sorted."""
        if not self.by_row:
            return texts
        if len(self.labels) == len(texts) and {item.key for item in tested} <= set(self.labels):
            return dict(zip(self.labels, texts.values(), strict=True))
        return by_rows(db, tested, [*texts.values()])


def signature_parts(systems: Systems, tested: list[Item], config: ExperimentConfig) -> dict[str, str]:
    """What other systems' summaries change in a signature."""
    texts = sorted(sorted((item.digest, own[item.id]) for item in tested) for own in systems.values())
    whole = "outside=whole" + f",methods={config.budget}" * bool(config.chosen)
    return {"outside": short_hash(texts), "budget": str(config.budget) if config.budget.words else whole}


def _cut(text: str, budget: int | None) -> str:
    return first_words(text, budget) if budget else text


def _memory_records(data: Rows | Iterable[str]) -> Iterable[object]:
    import pandas as pd
    import pyarrow as pa

    if isinstance(data, Mapping):
        if _names_summary([plain_name(name) for name in data]):
            return dict_rows(data)
        return ({"key": key, "summary": summary} for key, summary in data.items())
    if isinstance(data, pd.DataFrame):
        return list(data.to_dict("records"))
    if hasattr(data, "columns") or not isinstance(data, Iterable):  # a table that speaks Arrow
        return list(pa.table(data).to_pylist())
    return data


def _index_labels(data: object) -> list[str]:
    """Nothing for an index that only counts the rows, or that cannot tell them apart."""
    import pandas as pd

    if not isinstance(data, pd.DataFrame | pd.Series):
        return []
    if not data.index.is_unique or data.index.equals(pd.RangeIndex(len(data))):
        return []
    return list(map(str, data.index))


def _records(path: FilePath) -> Iterator[tuple[str, object]]:
    # A language model's answer comes inside a Markdown fence.
    text = re.sub(r"\A\s*```\w*$|^```\s*\Z", "", read_text(path), flags=re.MULTILINE)
    line = 0
    try:
        if re.match(r'\s*\[\s*[\[\]{"]', text):
            yield from ((f"record {n}", record) for n, record in enumerate(json.loads(text), 1))
        elif re.match(r"\s*\{", text):
            for line, row in enumerate(text.split("\n"), 1):
                if row.strip():
                    yield f"line {line}", json.loads(row)
        elif Path(path).suffix.lower() in CSV_SUFFIXES or _has_headings(text):
            yield from _csv_records(path, text)
        elif text.strip():
            yield from ((f"line {n}", row) for n, row in enumerate(text.removesuffix("\n").split("\n"), 1))
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}, line {line or error.lineno}: not valid JSON ({error.msg}).") from None
    except RecursionError as error:
        raise BadInput(f"{path}: not valid JSON ({error}).") from None


def _names_summary(headings: Collection[str]) -> bool:
    return any(name in headings for name in _SUMMARY_FIELDS)


def _has_headings(text: str) -> bool:
    """Is it a table, whatever the file is called?"""
    for at, line in enumerate(text.split("\n", 20)[:20]):
        cells = [plain_name(cell.strip(' "')) for cell in re.split("[,;\t]", line)]
        if any(name in cells for name in _ID_FIELDS) and (not at or _names_summary(cells)):
            return True
    return False


def _csv_records(path: FilePath, text: str) -> Iterator[tuple[str, object]]:
    try:
        rows = list(csv_rows(io.StringIO(text), _names_summary))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    for line, cells, fault in rows:
        if not _names_summary(cells):
            raise BadInput(f"{path} is neither JSON Lines nor CSV with the headings `key` and `summary`.")
        if fault:
            raise BadInput(f"{path}, line {line}: {fault}")
        yield f"line {line}", {name: cell_value(cell) for name, cell in cells.items()}
