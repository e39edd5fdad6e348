"""Results go to stdout, and everything else to stderr."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd

    from structdb import LoadReport

_NAMED = 10


def note(message: str) -> None:
    # File names may hold characters that would drive the terminal.
    click.echo(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", message), err=True)


def print_rows(frame: pd.DataFrame, format: str) -> None:
    from structdb.tables import render

    click.echo(render(frame, format))


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


def some(names: list[str]) -> str:
    rest = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + rest


def note_problems(report: LoadReport) -> None:
    skipped: dict[str, list[str]] = {}
    for problem in report.skipped:
        skipped.setdefault(problem.reason, []).append(problem.name)
    for reason, names in skipped.items():
        note(f"Skipped ({reason}): {some(names)}")
    for problem in report.refused:
        note(f"Refused {problem.name}: {problem.reason}")
