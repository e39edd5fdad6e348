"""Telling formats apart, JSON records and plain text."""

import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structdb.document import Document
from structdb.errors import BadInput
from structdb.loaders import Problem, Source, read_parts
from structdb.loaders.keys import fallback_key
from tests.loaders.helpers import article, load, outline, prose

FIRST = (
    "The bees of the valley fly from the hedges to the trees in April. They stay at home when it is cold, "
    "and the growers who depend on them have to wait for the weather to turn."
)
SECOND = "We counted them on each of the farms for three years, and there were more of them by the hedges."
ACT = (
    "REGULATION (EU) 2030/1 OF THE EUROPEAN PARLIAMENT AND OF THE COUNCIL\nof 2 May 2030\non hedges\n"
    "HAVE ADOPTED THIS REGULATION:\nArticle 1\nScope\nThis Regulation applies to all of the hedges.\n"
    "Article 2\nIt shall enter into force on the day of its publication."
)
SUMMARY = (
    "Hedges\nSUMMARY OF:\nRegulation (EU) 2030/1 on hedges\nRegulation (EU) 2030/2 on ditches\n"
    "WHAT IS THE AIM OF THE REGULATION?\nIt protects hedges.\nKEY POINTS\nAll of the hedges are covered.\n"
    "BACKGROUND\nSee the website."
)


def parts(record):
    data = record if isinstance(record, bytes) else json.dumps(record).encode()
    return read_parts(Source("r.jsonl:7", "r.jsonl", data, record=True))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"%PDF-1.7\n\xe2\xe3", "a damaged PDF"),
        (b"\x89PNG\r\n", "an image"),
        (b"{\\rtf1 text}", "office document"),
        ("One.\nCafé.".encode("cp1252"), "not UTF-8.*line 2"),
        ("Some text.".encode("utf-16-le"), "not UTF-8"),
        (b'<?xml version="1.0"?><rss></rss>', "not JATS"),
        (b'<?xml version="1.0"?><artic', "truncated"),
        (article("<p>a & b</p>"), "not well-formed.*line 1"),
        (b"12 34 56.", "--language"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        load(data, "paper.xml")


@pytest.mark.parametrize(
    ("content", "kind"),
    [(article(), "article"), (ACT, "act"), (SUMMARY, "summary"), (FIRST, "text"), (f"<3 {FIRST}", "text")],
)
def test_the_format_comes_from_the_content(content, kind):
    assert {load(content, name).kind for name in ("a.txt", "a.xml", "a.html", "a")} == {kind}


@given(
    st.sampled_from([b"", b"<", b"<?xml ", b'{"', b"---\na:", b"# "]), st.binary() | st.text().map(str.encode)
)
def test_any_bytes_give_documents_or_problems(start, rest):
    found = read_parts(Source("x", "x", start + rest), "en")
    assert found and all(isinstance(part, Document | Problem) for part in found)


def test_a_fallback_key_depends_on_the_words_alone():
    assert fallback_key("a.txt", "One\ntwo") == fallback_key("a.txt", "\ufeffOne\r\ntwo\r\n")
    assert fallback_key("a.txt", "One two") != fallback_key("a.txt", "One too")


def test_a_eur_lex_sum_row_is_an_act_and_a_summary_of_that_act_alone():
    act, summary = parts({"celex_id": "32030R0001", "reference": ACT, "summary": SUMMARY})
    assert (act.kind, act.key) == ("act", "32030R0001")
    assert (summary.kind, summary.key, summary.covers) == ("summary", "summary:32030R0001", ["32030R0001"])


@pytest.mark.parametrize("summary", ["", None, "The requested document does not exist."])
def test_a_row_that_lacks_its_summary_is_named_as_skipped_and_its_act_is_kept(summary):
    act, problem = parts({"celex_id": "32030R0001", "reference": ACT, "summary": summary})
    assert (act.key, problem.name, problem.refused) == ("32030R0001", "r.jsonl:7 (32030R0001)", False)


def test_an_unreadable_summary_is_refused_and_its_act_is_kept():
    act, problem = parts({"celex_id": "32030R0001", "reference": ACT, "summary": 5})
    assert act.key == "32030R0001" and problem.refused
    assert problem.name == "r.jsonl:7" and problem.reason.startswith('"summary" of 32030R0001')


@pytest.mark.parametrize(
    "record",
    [
        {"text": f"{FIRST}\n{SECOND}", "summary": "Bees fly."},
        {"Article": f"{FIRST}\r\n\r\n{SECOND}", "HIGHLIGHTS": "Bees fly.", "source": "a newspaper"},
        {"document": [FIRST, SECOND], "reference": ["Bees fly."]},
        {"article_text": [FIRST, SECOND], "abstract_text": ["<S> Bees fly. </S>"]},
        {"src": [FIRST.split(), SECOND.split()], "tgt": [["Bees", "fly."]]},
    ],
)
def test_a_text_and_its_summary_are_found_under_their_usual_names(record):
    (document,) = parts(record)
    assert (document.kind, document.language) == ("text", "en")
    assert outline(document.sections) == [
        ("abstract", None, ["Bees fly."]),
        ("section", None, [FIRST, SECOND]),
    ]


def test_a_record_can_give_its_key_title_language_and_sections():
    record = {"id": 0.0, "title": "Bees", "lang": "DE", "section_names": ["Aim"], "sections": [[FIRST]]}
    (document,) = parts(record)
    assert (document.key, document.title, document.language) == ("0", "Bees", "de")
    assert outline(document.sections) == [("section", "Aim", [FIRST])]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"Just a line of text.", "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        ([1], "not a JSON object"),
        ({"prose": FIRST}, "its fields: prose"),
        ({"text": " ", "summary": "Bees."}, '"text" is empty'),
        ({"text": {"a": 1}}, '"text" is not a string'),
    ],
    ids=range(7),
)
def test_a_bad_record_names_its_cause(record, cause):
    (problem,) = parts(record)
    assert cause in problem.reason


@pytest.mark.parametrize("width", [50, 72, 1000])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_plain_text_reads_the_same_however_it_is_wrapped(width, line_end, gap):
    blocks = ["Bees and hedges", "Abstract", "Bees fly.", "1. Introduction", FIRST, "Methods", "We counted."]
    text = gap.join(textwrap.fill(block, width) for block in blocks).replace("\n", line_end)
    document = load(f"\ufeff{text}")
    assert document.title == "Bees and hedges"
    assert outline(document.sections) == [
        ("abstract", "Abstract", ["Bees fly."]),
        ("section", "1. Introduction", [FIRST]),
        ("section", "Methods", ["We counted."]),
    ]


@pytest.mark.parametrize("opening", ["Summary\n\nBees fly.", "Summary: Bees fly."])
def test_an_abstract_that_no_heading_ends_is_one_paragraph(opening):
    document = load(f"{opening}\n\n{FIRST}\n\n{SECOND}")
    assert outline(document.sections) == [
        ("abstract", "Summary", ["Bees fly."]),
        ("section", None, [FIRST, SECOND]),
    ]


def test_plain_lists_have_labels_and_a_lead_in():
    document = load(f"{FIRST}\n\nWe saw:\n(a) bees\n(b) wasps\n\n{SECOND}")
    assert prose(document) == [FIRST, "We saw:", "bees", "wasps", SECOND]
    _, intro, _, wasps, _ = document.sections[0].children
    assert (wasps.kind, wasps.label, wasps.lead_in) == ("item", "(b)", intro)
