"""The fifteen tables, the tables of experiments, and the views."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

# A table's name, then its columns as name:Type, with "?" where NULL is allowed.
TABLES = """
journal id:Integer name:Text issn:Text?;
edition id:Integer journal_id:Integer volume:Text? issue:Text? published_on:Date?;
document id:Integer edition_id:Integer? collection:Text key:Text language:Text work_key:Text kind:Text
    title:Text published_on:Date? content_hash:Text pipeline_version:Integer source_hash:Text
    source_documents:Integer tagger:Text? first_sentence_id:Integer sentences:Integer tokens:Integer
    body_words:Integer left_out:Text;
section id:Integer document_id:Integer parent_id:Integer? position:Integer kind:Text label:Text?
    title:Text? path:Text is_body:Boolean words:Integer;
paragraph id:Integer document_id:Integer section_id:Integer position:Integer kind:Text label:Text?
    lead_in_id:Integer?;
sentence id:Integer document_id:Integer paragraph_id:Integer position:Integer text:Text tokens:Integer
    words:Integer is_body:Boolean;
token id:Integer text:Text lower:Text language:Text kind:Text is_stopword:Boolean;
simple_token id:Integer token_id:Integer stem_id:Integer;
composed_token id:Integer token_id:Integer position:Integer part_id:Integer;
stem id:Integer text:Text language:Text;
token_sentence id:BigInteger sentence_id:Integer position:Integer token_id:Integer space_after:Boolean
    pos:Text?;
keyword id:Integer document_id:Integer position:Integer sentence_id:Integer;
summary_source id:Integer section_id:Integer position:Integer work_key:Text;
metric id:Integer name:Text view:Text version:Text is_label:Boolean sql:Text?;
metric_scoring id:BigInteger value:Double metric_id:Integer paragraph_id:Integer sentence_id:Integer?
    reference_id:Integer? run_id:Integer?;
score_set id:BigInteger metric_id:Integer document_id:Integer reference_id:Integer? run_id:Integer?
    first_id:BigInteger units:Integer;
run id:Integer signature:Text started_at:DateTime status:Text seed:Integer skipped:Text;
run_method id:Integer run_id:Integer position:Integer method:Text version:Text?;
run_item id:BigInteger run_id:Integer item:Text key:Text fold:Integer document_id:Integer?
    reference_id:Integer? words:Integer reference_words:Integer;
run_score id:BigInteger run_id:Integer method:Text item:Text measure:Text precision:Double recall:Double
    f1:Double;
run_sentence id:BigInteger run_id:Integer method:Text item:Text position:Integer paragraph_id:Integer
    sentence_id:Integer? words:Integer;
