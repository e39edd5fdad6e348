"""What a reader is promised of a `learned` or `pretrained` summary, whatever the model likes."""

import numpy as np
import pytest

from structdb.document import Document, Paragraph, Section
from structdb.metrics.document_view import DocumentView
from structdb.metrics.view import View
from structdb.summarizers.context.passages import passage
from structdb.summarizers.context.wording import phrase
from structdb.summarizers.learned.preferences import for_wording
from structdb.summarizers.registry import Settings, get_method
from structdb.summarizers.selection import Budget
from structdb.text.language import LANGUAGES, tables
from structdb.text.pipeline import tokenize_documents
from tests.documents import view_of

FILLER = "Harbour masters shall keep a public register of all the moorings that lie in their care."
ACT = (
    "# Preamble",
    "Kites have become common above harbours, and rules on kites should be laid down.",
    "# Article 1: Subject matter",
    "This Regulation lays down rules on the flying of kites in harbours.",
    "# Article 2: Licences",
    "A licence to fly kites shall state:",
    "(a) the name of the holder;",
    "(b) the harbours in which kites may be flown;",
    "(c) the longest line allowed.",
    "Each harbour shall publish its kite zones.",
    "# Article 3: Zones",
    "Each harbour shall publish its kite zones.",
    "Harbour masters may close a zone. They shall give their reasons in writing.",
    "# Article 4",
    "This Regulation shall be binding in its entirety and directly applicable in all Member States.",
)


def choices(view):
    """Each unit that may be chosen, with all that it brings."""
    return {unit: list(units) for unit in range(len(view)) if (units := passage(view, unit))}


def tree_view(*paragraphs):
    act = Document("act", "en", "act", "", [Section("article", "Article 1", children=list(paragraphs))])
    return DocumentView(tokenize_documents([act])[0])


def select(view, cut=False, **budget):
    return get_method("pretrained").select(view, Budget(**budget), Settings(), cut)


@pytest.mark.parametrize(
    "line",
    [
        "This Regulation shall be binding in its entirety and directly applicable in all Member States.",
        "This Decision is addressed to the Kingdom of Denmark.",
        "This Directive shall enter into force on the day of its publication in the Official Journal.",
        "List of approved harbours",
        "Outcome Measures and Covariates.",
        "12 14,5 2019 tonnes 88.",
        "Not so.",
        "and in no other case.",
    ],
)
def test_formulas_labels_and_fragments_are_never_chosen(line):
    assert list(choices(view_of(FILLER, line, FILLER, kind="act"))) == [0, 2]


@pytest.mark.parametrize("kind", ["citation", "formula", "signature"])
def test_paragraphs_that_the_loader_calls_formal_are_never_chosen(kind):
    assert choices(tree_view(Paragraph("Having regard to the Treaty,", kind), Paragraph(FILLER))) == {1: [1]}


def test_an_item_brings_its_lead_in_which_never_stands_alone():
    view = view_of(
        "A licence shall state:", "(a) the holder's name;", "(b) the harbour used;", "(c) its last day."
    )
    assert choices(view) == {1: [0, 1], 2: [0, 2], 3: [0, 3]}


def test_alternatives_come_whole_even_after_an_open_lead_in():
    view = view_of(
        "Ways to pay include:", "(a) in ready cash;", "(b) by bank card; or", "(c) by bank transfer."
    )
    assert choices(view)[2] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "lines",
    [
        ("A kite is safe if:", "(a) it is light;", "(b) it is marked;", "(c) its line is short."),
        ("A licence covers:", "(a) kites of paper;", "(b) kites of cloth."),
        ("When a kite is:", "(a) lost at sea;", "(b) sold on;", "(c) burnt up,", "its licence shall lapse."),
    ],
    ids=["conditions", "a pair", "the sentence goes on"],
)
def test_some_lists_come_whole_or_not_at_all(lines):
    assert choices(view_of(*lines)) == {unit: list(range(len(lines))) for unit in range(len(lines))}


def test_a_list_inside_quoted_text_keeps_its_own_lead_in():
    amends = Paragraph("The following Article is inserted:")
    quoted = [
        "Kites flown at night",
        "A night kite shall carry at least:",
        "a white lamp;",
        "a red lamp;",
        "a small bell.",
    ]
    view = tree_view(amends, *(Paragraph(text, "quote", None, amends) for text in quoted))
    assert choices(view) == {3: [0, 2, 3], 4: [0, 2, 4], 5: [0, 2, 5]}


@pytest.mark.parametrize(
    ("language", "text", "needs_first"),
    [
        ("en", "Bees were counted weekly. They preferred old hedges.", True),
        ("en", "Bees were counted weekly. One of these counts was lost.", True),
        ("en", "Bees were counted weekly. To test this, we moved the hives.", True),
        ("en", "Bees were counted weekly. This study shows that hedges matter.", False),
        ("en", "Bees were counted weekly. Items of litter were removed.", False),
        ("fr", "Les ports tiennent un registre. Ils le publient chaque année.", True),
        ("fr", "Les ports tiennent un registre. Il convient de le publier.", False),
        ("de", "Die Häfen führen ein Register. Sie veröffentlichen es jährlich.", True),
        ("bg", "Пристанищата водят регистър. Те го публикуват всяка година.", True),
    ],
)
def test_a_sentence_that_refers_back_brings_the_one_before(language, text, needs_first):
    assert choices(view_of(text, language=language))[1] == ([0, 1] if needs_first else [1])


