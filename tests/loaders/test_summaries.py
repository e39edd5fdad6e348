"""Summaries as plain text."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structdb.document import Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders.summaries import looks_like_summary, read_summary_text
from structdb.loaders.summaries.glue import repair_glued_items

POINT = "The owners of all hives must register them with the authority of the region in which they are kept."
PAGE = f"""Keeping bees
Keeping bees
\xa0
SUMMARY OF:
Regulation (EU) 2031/12 on hives
WHAT IS THE AIM OF THE REGULATION?
It protects bees from the diseases that are spread by trade.
KEY POINTS
{POINT}
FROM WHEN DOES THE REGULATION APPLY?
It has applied since 1 May 2031.
BACKGROUND
Bees are in decline.
MAIN DOCUMENT
Regulation (EU) 2031/12 of the Council of 2 March 2031 on hives
RELATED DOCUMENTS
Directive 2009/147/EC on wild birds
last update 05.09.2031"""
DUTCH = """Bijen houden
SAMENVATTING VAN:
Verordening (EU) 2031/12
WAT IS HET DOEL VAN DE VERORDENING?
Zij beschermt de bijen.
KERNPUNTEN
De eigenaren van de kasten moeten deze bij de EFSA en bij de autoriteit van het gebied registreren.
EFSA
Zij houdt een register bij dat voor het publiek toegankelijk is.
{ending}
Zij is sinds 1 mei 2031 van toepassing.
ACHTERGROND
Het aantal bijen neemt af.
laatste bijwerking 05.09.2031"""


def read(text, filename="page.txt", **options):
    return read_summary_text(text, filename=filename, **options)


def paragraphs(node):
    return [child for child in node.walk() if isinstance(child, Paragraph)]


def key_points(document):
    found = [node for node in document.walk() if isinstance(node, Section) and node.kind == "key_points"]
    return [paragraph.text for paragraph in paragraphs(found[0])] if found else None


def test_a_summary_is_one_top_section_with_its_key_points_inside():
    document = read(PAGE, "32031R0012.txt")
    assert (document.kind, document.key, document.language) == ("summary", "summary:32031R0012", "en")
    assert (document.title, document.published_on) == ("Keeping bees", date(2031, 9, 5))
    assert [section.kind for section in document.sections] == ["summary"]
    assert key_points(document) == [POINT]
    assert document.covers == ["32031R0012"]
    assert document.left_out == {"page headers": 5}


def test_a_row_covers_its_own_act_whatever_the_file_is_called():
    document = read(PAGE, "32009L0147.jsonl", celex="02031R0012-20320101")
    assert document.covers == ["32031R0012"]


@pytest.mark.parametrize(
    ("filename", "key"),
    [("l24173.en.txt", "l24173"), ("230401_1.txt", "230401_1"), ("LEGISSUM_4301897_EN.txt", "4301897")],
)
def test_a_legissum_id_in_the_file_name_is_the_key(filename, key):
    assert read(PAGE, filename).key == f"summary:{key}"


def test_without_a_number_the_key_is_the_stem_and_nothing_is_covered():
    document = read(PAGE, "2031_05_09.txt")
    assert document.key.startswith("2031_05_09-")
    assert document.covers == []


@pytest.mark.parametrize(
    "inner", ["ESMA:", "HIV-AIDS;", "NUTS 2", "GENERAL ASPECTS", "WHO PAYS?", "Background"]
)
def test_sub_headings_do_not_end_the_key_points(inner):
    assert key_points(read(PAGE.replace(POINT, f"{POINT}\n{inner}\nFees are due."))) == [
        POINT,
        inner,
        "Fees are due.",
    ]


@pytest.mark.parametrize(
    "ending",
    ["DATE OF ENTRY INTO FORCE", "From when does it apply?", "* KEY TERMS", "WHEN DOES IT APPLY", "OUTLOOK"],
)
def test_key_points_end_at_the_next_part(ending):
    assert key_points(read(PAGE.replace("FROM WHEN DOES THE REGULATION APPLY?", ending))) == [POINT]


@pytest.mark.parametrize(
    "heading", ["KEY POINTS.", "Key points", "KEY ASPECTS", "KEY\xa0POINTS", "KEY PRIORITIES"]
)
def test_key_points_are_found_under_their_other_names(heading):
    assert key_points(read(PAGE.replace("KEY POINTS", heading))) == [POINT]


@pytest.mark.parametrize("ending", ["VANAF WANNEER IS ZIJ VAN TOEPASSING?", "DATUM VAN INWERKINGTREDING"])
def test_key_points_are_found_by_position_in_a_language_without_a_table(ending):
    text = DUTCH.format(ending=ending)
    assert looks_like_summary(text)
    assert read(text).language == "nl"
    assert key_points(read(text)) == text.splitlines()[6:9]


def test_headings_may_all_be_in_small_letters():
    text = "\n".join(line.capitalize() if line.isupper() else line for line in PAGE.splitlines())
    assert looks_like_summary(text)
    assert key_points(read(text)) == [POINT]


def test_a_summary_without_key_points_is_given_none():
    assert key_points(read(PAGE.replace(f"KEY POINTS\n{POINT}\n", ""))) is None


def test_the_text_outranks_the_headings_and_the_language_asked_for():
    untranslated = PAGE.replace("KEY POINTS", "ОСНОВНИ АСПЕКТИ").replace("BACKGROUND", "ОБЩА ИНФОРМАЦИЯ")
    assert read(untranslated, language="bg").language == "en"


def test_the_old_layout_loses_only_its_table_and_date():
    text = (
        f"Bees\nIt protects bees.\nACT\nRegulation 12/2001 on hives.\nSUMMARY\n{POINT}\n"
        "REFERENCES\nAct\nEntry into force\n21.5.2001\nLast updated: 10.08.2014"
    )
    document = read(text)
    assert looks_like_summary(text)
    assert [p.text for p in paragraphs(document)] == [
        "It protects bees.",
        "Regulation 12/2001 on hives.",
        POINT,
    ]
    assert document.left_out == {"tables": 5, "page headers": 3}


def test_items_know_their_lead_in():
    document = read(PAGE.replace(POINT, "Duties\nOwners must:\n(a)\nregister;\n— pay.\nFees are low."))
    heading, lead_in, first, second, after = paragraphs(document.sections[0].children[2])
    assert (heading.kind, after.kind) == ("heading", "text")
    assert [(p.kind, p.label, p.text, p.lead_in) for p in (first, second)] == [
        ("item", "(a)", "register;", lead_in),
        ("item", "—", "pay.", lead_in),
    ]


def test_text_copied_from_the_portal_loses_its_menus():
    menus = "EUR-Lex - l99001 - EN - EUR-Lex\n" + "Sign in\n" * 10
    document = read(menus + PAGE.removeprefix("Keeping bees\n") + "\nSite map")
    assert (document.key, document.title, key_points(document)) == ("summary:l99001", "Keeping bees", [POINT])
    assert document.left_out["portal"] == 7 + 20 + 2


def test_a_footnote_glued_to_the_date_is_left_out():
    assert read(PAGE + "(1) Norway too.").left_out["footnotes"] == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [("EUR-Lex\nEUROPA\nThe requested document does not exist.", "does not exist"), (" \n", "no text")],
)
def test_a_page_without_a_summary_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text, celex="32031R0012", language="en")


@pytest.mark.parametrize(
    "text",
    [
        "",
        f"Report\nSUMMARY\nSales rose.\nKEY POINTS\n{POINT}\nBACKGROUND\nNone.\nREFERENCES\nSmith 2001",
        "REGULATION (EU) 2031/12\nArticle 1\nFees are due.\nANNEX\nSUMMARY\nA form.\nREFERENCES\nNone.",
    ],
)
def test_reports_and_acts_do_not_look_like_summaries(text):
    assert not looks_like_summary(text)


@pytest.mark.parametrize(
    ("language", "glued", "repaired"),
    [
        (
            "en",
            "in Appendix I;conserve species; andconclude",
            "in Appendix I; conserve species; and conclude",
        ),
        ("en", "must:pay,sign; orleave.The end", "must: pay, sign; or leave. The end"),
        ("en", "ObjectivesThe fund pays", "Objectives The fund pays"),
        ("bg", "цели:мир;труд; иповишава", "цели: мир; труд; и повишава"),
        ("fr", "miel; etla cire", "miel; et la cire"),
    ],
)
def test_glued_items_get_their_space_back(language, glued, repaired):
    assert repair_glued_items(glued, language) == repaired


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "1,500 at 10:30, e.g. ISO 14004:2014; organic, oral, order, androgenic"),
        ("en", "LinkedIn and SafeSeaNet at https://example.org/a;b,cd.Html"),
        ("el", "σε ό,τι αφορά"),
        ("bg", "мир; имат; изготвя; или; ипотека; икономика; идеи; история"),
        ("fr", "miel, outils, etc."),
    ],
)
def test_whole_words_and_numbers_are_not_split(language, text):
    assert repair_glued_items(text, language) == text


@given(st.lists(st.sampled_from(PAGE.splitlines() + DUTCH.splitlines()) | st.text("aB 1.:;?(—)", max_size=9)))
def test_any_lines_give_a_sound_tree_or_a_refusal(lines):
    looks_like_summary("\n".join(lines))
    try:
        document = read("\n".join(lines), language="en")
    except BadInput:
        return
    earlier = []
    for paragraph in paragraphs(document):
        assert paragraph.text
        assert paragraph.lead_in is None or paragraph.lead_in in earlier
        earlier.append(paragraph)


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("language", "heading"),
    [
        ("bg", "ОСНОВНИ АСПЕКТИ"),
        ("de", "WICHTIGE ECKPUNKTE"),
        ("el", "ΒΑΣΙΚΑ ΣΗΜΕΙΑ"),
        ("fr", "POINTS CLÉS"),
        ("pl", "KLUCZOWE ZAGADNIENIA"),
    ],
)
def test_real_key_points_are_the_lines_between_two_headings(corpus, language, heading):
    for path in sorted((corpus / "eurlex/summaries" / language).iterdir())[::5]:
        text = path.read_text(encoding="utf-8")
        lines = [" ".join(line.split()) for line in text.splitlines()]
        below = lines[lines.index(heading) + 1 :]
        end = next(i for i, line in enumerate(below) if line.isupper() and line[-1] in "?;;")
        document = read(text, path.name)
        assert (document.language, document.covers) == (language, [path.stem])
        found = [node for node in document.sections[0].children if node.kind == "key_points"]
        kept = "".join((p.label or "") + p.text for p in paragraphs(found[0]))
        assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, "".join(below[:end])))
