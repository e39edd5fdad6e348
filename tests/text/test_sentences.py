import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structdb.text.language import LANGUAGES
from structdb.text.normalize import normalize
from structdb.text.sentences import split_sentences

# A bar marks each true boundary.
CASES = {
    "en": [
        "Smith et al. (2003) agree.|So do Li et al.|The effect is small (Fig. 2, p < 0.05).",
        "See Fig. S1 and Suppl. Table 2, e.g. HeLa vs. CHO cells.|Dr. Li agreed.",
        "Art. 5(1) applies.|It is the state of the art.|Member States may derogate.",
        "Cells were lysed.|mRNA was kept.|p53 rose.|β-actin did not.|43% died.",
        "We grew E. coli and Ae. aegypti for 2 h.|Cells took 5 ms.|They lacked vitamin D.|Controls did not.",
        "We thank P. Smith, J. R. Jones and John F. Brown of St. Louis.",
        "The U.S. Army is in the U.S.|It is in Annex B.|States are in Annex IV.|Annex V follows.",
        "It was shown.[1,2]|Others differ. [3], [4]|We took 10^5.|None grew.^7|All died. [8]",
        "Does it work?|Yes!|He said “It does.”|Then he asked “why?” and left.",
        "It fell (see below. Both did) by half.|(A) Controls.|(b) Mutants. (Figure 4A).|Both grew.",
        "1. The fee is due as follows: 1. Half now.",
        "The […] RMSD rose to […].|It fell to ... Euro.",
        "The Rt. Hon. Jane Roe signed Regulation No. 5 of 14. 5. 2001 (OJ L 137, p. 1).",
        'The words "podle čl. 185 odst. 2 písm. b)" are added under "IV. State trading".',
        "It is made by Acme Co. Ltd. (Leeds) from oil, gas, etc.|Sales rose.",
        "this corpus is in lower case .|it still has sentences.|does it?|yes , e.g. this one .",
    ],
    "bg": [
        "Съгласно чл. 5, ал. 2, т. 3 от 2016 г. се прилага таксата.|Тя е 5 лв.|Плаща се веднага.",
        "Прилага се от 20 юли 2016 г.|Регламентът отменя директивата (ОВ L 119, 4.5.2016 г., стр. 1).",
        "До 31 декември 2022 г. Комисията представя доклад.|През 2023 г. ЕИБ отговаря.",
        "Вж. Решение № 5 на проф. Иванов, т.е. Приложение А.|Държавите го прилагат.",
    ],
    "de": [
        "Am 27. April tagte die 3. Kammer (ABl. L 119, S. 1).|Es gilt Artikel 5.|Mitgliedstaaten haften.",
        "Das gilt gem. Art. 5 Abs. 2 für Systeme, d. h. Programme, z. B. Filter.",
    ],
    "fr": ["Voir l'article L. 234-17 et l'art. 5.|Il dit : « C'est fini. »|« Non », répond M. Dupont."],
    "it": ["Si applica l'art. 1760 (Cod. Civ. 2505).|Il giudice decide."],
    "es": ["Véase el art. 5, núm. 2.|¿Quién paga?|Paga el Sr. Gómez."],
    "hu": ["A 2016. április 27-i rendelet 5. cikke alkalmazandó.|Ez kötelező."],
    "pl": ["W 2020 r. Komisja przyjęła art. 3 ust. 1.|Stosuje się go od 2021 r.|Państwa go wdrażają."],
}


@pytest.mark.parametrize(("language", "marked"), [(code, case) for code in CASES for case in CASES[code]])
def test_boundaries(language, marked):
    assert split_sentences([marked.replace("|", " ")], language) == [marked.split("|")]


PIECES = [
    *".!?…()[]\"«»',:|^ ",
    " ",
    ". ",
    "A",
    "b",
    "г",
    "5",
    "Word",
    "word",
    "The",
    "Fig",
    "al",
    "[1]",
    "ª",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text(), st.sampled_from(LANGUAGES))
def test_sentences_rebuild_their_paragraph(text, language):
    paragraph = normalize(text) or "x"
    [sentences] = split_sentences([paragraph], language)
    assert " ".join(sentences) == paragraph
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


@pytest.mark.parametrize("piece", [".", ". ", "1. ", "(a. ", "A. ", "a.", ".[1", "2 г. А ", ".)", "? "])
def test_endless_repeats_are_survived(piece):
    paragraph = normalize(piece * 50_000 + ". End")
    assert " ".join(split_sentences([paragraph], "bg")[0]) == paragraph


@pytest.mark.corpus
def test_boundary_f1_on_biomedical_articles(corpus):
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "sentence_boundaries.py"))
    assert script["boundary_f1"](split_sentences, corpus / "sentences" / "craft-dev.jsonl") >= 99.5
