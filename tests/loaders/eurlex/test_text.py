import contextlib
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structdb.errors import BadInput
from structdb.loaders.eurlex import looks_like_act, read_act_text
from structdb.loaders.eurlex.words import words_for
from structdb.text.language import LANGUAGES, tables
from tests.loaders.eurlex.pages import labels, outline, texts


def read(*lines, language="en"):
    return read_act_text("\n".join(lines), filename="act.txt", language=language)


def test_i_is_a_letter_after_h_and_a_numeral_under_a_lead_in():
    document = read(
        "Article 1",
        "These count as kites:",
        "(g) box;",
        "(h) delta;",
        "(i) sled, if:",
        "(i) red;",
        "(ii) big;",
        "(j) foil.",
    )

    assert [line.split("< ")[1] for line in outline(document)[2:]] == ["These"] * 3 + ["(i)"] * 2 + ["These"]


def test_a_paragraph_that_starts_with_a_list_keeps_its_number():
    document = read(
        "Article 1",
        "1. Kites shall be flown low.",
        "2.",
        "(a)",
        "Red ones may rise.",
        "(b)",
        "Blue ones too.",
    )

    assert outline(document)[2:] == [" text 2. (a) Red ones may rise.", " item (b) Blue ones too. < 2."]


def test_a_defined_term_does_not_open_a_quotation():
    document = read(
        "Article 1",
        "In this Regulation the following apply:",
        "‘kite’ means a toy;",
        "‘line’ means a ‘string’.",
    )

    assert [node.kind for node in document.walk()] == ["article", "text", "text", "text"]


def test_contents_and_correlation_tables_hold_no_articles():
    contents = ["ACT ON KITES", "Article 1", "Scope", "Article 2", "Register"]
    body = ["Article 1", "Scope", "Kites shall be flown low.", "Article 2", "(repealed)"]
    table = ["ANNEX", "Correlation table", "Article 1", "Article 1", "Article 2(1)", "Article 2", "—"]
    document = read(*contents, *body, *table)

    assert labels(document) == ["Article 1", "Article 2"]
    assert texts(document)[-5:] == table[2:]


def test_flattened_articles_are_told_from_their_first_paragraphs_and_from_references():
    text = "".join(
        f"Article {n}1. Kites follow Article {n + 1}. They fly.2. So do toys." for n in range(1, 13)
    )
    document = read(text)

    assert labels(document) == [f"Article {n}" for n in range(1, 13)]
    assert outline(document)[-2:] == [" text 1. Kites follow Article 13. They fly.", " text 2. So do toys."]


def test_references_are_not_taken_for_footnote_calls():
    sentence = "Article 5(1) and point (1) apply, as does Directive 89/662/EEC{}."
    document = read("Article 1", sentence.format(" (1)"), "(1) OJ No L 395, 30. 12. 1989, p. 13.")

    assert texts(document) == [sentence.format("")]


def test_text_that_resumes_after_a_footnote_is_kept():
    document = read("Article 1", "Kites and their", "(1) OJ No L 2, 9.2.1971, p. 29. strings shall be red.")

    assert outline(document) == ["[article] Article 1", " text Kites and their strings shall be red."]


def test_a_footnote_that_cites_two_issues_is_left_out_whole():
    note = "(1) OJ C 2, 9.2.1971, p. 6. and OJ C 3, 1.3.1971, p. 8."

    assert texts(read("Article 1", "Kites shall be red.", note)) == ["Kites shall be red."]


def test_an_agreements_parties_and_reasons_are_its_preamble_and_not_its_title():
    document = read(
        "AGREEMENT on kites",
        "THE EUROPEAN UNION, of the one part, and",
        "The REPUBLIC OF UTOPIA, of the other part,",
        "DESIRING to fly their kites in the same wind,",
        "HAVE AGREED AS FOLLOWS:",
        "Article I",
        "Kites shall be flown low.",
    )

    assert document.title == "AGREEMENT on kites"
    assert " ".join(node.kind for node in document.walk()) == (
        "preamble formula formula recital formula article text"
    )


def test_flattened_articles_may_have_roman_numbers():
    text = "".join(
        f"Article {n}ScopeThe kites of Article IX, and no others, shall be flown low."
        for n in ("I", "II", "III", "IV", "V")
    )

    assert [line for line in outline(read(text)) if line[0] == "["] == [
        f"[article] Article {n}: Scope" for n in ("I", "II", "III", "IV", "V")
    ]


def test_a_flattened_title_is_parted_from_the_enacting_institution():
    institution = "THE EUROPEAN PARLIAMENT AND THE COUNCIL OF THE EUROPEAN UNION,"
    articles = "".join(f"Article {n}The kites shall be flown low." for n in range(1, 9))
    document = read(f"DIRECTIVE on kites (71/7/EEC){institution}Having regard to the Treaty,{articles}")

    assert (document.title, texts(document)[0]) == ("DIRECTIVE on kites (71/7/EEC)", institution)


