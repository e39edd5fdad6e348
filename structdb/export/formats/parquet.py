"""Feature matrices as Parquet."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from structdb.export.features import MatrixFormat
from structdb.export.registry import Piece
from structdb.store.catalog import batches

_ROW_GROUP_BYTES = 16 << 20


class Parquet(MatrixFormat):
    """Feature matrices, a row for each sentence."""

    name, suffix = "parquet", ".parquet"

    def render(self, table: pa.Table) -> bytes:
        (rows,) = table.to_batches()
        return rows.serialize().to_pybytes()

    def write_file(self, pieces: Iterable[Piece], path: Path) -> None:
        from pyarrow.parquet import ParquetWriter

        with ParquetWriter(path, self.schema) as writer:
            for group in batches((data for _, data in pieces), len, _ROW_GROUP_BYTES):
                rows = [pa.ipc.read_record_batch(data, self.schema) for data in group]
                writer.write_table(pa.Table.from_batches(rows))
