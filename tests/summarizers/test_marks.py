"""Whatever the method chose, a reader is told what is missing around it."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from structdb.document import Document, Paragraph, Section
from structdb.metrics.document_view import DocumentView
from structdb.metrics.view import View
from structdb.summarizers.context.notes import date_notes
from structdb.summarizers.context.quotation import quote
from structdb.summarizers.registry import Settings, get_method
from structdb.summarizers.selection import Budget
from structdb.summarizers.summary import Summary
from structdb.text.pipeline import tokenize_documents
from tests.documents import add, document, view_of

SCOPE = ("This Regulation applies to:", "(a) kites of paper;", "(b) kites of cloth;", "(c) kites of foil;")
SCOPE += ("(d) kites of wood.",)


def lines(view, *units):
    return [sentence.marked for sentence in quote(view, units)]


def act(*paragraphs, kind="article"):
    tree = Document("32099R0009", "en", "act", "", [Section(kind, "Article 1", children=list(paragraphs))])
    return DocumentView(tokenize_documents([tree])[0])


def test_the_marks_stand_where_the_points_are_missing():
    view = view_of(*SCOPE)
    assert lines(view, 0, 2) == [
        "This Regulation applies to: [… 1 more point]",
        "(b) kites of cloth; [… 2 more points]",
    ]
    assert quote(view, [0, 2])[0].to_dict()["items"] == {"shown": 1, "of": 4}
    assert lines(view, 0) == ["This Regulation applies to: [… 4 more points]"]
    assert lines(view, *range(5)) == list(SCOPE)


@pytest.mark.parametrize("unit", ["sentence", "paragraph"])
def test_a_point_is_never_without_its_lead_in(unit):
    (sentence,) = quote(view_of(*SCOPE, view=View(unit=unit)), [4])
    assert sentence.text == "kites of wood."
    assert sentence.marked == "This Regulation applies to: [… 3 more points] (d) kites of wood."


@given(st.sets(st.integers(0, 4), min_size=1))
def test_points_shown_and_points_marked_add_up(units):
    words = " ".join(lines(view_of(*SCOPE), *units)).split()
    marked = sum(int(words[at + 1]) for at, word in enumerate(words) if word == "[…")
    assert words.count("kites") + marked == 4


TEXTS = [
    "",
    "Tax",
    "* * *",
    "Fees are due for:",
    "boats of wood;",
    "or, if none,",
    "However, crews pay none.",
]
TEXTS += [
    "They shall pay the.",
    "Paragraph 1 shall not apply to EUR 5.",
    "‘Boats shall include:",
    "and so on.’",
]
ROWS = st.tuples(
    st.sampled_from(TEXTS),
    st.sampled_from(["text", "item", "quote", "recital"]),
    st.sampled_from([None, "1.", "(a)", "(i)", "—"]),
    st.integers(-3, 8),
)


@settings(max_examples=60)
@given(
    st.lists(ROWS, max_size=9),
    st.sampled_from(["article", "annex", "preamble", "ruling"]),
    st.sampled_from(["act", "judgment", "article"]),
    st.sampled_from([View(), View(unit="paragraph")]),
    st.sampled_from([Budget(words=9), Budget(sentences=2), Budget(words=99)]),
)
def test_any_tree_gives_a_summary_that_keeps_its_budget(rows, section, kind, viewed_as, budget):
    paragraphs = []
    for text, role, label, lead_in in rows:
        paragraphs.append(
            Paragraph(text, role, label, paragraphs[lead_in] if 0 <= lead_in < len(paragraphs) else None)
        )
    tree = Document("32099R0009", "en", kind, "", [Section(section, "Article 1", "Scope", paragraphs)])
    view = DocumentView(tokenize_documents([tree])[0], viewed_as)
    for name in ("pretrained", "random"):
        summary = Summary.make(view, get_method(name), budget, Settings(explain=True))
        assert bool(summary.sentences) == bool(len(view))
        assert len(summary.sentences) <= (budget.sentences or len(view))
        assert summary.words <= (budget.words or 999) or len(summary.sentences) == 1
        assert all(sentence.text in str(summary) for sentence in summary.sentences)


def test_lists_inside_quoted_text_are_found_by_their_labels():
    amends = Paragraph("Article 4 of Directive 2098/1/EU is replaced by the following:")
    quoted = [
        ("‘1.", "A kite shall carry:"),
        ("(a)", "lamps, namely:"),
        ("(i)", "a white one;"),
        ("(ii)", "a red one;"),
        ("(b)", "a bell."),
        ("2.", "Lamps shall be lit at dusk.’"),
    ]
    view = act(amends, *(Paragraph(text, "quote", label, amends) for label, text in quoted))
    (sentence,) = quote(view, [3])
    assert [(line.label, line.items) for line in sentence.lines()] == [
        (None, (1, 2)),
        ("‘1.", (1, 2)),
        ("(a)", (1, 2)),
        ("(i)", None),
    ]
    assert [mark[:15] for mark in sentence.marks] == ["[… 1 more point"] * 3
    assert sentence.marks[2] == "[… 1 more point of Article 1]"


def test_an_or_on_its_own_line_is_no_point_and_ends_no_list():
    amends = Paragraph("The following paragraph is added:")
    quoted = [("3.", "A kite is lost if:"), ("(a)", "it sinks,"), (None, "or"), ("(b)", "it burns up.")]
    view = act(amends, *(Paragraph(text, "quote", label, amends) for label, text in quoted))
    assert lines(view, 0, 4)[1] == "3. A kite is lost if: [… 1 more point] (b) it burns up."


def test_a_list_without_a_lead_in_or_without_labels_is_marked_too():
    items = (Paragraph(f"kites of kind {n};", "item", f"({label})") for n, label in enumerate("abcd"))
    assert lines(act(*items), 2) == ["[… 2 more points] (c) kites of kind 2; [… 1 more point]"]
    view = view_of("Fees are due for:", "boats of wood;", "boats of steel.", "Crews pay none.")
    assert lines(view, 1) == ["Fees are due for: boats of wood; [… 1 more point]"]


def test_a_point_that_is_only_a_label_passes_on_its_lead_in():
    top = Paragraph("Fees are due for:")
    bare = Paragraph("", "item", "(a)", top)
    view = act(top, bare, *(Paragraph(f"boats of kind {n};", "item", f"({n})", bare) for n in ("i", "ii")))
    assert lines(view, 1) == ["Fees are due for: (i) boats of kind i; [… 1 more point]"]


RULES = (
    "# Article 1: Registers",
    "1. Harbours shall keep a register of kites.",
    "2. Paragraph 1 shall apply to harbours with 50 or more berths.",
    "3. The register referred to in paragraph 1 shall be public.",
    "# Article 2: Fees",
    "1. Owners shall pay a fee. However, schools shall pay none.",
    "2. This Article shall not apply to toys.",
    "# Article 3: Islands",
    "By way of derogation from Article 1(1), islands may keep a list instead.",
)


def test_a_rule_points_to_the_exceptions_and_thresholds_that_are_not_shown():
    view = view_of(*RULES, kind="act")
    assert quote(view, [0])[0].marks == (
        "[Conditions: Article 1(2)]",
        "[Exceptions: Article 3]",
        "[Read with the rest of Article 1: (2)–(3)]",
    )
    assert quote(view, [0, 1, 6])[0].marks == ()
    assert quote(view, [2])[0].marks == ("[Read with the rest of Article 1: (1)–(2)]",)
    assert quote(view, [3])[0].marks == ("[Exceptions: elsewhere in Article 2(1), Article 2(2)]",)


def test_a_rule_points_to_the_threshold_at_which_it_is_presumed_to_hold():
    presumed = "2. A port is presumed to satisfy paragraph 1 if it has 50 berths."
    view = view_of("# Article 1", "1. Large ports shall keep a register.", presumed, kind="act")
    assert quote(view, [0])[0].marks == ("[Conditions: Article 1(2)]",)


def test_an_exclusion_from_a_whole_chapter_reaches_each_of_its_rules():
    inside = ("## Article 1", "This Chapter shall not apply to toys.", "## Article 2", "Kites shall be lit.")
    view = view_of("# CHAPTER I", *inside, "# CHAPTER II", "## Article 3", "Fees are due.", kind="act")
    assert [sentence.marks for sentence in quote(view, [1, 2])] == [("[Exceptions: Article 1]",), ()]


@pytest.mark.parametrize(
    ("language", "exception"),
    [
        ("fr", "Le paragraphe 1 ne s’applique pas aux jouets."),
        ("de", "Absatz 1 gilt nicht für Spielzeug."),
        ("bg", "Параграф 1 не се прилага за играчки."),
        ("pl", "Ust. 1 nie ma zastosowania do zabawek."),
        ("fi", "Edellä olevaa 1 kohtaa ei sovelleta leluihin."),
    ],
)
def test_exceptions_are_found_in_other_languages(language, exception):
    view = view_of("# Article 1", "1. Xa xe xi xo.", f"2. {exception}", kind="act", language=language)
    assert quote(view, [0])[0].marks == ("[Exceptions: Article 1(2)]",)


def test_a_recital_on_the_old_law_is_said_to_be_one():
    view = view_of(
        "# Preamble",
        "Directive 2098/1/EU requires lamps by 1 May 2099.",
        "That deadline should be put off.",
        kind="act",
    )
    assert lines(view, 0, 1) == [f"[A recital, which may describe earlier law] {view.text[0]}", view.text[1]]


def test_an_acts_dates_are_noted():
    view = view_of(
        "# Article 9",
        "This Regulation shall enter into force on 1 March 2099. It shall apply from 2 May 2099.",
        kind="act",
    )
    assert date_notes(view.document) == (
        "In force from 2099-03-01 (Article 9). Applies from 2099-05-02 (Article 9).",
    )


def test_a_summary_names_each_articles_title_and_a_scope_that_it_leaves_out(duck):
    add(duck, document("# Article 1: Aim", "Kites shall be safe.", "# Article 2: Scope", *SCOPE, kind="act"))
    assert str(duck.summarize("doc", "lead", sentences=1)[0]).splitlines() == [
        "doc",
        "For its scope, see Article 2.",
        "This is an extract. Its marks show the qualifications that were found; the act may have others.",
        "",
        "# Aim",
        "[Article 1] Kites shall be safe.",
    ]


def test_every_format_has_the_marks_and_the_scored_text_has_none(duck, run):
    add(duck, document("# Article 1", *SCOPE, kind="act", title="Kites", abstract="Kites of paper apply."))
    command = ["summarize", "doc", "--method", "lead", "--sentences", 2, "--db", duck.database.path]
    (summary,) = duck.summarize("doc", "lead", sentences=2)
    shown = {
        name: run(*command, "--format", name).stdout for name in ("table", "text", "json", "csv", "html")
    }
    for output in (shown["table"], shown["text"], shown["html"], summary._repr_html_()):
        assert output.index("(a) ") < output.index("[… 3 more points]")
    (found,) = json.loads(shown["json"])
    assert (found["language"], found["title"]) == ("en", "Kites")
    assert [sentence["provision"] for sentence in found["sentences"]] == ["art_1", "art_1.a"]
    assert found["sentences"][0]["items"] == {"shown": 1, "of": 4}
    row = list(csv.DictReader(io.StringIO(shown["csv"])))[1]
    assert (row["language"], row["label"], row["after"]) == ("en", "(a)", "[… 3 more points]")

    scored = duck.run_summaries(duck.experiment(methods="lead", sentences=2).run)
    assert [row["summary"] for row in scored] == [summary.text]
    assert summary.text == "This Regulation applies to:\nkites of paper;"
