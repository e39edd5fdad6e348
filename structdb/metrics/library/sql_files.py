"""Each file in `queries/` is a metric. Its folder says what it reads beside the document."""

from pathlib import Path

from structdb.metrics.queries import register_file

for _path in sorted((Path(__file__).parent / "queries").rglob("*.sql")):
    register_file(_path, label=_path.parent.name == "labels", whole_store=_path.parent.name == "collection")
