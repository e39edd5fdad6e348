from hypothesis import given
from hypothesis import strategies as st

from structdb.document import Document, Paragraph, Section
from structdb.law.places import places
from structdb.text.normalize import normalize
from structdb.text.pipeline import rebuild, tokenize_documents
from structdb.text.tokens import KINDS, MAX_TOKEN_LENGTH, first_words, tokenize, words
from tests.documents import document

TEXT = st.text(st.one_of(st.sampled_from(list("ab1 .-/,'Я\u0301\u00a0\n漢")), st.characters()), max_size=40)


def tokens_of(sentence, language="en"):
    vocabulary, tokens, _, _ = tokenize([sentence], language)
    return vocabulary, tokens.tolist()


def test_composed_tokens_keep_their_pieces():
    vocabulary, tokens = tokens_of("Well-known (2016/679), p<0.05.")
    assert [vocabulary.text[t] for t in tokens] == [
        "Well-known",
        "(",
        "2016/679",
        ")",
        ",",
        "p",
        "<",
        "0.05",
        ".",
    ]
    assert [KINDS[vocabulary.kind[t]][0] for t in tokens] == list("wpnppwpnp")
    pieces = [vocabulary.parts[vocabulary.part_starts[t] : vocabulary.part_starts[t + 1]] for t in tokens]
    assert [vocabulary.text[p] for part in pieces for p in part] == [
        "Well",
        "known",
        "2016",
        "679",
        "p",
        "0",
        "05",
    ]


def test_stems_and_stop_words_follow_the_language():
    vocabulary, tokens = tokens_of("The Regulations")
    assert [(vocabulary.stem[t], vocabulary.is_stopword[t]) for t in tokens] == [
        ("the", True),
        ("regul", False),
    ]
    vocabulary, tokens = tokens_of("на държавите", "bg")
    assert [vocabulary.is_stopword[t] for t in tokens] == [True, False]


def test_words_are_found_in_any_script():
    assert words("Член 5, ал. 2; ΟΔΟΣ हिन्दी 漢字") == ["член", "5", "ал", "2", "οδος", "हिन्दी", "漢", "字"]


def test_a_long_run_becomes_several_tokens():
    sentence = "ACGT" * 300 + " " + "-".join("a" * 500)
    vocabulary, tokens = tokens_of(sentence)
    assert max(map(len, vocabulary.text)) == MAX_TOKEN_LENGTH
    assert "".join(vocabulary.text[t] for t in tokens) == sentence.replace(" ", "")


def test_first_words_cuts_inside_a_composed_token():
    assert [first_words("A well-known fee.", n) for n in (1, 2, 4)] == ["A", "A well", "A well-known fee."]


@given(TEXT)
def test_normalising_twice_changes_nothing(text):
    assert normalize(normalize(text)) == normalize(text)


@given(st.lists(TEXT, max_size=4))
def test_tokens_rebuild_each_sentence_and_hold_its_words(texts):
    (stored,) = tokenize_documents(
        [Document("k", "en", "text", "", [Section(children=list(map(Paragraph, texts)))])]
    )
    vocabulary, starts, (word_tokens, word_starts) = stored.vocabulary, stored.token_starts, stored.words
    for i, sentence in enumerate(stored.sentences.text):
        span = range(starts[i], starts[i + 1])
        assert (
            "".join(vocabulary.text[stored.tokens[t]] + " " * int(stored.space_after[t]) for t in span)
            == sentence
        )
        assert [vocabulary.lower[t] for t in word_tokens[word_starts[i] : word_starts[i + 1]]] == words(
            sentence
        )
    kept = [normalize(text) for text in texts if normalize(text)]
    assert [paragraph.text for paragraph in rebuild(stored).sections[0].children] == kept


def test_places_read_like_citations():
    act = document(
        "# CHAPTER II: Principles",
        "## Article 5: Fees",
        "1. Fees are due for:",
        "(a) cats;",
        "This also covers:",
        "(b) dogs.",
        "## Article 6",
        "No number.",
    )
    (stored,) = tokenize_documents([act])
    prose = [p for p, kind in zip(places(stored), stored.paragraphs.kind, strict=True) if kind != "heading"]
    assert prose == ["Article 5(1)", "Article 5(1)(a)", "Article 5(1)", "Article 5(1)(b)", "Article 6"]
    (paper,) = tokenize_documents([document("# Methods", "## Participants", "Ten.")])
    assert places(paper)[-1] == "Methods > Participants"
