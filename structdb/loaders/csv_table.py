"""The rows of a CSV or TSV file, as spreadsheets and pandas write it."""

import ast
import csv
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from structdb.errors import BadInput
from structdb.loaders.columns import plain_name

MAX_CELL = 2**27
_TITLE_LINES = 20  # that may stand above the headings
_DELIMITERS = ",;\t|"
_QUOTED = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
# Python's lists have commas, and numpy's arrays have none.
_LIST = re.compile(rf"\[\s*+(?:{_QUOTED}[\s,]*+)*+\]")


class CsvRow(NamedTuple):
    line: int  # on which it ends
    cells: dict[str, str]  # by heading, in its plain spelling
    fault: str = ""


def csv_rows(lines: Iterable[str], has_headings: Callable[[Collection[str]], object]) -> Iterator[CsvRow]:
    """The rows that are not blank, under the first line that `has_headings`, or else the first of all."""
    csv.field_size_limit(MAX_CELL)
    lines = iter(lines)
    top = list(islice(lines, _TITLE_LINES))
    choices = [
        (at, delimiter, headings)
        for at, line in enumerate(top)
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True)
        if any(headings := _headings(line, delimiter))
    ]
    if not choices:
        return
    at, delimiter, headings = next((choice for choice in choices if has_headings(choice[2])), choices[0])
    if twice := [name for name in headings if name and headings.count(name) > 1]:
        raise BadInput(f'two columns are headed "{twice[0][:30]}". Rename one.')
    width = max(index for index, name in enumerate(headings, 1) if name)
    reader = csv.reader(chain(top[at + 1 :], lines), delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        for cells in reader:
            if "".join(cells).strip() and not _repeats(headings, cells):
                fault = "more cells than headings. Quote each text." if "".join(cells[width:]).strip() else ""
                named = dict(zip(headings[:width], chain(cells, [""] * width), strict=False))
                yield CsvRow(at + 1 + reader.line_num, named, fault)
    except csv.Error as error:
        raise BadInput(
            f"not valid CSV at line {at + 1 + reader.line_num} ({error}), so the rest was not read. "
            "Put each text in quotes, and double the quotes inside it."
        ) from None


def _repeats(headings: list[str], cells: list[str]) -> bool:
    """The headings come again where two files were joined."""
    return max(map(len, cells)) < 100 and list(map(plain_name, cells)) == headings


def _headings(line: str, delimiter: str) -> list[str]:
    return list(map(plain_name, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])))


def cell_value(cell: str) -> str | list[str]:
    """A cell's text, or the list of strings that was written into it."""
    if not _LIST.fullmatch(cell.strip()):
        return cell
    try:
        return list(json.loads(cell))
    except ValueError:
        pass
    try:
        return [ast.literal_eval(item) for item in re.findall(_QUOTED, cell)]
    except (SyntaxError, ValueError):
        return cell
