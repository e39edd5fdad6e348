"""Sumy set up as its manual advises, with its own stemmer and stop words, but without NLTK's downloads."""

from collections.abc import Callable, Iterable
from pathlib import Path

import nltk
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.summarizers import kl, lex_rank, lsa, luhn, sum_basic, text_rank
from sumy.utils import get_stop_words

import structdb


class _SumBasic(sum_basic.SumBasicSummarizer):
    """Sumy 0.13 raises KeyError for a word whose stem is a stop word. This counts the words it looks up."""

    def _get_all_content_words_in_doc(self, sentences: Iterable[Sentence]) -> list[str]:
        return [word for sentence in sentences for word in self._get_content_words_in_sentence(sentence)]


SUMMARIZERS = {
    "luhn": luhn.LuhnSummarizer,
    "lsa": lsa.LsaSummarizer,
    "textrank": text_rank.TextRankSummarizer,
    "lexrank": lex_rank.LexRankSummarizer,
    "sumbasic": _SumBasic,
    "kl": kl.KLSummarizer,
}


class _Words:
    def to_words(self, sentence: str) -> tuple[str, ...]:
        return tuple(filter(Tokenizer._is_word, nltk.word_tokenize(sentence, preserve_line=True)))


def sentence_splitter() -> Callable[[str], list[str]]:
    """Punkt, untrained but for sumy's English abbreviations."""
    punkt = nltk.PunktSentenceTokenizer()
    punkt._params.abbrev_types.update(Tokenizer.LANGUAGE_EXTRA_ABREVS["english"])
    return punkt.tokenize


def document(sentences: Iterable[str]) -> ObjectDocumentModel:
    """Words are split on first use, and then kept."""
    return ObjectDocumentModel([Paragraph(Sentence(text, _Words()) for text in sentences)])


def ranker(name: str) -> Callable[[ObjectDocumentModel], list[int]]:
    """A function from a document to its sentences' indexes, best first."""
    summarizer = SUMMARIZERS[name](Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")

    def rank(document: ObjectDocumentModel) -> list[int]:
        ranked: list[int] = []
        # Sumy has no budget in words, but hands its whole ranking to a callable given as the count.
        summarizer(document, lambda infos: ranked.extend(info.order for info in infos) or ())
        return ranked or list(range(len(document.sentences)))

    return rank


def sample(folder: Path, store: Path, count: int) -> list[Path]:
    """The files of a run's items: the middle one of each of `count` equal bands of length.

    Sumy's time grows faster than an article does, so a small random sample would misjudge it.
    """
    keys = structdb.open(store).sql("SELECT key FROM run_item GROUP BY key ORDER BY max(words), key").key
    files = [path for key in keys if (path := folder / f"{key.partition('/')[2]}.xml").exists()]
    count = min(count, len(files))
    return [files[len(files) * (2 * band + 1) // (2 * count)] for band in range(count)]
