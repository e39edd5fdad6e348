"""Rows as text, in each output format. Whatever a cell holds stays text."""

from __future__ import annotations

import csv
import io
import json
import math
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Rows = Sequence[Sequence[Any]]
FORMULA_START = r"^\s*[=+\-@]|^[\t\r]"
# Without these classes, a notebook typesets whatever stands between two dollar signs.
NOT_MATHS = "tex2jax_ignore mathjax_ignore"
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
}
_LATEX |= {"|": r"\textbar{}", "[": "{[}", "]": "{]}"} | {mark: "\\" + mark for mark in "&%$#_{}"}


def spreadsheet_safe(value: object) -> object:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    return "'" + value if isinstance(value, str) and re.match(FORMULA_START, value) else value


def to_frame(table: pa.Table) -> pd.DataFrame:
    """Alike from both engines: no Decimal objects, and integers stay integers beside a NULL."""
    import pandas as pd
    import pyarrow as pa

    columns = []
    for column in table.columns:
        if pa.types.is_dictionary(column.type):  # an ENUM
            column = column.cast(column.type.value_type)
        if pa.types.is_decimal(column.type):
            whole = column.type.scale <= 0 and all(abs(v) < 2**63 for v in column.drop_null().to_pylist())
            column = column.cast(pa.string()).cast(pa.int64() if whole else pa.float64())
        if pa.types.is_nested(column.type):
            columns.append(pd.Series(column.to_pylist(), dtype=object))
        elif pa.types.is_signed_integer(column.type):
            mapper = {pa.int64(): pd.Int64Dtype()}.get if column.null_count else None
            columns.append(column.cast(pa.int64()).to_pandas(types_mapper=mapper))
        else:
            columns.append(column.to_pandas())
    frame = pd.DataFrame(dict(enumerate(columns)))
    frame.columns = _distinct(table.column_names)
    return frame


def _distinct(names: Sequence[str]) -> list[str]:
    """A repeated column name would lose a column in JSON."""
    result: list[str] = []
    for name in names:
        candidates = (name if n == 1 else f"{name}_{n}" for n in range(1, 2 * len(names) + 1))
        result.append(next(c for c in candidates if c not in result and (c == name or c not in names)))
    return result


def rows_of(frame: pd.DataFrame) -> Rows:
    """Plain Python values, with None for what is missing."""
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.1f}"
    return "" if value is None else re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(value))


def _is_number(value: object) -> bool:
    return value is None or (isinstance(value, int | float) and not isinstance(value, bool))


def _table(names: Sequence[str], rows: Rows) -> str:
    columns = []
    for i, name in enumerate(names):
        cells = [_text(name), *(_text(row[i]) for row in rows)]
        width = min(max(map(len, cells)), 100)
        pad = str.rjust if all(_is_number(row[i]) for row in rows) else str.ljust
        columns.append([pad(cell, width) for cell in (cells[0], "-" * width, *cells[1:])])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _json(names: Sequence[str], rows: Rows) -> str:
    def plain(value: object) -> object:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    objects = (dict(zip(names, map(plain, row), strict=True)) for row in rows)
    return "[" + ",\n ".join(json.dumps(row, ensure_ascii=False, default=str) for row in objects) + "]"


def _csv(names: Sequence[str], rows: Rows) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(spreadsheet_safe, row) for row in (names, *rows))
    return out.getvalue().removesuffix("\n")


def _markdown(names: Sequence[str], rows: Rows) -> str:
    def line(row: Sequence[object]) -> str:
        return (
            "| "
            + " | ".join(re.sub(r"([\\|*`<&]|\](?=\()|\b_|_\b)", r"\\\1", _text(cell)) for cell in row)
            + " |"
        )

    return "\n".join([line(names), "|" + "---|" * len(names), *map(line, rows)])


class Latex(str):
    """A cell that is LaTeX already."""


def latex(names: Sequence[str], rows: Rows, alignment: str = "") -> str:
    """With the rules of the booktabs package."""

    def line(row: Sequence[object]) -> str:
        cells = (c if isinstance(c, Latex) else _text(c).translate(str.maketrans(_LATEX)) for c in row)
        return " & ".join(cells) + r" \\"

    begin = r"\begin{tabular}{" + (alignment or "l" + "r" * (len(names) - 1)) + "}"
    return "\n".join(
        [begin, r"\toprule", line(names), r"\midrule", *map(line, rows), r"\bottomrule", r"\end{tabular}"]
    )


FORMATS: dict[str, Callable[[Sequence[str], Rows], str]] = {
    "table": _table,
    "json": _json,
    "csv": _csv,
    "markdown": _markdown,
    "latex": latex,
}


def render(frame: pd.DataFrame, format: str = "table") -> str:
    return FORMATS[format](list(frame.columns), rows_of(frame))