def test_glued_lines_are_parted_even_if_they_start_late_in_the_text():
    opening = "Kites are toys, and they fly in the wind. " * 600
    articles = "".join(f"Article {n}ScopeKites shall be red.They land, or(b) they fall." for n in range(1, 9))

    assert outline(read(opening + articles))[-4:-1] == [
        "[article] Article 8: Scope", " text Kites shall be red.", " text They land, or",
    ]  # fmt: skip


@pytest.mark.parametrize("name", ["Annex", "Section 2: Strings"])
def test_an_articles_name_may_look_like_a_heading(name):
    document = read("Article 1", name, "It forms part of this Agreement.", "Article 2", "Kites shall be red.")

    assert [line for line in outline(document) if line[0] == "["] == [
        f"[article] Article 1: {name}",
        "[article] Article 2",
    ]


def test_contents_that_carry_on_the_acts_numbering_are_not_articles():
    contents = ["Article 1", "Wind", "Article 2", "Strings", "Article 3", "Tails", "Article 4", "Frames"]
    document = read("Article 1", "The Convention is approved.", "CONVENTION", *contents)

    assert labels(document) == ["Article 1"]


def test_the_placeholder_of_an_image_is_not_text():
    document = read("Article 1", "Kites look like this:+++++ TIFF +++++They fly.")

    assert texts(document) == ["Kites look like this:", "They fly."]
    assert document.left_out["figures"] == 1


def test_rows_between_bars_are_list_items_or_data():
    document = read("Article 1", "These count as kites:", "(a) | box kites. |", "Red | 12 | 30 % |")

    assert outline(document)[2:] == [" item (a) box kites. < These", " row Red | 12 | 30 %"]


@pytest.mark.parametrize(
    "lines",
    [
        "bg|СЪВЕТЪТ НА ЕВРОПЕЙСКИЯ СЪЮЗ,|като взе предвид предложението на Комисията,|като има предвид, че:"
        "|(1) Хвърчилата летят.|ПРИЕ НАСТОЯЩИЯ РЕГЛАМЕНТ:|ГЛАВА I|Член 1|Обхват|Той се прилага за следното:"
        "|а) хвърчила.|Настоящият регламент е задължителен в своята цялост."
        "|Съставено в Брюксел на 1 май 2099 г.",
        "fr|LE CONSEIL DE L'UNION EUROPÉENNE,|vu la proposition de la Commission,|considérant ce qui suit:"
        "|(1) Ils volent.|A ADOPTÉ LE PRÉSENT RÈGLEMENT:|CHAPITRE PREMIER|Article premier|Objet"
        "|Il est applicable aux:|a) ballons.|Le présent règlement est obligatoire dans tous ses éléments."
        "|Fait à Bruxelles, le 1er mai 2099.",
    ],
    ids=["bg", "fr"],
)
def test_other_languages_have_the_same_kinds_of_paragraph(lines):
    language, *lines = lines.split("|")
    document = read(*lines, language=None)

    assert document.language == language
    assert " ".join(node.kind for node in document.walk()) == (
        "preamble formula citation formula recital formula chapter article text item final formula signature"
    )


@pytest.mark.parametrize(
    ("language", "text", "kind"),
    [
        ("hu", "I. FEJEZET", "chapter"),
        ("hu", "12. cikk", "article"),
        ("fi", "12 artikla", "article"),
        ("pt", "Artigo 12.o", "article"),
        ("hr", "Članak 12.", "article"),
        ("el", "ΚΕΦΑΛΑΙΟ Ι", "chapter"),
        ("fr", "Article 12 bis", "article"),
        ("de", "ERSTER TEIL", "part"),
        ("en", "Article 5 of the Treaty", None),
        ("en", "Article 5(1)", None),
    ],
)
def test_headings_are_read_in_each_languages_form(language, text, kind):
    heading = words_for(language).heading(text)

    assert (heading and heading.kind) == kind


def test_every_language_has_structure_words():
    assert set(tables("acts")) == set(LANGUAGES)


def test_an_unclear_language_is_refused_naming_the_option():
    with pytest.raises(BadInput, match="--language"):
        read("1. Xq zzk.", language=None)


def test_prose_that_mentions_articles_is_not_an_act():
    assert not looks_like_act("Article 5 is often cited.\n\nArticle 6 is too, whereas Article 7 is not.")


PIECES = st.sampled_from([
    "Article 1", "Article 2", "‘Article 3", "CHAPTER I", "Section 2", "ANNEX II", "(a)", "(i)", "1.", "—",
    "‘(b) red;", "as follows:", "ends.’;", "Scope", "THE COUNCIL,", "Whereas:", "HAS ADOPTED THIS:", '"',
    "Done at Rome, 2099.", "Kites shall be flown low.", "(h) blue:",
])  # fmt: skip


