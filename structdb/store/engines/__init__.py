"""What differs between DuckDB and PostgreSQL."""
