"""The schema as the code expects it. Only the migrations create it; a test shows that they agree.

There are no foreign keys or generated defaults: they slow PostgreSQL's COPY tenfold, block most
alterations on DuckDB, and can leave its log unreadable. `structdb check` verifies REFERENCES instead.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import BigInteger, Boolean, Date, DateTime, Double, Integer, Text

metadata = sa.MetaData()


def _table(name: str, /, id: Any = Integer, **columns: Any) -> None:
    """A column is NOT NULL unless its type is given in a list."""
    sa.Table(
        name,
        metadata,
        *(
            sa.Column(column, kind[0] if isinstance(kind, list) else kind, nullable=isinstance(kind, list))
            for column, kind in {"id": id, **columns}.items()
        ),
    )


_table("journal", name=Text, issn=[Text])
_table("edition", journal_id=Integer, volume=[Text], issue=[Text], published_on=[Date])
_table(
    "document",
    edition_id=[Integer],
    collection=Text,
    key=Text,
    language=Text,
    work_key=Text,
    kind=Text,
    title=Text,
    published_on=[Date],
    content_hash=Text,
    pipeline_version=Integer,
    source_hash=Text,
    source_documents=Integer,
    tagger=[Text],
    first_sentence_id=Integer,
    sentences=Integer,
    tokens=Integer,
    body_words=Integer,
    left_out=Text,
)
_table(
    "section",
    document_id=Integer,
    parent_id=[Integer],
    position=Integer,
    kind=Text,
    label=[Text],
    title=[Text],
    path=Text,
    is_body=Boolean,
    words=Integer,
)
_table(
    "paragraph",
    document_id=Integer,
    section_id=Integer,
    position=Integer,
    kind=Text,
    label=[Text],
    lead_in_id=[Integer],
)
_table(
    "sentence",
    document_id=Integer,
    paragraph_id=Integer,
    position=Integer,
    text=Text,
    tokens=Integer,
    words=Integer,
    is_body=Boolean,
)
_table("token", text=Text, lower=Text, language=Text, kind=Text, is_stopword=Boolean)
_table("simple_token", token_id=Integer, stem_id=Integer)
_table("composed_token", token_id=Integer, position=Integer, part_id=Integer)
_table("stem", text=Text, language=Text)
_table(
    "token_sentence",
    id=BigInteger,
    sentence_id=Integer,
    position=Integer,
    token_id=Integer,
    space_after=Boolean,
    pos=[Text],
)
_table("keyword", document_id=Integer, position=Integer, sentence_id=Integer)
_table("summary_source", section_id=Integer, position=Integer, work_key=Text)
_table("metric", name=Text, view=Text, version=Text, is_label=Boolean, sql=[Text])
_table(
    "metric_scoring",
    id=BigInteger,
    value=Double,
    metric_id=Integer,
    paragraph_id=Integer,
    sentence_id=[Integer],
    reference_id=[Integer],
    run_id=[Integer],
)
# One metric's values for one document or item: `units` rows of metric_scoring, from `first_id` on.
_table(
    "score_set",
    id=BigInteger,
    metric_id=Integer,
    document_id=Integer,
    reference_id=[Integer],
    run_id=[Integer],
    first_id=BigInteger,
    units=Integer,
)
_table("run", signature=Text, started_at=DateTime, status=Text, seed=Integer, skipped=Text)
_table("run_method", run_id=Integer, position=Integer, method=Text, version=[Text])
_table(
    "run_item",
    id=BigInteger,
    run_id=Integer,
    item=Text,
    key=Text,
    fold=Integer,
    document_id=[Integer],
    reference_id=[Integer],
    words=Integer,
    reference_words=Integer,
)
_table(
    "run_score",
    id=BigInteger,
    run_id=Integer,
    method=Text,
    item=Text,
    measure=Text,
    precision=Double,
    recall=Double,
    f1=Double,
)
_table(
    "run_sentence",
    id=BigInteger,
    run_id=Integer,
    method=Text,
    item=Text,
    position=Integer,
    paragraph_id=Integer,
    sentence_id=[Integer],
    words=Integer,
)
_table("run_summary", id=BigInteger, run_id=Integer, method=Text, item=Text, summary=Text)
sa.Table(
    "id_counter",
    metadata,
    sa.Column("name", Text, nullable=False),
    sa.Column("next_id", BigInteger, nullable=False),
)
metadata.tables["document"].append_constraint(
    sa.UniqueConstraint("collection", "key", "language", name="document_identity")
)

_ALIASES = {"parent": "section", "lead_in": "paragraph", "part": "token", "reference": "section"}
# (table, column, the table whose id it holds)
REFERENCES = [
    (table.name, column.name, target)
    for table in metadata.tables.values()
    for column in table.columns
    if column.name.endswith("_id")
    and (target := _ALIASES.get(column.name[:-3], column.name[:-3])) in metadata.tables
]
