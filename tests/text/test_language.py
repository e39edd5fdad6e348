import tomllib
import unicodedata
from pathlib import Path

import pytest

from structdb.errors import BadInput, UsageError
from structdb.text.language import LANGUAGES, detect_language, get_language, require_language
from structdb.text.stemmers import STEMMERS

SAMPLES = tomllib.loads((Path(__file__).parent / "one_sentence.toml").read_text(encoding="utf-8"))


def test_every_official_language_is_there():
    assert list(LANGUAGES) == list(SAMPLES)


@pytest.mark.parametrize("code", LANGUAGES)
def test_one_sentence_is_enough_composed_or_decomposed(code):
    text = SAMPLES[code]
    assert detect_language(text) == detect_language(unicodedata.normalize("NFD", text)) == code


@pytest.mark.parametrize("code", LANGUAGES)
def test_stop_lists_keep_the_words_for_member_state(code):
    language = get_language(code)
    assert language.stemmer in STEMMERS
    assert all(word.isalpha() and word == word.lower() for word in language.stopwords)
    opening = [word for word in SAMPLES[code].lower().split()[:3] if len(word) > 4]
    assert opening
    assert not language.stopwords.intersection(opening)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2016/679 (a) (b) (c) (d) (e) (i)",
        "Protein kinase assay",
        "Государства обеспечивают, чтобы это право применялось к тем, кто не живёт в Союзе и за ним.",
        "Üye devletler bu hakkın Birlik içinde yaşayan herkese uygulanmasını sağlar ve bunu da bildirir.",
        "会员国应确保这项权利适用于所有人。",
    ],
)
def test_no_language_is_guessed_without_evidence(text):
    assert detect_language(text) is None
    with pytest.raises(BadInput, match="--language"):
        require_language(text, None)


def test_a_foreign_opening_does_not_decide():
    assert detect_language(SAMPLES["en"] * 20 + " " + (SAMPLES["de"] + " ") * 500) == "de"


@pytest.mark.parametrize("code", ["en", "EN", "en-GB", " en_US "])
def test_codes_are_read_as_people_write_them(code):
    assert require_language(SAMPLES["de"], code) == "en"


@pytest.mark.parametrize("code", ["xx", "", "../en"])
def test_an_unknown_code_lists_the_choices(code):
    with pytest.raises(UsageError, match="bg, cs, da"):
        get_language(code)


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_manual_names_each_stemmer(code):
    language = get_language(code)
    manual = (Path(__file__).parents[2] / "docs" / "languages.md").read_text(encoding="utf-8")
    assert f"| `{code}` | {language.name} | `{language.stemmer}` |" in manual
