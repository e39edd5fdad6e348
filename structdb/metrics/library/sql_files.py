"""Each file in `queries/` is a metric."""

from pathlib import Path

from structdb.metrics.queries import register_file

for _path in sorted((Path(__file__).parent / "queries").rglob("*.sql")):
    register_file(_path)
