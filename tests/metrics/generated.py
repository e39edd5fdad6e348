"""Generated documents and views, and the same documents as plain lists for the judges."""

import random
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from structdb.metrics.document_view import DocumentView
from structdb.metrics.view import View
from structdb.text.language import get_language
from structdb.text.pipeline import tokenize_documents
from structdb.text.stemmers import stem_words
from structdb.text.tokens import words
from tests.documents import document

WORDS = (  # noqa: SIM905
    "fee fees Fee court courts tax duty levy State member appeal notice goods port vessel crew the of and is "
    "12 2016/679 p53 well-known we show for example important conclusions perhaps"
).split()
HEADINGS = (
    *("# Preamble", "# CHAPTER I: Fees", "# Article 1", "## Article 2: Court fees and the tax"),
    *("## Vessel crew", "### Notice", "# ANNEX I", "# Methods"),
)
VIEWS = (
    View(),
    View(unit="paragraph"),
    View(terms="word", stopwords="keep"),
    View(terms="lower", stopwords=["fee", "court"]),
    View(stemmer="nltk-porter", sections="article,annex"),
    View(unit="paragraph", pos="NOUN", stopwords="keep"),
)


def tag_of(token):
    return "NOUN" if len(token) > 3 else "VERB"


def tagged_view(tree, view, after=()):
    """A view of the tree, with made-up tags. Documents in `after` take the vocabulary's first ids."""
    tokenized = tokenize_documents([*after, tree])[-1]
    tokenized.pos = np.array([tag_of(tokenized.vocabulary.text[token]) for token in tokenized.tokens], object)
    return DocumentView(tokenized, view)


def _phrase(least, most):
    return st.lists(st.sampled_from(WORDS), min_size=least, max_size=most).map(" ".join)


_paragraphs = st.lists(_phrase(0, 12).map(lambda text: f"The {text}."), min_size=1, max_size=3).map(" ".join)
_lines = st.one_of(_paragraphs, _paragraphs, _phrase(1, 5), st.sampled_from((*HEADINGS, "* * *")))
trees = st.builds(
    lambda lines, **fields: document(*lines, **fields),
    st.lists(_lines, max_size=14),
    title=_phrase(0, 5),
    abstract=_phrase(1, 20),
    keywords=st.lists(_phrase(1, 2), max_size=2),
)
views = st.builds(tagged_view, trees, st.sampled_from(VIEWS))


def long_tree(sentences, seed=0):
    """Zipf-distributed words, four sentences to a paragraph and five paragraphs to a section."""
    rng = random.Random(seed)
    vocabulary = [*WORDS, *(f"w{i}" for i in range(sentences * 2))]
    weights = np.cumsum(1 / np.arange(1, len(vocabulary) + 1)).tolist()

    def phrase(length):
        return " ".join(rng.choices(vocabulary, cum_weights=weights, k=length))

    lines = []
    for paragraph in range(sentences // 4):
        if paragraph % 5 == 0:
            lines.append(f"# On {phrase(3)}")
        lines.append(" ".join(f"The {phrase(rng.randint(1, 40))} here." for _ in range(4)))
    return document(*lines, title=phrase(8), abstract=phrase(150))


@dataclass
class Unit:
    words: list  # lower-cased
    slots: list  # for each word, its term or None
    stop: list  # for each word, whether it is a stop word
    paragraph: int = -1
    around: tuple = ()  # its sections, from the innermost

    @property
    def terms(self):
        return [term for term in self.slots if term is not None]


class Plain:
    """What a view should hold, worked out a token at a time from the document's rows."""

    def __init__(self, viewed):
        self.document, self.view = viewed.document, viewed.settings
        self.kinds = self.document.sections.kind.tolist()
        self.units, self.others, self.reference = [], [], []
        tokens = iter(self.document.tokens.tolist())
        for paragraph, count in zip(
            self.document.sentences.paragraph, self.document.sentences.tokens, strict=True
        ):
            unit = self._read([self.document.vocabulary.text[next(tokens)] for _ in range(count)])
            unit.paragraph, unit.around = paragraph, self._around(self.document.paragraphs.section[paragraph])
            self._file(unit, self.document.paragraphs.kind[paragraph])

    def _file(self, unit, kind):
        kinds = {self.kinds[section] for section in unit.around}
        if kind in ("title", "heading", "keyword"):
            self.others.append((kind, unit))
        elif "abstract" in kinds:
            self.reference += unit.words
        elif self.view.sections and not kinds & set(self.view.sections):
            pass
        elif self.view.unit == "paragraph" and self.units and self.units[-1].paragraph == unit.paragraph:
            for name in ("words", "slots", "stop"):
                getattr(self.units[-1], name).extend(getattr(unit, name))
        else:
            self.units.append(unit)

    def _around(self, section):
        return () if section < 0 else (section, *self._around(self.document.sections.parent[section]))

    def _read(self, tokens):
        view, language = self.view, get_language(self.document.info.language)
        unit = Unit([], [], [])
        for token in tokens:
            for word in words(token):
                start = token.lower().index(word)
                stem = stem_words(view.stemmer or language.stemmer, [word])[0]
                term = {"word": token[start : start + len(word)], "lower": word, "stem": stem}[view.terms]
                stop = word in (language.stopwords if view.stop_list is None else view.stop_list)
                kept = (view.keep_stopwords or not stop) and (not view.pos or tag_of(token) in view.pos)
                unit.words.append(word)
                unit.slots.append(term if kept else None)
                unit.stop.append(stop)
        return unit

    def terms_of(self, kind, section=None):
        """The distinct terms of the title, keywords or a section's headings that some unit holds."""
        found = {
            term
            for own_kind, unit in self.others
            if own_kind == kind and section in (None, unit.around[0])
            for term in unit.terms
        }
        return found & {term for unit in self.units for term in unit.terms}
