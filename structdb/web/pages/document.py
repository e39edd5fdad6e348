"""Reading one document."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flask import Blueprint

from structdb.errors import NotFound, StoreError, StructdbError, UsageError
from structdb.web.context import given, here, render, store, text, whole
from structdb.web.layout import Layout

if TYPE_CHECKING:
    from structdb.reading.highlights import HighlightedDocument

pages = Blueprint("document", __name__)

_UNITS = ("words", "sentences", "percent")
_NO_METHOD = "none"


def _budget() -> dict[str, Any]:
    unit = text("unit") or "words"
    if unit not in _UNITS:
        raise UsageError(f"Unknown unit {unit!r}. Choose from: {', '.join(_UNITS)}.")
    if not text("budget"):
        return {}
    if unit == "percent" and whole("budget") > 100:
        raise UsageError(f"A summary is at most 100 percent of the document, not {whole('budget')}.")
    return {"ratio": whole("budget") / 100} if unit == "percent" else {unit: whole("budget")}


def _read(**options: Any) -> HighlightedDocument:
    from structdb.reading.summarizer import DEFAULT_METHOD

    methods = [name for name in (text("method") or DEFAULT_METHOD, text("compare")) if name != _NO_METHOD]
    return store().read(
        text("key"), methods, **_budget(), **given("collection", "language", "reference"), **options
    )


def _menus(marked: HighlightedDocument) -> dict[str, Any]:
    """The methods and metrics that can work on this document, in groups."""
    methods, metrics = store().methods(), store().metrics()

    def named(frame: Any, column: str, value: str) -> list[str]:
        return frame["name"][frame[column] == value].tolist()

    features, has_reference = named(metrics, "kind", "feature"), marked.reference is not None
    return {
        "methods": {
            "Methods": named(methods, "needs", ""),
            "From the human summary": named(methods, "needs", "reference") * has_reference,
            "With embeddings (slow)": named(methods, "needs", "embeddings"),
            "Ranked by one metric": [f"metric:{name}" for name in features],
        },
        "metrics": {
            "Features": features,
            "From the human summary": named(metrics, "kind", "label") * has_reference,
            "With embeddings (slow)": named(metrics, "kind", "embedding"),
        },
    }


def _similar(key: str) -> list[Any]:
    """Documents with this key in another language or collection, a consolidation, or a key one slip away."""
    from rapidfuzz import fuzz, process

    documents = store().list()
    keys = documents["key"].str.lower().tolist()
    found = process.extract(key.lower()[:200], keys, scorer=fuzz.partial_ratio, score_cutoff=88, limit=30)
    rows = [row for _, score, row in found if score == found[0][1]]
    return list(documents.iloc[sorted(rows)].itertuples())


def _instead(error: StructdbError) -> tuple[str, int]:
    key, where = text("key"), given("collection", "language")
    heading, message, status, similar = "This cannot be shown", str(error), 400, _similar(key)
    copies = [
        row
        for row in similar
        if row.key.lower() == key.lower() and all(getattr(row, name) == where[name] for name in where)
    ]
    if isinstance(error, NotFound):
        heading, message, status = "No such document", message.partition(" See: ")[0], 404
    elif len(copies) > 1:
        heading, message, similar = "Which one?", f"{len(copies)} documents have the key {key}.", copies
    return render("error.html", heading=heading, message=message, suggestions=similar), status


@pages.get("/document")
def read() -> str | tuple[str, int]:
    from structdb.reading.summarizer import DEFAULT_WORDS

    try:
        marked = _read(**given("shade"))
    except StoreError:
        raise
    except StructdbError as error:
        return _instead(error)
    layout = Layout(
        marked,
        page_url=lambda page: here(page=page, s=None),
        page=whole("page", 1),
        at=whole("s") if text("s") else None,
    )
    menus = {} if marked.info.kind == "summary" else _menus(marked)
    return render("document.html", layout=layout, units=_UNITS, default_words=DEFAULT_WORDS, **menus)


@pages.get("/sentence")
def sentence() -> str:
    """A fragment: one sentence's feature values, and what each method made of it."""
    marked, metrics = _read(explain=True), store().metrics()
    return render(
        "sentence.html",
        found=marked.inspect(whole("s")),
        position=whole("s"),
        language=marked.info.language,
        descriptions=dict(zip(metrics["name"], metrics["description"], strict=True)),
    )