def test_a_text_in_lower_case_without_stops_is_still_readable():
    assert list(choices(view_of("bees like old hedges", "wasps like ripe plums"))) == [0, 1]


def test_pointers_are_worse_than_cross_references_which_are_worse_than_neither():
    view = view_of(
        "Bee counts doubled in old hedges.",
        "The fee referred to in Article 4 is due yearly.",
        "The bee counts are shown in Table 3.",
    )
    plain, leaning, pointing = for_wording(view, np.arange(3))
    assert plain == 0 > leaning > pointing


def test_an_exception_to_a_rule_elsewhere_is_worse_than_a_plain_exclusion():
    view = view_of(
        "This Regulation shall not apply to toys.", "The first subparagraph shall not apply to toys."
    )
    exclusion, exception = for_wording(view, np.arange(2))
    assert exclusion == 0 > -0.4 > exception


def test_every_languages_phrases_are_known_patterns():
    known = set(tables("phrases")["en"])
    for language, table in tables("phrases").items():
        assert set(table) <= known
        assert [name for name in table if phrase(language, name).search("xq zq")] == []


@pytest.mark.parametrize("cut", [False, True])
def test_the_rules_hold_at_every_budget(cut):
    view = view_of(*ACT, kind="act", title="Regulation on kites in harbours")
    for words in range(14, 110, 3):
        units, counts = select(view, cut, words=words).result()
        texts = [view.text[unit] for unit in units]
        assert 0 < counts.sum() <= words
        assert len(set(texts)) == len(texts)
        assert ACT[-1] not in texts
        assert (ACT[5] in texts) == any(view.kind[units] == "item")
        if "They shall give their reasons in writing." in texts:
            assert "Harbour masters may close a zone." in texts
    assert ACT[5] in texts


def test_an_acts_short_summary_states_its_purpose():
    view = view_of(*ACT, kind="act", title="Regulation on kites in harbours")
    assert ACT[3] in [view.text[unit] for unit in select(view, words=25).chosen]


@pytest.mark.parametrize("count", range(1, 9))
def test_a_budget_in_sentences_is_met_exactly_and_no_item_is_left_bare(count):
    view = view_of(*ACT, kind="act")
    chosen = select(view, sentences=count).chosen
    assert len(chosen) == count
    assert set(view.lead_in[chosen]) <= {-1, *chosen}


@pytest.mark.parametrize(
    "lines", [["Yes."], ["…", "?!"], ["12 13 14."], ["Contents of the box:"], [FILLER] * 3]
)
@pytest.mark.parametrize("unit", ["sentence", "paragraph"])
def test_a_text_with_next_to_nothing_gives_one_unit(lines, unit):
    assert len(select(view_of(*lines, view=View(unit=unit)), words=100).chosen) == 1


def test_neither_the_title_nor_a_near_copy_of_a_chosen_sentence_is_chosen():
    claim = "his study shows that old hedges hold twice as many wild bees as new hedges on the same farms."
    lines = ("Old hedges hold more bees.", f"Overall, t{claim}", FILLER, f"T{claim}")
    chosen = sorted(select(view_of(*lines, title="Old hedges hold more bees"), words=200).chosen)
    assert chosen in ([1, 2], [2, 3])


def test_a_judgments_summary_has_a_ruling_even_if_only_one_fits():
    opening = Paragraph("On those grounds, the Court hereby rules:")
    answers = [
        Paragraph(
            "Article 2 of the Kite Directive must be interpreted as covering drones.", "item", "1.", opening
        ),
        Paragraph(
            "Article 3 of the Harbour Regulation does not preclude such a national fee.",
            "item",
            "2.",
            opening,
        ),
    ]
    grounds = [Paragraph(f"{FILLER[:-1]} in year {year}.", label=str(year)) for year in range(1, 20)]
    sections = [Section(children=grounds), Section("ruling", children=[opening, *answers])]
    (tokenized,) = tokenize_documents([Document("j", "en", "judgment", "Judgment", sections, "j")])
    view = DocumentView(tokenized, View())
    chosen = get_method("pretrained").select(view, Budget(words=25), Settings()).chosen
    assert sorted(view.path[unit] for unit in chosen) in (["Ruling", "Ruling(1)"], ["Ruling", "Ruling(2)"])


def chosen_texts(view, **budget):
    return [view.text[unit] for unit in sorted(select(view, **budget).chosen)]


