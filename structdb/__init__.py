"""A relational document store with SQL-driven metrics, extractive summarisers and ROUGE."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from structdb.errors import StructdbError
from structdb.version import __version__

if TYPE_CHECKING:
    from structdb.api import Store, open, rouge, summarize
    from structdb.metrics.document_view import DocumentView
    from structdb.metrics.registry import metric
    from structdb.metrics.view import View

__all__ = [
    "DocumentView",
    "Store",
    "StructdbError",
    "View",
    "__version__",
    "metric",
    "open",
    "rouge",
    "summarize",
]
_HOMES = {"DocumentView": "metrics.document_view", "metric": "metrics.registry", "View": "metrics.view"}


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that `structdb --help` loads next to nothing."""
    if name not in __all__:
        raise AttributeError(f"module 'structdb' has no attribute {name!r}")
    return getattr(import_module(f"structdb.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
