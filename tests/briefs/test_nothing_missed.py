"""A brief says "None found" only after a wide search, and states no date flatly that its act qualifies."""

import json

import pytest

from structdb.briefs.compose import make_brief
from structdb.document import Paragraph
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.fragments import is_matter
from structdb.summarizers.context.notes import date_notes, deadline_notes
from structdb.text.pipeline import tokenize_documents
from tests.briefs.test_acts import KITES, act, paths
from tests.documents import document, view_of

OPENING = ("# Article 1: Subject matter", KITES[2])
TRANSPOSE = (
    "Member States shall bring into force the laws, regulations and administrative provisions "
    "necessary to comply with this Directive by 6 May 2031."
)


def directive(*lines):
    return act(*OPENING, *lines, key="32030L0001")


def quoting(lead_in, *texts, then=()):
    """An act whose first article ends in a quotation."""
    tree, first = document("# Article 1", *then, key="32030L0002", kind="act"), Paragraph(lead_in)
    tree.sections[0].children = [first, *(Paragraph(text, "quote", None, first) for text in texts)]
    return DocumentView(tokenize_documents([tree])[0])


@pytest.mark.parametrize(
    "clause",
    [
        "Decision KB/2004/11 is repealed with effect from 1 June 2031.",
        "Framework Decision 2004/99/JHA is hereby replaced in relation to the participating Member States.",
        "The acts listed in the Annex are hereby adapted to the new procedure.",
    ],
)
def test_a_change_to_another_act_is_quoted_with_or_without_its_key(clause):
    part = make_brief(act(*OPENING, "# Article 2", clause))["changes"]
    assert [sentence.text for sentence in part.sentences] == [clause]


def test_a_quoted_declaration_amends_nothing():
    view = quoting(
        "Makers who hold a certificate may include the following statement in the notices that they publish "
        "under Article 16 of Directive 2001/11/EC:",
        "‘The maker has obtained a certificate for its kites.’",
    )
    assert not make_brief(view)["changes"].sentences
    assert set(view.path) == {"Article 1"}


def test_penalties_are_found_under_any_title():
    clause = "Member States shall lay down the rules on penalties for infringements."
    assert paths(make_brief(act(*OPENING, "# Article 2: Enforcement", clause))["amounts"]) == ["Article 2"]


def test_a_prison_term_does_not_hide_the_fines():
    brief = make_brief(
        act(
            *OPENING,
            "# Article 2: Penalties",
            "The offence shall be punishable by imprisonment of at least two years.",
            "# Article 3: Sanctions on legal persons",
            "The sanctions on a company shall include criminal or non-criminal fines.",
        )
    )
    assert paths(brief["amounts"]) == ["Article 2", "Article 3"]


@pytest.mark.parametrize(
    ("heading", "clause"),
    [
        ("amounts", "The sum to be paid must be high enough to dissuade the maker."),
        ("scope", "Member States shall list the kites that are covered by this Regulation."),
        ("changes", "Without more, this Regulation supersedes the earlier arrangements."),
    ],
)
def test_what_only_touches_on_a_heading_is_not_denied(heading, clause):
    part = make_brief(act(*OPENING, "# Article 2: Other matters", clause))[heading]
    assert paths(part) == ["Article 2"] or part.notes == ["Not quoted here: Article 2."]


def test_an_exclusion_that_names_the_act_last_is_scope():
    clause = "2. Kites that are flown indoors shall not be subject to the provisions of this Regulation."
    assert paths(make_brief(act("# Article 1", f"1. {KITES[2]}", clause))["scope"]) == ["Article 1(2)"]


@pytest.mark.parametrize(
    "further",
    [
        "The Kingdom of Spain shall take those measures not later than 30 June 2033.",
        "By way of derogation, landlocked States need not do so.",
        "Article 1 shall apply three years after the date of entry into force of the implementing acts.",
    ],
)
def test_a_date_comes_with_what_qualifies_it(further):
    view = directive("# Article 2: Transposition", f"{TRANSPOSE} {further}")
    brief = make_brief(view)
    assert further in [sentence.text for sentence in brief["dates"].sentences]
    assert "Dates, for some provisions or cases: no date worked out; see the clause [Article 2]" in str(brief)
    assert date_notes(view.document) == (
        "To be transposed by 2031-05-06 (Article 2; that article has further dates or exceptions).",
    )


