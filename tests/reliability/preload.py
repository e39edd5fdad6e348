"""What the commands import and cache on use, for the crash test's fork server to do once."""

import importlib

from structdb.loaders import read_parts, walk
from structdb.metrics.registry import all_metrics
from structdb.text.pipeline import tokenize_documents
from tests.reliability.support import ROOT

for name in ("cli", "evaluation.matrices", "store.duck", "store.edits", "store.postgres", "store.wire"):
    importlib.import_module(f"structdb.{name}")
for name in ("loky", "pandas", "psutil", "pyarrow.dataset", "scipy.sparse"):
    importlib.import_module(name)
all_metrics()
tokenize_documents(read_parts(next(walk([str(ROOT / "examples/articles")])), None))