@given(st.lists(PIECES, min_size=1, max_size=40))
def test_lines_in_any_order_lose_no_word_and_point_only_backwards(lines):
    document = read("Article 1", "Kites shall be flown low.", *lines)
    nodes = list(document.walk())
    kept = " ".join(
        f"{node.label or ''} {getattr(node, 'text', None) or getattr(node, 'title', '') or ''}"
        for node in nodes
    )

    assert kept.split()[7:] == " ".join(lines).split()
    assert all(node.lead_in in nodes[:at] for at, node in enumerate(nodes) if getattr(node, "lead_in", None))


@given(st.lists(PIECES | st.text(max_size=5), max_size=120), st.sampled_from(["", " ", "\n"]))
def test_any_text_is_read_or_refused_and_has_no_blank_paragraph(pieces, joint):
    with contextlib.suppress(BadInput):
        assert all(re.search(r"\S", text) for text in texts(read(joint.join(pieces))))


def test_a_sentence_that_ends_in_a_quotation_is_not_an_articles_name():
    sentence = 'The word "kite" is replaced by "toy."'

    assert texts(read("Article 1", "Kites shall be flown low.", "Article 2", sentence))[-1] == sentence


def test_articles_quoted_in_an_annex_are_not_its_own():
    annex = ["ANNEX II", "This is inserted after a heading", "Article 1c", "Kites shall be flown high."]

    assert labels(read("Article 1", "Kites shall be flown low.", *annex)) == ["Article 1"]


@pytest.mark.parametrize("width", [60, 72, 80])
def test_a_hard_wrapped_act_gives_the_same_tree(width):
    reason = "kites fly over the borders of the Member States, and so are better dealt with by the Union"
    lines = [
        "COUNCIL REGULATION (EU) 2099/7",
        "THE COUNCIL OF THE EUROPEAN UNION,",
        f"Having regard to the Treaty, and in particular Article 5 thereof, under which {reason},",
        "Having regard to the proposal from the European Commission,",
        "Whereas:",
        f"(1) It is known that {reason}, as Directive 99/1/EC (1) shows, and that {reason},",
        "HAS ADOPTED THIS REGULATION:",
        "Article 1",
        "Scope of the rules on kites, strings, frames and tails",
        f"1. Where {reason}, and where Article 2 says that {reason}, these count:",
        f"(a) red ones, provided that {reason} and that {reason}; and",
        "(b) blue ones.",
        "Article 2",
        f"It applies for as long as {reason}, and then for as long as {reason}.",
        f"(1) OJ L 2, 9.2.1999, p. 29, which reports at some length that {reason}.",
    ]
    wrapped = read(*(textwrap.fill(line, width) for line in lines))

    assert outline(wrapped) == outline(read(*lines))
    assert [line.split()[0] for line in outline(wrapped)[-6:]] == [
        "[article]", "text", "item", "item", "[article]", "text",
    ]  # fmt: skip


def kinds(document):
    return [section.kind for section in document.sections]


def test_a_footnote_in_quoted_text_hands_back_the_closing_mark():
    document = read(
        *("Article 1", "The Kite Regulation is amended as follows:", "(1) the following is added:"),
        "‘Lines shall meet the Line Directive (3).",
        '(3)  Directive 2031/7/EU on lines (OJ L 1, 2.1.2031, p. 4).’;"',
        *("(2) Article 7 is deleted.", "Article 2", "It applies to all kites."),
    )

    assert [p.kind for p in document.sections[-2].children][-2:] == ["quote", "item"]
    assert "‘Lines shall meet the Line Directive (3).’;" in texts(document)
    assert not any("OJ L" in text for text in texts(document))


def test_a_list_of_annexes_before_the_articles_opens_none():
    listed = ("ANNEX I", "SIZES", "ANNEX II", "COLOURS", "ANNEX III", "FEES")
    articles = ("Article 1", "Kites shall be flown low.", "Article 2", "Lines shall be kept short.")
    document = read("Whereas kites are flown in all Member States;", *listed, *articles, *listed)

    assert kinds(document)[-5:] == ["article"] * 2 + ["annex"] * 3
    assert kinds(document).count("annex") == 3


def test_flattened_text_keeps_a_cited_article_11_and_annex_ix():
    recital = "Whereas the old rules on kites go on, in particular Article 11. The courts shall see to it. "
    text = (
        f"{recital * 4}HAS ADOPTED THIS REGULATION:Article 1Kites shall be flown low.Article 2Lines shall be "
        "kept short.ANNEX IXIMPORTS OF KITESKites shall be packed flat in boxes."
    )

    found = [section.label for section in read(text).sections if section.label]
    assert found == ["Article 1", "Article 2", "ANNEX IX"]


def test_lists_nest_only_so_deep():
    item, depth = read("Article 1", *["(a) kites include:"] * 50).sections[-1].children[-1], 0
    while item := item.lead_in:
        depth += 1

    assert 2 < depth <= 8
