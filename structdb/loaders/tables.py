"""Tables as records, a row at a time: Parquet, CSV, and data that is already in memory."""

from __future__ import annotations

import hashlib
import io
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import IO, TYPE_CHECKING

from structdb.errors import BadInput, UsageError
from structdb.loaders.columns import Columns, plain_name
from structdb.loaders.csv_table import cell_value, csv_rows
from structdb.loaders.source import Problem, Source
from structdb.textfile import UTF16_MARKS

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

CSV_SUFFIXES = (".csv", ".tsv")
_BATCH_ROWS = 256

Row = Mapping[str, object]
Found = Iterator[Source | Problem]


def parquet_records(name: str, filename: str, file: IO[bytes], columns: Columns) -> Found:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Without a buffer, a whole row group is read at once.
        table = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        wanted = _wanted(table.schema_arrow.names, columns)
        rows = _arrow_rows(table.iter_batches(_BATCH_ROWS, columns=wanted, use_threads=False))
        for number, row in enumerate(rows):
            yield _record(f"{name} row {number}", name, filename, number, row)
    except pa.ArrowException as error:
        raise ValueError(error) from None


def csv_records(name: str, filename: str, stream: io.BufferedReader, columns: Columns) -> Found:
    encoding = "utf-16" if stream.peek(2).startswith(UTF16_MARKS) else "utf-8-sig"
    lines = io.TextIOWrapper(stream, encoding)
    wanted: list[str] = []
    try:
        for number, (line, cells, fault) in enumerate(csv_rows(lines, columns.text_field)):
            wanted = wanted or _wanted(list(cells), columns)
            row = {field: cell_value(cells[field]) for field in wanted}
            place = f"{name}:{line}"
            yield Problem(place, fault) if fault else _record(place, name, filename, number, row)
    except UnicodeDecodeError:
        raise BadInput('not UTF-8 text, so the rest was not read. Save it as "CSV UTF-8".') from None
    finally:
        if not stream.closed:
            lines.detach()


def memory_records(data: object, columns: Columns) -> Found:
    """A DataFrame, an Arrow table, a Hugging Face data set, dicts, or a dict of columns."""
    import pandas as pd

    # A Hugging Face split's name keeps its rows apart from another's.
    split = "" if isinstance(data, pd.DataFrame) else str(getattr(data, "split", None) or "")
    try:
        if isinstance(data, pd.DataFrame):
            rows = _frame_rows(data, columns)
        else:
            rows = ((None, row) for row in _other_rows(data, columns))
        table = ""
        for number, (label, row) in enumerate(rows):
            # Its first row stands for the table, as a path does for a file.
            table = table or f"/{hashlib.sha256(_json(row)).hexdigest()}"
            yield _record(f"row {number}", table, split, number, row, label)
    except BadInput as error:
        raise UsageError(str(error).replace("--column text=NAME", 'columns={"text": NAME}')) from None


def _frame_rows(frame: pd.DataFrame, columns: Columns) -> Iterator[tuple[object, Row]]:
    """With the index's labels, if they tell the rows apart."""
    wanted = _wanted(list(frame.columns), columns)
    is_key = frame.index.is_unique and frame.index.nlevels == 1
    for label, *cells in frame[wanted].itertuples(name=None):
        yield label if is_key else None, dict(zip(wanted, cells, strict=True))


def _other_rows(data: object, columns: Columns) -> Iterator[Row]:
    import pyarrow as pa

    if hasattr(data, "__arrow_c_stream__"):
        reader = pa.RecordBatchReader.from_stream(data)
        wanted = _wanted(reader.schema.names, columns)
        yield from _arrow_rows(batch.select(wanted) for batch in reader)
        return
    assert isinstance(data, Iterable)
    used = columns.used()
    for number, row in enumerate(dict_rows(data) if isinstance(data, Mapping) else data):
        if not isinstance(row, Mapping):
            raise UsageError(f"Row {number} is a {type(row).__name__}. Give paths, or a dict for each row.")
        if not number:
            columns.check(list(map(plain_name, row)), "first row")
        yield {name: cell for name, cell in row.items() if plain_name(name) in used}


def dict_rows(data: Row) -> Iterable[Row]:
    """Lists of one length are columns, as they are to pandas. Any other dict is one row."""
    if any(hasattr(value, "column_names") for value in data.values()):
        raise UsageError(f"Load one split at a time, such as data[{next(iter(data))!r}].")
    lists = [list(v) for v in data.values() if isinstance(v, Iterable) and not isinstance(v, str | Mapping)]
    if len(lists) < len(data) or len(set(map(len, lists))) != 1:
        return [data]
    return (dict(zip(data, cells, strict=True)) for cells in zip(*lists, strict=True))


def _arrow_rows(batches: Iterable[pa.RecordBatch]) -> Iterator[Row]:
    slices = (batch.slice(at, _BATCH_ROWS) for batch in batches for at in range(0, len(batch), _BATCH_ROWS))
    return chain.from_iterable(part.to_pylist() for part in slices)


def _wanted(fields: Sequence[str], columns: Columns) -> list[str]:
    """The columns that may be read. One message refuses a table that has no text."""
    columns.check(list(map(plain_name, fields)), "table")
    used = columns.used()
    wanted = [field for field in fields if plain_name(field) in used]
    if len(set(map(plain_name, wanted))) < len(wanted):
        raise BadInput(f"two columns have the same name (of {', '.join(wanted)}). Rename one.")
    return wanted


def _record(name: str, table: str, filename: str, number: int, row: Row, label: object = None) -> Source:
    stem = filename.rsplit(".", 1)[0]
    key = str(label) if label is not None else f"{stem}-{number}" if stem else str(number)
    return Source(name, filename, _json(row), record=True, table=table, row=number, row_key=key)


def _json(row: Row) -> bytes:
    return json.dumps({str(name): _cell(value) for name, value in row.items()}, default=str).encode()


def _cell(value: object) -> object:
    """Plain Python, with None for each kind of missing value."""
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        return _cell(value.tolist())
    if isinstance(value, list | tuple):
        return list(map(_cell, value))
    return None if type(value).__name__ in ("NAType", "NaTType") else value
