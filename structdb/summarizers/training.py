"""What a trainable method is given to learn from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from structdb.metrics.document_view import DocumentView, Reference
from structdb.store.items import Item

Result = TypeVar("Result")


@dataclass(frozen=True)
class Example:
    item: Item
    view: DocumentView
    reference: Reference


class Training(Protocol):
    """A corpus to pass over, as often as needed, without holding it in memory."""

    @property
    def items(self) -> Sequence[Item]:
        """Sorted by digest, and so by content. Sums and samples must follow that, never ids or keys."""

    def map(
        self, function: Callable[[list[Example]], Result], items: Sequence[Item] | None = None
    ) -> Iterator[Result]:
        """Apply a function to batches of examples (all, by default), perhaps in other processes.

        A batch has one language and one vocabulary. Which items share a batch, and in what order they
        come, depends on how the store was loaded, so a model must not depend on either.
        """