def filler(count):
    return [f"Harbour masters shall inspect the moorings of zone {n} in every season." for n in range(count)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_list_in_doubt_comes_whole_in_every_language(language):
    view = view_of("Xa xe xi:", "(a) xo xu xy;", "(b) za ze zi;", "(c) zo zu zy.", language=language)
    assert choices(view) == {unit: [0, 1, 2, 3] for unit in range(4)}


@pytest.mark.parametrize(
    "lead_in",
    [
        "This Regulation applies to:",
        "This Regulation shall not apply to, in particular:",
        "A flyer is not liable on condition that the flyer:",
        "A licence shall include at least one of the following:",
    ],
)
def test_scope_conditions_alternatives_and_exclusions_are_never_shortened(lead_in):
    points = [f"({label}) flies kites of the {label} kind in harbours;" for label in "abcde"]
    view = view_of("# Article 1", *filler(3), lead_in, *points, kind="act")
    for words in range(10, 120, 9):
        assert sum("flies" in text for text in chosen_texts(view, words=words)) in (0, 5)


def test_text_between_the_points_of_a_list_comes_only_with_the_list():
    top = Paragraph("Flyers shall report:")
    early, late = (Paragraph(text, "item", "-", top) for text in ("at the time stated,", "by noon that day."))
    view = tree_view(top, early, Paragraph("or, if no time is stated,"), late, Paragraph(FILLER))
    assert choices(view) == {**{unit: [0, 1, 2, 3] for unit in range(4)}, 4: [4]}


def test_a_sentence_goes_on_after_its_list_though_its_number_is_repeated():
    top = Paragraph("Copies made to enable:", label="1.")
    points = [Paragraph(text, "item", "-", top) for text in ("a safe transfer, or", "a lawful use")]
    view = tree_view(top, *points, Paragraph("of a work shall be exempt.", label="1."), Paragraph(FILLER))
    assert choices(view)[2] == [0, 1, 2, 3]


def test_in_a_language_without_phrases_a_later_sentence_brings_those_before():
    view = view_of("Xa xe xi xo. Za ze zi zo.", kind="act", language="mt")
    assert choices(view) == {0: [0], 1: [0, 1]}


def test_neither_half_of_a_sentence_with_a_stray_full_stop_is_chosen():
    view = view_of(FILLER, "On the basis of the reports, the. Commission shall review the rules.")
    assert (len(view), list(choices(view))) == (3, [0])


def test_a_rule_brings_its_however():
    view = view_of("# Article 1", "Owners shall pay a fee. However, schools shall pay none.", kind="act")
    assert choices(view) == {0: [0, 1], 1: [0, 1]}


def test_an_acts_summary_says_to_whom_it_applies_and_from_when():
    scope = ("This Regulation applies to:", "(a) xylophonists;", "(b) yodellers;", "(c) zitherists.")
    final = "This Regulation enters into force on the day of its publication. It shall apply from 2 May 2099."
    view = view_of("# Article 1", *filler(40), "# Article 2: Scope", *scope, "# Article 3", final, kind="act")
    assert {scope[0], "zitherists.", "It shall apply from 2 May 2099."} <= set(chosen_texts(view, words=80))


def test_an_act_that_puts_off_a_deadline_gives_the_new_date_and_not_the_old():
    old = "Directive 2098/1/EU requires Member States to ensure that kites carry lamps by 1 May 2098."
    new = "In Article 4 of Directive 2098/1/EU, the date is replaced by ‘1 May 2099’."
    view = view_of("# Preamble", old, "Makers have had too little time.", "# Article 1", new, kind="act")
    assert chosen_texts(view, words=300) == [new]


def test_an_articles_summary_has_the_conclusion_and_the_caveat():
    finding, caveat = "Xylem doubled in quartz.", "This finding should be interpreted with caution."
    conclusion = "In conclusion, quartz aids xylem."
    view = view_of("# Results", *filler(40), "# Discussion", f"{finding} {caveat}", FILLER, conclusion)
    assert {finding, caveat, conclusion} <= set(chosen_texts(view, words=60))


def test_a_judgments_summary_quotes_no_scrap_of_its_caption():
    caption = [
        "In Case C-1/99,",
        "Kite Makers of the North Ltd",
        "v",
        "Harbour Board,",
        "gives the following",
    ]
    ground = "The request concerns the fee that the harbour charges for kites."
    sections = [
        Section(children=list(map(Paragraph, caption))),
        Section(title="Judgment", children=[Paragraph(ground, label="1")]),
    ]
    view = DocumentView(tokenize_documents([Document("j", "en", "judgment", "Judgment", sections)])[0])
    assert chosen_texts(view, words=100) == [ground]


def test_a_judgments_summary_has_the_whole_ruling_where_it_fits():
    opening = Paragraph("On those grounds, the Court hereby rules:")
    answers = [Paragraph(f"Rule {n} precludes such a fee.", "item", f"{n}.", opening) for n in (1, 2, 3)]
    sections = [
        Section(children=list(map(Paragraph, filler(30)))),
        Section("ruling", children=[opening, *answers]),
    ]
    view = DocumentView(tokenize_documents([Document("j", "en", "judgment", "Judgment", sections)])[0])
    assert chosen_texts(view, words=50)[-4:] == [opening.text, *(answer.text for answer in answers)]
