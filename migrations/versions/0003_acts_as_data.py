"""An act's provisions, cross-references, definitions and dates, and notices of repeal.

`structdb upgrade` fills the tables from the stored text.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# Replacing a view, with its new column last, keeps the views and privileges that rest on it.
SENTENCES = """
CREATE OR REPLACE VIEW sentences AS
SELECT d.key AS document_key, d.collection, d.language, c.path AS section_path,
       c.kind AS section_kind, p.kind AS paragraph_kind, p.label, s.position, s.text, s.words,
       s.is_body, s.document_id, p.section_id, s.paragraph_id, s.id AS sentence_id, v.name AS provision
FROM sentence s
JOIN paragraph p ON p.id = s.paragraph_id
JOIN section c ON c.id = p.section_id
JOIN document d ON d.id = s.document_id
LEFT JOIN provision v ON v.document_id = s.document_id AND v.paragraph_id = s.paragraph_id"""

CROSS_REFERENCES = """
CREATE VIEW cross_references AS
SELECT d.key AS document_key, d.collection, d.language, r.provision, r.text, r.relation,
       r.target_work_key, r.target_provision, r.document_id, r.paragraph_id, r.sentence_id
FROM cross_reference r JOIN document d ON d.id = r.document_id"""

DEFINITIONS = """
CREATE VIEW definitions AS
SELECT d.key AS document_key, d.collection, d.language, r.term, r.provision, r.text,
       r.document_id, r.paragraph_id, r.sentence_id
FROM definition r JOIN document d ON d.id = r.document_id"""

DATES = """
CREATE VIEW dates AS
SELECT d.key AS document_key, d.collection, d.language, r.kind, r.date, r.provision, r.is_general,
       r.document_id, r.paragraph_id, r.sentence_id
FROM key_date r JOIN document d ON d.id = r.document_id"""


def upgrade() -> None:
    op.create_table(
        "provision",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("paragraph_id", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_table(
        "cross_reference",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("paragraph_id", sa.Integer, nullable=False),
        sa.Column("sentence_id", sa.Integer, nullable=False),
        sa.Column("provision", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("relation", sa.Text, nullable=False),
        sa.Column("target_work_key", sa.Text, nullable=False),
        sa.Column("target_provision", sa.Text),
    )
    op.create_table(
        "definition",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("paragraph_id", sa.Integer, nullable=False),
        sa.Column("sentence_id", sa.Integer, nullable=False),
        sa.Column("provision", sa.Text),
        sa.Column("term", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "key_date",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("paragraph_id", sa.Integer, nullable=False),
        sa.Column("sentence_id", sa.Integer, nullable=False),
        sa.Column("provision", sa.Text),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("date", sa.Date),
        sa.Column("is_general", sa.Boolean, nullable=False),
    )
    op.create_table(
        "repeal_notice",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("repealed_by", sa.Text, nullable=False),
        sa.Column("last_version", sa.Text),
    )
    if op.get_context().dialect.name == "postgresql":
        add_keys()
    for view in (SENTENCES, CROSS_REFERENCES, DEFINITIONS, DATES):
        op.execute(view)


def add_keys() -> None:
    for table in ("provision", "cross_reference", "definition", "key_date", "repeal_notice"):
        op.create_primary_key(f"{table}_pkey", table, ["id"])
    op.create_index("provision_paragraph_idx", "provision", ["document_id", "paragraph_id"], unique=True)
    op.create_index("cross_reference_target_idx", "cross_reference", ["target_work_key"])
    for table in ("cross_reference", "definition", "key_date", "repeal_notice"):
        op.create_index(f"{table}_document_id_idx", table, ["document_id"])
    op.create_foreign_key(
        "repeal_notice_document_id_fkey",
        "repeal_notice",
        "document",
        ["document_id"],
        ["id"],
        deferrable=True,
        initially="DEFERRED",
    )
