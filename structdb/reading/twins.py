"""Find the English text of the same version of an act, among the documents given or in the store."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Iterable, Iterator

from structdb.errors import Note, StoreError
from structdb.metrics.document_view import DocumentView
from structdb.reading.targets import Target, TargetReader
from structdb.store import catalog
from structdb.summarizers.alignment import Alignment
from structdb.text.columns import DocumentInfo

CHOSEN_ON_ENGLISH = "Chosen on the English text of this version; the same provisions are quoted here."
_SAME_VERSION = 2 / 3  # of its words; annexes are often read differently in two languages


def with_english(
    reader: TargetReader, targets: Iterable[Target]
) -> Iterator[tuple[Target, Alignment | None]]:
    """Each target in order, and for an act in another language its alignment from the English text."""
    waiting = deque(targets)
    infos = [target.view.document.info for target in waiting]
    wanted = {info.key for info in infos if _is_foreign_act(info)}
    given = {
        info.key: target.view
        for info, target in reversed(list(zip(infos, waiting, strict=True)))
        if info.key in wanted and info.language == "en"
    }
    stored = _stored(reader, wanted - given.keys())
    for info in infos:
        target = waiting.popleft()  # so that what is worked out for a view goes with it
        english = given.get(info.key)
        if not _is_foreign_act(info):
            english = None
        elif english is None and (copies := [entry for entry in stored if entry.key == info.key]):
            own = max(copies, key=lambda entry: entry.collection == info.collection)
            english = next(reader.stored([own])).view
        yield target, None if english is None else _aligned(english, target.view)


def _is_foreign_act(info: DocumentInfo) -> bool:
    return info.kind == "act" and info.language != "en"


def _stored(reader: TargetReader, keys: set[str]) -> list[catalog.Entry]:
    if not keys or reader.database.is_missing:
        return []
    try:
        with reader.database.reading() as db:
            return [
                e for e in catalog.entries(db, catalog.Filter(language="en", kind="act")) if e.key in keys
            ]
    except StoreError as error:  # a file needs no store
        warnings.warn(f"The store was not searched for English texts. {error}", Note, stacklevel=2)
        return []


def _aligned(english: DocumentView, view: DocumentView) -> Alignment | None:
    alignment = Alignment(english, view)
    if alignment.share >= _SAME_VERSION:
        return alignment
    message = f"The English text of {view.document.info.key} has other provisions, so it was not used."
    warnings.warn(message, Note, stacklevel=2)
    return None
