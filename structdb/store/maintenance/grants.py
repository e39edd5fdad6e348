"""Keeping PostgreSQL's roles working when a migration adds tables."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

_RELATIONS = """
SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = current_schema() AND c.relkind IN ('r', 'v')"""
_GRANTS = """
SELECT format('GRANT %s ON %s TO %s', a.privilege_type, added.oid::regclass,
              CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END)
FROM pg_class model, aclexplode(coalesce(model.relacl, acldefault('r', model.relowner))) a, pg_class added
WHERE model.oid = to_regclass('sentence') AND added.oid = ANY(CAST(:added AS oid[]))
  AND a.grantee <> added.relowner"""


@contextmanager
def extending_grants(connection: sa.Connection) -> Iterator[None]:
    """What a role may do to the sentences, it may do to the tables and views that the block adds."""
    if connection.dialect.name != "postgresql":
        yield
        return
    before = set(connection.scalars(sa.text(_RELATIONS)))
    yield
    if added := set(connection.scalars(sa.text(_RELATIONS))) - before:
        for grant in connection.scalars(sa.text(_GRANTS), {"added": list(added)}).all():
            connection.exec_driver_sql(grant, execution_options={"no_parameters": True})
