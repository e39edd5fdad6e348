"""The eight features and the label of Zmiycharov et al. (2022), section 4."""

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, Reference, once_per_view
from structdb.metrics.library.labels import unit_rouge
from structdb.metrics.registry import metric

FEATURES = (
    "sentence_order",
    "article_order",
    "order_in_article",
    "chapter_order",
    "order_in_chapter",
    "stopword_ratio",
    "tfidf",
    "word_count",
)
LABEL = "rouge1_label"


def over_maximum(values: np.ndarray) -> np.ndarray:
    """Scale so that the largest value is 1; all zeros stay zeros."""
    return values / (values.max(initial=0) or 1)


def group_order(group: np.ndarray) -> np.ndarray:
    """The number of each unit's run of equal groups, from 1, over the number of runs."""
    return over_maximum(ragged.owners(ragged.run_starts(group)) + 1)


def order_in_group(group: np.ndarray) -> np.ndarray:
    """Each unit's number in its run of equal groups, from 1, over the run's length."""
    starts = ragged.run_starts(group)
    run = ragged.owners(starts)
    return (np.arange(len(group)) - starts[run] + 1) / np.diff(starts)[run]


@once_per_view
def articles(view: DocumentView) -> np.ndarray:
    article = view.within("article")
    return np.where(article >= 0, article, view.section)


@once_per_view
def chapters(view: DocumentView) -> np.ndarray:
    division = view.within("chapter", "title", "part")
    top = view.top_section
    loose = np.where(view.document.sections.kind[top] == "article", -1, top)
    return np.where(division >= 0, division, loose)


@metric("sentence_order", version=1)
def sentence_order(view: DocumentView) -> np.ndarray:
    """The unit's number, from 1, divided by the number of units; the last unit has 1.

    Feature 1 in Zmiycharov et al. (2022), section 4.
    """
    return np.arange(1, len(view) + 1) / len(view)


@metric("article_order", version=1)
def article_order(view: DocumentView) -> np.ndarray:
    """The number of the unit's article, from 1, divided by the number of articles.

    Outside articles (a preamble, an annex, a scientific paper) the innermost section counts as one.
    Feature 2 in Zmiycharov et al. (2022), section 4.
    """
    return group_order(articles(view))


@metric("order_in_article", version=1)
def order_in_article(view: DocumentView) -> np.ndarray:
    """The unit's number in its article, from 1, divided by the article's units.

    Articles are as in `article_order`. Feature 3 in Zmiycharov et al. (2022), section 4.
    """
    return order_in_group(articles(view))


@metric("chapter_order", version=1)
def chapter_order(view: DocumentView) -> np.ndarray:
    """The number of the unit's chapter, from 1, divided by the number of chapters.

    Without a chapter, its title or part stands in. Consecutive articles in none of these are one chapter,
    as is any other top-level section (a preamble, an annex, a paper's Methods).
    Feature 4 in Zmiycharov et al. (2022), section 4.
    """
    return group_order(chapters(view))


@metric("order_in_chapter", version=1)
def order_in_chapter(view: DocumentView) -> np.ndarray:
    """The unit's number in its chapter, from 1, divided by the chapter's units.

    Chapters are as in `chapter_order`. Feature 5 in Zmiycharov et al. (2022), section 4.
    """
    return order_in_group(chapters(view))


@metric("stopword_ratio", version=1)
def stopword_ratio(view: DocumentView) -> np.ndarray:
    """Stop words divided by all words; 0 if the unit has no words.

    Feature 6 in Zmiycharov et al. (2022), section 4.
    """
    return view.total(view.is_stopword) / np.maximum(view.length, 1)


@metric("tfidf", version=1)
def tfidf(view: DocumentView) -> np.ndarray:
    """The sum, over the unit's terms, of the term's frequency divided by the highest frequency.

    Scaled so that the best unit has 1; 0 without terms. Despite the name it has no IDF (see `tf_isf`).
    Feature 7 and section 5.1.2 in Zmiycharov et al. (2022).
    """
    # Dividing by the highest frequency cancels out in the scaling.
    return over_maximum(view.total(np.append(view.frequency, 0)[view.word_term]))


@metric("word_count", version=1)
def word_count(view: DocumentView) -> np.ndarray:
    """The unit's words divided by those of the longest unit; 0 if no unit has words.

    Feature 8 in Zmiycharov et al. (2022), section 4.
    """
    return over_maximum(view.length)


@metric(LABEL, version=1, label=True)
def rouge1_label(view: DocumentView, reference: Reference) -> np.ndarray:
    """The unit's ROUGE-1 F1 against the reference, divided by the document's highest; 0 if none overlaps.

    The regression's target in Zmiycharov et al. (2022), section 4.
    """
    return over_maximum(unit_rouge(view, reference, 1)[:, 2])
