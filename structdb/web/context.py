"""What every page needs: the store, the URL's parameters, and links that keep them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlencode

from flask import current_app, request, url_for

from structdb.errors import UsageError
from structdb.web.templating import fill

if TYPE_CHECKING:
    from structdb import Store

PAGE_ROWS = 50


def store() -> Store:
    return current_app.config["STORE"]


def text(name: str) -> str:
    return request.args.get(name, "").replace("\0", "").strip()


def given(*names: str) -> dict[str, Any]:
    """Those of these parameters that have a value."""
    return {name: text(name) for name in names if text(name)}


def whole(name: str, default: int = 0) -> int:
    value = text(name) or str(default)
    if not (value.isascii() and value.isdigit() and len(value) < 10):
        raise UsageError(f"{name} must be a whole number below a billion, not {value!r}.")
    return int(value)


def in_page_words(error: Exception) -> str:
    """An error's message without the commands and flags that it offers to a terminal."""
    message = re.sub(r" See: structdb .*", "", str(error))
    return re.sub(r"(?<![\w'\"-])--(?=[a-z])", "", message)


def _url(path: str, parameters: Mapping[str, object]) -> str:
    kept = {name: value for name, value in parameters.items() if value not in (None, "")}
    return f"{path}?{urlencode(kept, safe='/:')}" if kept else path


def here(**changes: object) -> str:
    """This page's URL, with some parameters changed, or removed by None."""
    return _url(request.script_root + request.path, {**request.args.to_dict(), **changes})


def document_url(document: object, **parameters: object) -> str:
    """Of anything with a key, collection and language."""
    identity = {name: getattr(document, name) for name in ("key", "collection", "language")}
    return _url(url_for("document.read"), identity | parameters)


class Paging(NamedTuple):
    page: int
    pages: int
    rows: slice

    @staticmethod
    def over(count: int) -> Paging:
        """The page that the URL asks for, or the nearest that there is."""
        pages = max(-(-count // PAGE_ROWS), 1)
        page = min(max(whole("page", 1), 1), pages)
        return Paging(page, pages, slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS))


def render(template: str, /, **values: object) -> str:
    helpers = {"arg": text, "here": here, "document_url": document_url, "url_for": url_for}
    return fill(template, **helpers, **values)
