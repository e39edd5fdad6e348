"""Provisions, places and cross-references, on acts that fit on a screen."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from structdb.document import Document, Paragraph, Section
from structdb.law.labels import label_parts
from structdb.law.places import format_place, paragraphs_at, parse_place, places
from structdb.law.provisions import heading_id, is_within, provisions
from structdb.law.references import cited_work, cross_references
from structdb.loaders import Source, read
from structdb.text.language import LANGUAGES, get_language
from structdb.text.pipeline import tokenize_documents
from tests.documents import document

OWN = "32099R0001"
FRAME = (
    *("# CHAPTER I", "## Article 5", "1. Fees are due for:", "(a) cats;", "(b) dogs;", "(c) hens."),
    *(
        "2. They are low.",
        "## Article 5a",
        "Bees are free.",
        "## Article 6",
        "1. Owners pay:",
        "(a) in cash.",
    ),
)


def act(*lines, language="en", title=""):
    return tokenize_documents([document(*lines, key=OWN, kind="act", language=language, title=title)])[0]


def shown(references):
    return [
        ("" if r.relation == "cites" else r.relation + " ")
        + ":".join(part for part in (r.target_work_key, r.target_provision) if part and part != OWN)
        for r in references
    ]


def targets(sentence, language="en"):
    """What a sentence refers to, when it stands as Article 6(2)."""
    return " ".join(
        shown(cross_references(act(*FRAME, f"2. {sentence}", "# ANNEX II", "1. A form.", language=language)))
    )


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("See paragraph 1 and Annex II.", "art_6.1 anx_2"),
        ("See points (a) to (c) of Article 5(1).", "art_5.1.a art_5.1.b art_5.1.c"),
        ("See Article 5(1), point (a), and Article 6(1)(a) and (2).", "art_5.1.a art_6.1.a art_6.2"),
        ("See Articles 5 to 6 and Chapter I.", "art_5 art_5a art_6 cpt_1"),
        ("See point (a) of the first subparagraph of paragraph 1 of this Article.", "art_6.1.a"),
        ("Notice is given under Article 5 of any change.", "art_5"),
        ("Paragraph 1 applies, save point (a) of that paragraph.", "art_6.1 art_6.1.a"),
        ("Directive 95/46/EC is repealed, save Article 5; see Annex II.", "repeals 31995L0046 anx_2"),
        ("See Article 5, Circular No 4, and this Annex.", ""),
        ("See point 1 of Annex II.", "anx_2.1"),
        ("Article 5, 6 months later, applies.", "art_5"),
        ("Article 5 applies, save paragraph 2 of that Article.", "art_5 art_5.2"),
        (
            "See paragraph 1 and Articles 5 and 7 of Directive 95/46/EC.",
            "art_6.1 31995L0046:art_5 31995L0046:art_7",
        ),
        ("Directive 95/46/EC applies, save Article 5 of that Directive.", "31995L0046 31995L0046:art_5"),
        ("Directive 95/46/EC applies, and in particular Article 5 thereof.", "31995L0046 31995L0046:art_5"),
        ("See Regulations (EC) No 261/2004 and (EU) 2016/679.", "32004R0261 32016R0679"),
        (
            "Directive 95/46/EC, as amended by Directive 97/7/EC, is repealed.",
            "repeals 31995L0046 31997L0007",
        ),
        ("Fees apply until Directive 95/46/EC is repealed.", "31995L0046"),
        ("See Article 5 of the Treaty, Article 6 TFEU and Article 5 of the Fees Act.", ""),
        ("See Article 5 of that Directive, Article 5 thereof, and Article 77.", ""),
        ("See Annex II to the 2003 Act of Accession, and the Annexes.", ""),
    ],
)
def test_an_english_reference_points_at_its_target_or_is_left_out(sentence, expected):
    assert targets(sentence) == expected


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("bg", "Виж член 7, параграф 1, буква б) от Регламент (ЕО) № 45/2001."),
        ("cs", "Viz čl. 7 odst. 1 písm. b) nařízení Evropského parlamentu a Rady (ES) č. 45/2001."),
        (
            "da",
            "Se artikel 7, stk. 1, litra b), i Europa-Parlamentets og Rådets forordning (EF) nr. 45/2001.",
        ),
        ("de", "Siehe Artikel 7 Absatz 1 Buchstabe b der Verordnung (EG) Nr. 45/2001."),
        ("el", "Βλέπε άρθρο 7 παράγραφος 1 στοιχείο β) του κανονισμού (ΕΚ) αριθ. 45/2001."),
        ("en", "See point (b) of Article 7(1) of Regulation (EC) No 45/2001."),
        ("es", "Véase el artículo 7, apartado 1, letra b), del Reglamento (CE) n.o 45/2001."),
        ("et", "Vaata määruse (EÜ) nr 45/2001 artikli 7 lõike 1 punkti b."),
        ("fi", "Katso asetuksen (EY) N:o 45/2001 7 artiklan 1 kohdan b alakohta."),
        ("fr", "Voir l'article 7, paragraphe 1, point b), du règlement (CE) no 45/2001."),
        ("ga", "Féach Airteagal 7(1)(b) de Rialachán (CE) Uimh. 45/2001."),
        ("hr", "Vidi članak 7. stavak 1. točku (b) Uredbe (EZ) br. 45/2001."),
        ("hu", "Lásd a 45/2001/EK rendelet 7. cikke (1) bekezdésének b) pontját."),
        ("it", "Si veda l'articolo 7, paragrafo 1, lettera b), del regolamento (CE) n. 45/2001."),
        ("lt", "Taikomas Reglamento (EB) Nr. 45/2001 7 straipsnio 1 dalies b punktas."),
        ("lv", "Piemēro Regulas (EK) Nr. 45/2001 7. panta 1. punkta b) apakšpunktu."),
        ("mt", "Ara l-Artikolu 7(1)(b) tar-Regolament (KE) Nru 45/2001."),
        ("nl", "Zie artikel 7, lid 1, onder b), van Verordening (EG) nr. 45/2001."),
        ("pl", "Zobacz art. 7 ust. 1 lit. b) rozporządzenia (WE) nr 45/2001."),
        ("pt", "Ver o artigo 7.o, n.o 1, alínea b), do Regulamento (CE) n.o 45/2001."),
        ("ro", "Vezi articolul 7 alineatul (1) litera (b) din Regulamentul (CE) nr. 45/2001."),
        ("sk", "Pozri článok 7 ods. 1 písm. b) nariadenia (ES) č. 45/2001."),
        ("sl", "Glej člen 7(1)(b) Uredbe (ES) št. 45/2001."),
        ("sv", "Se artikel 7.1 b i förordning (EG) nr 45/2001."),
    ],
)
def test_every_language_cites_a_point_of_another_act(language, sentence):
    assert targets(sentence, language) == "32001R0045:art_7.1.b"


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        ("fr", "Voir le paragraphe 1, point a), du présent article et l'article 5 bis.", "art_6.1.a art_5a"),
        ("fr", "Voir l'article 4, point 20) a), de la directive 95/46/CE.", "31995L0046:art_4.20.a"),
        ("fr", "La directive 95/46/CE est abrogée, vu l'article 5 du traité.", "repeals 31995L0046"),
        ("de", "Die Richtlinie 95/46/EG wird mit Wirkung vom 1. Mai aufgehoben.", "repeals 31995L0046"),
        ("de", "Es gelten Artikel 5 Absätze 1 bis 2, nicht Artikel 6 AEUV.", "art_5.1 art_5.2"),
        ("bg", "Директива 95/46/ЕО се отменя съгласно приложение II.", "repeals 31995L0046 anx_2"),
        ("bg", "Прилага се член 5а, но не член 6 от Договора.", "art_5a"),
        ("pl", "Stosuje się art. 5 ust. 2, a nie art. 6 Traktatu.", "art_5.2"),
        ("fi", "Sovelletaan 5 artiklaa eikä perussopimuksen 6 artiklaa.", "art_5"),
    ],
)
def test_other_languages_tell_their_own_articles_and_repeals(language, sentence, expected):
    assert targets(sentence, language) == expected


@pytest.mark.parametrize(
    ("citation", "key"),
    [
        ("Regulation (EU) 2016/679", "32016R0679"),
        ("Regulation (EU) 2019/2010", "32019R2010"),
        ("Regulation (EC) No 2016/2006", "32006R2016"),
        ("Council Regulation (EEC) No 1408/71", "31971R1408"),
        ("directive 95/46/EC", "31995L0046"),
        ("Decision No 243/2012/EU", "32012D0243"),
        ("Council Framework Decision 2002/584/JHA", "32002F0584"),
        ("Decision No 1/95 of the Association Council", None),
        ("UN Regulation No 13", None),
    ],
)
def test_a_citation_gives_its_work(citation, key):
    assert cited_work(citation) == key


AMENDING = """Regulation (EU) 2099/1 of 1 May 2099 \
amending Directive 95/46/EC and repealing Decision 1999/468/EC
THE COUNCIL OF THE EUROPEAN UNION,
Having regard to the Treaty on the Functioning of the European Union, and in particular Article 2 thereof,
Whereas:
(1) The fee in Article 2 is too low.
HAS ADOPTED THIS REGULATION:
Article 1
Directive 95/46/EC is amended as follows:
(1) Article 9 is amended as follows:
(a) paragraph 2 is replaced by the following:
‘2. The fee referred to in paragraph 1 is due for:
(a) cats, under Article 2.’;
(2) the following Article is inserted:
‘Article 20a
1. Bees are free.’.
Article 2
This Regulation shall enter into force on 1 June 2099.
"""


@pytest.fixture(scope="module")
def amending():
    return tokenize_documents(read(Source("act", f"{OWN}.txt", AMENDING.encode()), "en"))[0]


def test_instructions_and_quoted_text_belong_to_the_amended_act(amending):
    found = cross_references(amending)
    assert [line.replace("31995L0046", "X") for line in shown(found)] == [
        *("amends X", "repeals 31999D0468", "amends X", "amends X:art_9", "amends X:art_9.2"),
        *("X:art_9.1", "X:art_2", "amends X:art_20a"),
    ]
    assert all(amending.sentences.text[r.sentence][r.start : r.end] == r.text for r in found)


def test_quoted_text_has_the_id_of_its_point_and_names_both_places(amending):
    rows = zip(provisions(amending), places(amending), amending.paragraphs.kind, strict=True)
    assert [(name, place) for name, place, kind in rows if kind == "quote"] == [
        ("art_1.1.a", "Article 1(1)(a), new Article 9(2)"),
        ("art_1.1.a", "Article 1(1)(a), new Article 9(2)(a)"),
        ("art_1.2", "Article 1(2), new Article 20a"),
        ("art_1.2", "Article 1(2), new Article 20a(1)"),
    ]


def test_each_paragraph_has_an_id_and_a_chapter_holds_its_articles():
    stored = act(*FRAME[:7], "And fair.", "# ANNEX II", "3. A form.")
    ids = provisions(stored)
    assert " ".join(ids) == "cpt_1 art_5 art_5.1 art_5.1.a art_5.1.b art_5.1.c art_5.2 art_5.2 anx_2 anx_2.3"
    assert paragraphs_at(stored, "cpt_1") == list(range(8))
    assert paragraphs_at(stored, "art_5.2") == [6, 7]
    assert paragraphs_at(stored, "art_50") == []
    assert is_within("art_5.1", "art_5")
    assert not is_within("art_50", "art_5")
    assert provisions(tokenize_documents([document("No act.")])[0]) == [None]


def test_a_list_of_another_acts_provisions_is_that_acts():
    stored = act(*FRAME, "2. These parts of Directive 95/46/EC shall apply:", "(a) Article 5;")
    assert shown(cross_references(stored)) == ["31995L0046", "31995L0046:art_5"]


def test_an_annex_that_repeals_a_part_of_an_act_amends_it():
    listed = (
        "Repealed Directive with its amendments",
        "Directive 95/46/EC",
        "Directive 97/7/EC",
        "Article 5 only",
    )
    assert shown(cross_references(act(*FRAME, "# ANNEX I", *listed))) == ["31995L0046", "amends 31997L0007"]


def test_a_decimal_point_of_an_annex_is_not_looked_for_inside_another_point():
    labels = [Paragraph("Text.", label=label) for label in ("2.", "2.1.", "2.2.", "2.2.1.")]
    annex = Section("annex", "ANNEX I", children=[*labels, Paragraph("See point 2.1 too.", label="2.3.")])
    (stored,) = tokenize_documents([Document(OWN, "en", "act", "", [annex])])
    assert shown(cross_references(stored)) == ["anx_1.2.1"]


def test_an_attached_agreement_has_ids_of_its_own():
    def article(text):
        return Section("article", "Article 1", children=[Paragraph(text)])

    signed = Section("final", children=[Paragraph("Done at Riga.", "signature")])
    tree = Document(
        OWN, "en", "act", "", [article("It is approved."), signed, article("Article 1 binds all.")]
    )
    (stored,) = tokenize_documents([tree])
    assert provisions(stored) == ["art_1", "art_1", "fnp", "att_1.art_1", "att_1.art_1"]
    assert shown(cross_references(stored)) == ["att_1.art_1"]


@pytest.mark.parametrize(
    ("label", "language", "expected"),
    [
        ("Article premier", "fr", "art_1"), ("Article 6 bis", "fr", "art_6a"), ("Член 6б", "bg", "art_6b"),
        ("Artigo 6.º-A", "pt", "art_6a"), ("1. cikk", "hu", "art_1"), ("PART THREE", "en", "prt_3"),
        ("TROISIÈME PARTIE", "fr", "prt_3"), ("ANNEX IIa", "en", "anx_2a"), ("ANNEX", "en", "anx_1"),
    ],
)  # fmt: skip
def test_a_heading_has_the_same_id_in_every_language(label, language, expected):
    assert heading_id(label, language) == expected


def test_letters_of_other_alphabets_have_their_latin_rank():
    assert [label_parts("е)", "bg"), label_parts("στ)", "el"), label_parts("ια)", "el")] == [
        ("f",),
        ("f",),
        ("k",),
    ]


@pytest.mark.parametrize(
    ("typed", "language", "expected"),
    [
        ("Art. 17(1)", "de", "art_17.1"), ("art17(1)(a)", "en", "art_17.1.a"), ("ART_17.1", "en", "art_17.1"),
        ("article 17, paragraphe 1", "fr", "art_17.1"), ("art. 17, par. 1", "fr", "art_17.1"),
        ("чл. 17, пар. 1", "bg", "art_17.1"), ("Art. 6 Abs. 1 lit. f", "de", "art_6.1.f"),
        ("chapter iii", "en", "cpt_3"), ("recital 26", "fr", "rct_26"), ("Annex II", "en", "anx_2"),
        ("17(1)", "en", "art_17.1"), ("Article 17.1.a", "en", "art_17.1.a"), ("Art 6(1)f", "en", "art_6.1.f"),
        ("Art. 6(1) lit. f", "en", "art_6.1.f"), ("ARTICLE 5(1)(B)", "en", "art_5.1.b"),
        ("rec. 26", "en", "rct_26"), ("Ch. III", "en", "cpt_3"), ("Art. 4 Nr. 1", "de", "art_4.1"),
        ("Art. 6 Abs. 1 S. 1 lit. f", "de", "art_6.1.f"), ("ErwG 26", "de", "rct_26"),
        ("art. 6 bis, §1, f)", "fr", "art_6a.1.f"), ("art. 6, par. 1, lett. f)", "it", "art_6.1.f"),
        ("чл. 6, пар. 1, б. „б“", "bg", "art_6.1.b"), ("чл. 6, параграф 1, буква е)", "bg", "art_6.1.f"),
        ("Articles 5, 6", "en", None), ("5 to 7", "en", None), ("5-7", "en", None), ("2016/679", "en", None),
        ("Article 5 of Directive 95/46/EC", "en", None), ("Annex 2.x.y z", "en", None),
        ("paragraph 1", "en", None), ("Articles 5 and 6", "en", None), ("fees", "en", None), ("", "en", None),
    ],
)  # fmt: skip
def test_a_place_can_be_typed_as_people_do(typed, language, expected):
    assert parse_place(typed, language) == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_printed_place_reads_back(language):
    for provision in ("art_17", "art_6a.1.b", "anx_2", "cpt_4", "tis_2.cpt_3", "anx_2.prt_a.3", "rct_26"):
        assert parse_place(format_place(provision), language) == provision
    assert parse_place(format_place("rct_26", language), language) == "rct_26"
    assert heading_id(format_place("art_17", language), get_language(language).code) == "art_17"


def test_a_chapter_of_the_tariff_is_not_the_acts_own():
    assert targets("All the materials of Chapter 1 are wholly obtained.") == ""
    assert (
        targets("Chapter 1 applies to bees.") == targets("Chapter I applies to classified bees.") == "cpt_1"
    )


def test_annexes_after_a_list_of_them_are_the_acts_own():
    made = document("# Article 1", "See Annex 1.", key=OWN, kind="act")
    made.sections += [
        Section("final", children=[Paragraph("Done at Brussels.", "signature")]),
        Section("part", label="PART B", children=[Paragraph("Annex 1: Sizes")]),
        Section("annex", label="ANNEX 1", children=[Paragraph("Kites are small.")]),
    ]
    assert shown(cross_references(tokenize_documents([made])[0]))[0] == "anx_1"


def test_an_annexs_roman_labels_are_sections_and_not_numbered_points():
    def found(sentence):
        made = document("# Article 1", "Fly.", key=OWN, kind="act")
        sizes = Section("section", label="II.", children=[Paragraph(sentence, label="1.")])
        fees = Section("section", label="III.", children=[Paragraph("Fees are low.", label="1.")])
        made.sections.append(Section("annex", label="ANNEX", children=[sizes, fees]))
        return shown(cross_references(tokenize_documents([made])[0]))

    assert found("Kites pay as Section III says.") == ["anx_1.iii"]
    assert found("Kites pay as point 3 says.") == found("Fees shall be set in an Annex.") == []


WORDS = """Article Articles paragraph point Annex Part of this that and to , ( ) 1 5 5-9 a II bis first : ‘ ’
. Directive 95/46/EC is amended repealed thereof"""


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=25).map(" ".join))
def test_any_wording_gives_references_that_stand_in_the_text(sentence):
    stored = act(*FRAME, sentence)
    for found in cross_references(stored):
        assert stored.sentences.text[found.sentence][found.start : found.end] == found.text
    parse_place(sentence)
