"""Connecting to PostgreSQL, and handing it many values."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import psycopg2
from psycopg2 import extensions

from structdb.errors import StoreError
from structdb.store.engines.passwords import hide_password, shown

if TYPE_CHECKING:
    import pyarrow as pa

KEEPALIVE = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}


def connect(url: str) -> extensions.connection:
    timeout = os.environ.get("PGCONNECT_TIMEOUT") or 10
    defaults = {"fallback_application_name": "structdb", "connect_timeout": timeout, **KEEPALIVE}
    try:
        return psycopg2.connect(**{**defaults, **extensions.parse_dsn(url), "client_encoding": "UTF8"})
    except psycopg2.Error as error:
        cause = hide_password(str(error).strip(), url)
    except UnicodeError:
        cause = "it is not UTF-8. Write a % in a password as %25."
    raise StoreError(f"Cannot connect to {shown(url)}: {cause}")


def array_literal(values: pa.Array | pa.ChunkedArray) -> str:
    """One string, which the driver and the server handle much faster than a list."""
    import pyarrow.compute as pc

    escaped = pc.replace_substring_regex(values.cast("string"), r'["\\]', r"\\\0")
    return (
        "{" + ",".join(pc.binary_join_element_wise('"', escaped, '"', "").fill_null("NULL").to_pylist()) + "}"
    )
