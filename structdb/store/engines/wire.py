"""Arrow tables to and from the formats of PostgreSQL's COPY."""

from __future__ import annotations

import io

import numpy as np
import pyarrow as pa
from pyarrow import csv

_BINARY_START, _BINARY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
_FIXED_WIDTH = (pa.bool_(), pa.int32(), pa.int64(), pa.float64())


def encode(rows: pa.Table, types: dict[str, pa.DataType]) -> tuple[str, io.BytesIO]:
    """A format and the rows in it. `types` are those of the columns that they are bound for."""
    buffer = io.BytesIO()
    # The two big tables hold only numbers, which the server takes in faster without parsing them.
    if binary := all(kind in _FIXED_WIDTH for kind in types.values()):
        buffer.writelines((_BINARY_START, _records(rows.cast(pa.schema(types))).data, _BINARY_END))
    else:
        csv.write_csv(rows, buffer, csv.WriteOptions(include_header=False, batch_size=65536))
    buffer.seek(0)
    return "binary" if binary else "csv", buffer


def _records(rows: pa.Table) -> np.ndarray:
    """A row is a count of fields, then each field's length and bytes, or a length of -1 for NULL."""
    fields: list[tuple[str, str | np.dtype]] = [("count", ">i2")]
    for field in rows.schema:
        kind = np.dtype(field.type.to_pandas_dtype()).newbyteorder(">")
        fields += [(f"length of {field.name}", ">i4"), (field.name, kind)]
    records = np.empty(len(rows), fields)
    records["count"] = rows.num_columns
    kept = np.ones_like(records.view(bool)) if any(column.null_count for column in rows.columns) else None
    for name, column in zip(rows.column_names, rows.columns, strict=True):
        records[f"length of {name}"] = records[name].itemsize
        if kept is not None and column.null_count:
            null = column.is_null().to_numpy()
            records[f"length of {name}"][null] = -1
            kept.view(records.dtype)[name][null] = 0
            column = column.fill_null(pa.scalar(0).cast(column.type))
        records[name] = column.to_numpy()
    return records.view(np.uint8) if kept is None else records.view(np.uint8)[kept]


def decode(buffer: io.BytesIO, types: dict[str, pa.DataType]) -> pa.Table:
    """From CSV with a header."""
    return csv.read_csv(
        pa.BufferReader(buffer.getbuffer()),
        csv.ReadOptions(use_threads=False, block_size=min(buffer.tell(), 2**30) + 1),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types=types,
            null_values=[""],
            true_values=["t"],
            false_values=["f"],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
