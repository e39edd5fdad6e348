"""The formats that hold documents, read by the programs that they are for."""

import re

import conllu
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree
from sumy.parsers.plaintext import PlaintextParser

from structdb.store import catalog
from structdb.store.documents import edits
from tests.documents import add, document

ARTICLE, ACT = "10.1/bees", "32030R0001"
BODY = [
    "Bees visit flowers in spring.",
    "Well-known hives (p < 0.05) thrive.",
    "=SUM(A1) is not a formula here.",
    "Orchards with bees set more fruit.",
]


@pytest.fixture
def written(small, tmp_path):
    def export(format, keys, suffix=".txt", store=small, **options):
        report = store.export(format, tmp_path / f"out{suffix}", keys, overwrite=True, **options)
        return report.path.read_text("utf-8")

    return export


def test_text_has_the_title_headings_and_labels(written):
    assert written("text", ACT).split("\n\n") == [
        "On fees",
        "Fees were unclear until now.",
        "CHAPTER I Fees",
        "Article 1 Payment",
        "1. Members shall pay the following:",
        "(a) a yearly fee of ten euros;",
        "ANNEX",
        "The fees are listed here.\n",
    ]


def test_sentences_are_the_body_and_documents_in_one_file_are_parted_by_a_blank_line(written):
    assert written("sentences", ["32030R0002", ARTICLE]).splitlines() == [
        *BODY,
        "",
        "Nobody has summarised this act.",
    ]
    assert written("sentences", "summary:fees") == "What this is about.\nMembers pay a yearly fee.\n"


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ({"unit": "paragraph"}, f"{BODY[0]} {BODY[1]}"),
        ({"terms": "lower"}, "bees visit flowers in spring"),
        ({"terms": "stem"}, "bee visit flower in spring"),
        ({"stemmer": "porter"}, "bee visit flower in spring"),
        ({"stopwords": "drop"}, "Bees visit flowers spring"),
        ({"stopwords": ["bees", "spring"], "terms": "lower"}, "visit flowers in"),
    ],
)
def test_a_view_changes_only_what_it_names(written, options, first):
    assert written("sentences", ARTICLE, **options).splitlines()[0] == first


def test_sections_are_chosen_by_kind(written):
    assert written("sentences", ACT, sections="annex") == "The fees are listed here.\n"
    assert written("text", ACT, sections="annex") == "On fees\n\nANNEX\n\nThe fees are listed here.\n"
    markdown = written("markdown", ACT, ".md", sections="article")
    assert re.findall(r"(?m)^#+ \*\*(.*?)\*\*", markdown) == ["CHAPTER I", "Article 1"]
    assert "ten euros" in markdown and "unclear" not in markdown


class Splitter:
    """Stands in for sumy's tokeniser, which needs a download."""

    def to_sentences(self, text):
        return re.split(r"(?<=\.) ", text)

    def to_words(self, text):
        return text.split()


def test_sumy_finds_the_headings_and_the_body_but_not_the_abstract(written):
    parsed = PlaintextParser.from_string(written("sumy", ARTICLE), Splitter()).document
    assert list(map(str, parsed.headings)) == ["BEES & FRUIT", "INTRODUCTION", "RESULTS", "YIELD"]
    assert [list(map(str, p.sentences)) for p in parsed.paragraphs] == [BODY[:2], BODY[2:]]


def test_a_heading_that_sumy_would_not_know_stays_out_of_its_sentences(written, duck):
    add(duck, document("# 2.1", "Bees fly far."))
    assert written("sumy", "doc", store=duck) == "Bees fly far.\n"


def spelled(sentence):
    spaces = ("" if (token["misc"] or {}).get("SpaceAfter") == "No" else " " for token in sentence)
    return "".join(token["form"] + space for token, space in zip(sentence, spaces, strict=True)).rstrip()


def test_conllu_reads_the_tokens_and_their_place(written):
    sentences = conllu.parse(written("conllu", [ARTICLE, ACT], ".conllu"))
    by_text = {sentence.metadata["text"]: sentence for sentence in sentences}
    hives = by_text[BODY[1]]
    assert [t["form"] for t in hives] == ["Well-known", "hives", "(", "p", "<", "0.05", ")", "thrive", "."]
    assert [t["id"] for t in hives] == list(range(1, 10))
    assert [t["misc"] for t in hives[:3]] == [{"Stem": "well-known"}, {"Stem": "hive"}, {"SpaceAfter": "No"}]
    assert hives[-1]["misc"] is None
    point = by_text["a yearly fee of ten euros;"].metadata
    assert (point["label"], point["path"], point["body"]) == ("(a)", "Article 1(1)(a)", "yes")
    assert by_text["On fees"].metadata["newdoc id"] == "32030R0001@en"
    assert len({sentence.metadata["sent_id"] for sentence in sentences}) == len(sentences)


def test_vertical_text_is_xml_with_a_token_on_each_line(written):
    text = etree.fromstring(written("vrt", ARTICLE, ".vrt"))
    assert (text.get("key"), text.get("title")) == (ARTICLE, "Bees & fruit")
    lines = text.xpath("p[@body='yes']/s")[1].text.strip().split("\n")
    assert lines[:2] == ["Well-known\twell-known\twell-known\t_", "hives\thives\thive\t_"]
    assert lines[4] == "<\t<\t<\t_"


def test_stored_parts_of_speech_are_written_and_can_filter(written, store):
    add(store, document("Bees fly far", key="tagged"), document("Ants walk", key="untagged"))
    with store.database.writing() as db:
        ids = [catalog.find(db, ["tagged"], catalog.Filter())[0].id]
        edits.set_tags(db, ids, np.array(["NOUN", "VERB", "ADV"], object), "by rule")
    sentences = conllu.parse(written("conllu", (), ".conllu", store=store))
    assert [[t["upos"] for t in s] for s in sentences] == [["NOUN", "VERB", "ADV"], ["_", "_"]]
    assert "Bees\tbees\tbee\tNOUN\n" in written("vrt", (), ".vrt", store=store)
    assert written("sentences", "tagged", store=store, pos="NOUN,ADV") == "Bees far\n"


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(st.sampled_from('aЖ1 _#|=<&".\t\n\u2028\x1c語') | st.characters()), max_size=8))
def test_any_text_survives_the_token_formats(written, duck, texts):
    add(duck, document("Start.", *(f"x{text}" for text in texts), title='"<'), replace=True)
    stored = duck.sql("SELECT text FROM sentence ORDER BY position")["text"].tolist()
    assert list(map(spelled, conllu.parse(written("conllu", (), ".conllu", store=duck)))) == stored
    vertical = etree.fromstring(written("vrt", (), ".vrt", store=duck)).iter("s")
    found = ["".join(line.split("\t")[0] for line in s.text.split("\n")) for s in vertical]
    assert found == [text.replace(" ", "") for text in stored]
