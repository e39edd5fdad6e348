"""A document under a view: its units, their terms and their place in the structure."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, wraps
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar, cast

import numpy as np

from structdb import ragged
from structdb.errors import StructdbError
from structdb.law.places import places
from structdb.metrics.hiding import without_summaries
from structdb.metrics.registry import Metric, get_feature
from structdb.metrics.view import View
from structdb.overlap import Ids
from structdb.text.columns import Tokenized
from structdb.text.stemmers import stem_words
from structdb.text.tokens import Vocabulary, number_strings

if TYPE_CHECKING:
    from scipy import sparse

Result = TypeVar("Result")


@dataclass(frozen=True)
class Lexicon:
    """What a view makes of each distinct token of a batch."""

    term_of: np.ndarray  # index into `terms`; -1 if the view drops the token
    terms: list[str]
    is_stopword: np.ndarray

    @staticmethod
    def of(vocabulary: Vocabulary, view: View) -> Lexicon:
        key = (Lexicon, view.terms, view.stemmer, view.keep_stopwords, view.stop_list)
        if key not in vocabulary.cache:
            is_stopword = vocabulary.is_stopword
            if view.stop_list is not None:
                is_stopword = np.array([word in view.stop_list for word in vocabulary.lower], bool)
            forms = getattr(vocabulary, "text" if view.terms == "word" else view.terms)
            if view.stemmer:
                forms = stem_words(view.stemmer, vocabulary.lower)
            term_of, terms = number_strings(forms)
            if not view.keep_stopwords:
                term_of[is_stopword] = -1
            vocabulary.cache[key] = Lexicon(term_of, terms, is_stopword)
        return vocabulary.cache[key]


@dataclass(frozen=True, eq=False)
class Reference:
    """A human summary. Its words are numbered like those of the views from the same batch."""

    sentences: list[str]
    words: Ids
    others: tuple[Reference, ...] = ()  # where a data set gives several for one text

    @staticmethod
    def of(document: Tokenized, section: int) -> Reference:
        kinds = document.sections.kind
        later = section + 1 + np.flatnonzero(kinds[section + 1 :] == kinds[section])
        sections = [section, *later] if document.info.kind == "text" else [section]
        first, *others = (Reference.at(document, document.prose_under(one)) for one in sections)
        return Reference(first.sentences, first.words, tuple(one for one in others if len(one.words.ids)))

    @property
    def each(self) -> tuple[Reference, ...]:
        return (self, *self.others)

    @staticmethod
    def at(document: Tokenized, rows: np.ndarray) -> Reference:
        words, starts = ragged.gather(*document.words, rows)
        return Reference(
            document.sentences.text[rows].tolist(), Ids(document.vocabulary.word_of[words], starts)
        )


class DocumentView:
    """What metrics and summarisers see. A *unit* is a body sentence or paragraph.

    Arrays have one entry per unit unless they say otherwise, and are worked out on first use.
    *Words* are all of a unit's words; *terms* are those that the view keeps, in the form it asks for.
    """

    def __init__(
        self,
        document: Tokenized,
        view: View | None = None,
        encoder: str | None = None,
        among: np.ndarray | None = None,  # rows of `document.sentences`; by default the whole body
    ) -> None:
        self.document = document
        self.settings = view or View()
        self.encoder = encoder  # for embedding metrics; None is the default model
        self.language = document.info.language
        self.values: dict[str, np.ndarray] = {}  # metrics computed so far, or read from the store
        self.labels: set[str] = set()  # which of them are labels
        self.cache: dict[Hashable, object] = {}  # see `once_per_view`
        chosen = document.is_body
        if self.settings.sections:
            wanted = np.isin(document.sections.kind, self.settings.sections)
            chosen = chosen & (document.nearest(wanted) >= 0)[document.sentence_section]
        self.sentences = np.flatnonzero(chosen) if among is None else among  # rows of `document.sentences`
        paragraph = document.sentences.paragraph[self.sentences]
        by_sentence = self.settings.unit == "sentence"
        # Each unit's offset in `sentences`.
        self.sentence_starts = np.arange(len(paragraph) + 1) if by_sentence else ragged.run_starts(paragraph)
        self.paragraph = paragraph[self.sentence_starts[:-1]]  # row of `document.paragraphs`
        self.section = document.paragraphs.section[self.paragraph]  # row of `document.sections`

    def __len__(self) -> int:
        return len(self.paragraph)

    def only(self, units: np.ndarray) -> DocumentView:
        """The view of some units, given in reading order, as if they were the whole body."""
        rows, _ = ragged.gather(self.sentences, self.sentence_starts, units)
        part = DocumentView(self.document, self.settings, self.encoder, rows)
        part.values, part.labels = {name: values[units] for name, values in self.values.items()}, self.labels
        return part

    def copy(self, summaries: bool = False) -> DocumentView:
        """The view for a user's code: in arrays of its own, and by default without any human summary."""
        document = self.document if summaries else self._without_summaries
        rows = np.flatnonzero(document.is_body)[
            np.isin(np.flatnonzero(self.document.is_body), self.sentences)
        ]
        twin = DocumentView(document, self.settings, self.encoder, rows)
        twin.values = {name: values.copy() for name, values in self.values.items() if name not in self.labels}
        return twin

    @cached_property
    def _without_summaries(self) -> Tokenized:
        return without_summaries(self.document)

    def metric(self, name: str) -> np.ndarray:
        """Another metric's values. Labels are refused."""
        if name not in self.values or name in self.labels:
            self.values[name] = self.evaluate(get_feature(name))
        return self.values[name]

    def evaluate(self, metric: Metric, reference: Reference | None = None) -> np.ndarray:
        if not len(self):
            return np.zeros(0)
        name, key = metric.name, self.document.info.key
        if metric.function is None:
            needs = "needs a stored document" if metric.sql else "needs its Python file, with --plugin"
            raise StructdbError(
                f"The metric {name} has no stored values for {key}. `structdb score` {needs}."
            )
        given = self if metric.is_builtin else self.copy(summaries=metric.label)
        try:
            result = metric.function(given, reference) if metric.label else metric.function(given)
            values = np.asarray(list(result) if inspect.isgenerator(result) else result, float)
        except Exception as error:
            if metric.is_builtin or isinstance(error, StructdbError):
                raise
            raise StructdbError(f"The metric {name} failed on {key}: {error!r}") from error
        if values.shape != (len(self),):
            gave = f"an array of shape {values.shape}" if values.ndim else repr(result)
        elif faulty := (~np.isfinite(values)).sum():
            gave = f"{faulty} that are NaN or infinite"
        else:
            return values
        raise StructdbError(
            f"The metric {name} must give one finite number for each of the {len(self)} units of {key}, "
            f"but gave {gave}."
        )

    @cached_property
    def ids(self) -> tuple[np.ndarray, np.ndarray]:
        """Each unit's paragraph id in the store, and its sentence id or, for a paragraph, 0."""
        paragraphs = self.document.paragraphs.id[self.paragraph]
        if self.settings.unit == "paragraph":
            return paragraphs, np.zeros_like(paragraphs)
        return paragraphs, self.document.sentences.id[self.sentences]

    @cached_property
    def text(self) -> list[str]:
        sentences = self.document.sentences.text[self.sentences].tolist()
        if self.settings.unit == "sentence":
            return sentences
        starts = self.sentence_starts.tolist()
        return [" ".join(sentences[a:b]) for a, b in pairwise(starts)]

    @cached_property
    def path(self) -> list[str]:
        """Each unit's place, as a reader would cite it."""
        place = places(self.document)
        return [place[paragraph] for paragraph in self.paragraph.tolist()]

    @cached_property
    def kind(self) -> np.ndarray:
        """The kind of each unit's paragraph."""
        return self.document.paragraphs.kind[self.paragraph]

    @cached_property
    def lead_in(self) -> np.ndarray:
        """For a unit of a list item, the unit that introduces the list; else -1."""
        last_unit = np.full(len(self.document.paragraphs) + 1, -1)  # the extra entry answers for -1
        np.maximum.at(last_unit, self.paragraph, np.arange(len(self)))
        return last_unit[self.document.paragraphs.lead_in[self.paragraph]]

    def within(self, *kinds: str) -> np.ndarray:
        """The closest section of one of these kinds around each unit, or -1."""
        return self.document.nearest(np.isin(self.document.sections.kind, kinds))[self.section]

    @cached_property
    def top_section(self) -> np.ndarray:
        return self.document.nearest(self.document.sections.parent < 0)[self.section]

    @cached_property
    def _in_unit(self) -> np.ndarray:
        """For each word of the document, whether a unit holds it."""
        chosen = np.zeros(len(self.document.sentences), bool)
        chosen[self.sentences] = True
        return np.repeat(chosen, np.diff(self.document.words[1]))

    @cached_property
    def word_tokens(self) -> Ids:
        """Every unit's words, as tokens of `document.vocabulary`."""
        words, starts = self.document.words
        starts = ragged.offsets(np.diff(starts)[self.sentences])
        return Ids(words[self._in_unit], starts[self.sentence_starts])

    @cached_property
    def words(self) -> Ids:
        """Every unit's words, lower-cased, as indexes into `document.vocabulary.words`."""
        return Ids(self.document.vocabulary.word_of[self.word_tokens.ids], self.word_tokens.starts)

    @cached_property
    def length(self) -> np.ndarray:
        """The number of words."""
        return np.diff(self.word_tokens.starts)

    @cached_property
    def word_unit(self) -> np.ndarray:
        """For each word, its unit."""
        return ragged.owners(self.word_tokens.starts)

    def total(self, per_word: np.ndarray) -> np.ndarray:
        """Sum a value given for each word over each unit."""
        return np.bincount(self.word_unit, per_word, len(self)).astype(float)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.of(self.document.vocabulary, self.settings)

    @cached_property
    def is_stopword(self) -> np.ndarray:
        """For each word, whether it is a stop word."""
        return self.lexicon.is_stopword[self.word_tokens.ids]

    @cached_property
    def document_terms(self) -> tuple[np.ndarray, np.ndarray]:
        """The lexicon's term (or -1) for each word of the document, and each sentence's offset."""
        document = self.document
        words, word_starts = document.words
        terms = self.lexicon.term_of[words]
        if self.settings.pos:
            if document.pos is None:
                raise StructdbError(
                    f"{document.info.key} has no parts of speech, which --pos needs. "
                    "Load it into a store, then run: structdb tag --model NAME"
                )
            pieces = np.diff(document.vocabulary.part_starts)[document.tokens]
            terms[~np.repeat(np.isin(document.pos, self.settings.pos), pieces)] = -1
        return terms, word_starts

    @cached_property
    def _terms(self) -> tuple[np.ndarray, np.ndarray]:
        terms = self.document_terms[0][self._in_unit]
        kept = terms >= 0
        terms[kept], distinct = ragged.first_seen(terms[kept])
        return terms, distinct

    @property
    def word_term(self) -> np.ndarray:
        """For each word, its term (a column of `counts`), or -1 if the view drops it."""
        return self._terms[0]

    @cached_property
    def terms(self) -> list[str]:
        """The columns of `counts`, in order of first occurrence."""
        return [self.lexicon.terms[term] for term in self._terms[1].tolist()]

    @cached_property
    def frequency(self) -> np.ndarray:
        """For each term, how often it occurs."""
        return np.bincount(self.word_term[self.word_term >= 0], minlength=len(self._terms[1]))

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Units by terms."""
        return count_matrix(self.word_unit, self.word_term, (len(self), len(self._terms[1])))

    @cached_property
    def term_length(self) -> np.ndarray:
        """The number of terms, with repeats."""
        return self.total(self.word_term >= 0)

    def terms_in(self, sentences: np.ndarray) -> Ids:
        """The words of any of the document's sentences (a title, headings, keywords), as in `word_term`.

        A term that no unit holds is -1.
        """
        terms, starts = ragged.gather(*self.document_terms, sentences)
        distinct = self._terms[1]
        column = np.full(len(self.lexicon.terms) + 1, -1, np.int32)  # the extra entry answers for -1
        column[distinct] = np.arange(len(distinct))
        return Ids(column[terms], starts)

    def term_counts(self, sentences: np.ndarray) -> sparse.csr_array:
        """Any of the document's sentences by the columns of `counts`."""
        terms, starts = self.terms_in(sentences)
        return count_matrix(ragged.owners(starts), terms, (len(sentences), len(self._terms[1])))

    def sentences_of_kind(self, kind: str) -> np.ndarray:
        """The rows of `document.sentences` in paragraphs of a kind: "title", "heading", "keyword"."""
        return np.flatnonzero((self.document.paragraphs.kind == kind)[self.document.sentences.paragraph])


def count_cells(rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct (row, column) pairs in order, and how often each occurs, leaving out column -1."""
    bits = int(columns.max(initial=0)).bit_length()
    kind = "int32" if int(rows.max(initial=0)) << bits < 2**30 else "int64"  # the narrower sorts quicker
    cells = np.sort((rows.astype(kind) << bits | columns.astype(kind, copy=False))[columns >= 0])
    runs = ragged.run_starts(cells)
    cells = cells[runs[:-1]]
    return cells >> bits, cells & (1 << bits) - 1, np.diff(runs)


def count_matrix(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    from scipy import sparse

    rows, columns, counts = count_cells(rows, columns)
    starts = ragged.offsets(np.bincount(rows, minlength=shape[0]))
    return sparse.csr_array((counts.astype(float), columns.astype(np.int64), starts), shape)


def once_per_view(function: Callable[..., Result]) -> Callable[..., Result]:
    """Remember `function(view, *arguments)` for as long as the view lives, for work that metrics share."""

    @wraps(function)
    def remembered(view: DocumentView, *arguments: Hashable) -> Result:
        key = (function, *arguments)
        if key not in view.cache:
            view.cache[key] = function(view, *arguments)
        return cast("Result", view.cache[key])

    return remembered
