"""What `diff` tells of two versions of an act."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from html import escape

from structdb.errors import BadInput, Note, UsageError
from structdb.law.notices import repeal_notice
from structdb.law.provisions import is_within
from structdb.law.versions import Change, changes, uncompared_parts
from structdb.law.wordmarks import Span
from structdb.text.columns import Tokenized

_PARTS = {"preamble": "preamble", "final": "signatures"}
_MARKS = {"removed": ("[-", "-]"), "added": ("{+", "+}"), "same": ("", "")}
_COLOURS = {"removed": "\x1b[31m", "added": "\x1b[32m"}
_TAGS = {"removed": "del", "added": "ins", "same": "span"}


class Differences(list[Change]):
    """The changed provisions in reading order. Printed, it marks [-removed-] and {+added+} words."""

    def __init__(self, found: Iterable[Change], old: str, new: str) -> None:
        super().__init__(found)
        self.old_key, self.new_key = old, new

    def to_dicts(self) -> list[dict[str, str | None]]:
        return [asdict(change) for change in self]

    def headline(self) -> str:
        counts = Counter(change.change for change in _whole_provisions(self))
        listed = ", ".join(
            f"{counts[name]:,} {name}" for name in ("changed", "added", "removed") if counts[name]
        )
        return f"From {self.old_key} to {self.new_key}: {listed or 'no provision differs'}."

    def render(self, colour: bool = False) -> str:
        blocks = [self.headline()]
        for change in _whole_provisions(self):
            text = "".join(_marked(span, colour) for span in change.spans())
            blocks.append(f"{change.path}: {change.change}\n    " + text.strip().replace("\n", "\n    "))
        return "\n\n".join(blocks)

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        rows = [f"<p>{escape(self.headline())}</p>"]
        for change in _whole_provisions(self):
            text = "".join(f"<{_TAGS[s.change]}>{escape(s.text)}</{_TAGS[s.change]}>" for s in change.spans())
            rows.append(f"<p><b>{escape(change.path)}</b>: {change.change}<br>{text}</p>")
        return f'<div style="max-width: 50em; white-space: pre-line">{"".join(rows)}</div>'


def _whole_provisions(found: Iterable[Change]) -> Iterator[Change]:
    """An article that was added or removed with all its paragraphs reads best in one piece."""
    groups: list[list[Change]] = []
    for change in found:
        first = groups[-1][0] if groups else None
        if (
            first
            and first.change == change.change != "changed"
            and is_within(change.provision, first.provision)
        ):
            groups[-1].append(change)
        else:
            groups.append([change])
    for group in groups:
        old, new = (
            "\n".join(filter(None, side)) for side in zip(*((c.old, c.new) for c in group), strict=True)
        )
        yield replace(group[0], old=old, new=new)


def _marked(span: Span, colour: bool) -> str:
    """The marks hug the words, and stay also in colour, which not everyone sees."""
    words = span.text.strip()
    if span.change == "same" or not words:
        return span.text
    before, _, after = span.text.partition(words)
    marked = words.join(_MARKS[span.change])
    return before + (f"{_COLOURS[span.change]}{marked}\x1b[0m" if colour else marked) + after


def compare(old: Tokenized, new: Tokenized) -> Differences:
    for document in (old, new):
        if document.info.kind != "act":
            raise UsageError(f"{document.info.key} is of kind {document.info.kind}, and diff compares acts.")
        if notice := repeal_notice(document):
            raise BadInput(notice.refusal())
    if old.info.language != new.info.language:
        raise UsageError(
            f"{old.info.key} is in {old.info.language} and {new.info.key} in {new.info.language}. "
            "Give two versions in one language."
        )
    if old.info.work_key != new.info.work_key:
        _note(f"{old.info.key} and {new.info.key} may be different acts. Provisions are paired by number.")
    elif old.info.published_on and new.info.published_on and old.info.published_on > new.info.published_on:
        _note(f"{old.info.key} is later than {new.info.key}, so what it added is listed as removed.")
    if parts := uncompared_parts(old, new):
        _note(f"Not compared, as only one version has them: {' and '.join(_PARTS[part] for part in parts)}.")
    for one, other in ((old, new), (new, old)):
        if (
            one.info.left_out.get("tables")
            and "row" in other.paragraphs.kind
            and "row" not in one.paragraphs.kind
        ):
            _note(
                f"{one.info.key} has none of its tables, so the other's rows are listed as changes. "
                "If an earlier version of structdb stored it, load its file again."
            )
    return Differences(changes(old, new), old.info.key, new.info.key)


def _note(message: str) -> None:
    warnings.warn(message, Note, stacklevel=4)
