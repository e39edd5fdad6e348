"""A relational document store with SQL-driven metrics, extractive summarisers and ROUGE."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from structdb.errors import StructdbError as StructdbError
from structdb.version import __version__ as __version__

if TYPE_CHECKING:
    from structdb import models as models
    from structdb.api import Store as Store
    from structdb.api import brief as brief
    from structdb.api import open as open
    from structdb.api import rouge as rouge
    from structdb.api import summarize as summarize
    from structdb.api.variants import variant as variant
    from structdb.briefs.brief import Brief as Brief
    from structdb.evaluation.results import Result as Result
    from structdb.measures.registry import measure as measure
    from structdb.metrics.document_view import DocumentView as DocumentView
    from structdb.metrics.registry import metric as metric
    from structdb.metrics.view import View as View
    from structdb.sources import FetchReport as FetchReport
    from structdb.sources import fetch_eurlex as fetch_eurlex
    from structdb.sources import fetch_plos as fetch_plos
    from structdb.store.documents.loading import LoadReport as LoadReport
    from structdb.summarizers.model import Model as Model
    from structdb.summarizers.own import MethodView as MethodView
    from structdb.summarizers.own import method as method
    from structdb.summarizers.regression import regression as regression
    from structdb.summarizers.summary import Summary as Summary

_HOMES = {
    **dict.fromkeys(("Store", "brief", "open", "rouge", "summarize"), "api"),
    **dict.fromkeys(("FetchReport", "fetch_eurlex", "fetch_plos"), "sources"),
    "Brief": "briefs.brief",
    "DocumentView": "metrics.document_view",
    "LoadReport": "store.documents.loading",
    "Model": "summarizers.model",
    "MethodView": "summarizers.own",
    "Result": "evaluation.results",
    "Summary": "summarizers.summary",
    "View": "metrics.view",
    "measure": "measures.registry",
    "method": "summarizers.own",
    "metric": "metrics.registry",
    "regression": "summarizers.regression",
    "variant": "api.variants",
}


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that `structdb --help` loads next to nothing."""
    if name == "models":
        return import_module("structdb.models")
    if name not in _HOMES:
        raise AttributeError(f"module 'structdb' has no attribute {name!r}")
    return getattr(import_module(f"structdb.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES, "models"})