def test_a_plain_deadline_is_stated_plainly_and_kept_for_plain_text():
    notes = date_notes(directive("# Article 2: Transposition", TRANSPOSE).document)
    assert deadline_notes([*notes, "For its scope, see Article 1."]) == [
        "To be transposed by 2031-05-06 (Article 2)."
    ]


def test_deadlines_that_are_put_into_another_act_are_pointed_to():
    view = quoting(
        "In Directive 2001/11/EC, Article 9 is replaced by the following:",
        "‘Member States shall apply Article 3 as of 10 July 2032.’",
        then=("# Article 2: Transposition", TRANSPOSE),
    )
    assert date_notes(view.document)[0].endswith("For other dates, see Article 1.")


def test_an_opening_procedure_is_a_main_rule_and_comes_with_its_time_limit():
    filler = f"Makers shall {'check and store and label and ' * 25}sell their kites."
    brief = make_brief(
        act(
            *OPENING,
            "# Article 2: Procedure for recalls",
            "1. Makers shall recall each kite that is unsafe.",
            f"2. {filler} {filler}",
            "3. In an emergency, makers shall warn buyers within eight hours.",
            "# Article 3: Duties",
            filler,
        )
    )
    assert {"Article 2(1)", "Article 2(3)"} <= set(paths(brief["rules"]))


def test_a_rule_is_not_cut_off_before_its_however():
    limit = f"Such a choice may not, however, deprive the {'young or old or ' * 16}buyer of protection."
    rule = "A sale of kites shall be governed by the law that the parties choose."
    brief = make_brief(act(*OPENING, "# Article 2: Choice of law", f"{rule} {limit}"))
    assert [sentence.text for sentence in brief["rules"].sentences] == [rule, limit]


def test_divisions_that_open_alike_all_say_what_the_act_does():
    lines = []
    for number, goods in enumerate(("kites", "balloons", "gliders"), 1):
        rule = f"Member States shall apply a duty to {goods} in accordance with this Directive."
        lines += [f"# CHAPTER {'I' * number}: {goods}", f"## Article {number}", rule]
    assert paths(make_brief(act(*lines))["purpose"]) == ["Article 1", "Article 2", "Article 3"]


def test_the_contents_keep_the_suffix_of_an_inserted_article():
    numbers = [*map(str, range(1, 12)), "11 bis"]
    lines = [line for n in numbers for line in (f"# Article {n}: Marquage", "Le fabricant marque le jouet.")]
    assert "11 bis\u00a0Marquage" in str(make_brief(act(*lines, language="fr")))


def test_a_lead_in_is_no_defined_term():
    lead_in = (
        "For the purposes of this Directive, the following concepts are to be understood as in national law:"
    )
    brief = make_brief(directive("# Article 2: Definitions", lead_in, "(a) insolvency;", "(b) sale."))
    assert not any("concepts" in sentence.text for sentence in brief["terms"].sentences)


def test_footnotes_after_the_signature_are_not_matter():
    tree = document(*OPENING, key="32030L0002", kind="act")
    signed = document("Text.").sections[0]
    signed.children = [Paragraph("The President", "signature"), Paragraph("A. NAME (1)OJ No C 1, p. 6.")]
    tree.sections.append(signed)
    view = DocumentView(tokenize_documents([tree])[0])
    assert [view.text[unit] for unit in is_matter(view).nonzero()[0]] == [KITES[2]]


def test_an_articles_background_is_not_its_aim_and_no_sentence_comes_twice():
    method = "The lines were measured with a steel tape on a calm day."
    view = view_of(
        *("# Introduction", "Kites have long been flown in many windy countries."),
        *("# Methods", "## Lines", method, "## Tails", method),
        *("# Results", "We found that long lines lift significantly more weight."),
        kind="article",
    )
    brief = make_brief(view)
    assert brief["aim"].notes == ["None found."]
    assert [sentence.text for sentence in brief["methods"].sentences] == [method]


def test_a_summary_as_plain_text_ends_with_the_deadline(run, tmp_path):
    lines = ("COUNCIL DIRECTIVE 2030/1/EU", "of 10 January 2030", "on kites", "HAS ADOPTED THIS DIRECTIVE:")
    text = "\n".join((*lines, "Article 1", KITES[2], "Article 2", TRANSPOSE))
    path = tmp_path / "acts.jsonl"
    path.write_text(json.dumps({"celex_id": "32030L0001", "reference": text, "summary": ""}), "utf-8")
    printed = run("summarize", path, "--format", "text").stdout
    assert printed.splitlines()[-1] == "[To be transposed by 2031-05-06 (Article 2).]"
