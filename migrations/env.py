"""Alembic's entry point, for `structdb upgrade` and for plain `alembic upgrade head` alike."""

from alembic import context

from structdb.store.database import Database
from structdb.store.migrate import migrating
from structdb.store.schema import metadata

target = context.config.attributes.get("target") or context.get_x_argument(as_dictionary=True).get("db")
with migrating(Database(target or context.config.get_main_option("sqlalchemy.url"))) as connection:
    context.configure(connection=connection, target_metadata=metadata)
    context.run_migrations()
