"""A call's options as a run stores them, with the command that repeats it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING

from structdb.api.options import FILE_OPTIONS, flag, given
from structdb.discovery import PLUGINS
from structdb.metrics.registry import all_metrics

if TYPE_CHECKING:
    from structdb.evaluation.config import ExperimentConfig


def _word(name: str, value: object) -> str | None:
    """As a command line takes it; None for what exists only in this process."""
    if isinstance(value, str | PathLike):
        is_file = name in FILE_OPTIONS and value not in ("keep", "drop") and os.path.exists(value)
        return os.path.abspath(value) if is_file else str(value)
    if isinstance(value, int | float):
        return str(value)
    return ",".join(map(str, value)) if isinstance(value, Iterable) and name not in FILE_OPTIONS else None


def describe_call(
    command: str, paths: Sequence[str | None], options: Mapping[str, object], config: ExperimentConfig
) -> dict[str, object]:
    """Defaults are spelled out where a later release might change them. The store is left out, as its URL
    may hold a password. A path is None where Python objects took a file's place.
    """
    chosen = given(options)
    if chosen.pop("view", None):
        chosen |= given(config.view.arguments())
    chosen |= {
        "methods": [method.name for method in config.chosen],
        "measures": [*config.rouge_measures, *(measure.name for measure in config.other_measures)],
        "seed": config.seed,
    }
    chosen |= {"features": config.features} if config.features else {}
    chosen |= {name: getattr(config.where, name) for name in vars(config.where) if name in chosen}
    values = {
        name: value if value is True else _word(name, value)
        for name, value in chosen.items()
        if value is not False and (name == "methods" or not (isinstance(value, tuple) and not value))
    }
    words = [command, *("FILE" if path is None else os.path.abspath(path) for path in paths)]
    for name, value in values.items():
        words += [flag(name)] if value is True else [flag(name), "FILE" if value is None else str(value)]
    plugins = PLUGINS or ["FILE"] * _uses_own_code(config)
    words += [word for path in plugins for word in ("--plugin", path)]
    remark = "  # FILE stands for what was given in Python" * ("FILE" in words)
    return {"command": f"structdb {shlex.join(words)}{remark}", "options": values}


def _uses_own_code(config: ExperimentConfig) -> bool:
    metrics = [all_metrics().get(name) for method in config.chosen for name in config.features_of(method)]
    return (
        any(not method.is_builtin for method in config.chosen)
        or any(measure.function for measure in config.other_measures)
        or any(metric and not metric.is_builtin for metric in metrics)
    )
