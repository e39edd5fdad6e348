"""`learned` and `pretrained`: one summariser, with the user's model or with a shipped one."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection
from structdb.summarizers.training import Training

MODELS = Path(__file__).parents[1] / "learned" / "models"
_LEGAL_KINDS = ("act", "judgment")


def train(training: Training, held_out: Sequence[int], settings: Settings) -> list[Model]:
    from structdb.summarizers.learned import trainer

    return trainer.train(training, held_out, settings)


@cache
def shipped_model(name: str) -> Model:
    return Model.load(MODELS / f"{name}.model")


def shipped() -> list[Model]:
    return [shipped_model("acts"), shipped_model("articles")]


@method("learned", version=3, train=train)
def learned(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """Learns which words and word pairs human summaries use, and covers them with readable sentences."""
    from structdb.summarizers.learned.summarizer import summarize

    assert settings.model is not None
    summarize(view, selection, settings.model, settings.explain)


@method("pretrained", version=3, shipped=shipped)
def pretrained(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """`learned` with a shipped model: one for acts and judgments, one for articles and all other text."""
    model = shipped_model("acts" if view.document.info.kind in _LEGAL_KINDS else "articles")
    learned(view, selection, Settings(model=model, explain=settings.explain))
