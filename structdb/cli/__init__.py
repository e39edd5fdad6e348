"""The command line. A command parses, calls the public API and prints."""

import os
import sys

from structdb.cli.app import cli
from structdb.discovery import import_modules

import_modules("structdb.cli.commands")


def main() -> None:
    # Batches are spread over processes, and idle threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    cli(prog_name="structdb")
