"""Finding documents, and finding words in them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from flask import Blueprint

from structdb.errors import NotFound, UsageError
from structdb.web.context import PAGE_ROWS, Paging, given, in_page_words, render, store, text, whole

if TYPE_CHECKING:
    import pandas as pd

pages = Blueprint("library", __name__)

_FILTERS = ("collection", "language", "kind")
_ORDERS = {"newest": "published_on", "longest": "body_words"}


def _choices(stats: pd.DataFrame) -> dict[str, list[str]]:
    return {name: sorted(set(stats[name])) for name in _FILTERS}


@pages.get("/")
def documents() -> str:
    try:
        stats = store().stats()
    except NotFound as error:
        return render("empty.html", message=str(error))
    if stats.empty:
        return render("empty.html")
    found = store().library(text("q"), **given(*_FILTERS))
    if column := _ORDERS.get(text("order")):
        found = found.sort_values(column, ascending=False, kind="stable")
    paging = Paging.over(len(found))
    return render(
        "library.html",
        stats=stats,
        choices=_choices(stats),
        orders=_ORDERS,
        count=len(found),
        rows=found.iloc[paging.rows].itertuples(),
        paging=paging,
    )


def _one_document() -> dict[str, str]:
    """The options that keep a search to the document that the URL names, if it passes the filters.

    Its collection and language have parameters of their own, so that they go with the key.
    """
    if not text("key"):
        return {}
    own = {name: text(f"key_{name}") for name in ("collection", "language") if text(f"key_{name}")}
    documents = store().list()
    fits = documents["key"].str.lower() == text("key").lower()
    for name, value in (*own.items(), *given(*_FILTERS).items()):
        fits &= documents[name] == value
    return {"key": text("key"), **own} if fits.any() else {}


@pages.get("/search")
def search() -> str | tuple[str, int]:
    choices = _choices(store().stats())
    if not text("q"):
        return render("search.html", choices=choices)
    options: dict[str, Any] = given("section", *_FILTERS)
    problem = ""
    if narrowed := _one_document():
        options |= narrowed
    elif text("key"):
        problem = (
            f"{text('key')} has been removed or does not fit the filters, so it does not narrow this search."
        )
    find = partial(store().search, text("q"), stem=bool(text("stem")), limit=PAGE_ROWS, **options)
    try:
        found = find(offset=max(whole("page") - 1, 0) * PAGE_ROWS)
    except UsageError as error:
        return render("search.html", choices=choices, problem=in_page_words(error)), 400
    paging = Paging.over(found.total)
    if found.total and found.lines.empty:  # past the last page
        found = find(offset=paging.rows.start)
    titles = found.by_document.set_index(["key", "collection", "language"])["title"].to_dict()
    return render(
        "search.html",
        choices=choices,
        found=found,
        titles=titles,
        paging=paging,
        problem=problem,
        widened=bool(problem),
    )