run_summary id:BigInteger run_id:Integer method:Text item:Text summary:Text;
id_counter name:Text next_id:BigInteger
"""

VIEWS = {
    "sentences": """
        SELECT d.key AS document_key, d.collection, d.language, c.path AS section_path,
               c.kind AS section_kind, p.kind AS paragraph_kind, p.label, s.position, s.text, s.words,
               s.is_body, s.document_id, p.section_id, s.paragraph_id, s.id AS sentence_id
        FROM sentence s
        JOIN paragraph p ON p.id = s.paragraph_id
        JOIN section c ON c.id = p.section_id
        JOIN document d ON d.id = s.document_id""",
    "paragraphs": """
        SELECT d.key AS document_key, d.collection, d.language, c.path AS section_path,
               c.kind AS section_kind, p.kind AS paragraph_kind, p.label, p.position, s.text, s.words,
               s.is_body, p.document_id, p.section_id, p.id AS paragraph_id
        FROM (SELECT document_id, paragraph_id, string_agg(text, ' ' ORDER BY position) AS text,
                     CAST(sum(words) AS INTEGER) AS words, bool_and(is_body) AS is_body
              FROM sentence GROUP BY document_id, paragraph_id) s
        JOIN paragraph p ON p.id = s.paragraph_id AND p.document_id = s.document_id
        JOIN section c ON c.id = p.section_id
        JOIN document d ON d.id = p.document_id""",
    "occurrences": """
        SELECT d.key AS document_key, d.collection, d.language, o.position, t.text, t.lower,
               m.text AS stem, t.kind, t.is_stopword, o.pos, s.is_body, s.document_id, s.paragraph_id,
               o.sentence_id, o.token_id
        FROM token_sentence o
        JOIN token t ON t.id = o.token_id
        LEFT JOIN simple_token i ON i.token_id = t.id
        LEFT JOIN stem m ON m.id = i.stem_id
        JOIN sentence s ON s.id = o.sentence_id
        JOIN document d ON d.id = s.document_id""",
    "scores": """
        SELECT u.document_key, u.language, u.section_path, u.position, u.text, m.name AS metric,
               m.view AS "view", v.value, u.collection, v.paragraph_id, v.sentence_id, v.reference_id,
               v.run_id
        FROM metric_scoring v
        JOIN metric m ON m.id = v.metric_id
        JOIN sentences u ON u.sentence_id = v.sentence_id AND u.paragraph_id = v.paragraph_id
        UNION ALL
        SELECT u.document_key, u.language, u.section_path, u.position, u.text, m.name, m.view, v.value,
               u.collection, v.paragraph_id, v.sentence_id, v.reference_id, v.run_id
        FROM metric_scoring v
        JOIN metric m ON m.id = v.metric_id
        JOIN paragraphs u ON u.paragraph_id = v.paragraph_id
        WHERE v.sentence_id IS NULL""",
}

# DuckDB prunes by the minimum and maximum of each row group, and indexes would only cost it space.
# On PostgreSQL a B-tree on token_sentence costs what BRIN and its summaries do. Unlike BRIN it needs
# neither VACUUM nor statistics to be used, and stays exact when new rows fill the gaps of removed ones.
POSTGRESQL_INDEXES = """
ALTER TABLE journal ADD PRIMARY KEY (id);
ALTER TABLE edition ADD PRIMARY KEY (id);
ALTER TABLE document ADD PRIMARY KEY (id);
ALTER TABLE section ADD PRIMARY KEY (id);
ALTER TABLE paragraph ADD PRIMARY KEY (id);
ALTER TABLE sentence ADD PRIMARY KEY (id);
ALTER TABLE token ADD PRIMARY KEY (id);
ALTER TABLE stem ADD PRIMARY KEY (id);
ALTER TABLE metric ADD PRIMARY KEY (id);
ALTER TABLE run ADD PRIMARY KEY (id);
CREATE INDEX ON document (key);
CREATE INDEX ON document (work_key);
CREATE INDEX ON section (document_id);
CREATE INDEX ON paragraph (document_id);
CREATE UNIQUE INDEX ON token (text, language);
CREATE UNIQUE INDEX ON stem (text, language);
CREATE UNIQUE INDEX ON simple_token (token_id);
CREATE INDEX ON composed_token (token_id);
CREATE INDEX ON keyword (document_id);
CREATE INDEX ON summary_source (section_id);
CREATE INDEX ON summary_source (work_key);
CREATE INDEX ON score_set (document_id);
CREATE INDEX ON score_set (reference_id) WHERE reference_id IS NOT NULL;
CREATE INDEX ON run_item (run_id, item);
CREATE INDEX ON run_score (run_id, item);
CREATE INDEX ON run_sentence (run_id, item);
CREATE INDEX ON sentence (document_id);
CREATE INDEX ON token_sentence (sentence_id);
CREATE INDEX ON metric_scoring (id);
CREATE INDEX ON metric_scoring (paragraph_id)
"""


def upgrade() -> None:
    for definition in TABLES.split(";"):
        table, *columns = definition.split()
        parts: list[sa.schema.SchemaItem] = [
            sa.Column(name, getattr(sa, kind.rstrip("?")), nullable=kind.endswith("?"))
            for name, kind in (column.split(":") for column in columns)
        ]
        if table == "document":
            parts.append(sa.UniqueConstraint("collection", "key", "language", name="document_identity"))
        op.create_table(table, *parts)
    if op.get_bind().dialect.name == "postgresql":
        op.execute(POSTGRESQL_INDEXES)
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
