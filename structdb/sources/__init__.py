"""Downloads from PLOS and EUR-Lex into a folder that `load` can read."""

from structdb.sources.eurlex import fetch_eurlex
from structdb.sources.folder import FetchReport
from structdb.sources.plos import fetch_plos

__all__ = ["FetchReport", "fetch_eurlex", "fetch_plos"]
