"""Finding documents, and finding words in them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from flask import Blueprint

from structdb.errors import NotFound
from structdb.web.context import PAGE_ROWS, Paging, given, render, store, text, whole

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


@pages.get("/search")
def search() -> str:
    choices = _choices(store().stats())
    if not text("q"):
        return render("search.html", choices=choices)
    options = given("key", "section", *_FILTERS)
    find = partial(store().search, text("q"), stem=bool(text("stem")), limit=PAGE_ROWS, **options)
    found = find(offset=max(whole("page") - 1, 0) * PAGE_ROWS)
    paging = Paging.over(found.total)
    if found.total and found.lines.empty:  # past the last page
        found = find(offset=paging.rows.start)
    titles = found.by_document.set_index(["key", "collection", "language"])["title"].to_dict()
    return render("search.html", choices=choices, found=found, titles=titles, paging=paging)
