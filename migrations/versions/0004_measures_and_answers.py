"""A run's configuration, its measures other than ROUGE, and the answers of users' own methods."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("run", sa.Column("configuration", sa.Text))
    op.create_table(
        "run_measure",
        sa.Column("id", sa.BigInteger, nullable=False),
        sa.Column("run_id", sa.Integer, nullable=False),
        sa.Column("method", sa.Text, nullable=False),
        sa.Column("item", sa.Text, nullable=False),
        sa.Column("measure", sa.Text, nullable=False),
        sa.Column("value", sa.Double, nullable=False),
    )
    op.create_table(
        "answer",
        sa.Column("id", sa.BigInteger, nullable=False),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("method", sa.Text, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("input_hash", sa.Text, nullable=False),
        sa.Column("budget", sa.Text),
        sa.Column("value", sa.Text, nullable=False),
    )
    if op.get_context().dialect.name == "postgresql":
        for table, owner in (("run_measure", "run"), ("answer", "document")):
            column = f"{owner}_id"
            op.create_primary_key(f"{table}_pkey", table, ["id"])
            op.create_index(f"{table}_{column}_idx", table, [column])
            op.create_foreign_key(
                f"{table}_{column}_fkey",
                table,
                owner,
                [column],
                ["id"],
                deferrable=True,
                initially="DEFERRED",
            )
