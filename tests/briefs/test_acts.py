"""What an act's brief quotes under each heading."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structdb.briefs.acts.amounts import sums_of_money
from structdb.briefs.compose import make_brief
from structdb.briefs.wording import cue, says
from structdb.document import Edition, Paragraph
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.alignment import Alignment
from structdb.text.language import LANGUAGES, get_language
from structdb.text.pipeline import tokenize_documents
from tests.documents import document, view_of

KITES = (
    "# CHAPTER I: General provisions",
    "## Article 1: Subject matter",
    "This Regulation lays down rules on the safe flying of kites.",
    "## Article 2: Scope",
    "1. This Regulation applies to:",
    "(a) makers of kites in the Union;",
    "(b) persons who fly kites in the Union.",
    "2. This Regulation does not apply to kites of less than 50 grams.",
    "3. This Regulation is without prejudice to national rules on public parks.",
    "## Article 3: Definitions",
    "For the purposes of this Regulation, the following definitions apply:",
    "(a) ‘kite’ means a tethered craft that is heavier than air;",
    "(b) ‘line’ means the cord that tethers a kite.",
    "# CHAPTER II: Obligations",
    "## Article 4: Obligation to mark kites",
    "Makers shall mark each kite with their name and address.",
    "## Article 5: Right to a refund",
    "A buyer shall have the right to a refund of EUR 40 for an unmarked kite.",
    "# CHAPTER III: Final provisions",
    "## Article 6: Penalties",
    "1. A failure to keep records shall be subject to fines of up to EUR 9 000.",
    "2. An infringement of Article 4 shall be subject to fines of up to EUR 1,5 million.",
    "## Article 7: Committee procedure",
    "The Commission shall be assisted by the Kite Committee.",
    "## Article 8: Repeal",
    "Directive 2001/11/EC is repealed with effect from 1 June 2031.",
    "## Article 9: Entry into force and application",
    "1. This Regulation shall enter into force on the twentieth day following that of its publication.",
    "2. It shall apply from 1 June 2031.",
    "3. However, Article 5 shall apply from 1 March 2032.",
)


def act(*lines, **fields):
    edition = Edition("Official Journal", issue="L 1", published_on=date(2030, 1, 10))
    return view_of(
        *lines, **{"key": "32030R0001", "kind": "act", "title": "On kites", "edition": edition} | fields
    )


def paths(part):
    return [sentence.path for sentence in part.sentences]


@pytest.fixture(scope="module")
def kites():
    return make_brief(act(*KITES))


def test_each_provision_stands_under_its_heading(kites):
    assert {part.name: paths(part) for part in kites.parts} == {
        "purpose": ["Article 1"],
        "scope": ["Article 2(1)", "Article 2(1)(a)", "Article 2(1)(b)", "Article 2(2)"],
        "rules": ["Article 4"],
        "amounts": ["Article 6(2)", "Article 6(1)", "Article 5"],
        "dates": ["Article 9(1)", "Article 9(2)", "Article 9(3)"],
        "changes": ["Article 8"],
        "terms": ["Article 3(a)", "Article 3(b)"],
    }
    assert kites["scope"].notes == ["Not quoted here: Article 2(3)."]


def test_the_highest_fine_says_what_it_is_for(kites):
    assert kites["amounts"].sentences[0].marks == ("[Article 4: Obligation to mark kites]",)


def test_dates_are_worked_out_and_a_staggered_one_says_so(kites):
    assert (
        "30 January 2030: enters into force [Article 9(1)]\n"
        "1 June 2031: applies [Article 9(2)]\n"
        "1 March 2032: applies, for some provisions or cases [Article 9(3)]\n"
    ) in str(kites)


def test_a_share_of_a_days_turnover_is_not_the_highest_fine():
    brief = make_brief(
        act(
            "# Article 1: Fines",
            "1. Periodic penalty payments shall not exceed 5 % of the average daily turnover.",
            "2. Fines shall not exceed 3 % of the total annual turnover.",
        )
    )
    assert paths(brief["amounts"]) == ["Article 1(2)", "Article 1(1)"]


def test_a_list_of_conditions_that_is_too_long_comes_with_none_of_its_points():
    lead_in = (
        "The owner shall have the right to obtain from the maker the repair of a kite, "
        "without undue delay and free of charge, where one of the following grounds applies:"
    )
    points = [f"({letter}) the kite {'has a torn sail and ' * 12}falls;" for letter in "abcdef"]
    (sentence,) = make_brief(act(*KITES[:3], "## Article 2: Right to repair", lead_in, *points))[
        "rules"
    ].sentences
    assert (sentence.text, sentence.marks) == (lead_in, ("[… 6 more points]",))


def test_rules_are_spread_over_the_chapters_and_a_long_act_has_its_contents():
    lines, number = list(KITES[:3]), 1
    for chapter, title in (("II", "Rights of buyers"), ("III", "Obligations of makers"), ("IV", "Committee")):
        lines.append(f"# CHAPTER {chapter}: {title}")
        for _ in range(20):
            number += 1
            rule = f"Traders of class {number} shall {'check and store and label and ' * 8}sell their kites."
            lines += [f"## Article {number}: {title}", rule]
    brief = make_brief(act(*lines))
    captions = [passage.caption for passage in brief["rules"].passages]
    assert min(captions.count("Rights of buyers"), captions.count("Obligations of makers")) >= 4
    assert "Committee" not in captions
    assert "CHAPTER III Obligations of makers: 22\u00a0Obligations of makers; 23\u00a0" in str(brief)


def test_an_amending_act_gives_its_changes_and_not_the_old_law():
    brief = make_brief(
        act(
            "# Preamble",
            "Directive 2001/11/EC requires kites to be marked by 1 May 2029.",
            "# Article 1",
            "In Article 4 of Directive 2001/11/EC, ‘1 May 2029’ is replaced by ‘1 May 2033’.",
        )
    )
    assert paths(brief["rules"]) == ["Article 1"]
    assert "Amends: Article 4 of Directive 2001/11/EC [Article 1]" in str(brief)
    assert "requires kites" not in str(brief)


@pytest.mark.parametrize(
    ("fields", "note"),
    [
        ({"title": "Proposal for a Regulation on kites"}, "This is a proposal. It is not law."),
        ({"title": "Corrigendum to the Regulation on kites"}, "This is a corrigendum"),
        ({"key": "02030R0001-20330501", "published_on": date(2033, 5, 1)}, "Consolidated text of 1 May 2033"),
    ],
)
def test_a_text_that_is_not_the_act_as_adopted_says_so_first(fields, note):
    assert str(make_brief(act(*KITES, **fields))).splitlines()[2].startswith(note)


POLISH = (
    "# Article 1: Przedmiot",
    "Niniejsze rozporządzenie ustanawia przepisy dotyczące latawców.",
    "# Article 2: Sankcje",
    "Naruszenie podlega karze w wysokości do 9 000 EUR.",
    "# Article 3: Wejście w życie",
    "Niniejsze rozporządzenie wchodzi w życie z dniem 1 czerwca 2031 r.",
)
ENGLISH = (
    "# Article 1: Subject matter",
    "This Regulation lays down rules on the flying of kites.",
    "# Article 2: Penalties",
    "An infringement is subject to a fine of up to EUR 9 000.",
    "# Article 3: Entry into force",
    "This Regulation shall enter into force on 1 June 2031.",
)


def test_none_found_is_said_only_where_the_language_lets_us_look():
    polish, english = make_brief(act(*POLISH, language="pl")), make_brief(act(*ENGLISH))
    assert [paths(polish[name]) for name in ("purpose", "amounts", "dates")] == [
        ["Article 1"],
        ["Article 2"],
        ["Article 3"],
    ]
    assert english["scope"].notes == english["terms"].notes == ["None found."]
    assert polish["scope"].notes == polish["terms"].notes == [says("pl", "not_searched")]
    assert polish["dates"].notes == [says("pl", "not_worked_out")]


def test_the_english_text_gives_another_language_its_dates():
    view = act(*POLISH, language="pl")
    brief = make_brief(view, Alignment(act(*ENGLISH), view))
    assert "2031-06-01: wejście w życie [Artykuł 3]" in str(brief)
    assert brief["amounts"].sentences[0].text == POLISH[3]
    assert "angielskiego" in brief.footnote


@pytest.mark.parametrize(
    ("text", "language", "sums"),
    [
        ("up to 20 000 000 eur or eur 7,5 billion", "en", [2e7, 7.5e9]),
        ("€1,500.50, under article 250 of the european treaty", "en", [1500.5]),
        ("2,5 millions d’euros", "fr", [2.5e6]),
        ("bis zu 10.000 euro oder 3 mio. eur", "de", [1e4, 3e6]),
        ("до 5 млн. евро", "bg", [5e6]),
        ("dos mil, o 2 mil millones de euros", "es", [2e9]),
    ],
)
def test_sums_of_money_are_read_as_each_language_writes_them(text, language, sums):
    assert sums_of_money(text, language) == sums


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_its_headings_and_sound_cues(language):
    table, english = (get_language(code).data["brief"] for code in (language, "en"))
    assert {"purpose", "scope", "rules", "amounts", "dates", "changes", "not_searched"} <= set(table["says"])
    assert set(table) == set(english) if language in ("fr", "de", "bg") else set(table) <= set(english)
    assert not any(cue(language, name).search("") for name in table if name != "says")


@given(st.lists(st.sampled_from(KITES), max_size=25))
def test_whatever_an_act_is_made_of_all_that_is_quoted_is_in_it(lines):
    for part in make_brief(act(*lines)).parts:
        assert part.sentences or part.notes
        assert all(any(sentence.text in line for line in (*lines, "On kites")) for sentence in part.sentences)


def test_a_sum_is_not_quoted_from_among_conditions_that_are_left_out():
    points = [f"({letter}) the kite {'has a whole sail and ' * 12}flies;" for letter in "abc"]
    lead_in = "Aid shall be paid only if all of the following conditions are met:"
    brief = make_brief(act(*KITES[:3], "## Article 2: Aid", lead_in, *points, "(d) it costs under EUR 90."))
    assert (brief["amounts"].sentences, brief["amounts"].notes) == ([], ["Not quoted here: Article 2(d)."])


def test_exclusions_too_long_to_quote_are_announced():
    points = [f"({letter}) kites that {'have a paper sail and ' * 20}fly;" for letter in "abcdef"]
    brief = make_brief(act(*KITES[:7], "2. This Regulation does not apply to the following:", *points))
    assert brief["scope"].sentences[-1].marked.endswith("does not apply to the following: [… 6 more points]")


def test_a_long_amending_act_gives_the_start_of_each_article_that_it_inserts():
    lead_in = Paragraph("In Directive 2001/11/EC, the following Articles are inserted:")
    filler = f"Member States shall {'check and store and label and ' * 60}keep the records."
    texts = ("‘Article 4a", "Marking", "Makers shall mark each kite that they sell.", filler)
    texts += ("Article 4b", "Height", "No person shall fly a kite above 60 metres.", filler)
    tree = document("# Article 1", key="32030L0002", kind="act")
    tree.sections[0].children = [lead_in, *(Paragraph(text, "quote", None, lead_in) for text in texts)]
    brief = make_brief(DocumentView(tokenize_documents([tree])[0]))
    assert [sentence.text for sentence in brief["rules"].sentences] == [lead_in.text, *texts[:3], *texts[4:7]]
