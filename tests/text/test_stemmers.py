import random

import pytest
from nltk.stem.porter import PorterStemmer

from structdb.errors import UsageError
from structdb.text.stemmers import STEMMERS, stem_words

ENDINGS = (
    "s ed ing y ies ied eed e i ly ational tional enci izer bl abl all entl ousl ization ation alism iveness "
    "fulness alit bilit full log icate ative ical ful ness al ance er able ement ion ous ive ll at ss yy kk"
)


def test_porters_own_examples():
    assert stem_words("porter", ["caresses", "ponies", "relational", "generalizations"]) == [
        "caress",
        "poni",
        "relat",
        "gener",
    ]


def test_nltk_porter_equals_nltk_on_words_built_to_tell_them_apart():
    draw, nltk = random.Random(0), PorterStemmer()
    words = [*nltk.pool, "possibly", "analogies", "days", "trekking", "ties", "used", "hopefully"]
    for _ in range(30_000):
        root = draw.choices("aeiouyybcstlwxk1é", k=draw.randint(1, 5))
        endings = draw.choices(ENDINGS.split(), k=draw.randrange(3))
        words.append("".join([*root, *endings, draw.choice(["", "", "y", "s", "ed", "ing", "ies"])]))
    assert stem_words("nltk-porter", words) == [nltk.stem(word) or word for word in words]


def test_bulgarian_inflections_share_a_stem():
    forms = ["закон", "законът", "закони", "законите"]
    assert len(set(stem_words("bulstem", forms))) == 1
    assert len(set(stem_words("bulstem", ["държава", "държавите", "директива"]))) == 2


@pytest.mark.parametrize("name", STEMMERS)
def test_no_word_is_stemmed_to_nothing(name):
    stems = stem_words(name, ["s", "2016", "ς", "закон"])
    assert len(stems) == 4
    assert all(stems)


def test_an_unknown_stemmer_lists_the_choices():
    with pytest.raises(UsageError, match="bulstem"):
        stem_words("klingon", [])
