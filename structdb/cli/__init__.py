"""The command line. A command parses, calls the public API and prints."""

import importlib
import os
import pkgutil
import sys

from structdb.cli import commands
from structdb.cli.app import cli
from structdb.cli.fetch import fetch

cli.add_command(fetch)
for _module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{_module.name}")


def main() -> None:
    # Batches are spread over processes, and idle threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    cli(prog_name="structdb")
