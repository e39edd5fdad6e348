"""What the database says of its own tables and roles."""

from structdb.store.engines.connection import Connection

# Any role that the session can switch to counts, and so does access to the server's files.
_CAN_WRITE = """
SELECT bool_or(
    r.rolsuper OR r.rolcreaterole OR r.rolreplication
    OR r.rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program')
    OR EXISTS (
        SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE c.relkind IN ('r', 'p', 'v', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
          AND (c.relowner = r.oid OR has_table_privilege(r.oid, c.oid, 'DELETE, TRUNCATE')
               OR has_any_column_privilege(r.oid, c.oid, 'INSERT, UPDATE'))))
FROM pg_roles r WHERE pg_has_role(session_user, r.oid, 'MEMBER')"""


def role_can_write(db: Connection) -> bool:
    """For PostgreSQL."""
    return db.value(_CAN_WRITE)


def columns(db: Connection) -> list[tuple[str, bool, str, str]]:
    """Table, whether it is a view, column and type, with the views first."""
    rows = db.rows(
        "SELECT t.table_name, t.table_type = 'VIEW', c.column_name, lower(c.data_type) "
        "FROM information_schema.tables t JOIN information_schema.columns c "
        "ON c.table_schema = t.table_schema AND c.table_name = t.table_name "
        "WHERE t.table_schema = current_schema() AND t.table_name NOT IN ('alembic_version', 'id_counter') "
        "ORDER BY c.ordinal_position"
    )
    return sorted(rows, key=lambda row: (not row[1], row[0]))
