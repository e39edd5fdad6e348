"""Reading one document."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from flask import Blueprint, current_app

from structdb.errors import NotFound, StoreError, StructdbError, UsageError
from structdb.web.context import given, here, in_page_words, render, store, text, whole
from structdb.web.layout import Layout

if TYPE_CHECKING:
    import pandas as pd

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


def _method_names() -> tuple[str, str]:
    """Of methods A and B. A topic puts the method that covers one in place of the default."""
    from structdb.reading.focus import TOPIC_METHOD
    from structdb.reading.summarizer import DEFAULT_METHOD

    model = current_app.config["MODEL"]
    default = model.method if model else DEFAULT_METHOD
    first, second = text("method") or default, text("compare")
    if text("about") and first == default and second not in _topic_methods():
        first = TOPIC_METHOD
    return first, second


def _topic_methods() -> list[str]:
    methods = store().methods()
    return methods["name"][methods["needs"] == "topic"].tolist()


def _read(**options: Any) -> HighlightedDocument:
    methods = [name for name in _method_names() if name not in ("", _NO_METHOD)]
    if not text("about") and (idle := [name for name in methods if name in _topic_methods()]):
        raise UsageError(f"The method {idle[0]} needs a topic. Type one, or choose another method.")
    if (model := current_app.config["MODEL"]) and model.method in methods:
        options["model"] = model
    return store().read(
        text("key"), methods, **_budget(), **given("collection", "language", "reference", "about"), **options
    )


def _menus(marked: HighlightedDocument) -> dict[str, dict[str, list[str]]]:
    """The methods and metrics that can work on this document, in groups."""
    methods, metrics = store().methods(), store().metrics()

    def named(frame: pd.DataFrame, column: str, value: str) -> list[str]:
        return frame["name"][frame[column] == value].tolist()

    features, has_reference = named(metrics, "kind", "feature"), marked.reference is not None
    has_embeddings, model = find_spec("sentence_transformers") is not None, current_app.config["MODEL"]
    return {
        "methods": {
            "Your model": [model.method] if model else [],
            "Methods": named(methods, "needs", ""),
            "On a topic": named(methods, "needs", "topic"),
            "From the human summary": named(methods, "needs", "reference") * has_reference,
            "With embeddings (slow)": named(methods, "needs", "embeddings") * has_embeddings,
            "Ranked by one metric": [f"metric:{name}" for name in features],
        },
        "metrics": {
            "Features": features,
            "From the human summary": named(metrics, "kind", "label") * has_reference,
            "With embeddings (slow)": named(metrics, "kind", "embedding") * has_embeddings,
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
    heading, message, status, similar = "This cannot be shown", in_page_words(error), 400, _similar(key)
    copies = [
        row
        for row in similar
        if row.key.lower() == key.lower() and all(getattr(row, name) == where[name] for name in where)
    ]
    elsewhere = [row for row in similar if row.key.lower() == key.lower()]
    if elsewhere and not copies:
        heading, status, similar = "Which one?", 200, elsewhere
        message = f"{key} is stored only in another language or collection."
    elif isinstance(error, NotFound):
        heading, status = "No such document", 404
    elif len(copies) > 1:
        heading, message, similar = "Which one?", f"{len(copies)} documents have the key {key}.", copies
    return render("error.html", heading=heading, message=message, suggestions=similar), status


def _read_despite_settings() -> tuple[HighlightedDocument, str]:
    """Under a wrong setting the text comes unmarked, with what is wrong."""
    try:
        return _read(**given("shade")), ""
    except StoreError:
        raise
    except StructdbError as error:
        return store().read(text("key"), [], **given("collection", "language")), in_page_words(error)


@pages.get("/document")
def read() -> tuple[str, int]:
    from structdb.reading.summarizer import DEFAULT_WORDS

    try:
        marked, problem = _read_despite_settings()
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
    menus = _menus(marked) if marked.info.has_body else {}
    settings = {"names": _method_names(), "units": _UNITS, "default_words": DEFAULT_WORDS, "problem": problem}
    settings["unknown_language"] = marked.unknown_language
    return render("document.html", layout=layout, **settings, **menus), 400 if problem else 200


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
