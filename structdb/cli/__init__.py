"""The command line. A command parses, calls the public API and prints."""

import atexit
import errno
import gc
import os
import sys

from structdb.cli.app import cli
from structdb.cli.output import note
from structdb.discovery import import_modules

import_modules("structdb.cli.commands")


def main() -> None:
    # Batches are spread over processes, and idle threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator cannot reuse the memory that numpy and DuckDB have freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Searching the imported libraries' objects for garbage, on starting and on leaving, finds none.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        cli(prog_name="structdb")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        note(f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}.")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python would try again on leaving
        sys.exit(1)
