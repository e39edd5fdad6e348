"""What the commands import and cache on use, for the crash test's fork server to do once."""

import importlib

from structdb.loaders import read_parts, walk
from structdb.metrics.registry import all_metrics
from structdb.text.pipeline import tokenize_documents
from tests.reliability.support import ROOT

for name in (
    "structdb.api.loading structdb.cli structdb.evaluation.matrices structdb.store.duck structdb.store.edits "
    "structdb.store.postgres tests.postgres_server loky pandas psutil pyarrow.csv pyarrow.dataset scipy.sparse"
).split():
    importlib.import_module(name)
all_metrics()
tokenize_documents(read_parts(next(walk([str(ROOT / "examples/articles")])), None))
