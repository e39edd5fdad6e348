"""Documents' fingerprints and origins, how a run was printed, and keys on PostgreSQL."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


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
        op.create_index("fingerprint_document_id_idx", "fingerprint", ["document_id"], unique=True)
        op.create_index("origin_document_id_idx", "origin", ["document_id"], unique=True)
