"""A rule is not read without its exceptions, its chapter, or the words that it leans on."""

import pytest

from structdb.briefs.compose import make_brief
from structdb.summarizers.context.notes import extract_notes
from structdb.summarizers.context.passages import passage, speculates
from structdb.summarizers.context.quotation import quote
from structdb.summarizers.context.titles import newly_opened
from structdb.summarizers.context.wording import phrase, remark
from structdb.summarizers.registry import Settings, get_method
from structdb.summarizers.selection import Budget
from structdb.summarizers.summary import Summary
from structdb.text.language import LANGUAGES, get_language
from tests.documents import view_of


def act(*lines, language="en"):
    return view_of(*lines, kind="act", language=language)


def marks(view, *units):
    return [list(sentence.marks) for sentence in quote(view, units)]


def summary(view, method="lead", sentences=9):
    return Summary.make(view, get_method(method), Budget(sentences=sentences), Settings())


FEES = ("# Article 7: Fees", *(f"{n}. Boats of class {n} shall pay a fee." for n in range(1, 7)))


def test_an_article_quoted_in_part_says_once_where_it_goes_on():
    assert marks(act(*FEES), 1, 2) == [[], ["[Read with the rest of Article 7: (1), (4)–(6)]"]]
    assert marks(act(*FEES), *range(6)) == [[]] * 6
    assert quote(act(*FEES), [0], beside=range(5))[0].marks == ("[Read with the rest of Article 7: (6)]",)


def test_an_unnumbered_subparagraph_is_pointed_to():
    view = act("# Article 1", "Boats shall pay a fee.", "Ports are free to let rafts off.")
    assert marks(view, 0) == [["[Read with the rest of Article 1]"]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_the_words(language):
    assert get_language(language).data["remarks"].keys() == get_language("en").data["remarks"].keys()
    assert "announces_exception" in get_language(language).data["phrases"]
    assert not phrase(language, "announces_exception").search("xa xe")
    view = act("# Article 1", "1. Xa xe xi xo.", "2. Xu xy xa xe.", language=language)
    assert marks(view, 0) == [[f"[{remark(language, 'rest', place='Article 1')}: (2)]"]]
    assert "Article 1" in marks(view, 0)[0][0]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Rafts", "Rafts shall not be subject to Articles 1 to 2."),
        ("Rafts", "It is within the discretion of Member States to decide whether Article 1 binds rafts."),
        ("Derogations", "Ports may let rafts off Article 1 for a year."),
    ],
)
def test_an_exception_in_an_article_of_its_own_is_pointed_to(title, text):
    rules = ("# Article 1", "Boats shall pay a fee.", "# Article 2", "Boats shall be lit.")
    assert marks(act(*rules, f"# Article 3: {title}", text), 0) == [["[Exceptions: Article 3]"]]


def test_a_derogation_is_hung_on_the_rule_in_its_title_and_not_on_one_that_it_mentions():
    view = act(
        *("# Article 1: Notices", "Ports shall report wrecks."),
        *("# Article 2: Clearance", "Ports shall clear wrecks."),
        "# Article 3: Derogations from clearance",
        "A port may decide, for a wreck referred to in Article 1, not to apply any measure.",
    )
    assert marks(view, 0, 1) == [[], ["[Exceptions: Article 3]"]]
    assert extract_notes(view, [0])[1] == "For exceptions, see also Article 3 (Derogations from clearance)."
    assert extract_notes(view, [0, 1, 2]) == ()


def test_an_exception_to_several_points_stands_after_their_list():
    points = ("Wrecks shall not be:", "(a) kept in port;", "(b) sold for scrap;", "(c) sunk at sea.")
    exception = "By way of derogation from points (a) and (b) of Article 1, museums may trade in wrecks."
    view = act("# Article 1", *points, "# Article 2", exception)
    assert marks(view, 0, 1, 2, 3) == [[], [], [], ["[Exceptions: Article 2]"]]


@pytest.mark.parametrize("subject", ["This Chapter, with the exception of Article 3,", "Chapter I"])
def test_an_exclusion_from_a_division_reaches_its_rules(subject):
    view = act(
        *("# CHAPTER I", "## Article 1", "Boats shall be lit."),
        *("## Article 2", f"{subject} shall not apply to rafts.", "## Article 3", "Fees are due."),
    )
    assert marks(view, 0) == [["[Exceptions: Article 2]"]]


def test_an_articles_opening_is_no_exception_to_what_follows_it():
    opening = "1. By way of derogation from Decision 2098/1/EU, crews get an allowance."
    view = act("# Article 1", opening, "2. Ports shall pay the allowance.")
    assert marks(view, 1) == [["[Read with the rest of Article 1: (1)]"]]


CHAPTERS = (
    *("# CHAPTER I: Ferries", "## Article 1: Lamps", "Operators shall light their lamps at dusk."),
    *("## Article 2", "Operators shall ring a bell in fog."),
    *("# CHAPTER II: Rafts", "## Article 3: Oars", "Operators shall carry two spare oars."),
)


def test_a_summary_shows_each_chapter_and_no_article_under_anothers_title():
    found = summary(act(*CHAPTERS))
    headings = [line for line in str(found).splitlines() if line.startswith(("#", "="))]
    assert headings == [
        "== CHAPTER I Ferries ==",
        "# Lamps",
        "# Article 2",
        "== CHAPTER II Rafts ==",
        "# Oars",
    ]
    assert found.to_dict()["sentences"][2]["division"] == found.rows()[2]["division"] == "CHAPTER II Rafts"
    assert "<h5>CHAPTER II Rafts</h5>" in found._repr_html_()


def test_a_chapter_is_named_once_over_its_sections():
    assert newly_opened("I Boats > 2 Rafts", "I Boats > 1 Ferries") == "2 Rafts"
    assert newly_opened("II Ports > 1 Ferries", "I Boats > 1 Ferries") == "II Ports > 1 Ferries"
    assert newly_opened("I Boats", "I Boats > 1 Ferries") == "I Boats"
    assert newly_opened("I Boats", "I Boats") is None


def test_a_brief_shows_each_chapter_too():
    assert "CHAPTER II Rafts > Oars:" in str(make_brief(act(*CHAPTERS)))


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("The form of such contracts shall be set by the port.", (0, 2)),
        ("Ports that stay silent beyond the five-day period shall pay.", (1, 2)),
        ("In addition, ports shall keep a register.", (1, 2)),
        ("Ports shall file contracts and keep such contracts for a year.", (2,)),
        ("Ports shall keep papers such as contracts in such a way that they last.", (2,)),
    ],
)
def test_a_rule_comes_with_what_it_leans_on(rule, expected):
    earlier = ("1. Crews shall have written contracts.", "2. Ports shall answer within five days.")
    assert passage(act("# Article 1", *earlier, f"3. {rule}"), 2) == expected


def test_a_guess_is_not_chosen_and_a_refuted_one_is_marked():
    view = view_of(
        "# Results",
        "It is possible that kites rise because of heat. Kites rose in every trial that we ran.",
        "Long tails might make kites rise faster. However, tails made no difference at all.",
        kind="article",
    )
    assert speculates(view).tolist() == [True, False, False, False]
    assert marks(view, 1, 2) == [[], ["[Caveat: elsewhere in Results]"]]
    assert "possible" not in summary(view, "pretrained", 3).text
