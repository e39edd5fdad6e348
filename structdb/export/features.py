"""What the formats for feature matrices share."""

from collections.abc import Iterator

import pyarrow as pa

from structdb.evaluation.matrices import MatrixRequest
from structdb.export.registry import VIEW_OPTIONS, Format, Piece
from structdb.export.sources import document_record
from structdb.metrics.scoring import read_subjects
from structdb.store.engines.connection import Connection


class MatrixFormat(Format):
    takes = (*VIEW_OPTIONS, "metrics", "encoder", "reference", "split")
    schema: pa.Schema

    def render(self, table: pa.Table) -> bytes:
        raise NotImplementedError

    def read(self, db: Connection) -> Iterator[Piece]:
        request = MatrixRequest.make(db, self.metrics, self.keys, self.config, write=False)
        for subject, (view, _, _) in read_subjects(
            db, request.plan, request.subjects, request.entries, "Exporting"
        ):
            entry = request.entries[subject.document_ids[0]]
            if not len(view):
                yield document_record(entry), b""
                continue
            # from_pandas turns NaN, a label without a summary, into a missing value.
            columns = {
                name: pa.array(values, pa.string() if values.dtype == object else None, from_pandas=True)
                for name, values in request.columns(view).items()
            }
            table = pa.table(columns).add_column(0, "collection", pa.repeat(entry.collection, len(view)))
            self.schema = table.schema
            yield document_record(entry), self.render(table)
