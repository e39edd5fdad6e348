"""Feature matrices as CSV."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import WriteOptions, write_csv

from structdb.export.features import MatrixFormat
from structdb.export.registry import Piece
from structdb.tables import FORMULA_START


class Csv(MatrixFormat):
    """Feature matrices, a row for each sentence; safe to open in a spreadsheet."""

    name, suffix = "csv", ".csv"

    def render(self, table: pa.Table) -> bytes:
        columns = [
            pc.replace_substring_regex(column, FORMULA_START, r"'\0")
            if column.type == pa.string()
            else column
            for column in table.columns
        ]
        out = pa.BufferOutputStream()
        write_csv(pa.table(columns, table.column_names), out, WriteOptions(include_header=False))
        return out.getvalue().to_pybytes()

    def write_file(self, pieces: Iterable[Piece], path: Path) -> None:
        with path.open("wb") as file:
            file.write(",".join(self.schema.names).encode() + b"\n")  # a metric's name needs no quotes
            file.writelines(data for _, data in pieces)
