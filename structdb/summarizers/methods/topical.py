"""The methods that are given a topic: by `--about`, or by an item of `--reference topics`."""

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection


def shipped() -> list[Model]:
    from structdb.summarizers.topics.model import shipped_model

    return [shipped_model()]


@method("topic", reads_topic=True, shipped=shipped)
def topic(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """Covers a topic with whole rules, as the headed parts of human summaries do. For `--about`."""
    from structdb.summarizers.topics.model import TopicModel
    from structdb.summarizers.topics.search import summarize

    summarize(view, selection, settings.topic, TopicModel.of(shipped()[0]))


@method("bm25", reads_topic=True)
def bm25(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """BM25 (Robertson and Zaragoza, 2009) for a topic, over each sentence with its article's title."""
    from structdb.summarizers.topics.matching import Matches

    scores = Matches(view, settings.topic, exact=True).with_titles
    if not selection.protocol:
        selection.eligible &= scores > 0
    selection.take(scores)
