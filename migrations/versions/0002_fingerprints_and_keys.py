"""Documents' fingerprints and origins, how a run was printed, and keys on PostgreSQL."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# On PostgreSQL, every table but token_sentence now has its primary key. Revision 0001 gave the others.
PRIMARY_KEYS = [
    *("origin", "keyword", "summary_source", "simple_token", "composed_token", "derivation", "fingerprint"),
    *("metric_scoring", "score_set", "run_method", "run_item", "run_score", "run_sentence", "run_summary"),
]
# The server checks a foreign key row by row, so the tables with a row for each paragraph, sentence,
# word or value go without.
FOREIGN_KEYS = [
    ("edition", "journal_id", "journal"),
    ("document", "edition_id", "edition"),
    ("origin", "document_id", "document"),
    ("fingerprint", "document_id", "document"),
    ("section", "document_id", "document"),
    ("section", "parent_id", "section"),
    ("keyword", "document_id", "document"),
    ("keyword", "sentence_id", "sentence"),
    ("summary_source", "section_id", "section"),
    ("score_set", "metric_id", "metric"),
    ("score_set", "document_id", "document"),
    ("score_set", "reference_id", "section"),
    ("score_set", "run_id", "run"),
    ("run_method", "run_id", "run"),
    ("run_item", "run_id", "run"),
    ("run_item", "document_id", "document"),
    ("run_item", "reference_id", "section"),
    ("run_score", "run_id", "run"),
    ("run_summary", "run_id", "run"),
]
# Without these, deleting a row would scan the tables that may refer to it.
INDEXES = [
    ("edition", "journal_id"),
    ("document", "edition_id"),
    ("section", "parent_id"),
    ("keyword", "sentence_id"),
    ("run_item", "document_id"),
    ("run_item", "reference_id"),
]


def upgrade() -> None:
    op.add_column("run", sa.Column("statistic", sa.Text))
    op.add_column("run", sa.Column("baseline", sa.Text))

    # `structdb upgrade` fills these two from the stored text.
    op.create_table(
        "derivation",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
    )
    op.create_table(
        "fingerprint",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("text_hash", sa.Text, nullable=False),
        sa.Column("minhash", sa.Text, nullable=False),
    )

    op.create_table(
        "origin",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("reader_version", sa.Integer, nullable=False),
        sa.Column("source_place", sa.Text),
    )
    op.execute(
        "INSERT INTO origin (id, document_id, reader_version) SELECT id, id, 1 FROM document ORDER BY id"
    )
    op.execute("INSERT INTO id_counter SELECT 'origin', next_id FROM id_counter WHERE name = 'document'")

    if op.get_context().dialect.name == "postgresql":
        add_keys()


def add_keys() -> None:
    op.drop_index("metric_scoring_id_idx")  # its primary key takes over
    for table in PRIMARY_KEYS:
        op.create_primary_key(f"{table}_pkey", table, ["id"])
    op.create_primary_key("id_counter_pkey", "id_counter", ["name"])
    for table in ("origin", "fingerprint"):
        op.create_index(f"{table}_document_id_idx", table, ["document_id"], unique=True)
    for table, column in INDEXES:
        op.create_index(f"{table}_{column}_idx", table, [column])
    for table, column, target in FOREIGN_KEYS:
        # Checked at the commit, so a batch may write and delete its tables in any order.
        op.create_foreign_key(
            f"{table}_{column}_fkey", table, target, [column], ["id"], deferrable=True, initially="DEFERRED"
        )
