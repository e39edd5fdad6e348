import json
import re
from itertools import islice

import pytest

from structdb.errors import BadInput
from structdb.loaders.eurlex import parse_html, read_act_html, read_act_text
from structdb.loaders.eurlex.words import words_for
from tests.loaders.eurlex.pages import labels

pytestmark = pytest.mark.corpus


def load(path):
    return read_act_html(parse_html(path.read_bytes()), filename=path.name)


def test_the_gdpr_has_99_articles_with_text_and_11_chapters_in_every_copy(corpus):
    paths = list(corpus.glob("eurlex/acts/*/?2016R0679*"))

    assert paths
    for path in paths:
        document = load(path)
        assert sum(node.kind == "article" and bool(node.children) for node in document.walk()) == 99, path
        assert len(labels(document, "chapter")) == 11, path


def test_the_ai_act_has_113_articles_in_every_copy(corpus):
    assert {len(labels(load(path))) for path in corpus.glob("eurlex/acts/*/?2024R1689*")} == {113}


def test_portal_pages_are_in_the_language_of_their_text(corpus):
    documents = {path.name: load(path) for path in corpus.glob("eurlex/acts/portal/*.bg.html")}

    assert {document.language for document in documents.values()} == {"bg"}
    assert all(labels(document)[0] == "Член 1" for document in documents.values())


def test_pages_that_hold_no_document_are_refused_with_their_cause(corpus):
    causes = {"aws": "bot challenge", "cellar": "parts", "exist": "does not exist", "@": "no text"}
    causes |= {"procedure": "procedure", "search": "search results"}
    paths = list(corpus.glob("eurlex/not-documents/*"))

    assert len(paths) == 12
    for path in paths:
        with pytest.raises(
            BadInput, match=next(cause for mark, cause in causes.items() if mark in path.name)
        ):
            load(path)


def test_the_gdprs_headings_are_recognised_in_24_languages(corpus):
    paths = list(corpus.glob("eurlex/languages/gdpr-headings/toc_*.html"))

    assert len(paths) == 24
    for path in paths:
        words = words_for(path.stem[-2:])
        links = re.findall(r'data-title-en="([^"]*)">(.*?)</a>', path.read_text(encoding="utf-8"))
        for english, text in links:
            article = re.search(r"<span>\((.*)\)</span>", text)
            heading = words.heading(" ".join((article[1] if article else text.split(" - ")[0]).split()))
            expected = "article" if article else english.split()[0].lower()
            if text.startswith("Cuid"):  # the Irish text calls some sections parts
                expected = "part"
            assert heading and heading.kind == expected, (path.name, text)


def test_regulations_and_directives_as_text_have_articles_numbered_from_1(corpus):
    with (corpus / "eur-lex-sum" / "validation.jsonl").open(encoding="utf-8") as file:
        rows = [row for row in map(json.loads, islice(file, 40)) if row["celex_id"][5] in "RL"]

    assert rows
    for row in rows:
        document = read_act_text(row["reference"], filename="", key=row["celex_id"])
        assert labels(document)[:2] == ["Article 1", "Article 2"], row["celex_id"]
