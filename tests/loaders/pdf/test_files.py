import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from structdb.document import Paragraph
from structdb.errors import BadInput, Note
from structdb.loaders import Source, read
from structdb.loaders.hyphens import Hyphens
from structdb.loaders.pdf.extraction import MAX_PAGES
from tests.loaders.pdf.test_acts import load
from tests.loaders.pdf.typesetting import Paper, journal_page, pdf, regulation

LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'a1' * 32}> /U <{'b2' * 32}> >> /ID [<01> <01>]"
REFUSED = {
    "a scanned PDF: 2 of its 2 pages": pdf(Paper().picture(), journal_page(2).picture()),
    "an encrypted PDF": pdf(*regulation(), trailer=LOCK),
    "its end is missing": pdf(*regulation())[:-900],
    "pages cannot be found": b"%PDF-1.4\nnothing\n%%EOF",
    "pages are empty": pdf(Paper()),
    "which letters they draw": pdf(Paper().text("\1\3\4\5 \6\7\x0e\x0f " * 30)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(BadInput, match=cause):
        read(Source("a.pdf", "a.pdf", REFUSED[cause]))


def test_too_many_pages_are_refused():
    with pytest.raises(BadInput, match="5,001 pages, and the limit is 5,000"):
        load(*[Paper()] * (MAX_PAGES + 1))


def test_a_page_with_too_much_text_is_refused():
    page = Paper()
    for row in range(210):
        page.put(f"{row} bees " * 125, 10, 10 + 3 * row, size=0.9)
    with pytest.raises(BadInput, match="page 1 has more than 200,000 characters"):
        load(page)


def test_pages_without_text_are_counted_and_named():
    with pytest.warns(Note, match=r"3 of 5 pages had no readable text.*: 3–5\."):
        act = load(*regulation(), Paper(), Paper().picture(), journal_page(5).picture())
    assert act.left_out["pages without text"] == 3


def test_pdfium_is_not_imported_for_other_files():
    code = "import sys, structdb.loaders as l; l.read(l.Source('', '', b'Hi.'), 'en'); print(*sys.modules)"
    assert (
        "pdfium"
        not in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    )


@pytest.mark.parametrize(
    ("elsewhere", "lines", "expected"),
    [
        ("processing", ["proces~", "sing"], "processing"),
        ("a high-risk system", ["high~", "risk"], "high-risk"),
        ("", ["non~", "EU"], "non-EU"),
        ("", ["COVID~", "19"], "COVID-19"),
        ("und und und", ["Waren~", "und Dienste"], "Waren- und Dienste"),
        ("", ["2016/", "679"], "2016/679"),
        ("", ["bees –", "and wasps"], "bees – and wasps"),
    ],
)
def test_a_hyphen_stays_where_the_word_has_one(elsewhere, lines, expected):
    assert Hyphens([elsewhere, *lines], "~").join(lines) == expected


WORDS = st.lists(
    st.sampled_from(["the", "keeper", "of", "hives", "in", "a", "Member", "State"]), min_size=9, max_size=60
)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(WORDS, min_size=1, max_size=4), st.integers(300, 540))
def test_paragraphs_come_back_whole_at_any_width(drawn, right):
    texts = [f"It binds {' '.join(words)}." for words in drawn]
    page = journal_page(1, right=right).heading("COUNCIL DECISION (EU) 2099/8").heading("Article 1")
    for number, text in enumerate(texts, 1):
        page.text(f"{number}. {text}")
    assert [node.text for node in load(page).walk() if isinstance(node, Paragraph)] == texts
