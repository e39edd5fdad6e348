"""Alembic's entry point, for `structdb upgrade` and for plain `alembic upgrade head` alike."""

import sqlalchemy as sa
from alembic import context
from alembic.util import CommandError

from structdb.errors import StructdbError
from structdb.store.database import Database
from structdb.store.maintenance.grants import extending_grants
from structdb.store.maintenance.staging import draft, inspecting


def migrate(connection: sa.Connection, metadata: sa.MetaData | None = None) -> None:
    context.configure(
        connection=connection, target_metadata=metadata, include_object=is_portable, compare_type=differs
    )
    with extending_grants(connection):
        context.run_migrations()


def is_portable(thing: object, name: str | None, kind: str, reflected: bool, counterpart: object) -> bool:
    """Keys and indexes differ by engine, so --autogenerate must neither add nor drop them."""
    return kind not in ("index", "unique_constraint", "foreign_key_constraint")


def differs(migration: object, old: object, new: object, stored: object, wanted: object) -> bool | None:
    """DuckDB reports TEXT as VARCHAR. None leaves the comparison to Alembic."""
    return False if isinstance(stored, sa.String) and isinstance(wanted, sa.Text) else None


def run_from_the_command_line() -> None:
    target = context.get_x_argument(as_dictionary=True).get("db")
    database = Database(target or context.config.get_main_option("sqlalchemy.url"))
    if context.is_offline_mode():
        context.configure(dialect_name="postgresql", literal_binds=True)
        with context.begin_transaction():
            context.run_migrations()
        return
    found = database.revision()
    if found and found not in (script.revision for script in context.script.walk_revisions()):
        raise CommandError(
            f"{database} has schema {found}. Nothing was changed. Upgrade structdb to open it."
        )
    try:
        destination = context.get_revision_argument()
    except KeyError:  # current, check, revision --autogenerate
        destination = found
    if destination == found:
        from structdb.models import metadata

        with inspecting(database) as connection:
            migrate(connection, metadata)
    else:
        with draft(database, migrate, new=False):
            pass


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    try:
        run_from_the_command_line()
    except StructdbError as error:
        raise CommandError(str(error)) from None
