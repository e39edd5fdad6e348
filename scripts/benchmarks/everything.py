"""Runs every benchmark of speed, or those named, and prints their tables as Markdown."""

import os
import subprocess
import sys
from pathlib import Path

from common import parser

NAMES = ["load", "acts", "pipeline", "summarizers", "cold_start", "metrics", "rouge", "export", "scale"]
NAMES += ["commands", "viewer", "pdf"]


def main() -> int:
    arguments = parser(__doc__, postgres=True)
    arguments.add_argument("names", nargs="*", metavar="NAME", help=f"default: {' '.join(NAMES)}")
    options = arguments.parse_args()
    if unknown := set(options.names) - set(NAMES):
        arguments.error(f"there is no benchmark {', '.join(unknown)}")
    settings = {"STRUCTDB_CORPUS": str(options.corpus), "STRUCTDB_TEST_POSTGRES": options.postgres or ""}
    failed = False
    for name in options.names or NAMES:
        print(f"\n## {name}\n", flush=True)
        script = Path(__file__).with_name(f"{name}.py")
        failed |= subprocess.run([sys.executable, script], env=os.environ | settings).returncode != 0
    return failed


if __name__ == "__main__":
    sys.exit(main())
