"""The provisions that differ between two versions of an act."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from structdb.law.labels import INSERTED
from structdb.law.places import places
from structdb.law.provisions import article_of, provision_ids
from structdb.law.wordmarks import Span, changed_words, same_wording, without_typography
from structdb.text.columns import Tokenized
from structdb.text.pipeline import paragraph_texts

_DELETION = re.compile(" ?—{3,}")  # what a consolidation prints in place of deleted words
_NUMBERED = re.compile(r"(?<!\S)(\S{1,40}?) ?\(\d{1,3}\)")
# After a word or an act's number, but not after "Article 5", "Article 5 bis" or "Annex II".
_MAY_CALL = re.compile(rf"(?!(?:[IVXL]+|{'|'.join(INSERTED)})$)(?:\W?[^\W\d]{{2,}}|.*\d/\w+)\)?")


@dataclass(frozen=True)
class Change:
    provision: str
    path: str
    change: str  # "added", "removed" or "changed"
    old: str | None
    new: str | None

    def spans(self) -> list[Span]:
        """The text in pieces, each the same in both versions, removed or added."""
        return changed_words(self.old or "", self.new or "")


class _Line(NamedTuple):
    provision: str
    path: str
    text: str  # with its label
    wording: str  # the same, without typography


def changes(old: Tokenized, new: Tokenized) -> list[Change]:
    """In the new version's order, with each removed provision where it stood."""
    skipped = {"front", *uncompared_parts(old, new)}
    before, after = _units(old, skipped), _units(new, skipped)
    return [
        change
        for unit in _merged(list(before), list(after))
        for change in _unit_changes(before.get(unit, []), after.get(unit, []))
    ]


def uncompared_parts(old: Tokenized, new: Tokenized) -> list[str]:
    """The kinds of section that only one version has because a consolidation leaves them out."""
    has_preamble = {"preamble" in version.sections.kind for version in (old, new)}
    is_signed = {"signature" in version.paragraphs.kind for version in (old, new)}
    return [kind for kind, states in (("preamble", has_preamble), ("final", is_signed)) if len(states) > 1]


def _units(document: Tokenized, skipped: set[str]) -> dict[str, list[_Line]]:
    """The lines of each article, recital, annex and heading."""
    paragraphs, units = document.paragraphs, defaultdict(list)
    for provision, path, section_kind, label, text in zip(
        provision_ids(document),
        places(document),
        document.sections.kind[paragraphs.section],
        paragraphs.label,
        paragraph_texts(document),
        strict=True,
    ):
        if section_kind not in skipped:
            line = _DELETION.sub("", f"{label} {text}".strip() if label else text)
            unit = article_of(provision) or provision.partition(".")[0]
            units[unit].append(_Line(provision, path, line, without_typography(line)))
    return units


def _unit_changes(old: list[_Line], new: list[_Line]) -> Iterator[Change]:
    if _same(old, new):
        return
    old, new = _without_calls(old, new), _without_calls(new, old)
    before, after = _by_provision(old), _by_provision(new)
    # One markup may show as points what another runs together, so neighbours that differ are judged as one.
    run: list[str] = []
    for provision in [*_merged(list(before), list(after)), ""]:
        if not _same(before[provision], after[provision]):
            run.append(provision)
            continue
        if run and not _same(_only(old, set(run)), _only(new, set(run))):
            yield from (_change(name, before[name], after[name]) for name in run)
        run = []


def _without_calls(lines: list[_Line], others: list[_Line]) -> list[_Line]:
    """Plain text keeps footnote calls. A number in brackets is one if the other version has none there."""
    numbered = {word.lower() for line in others for word in _NUMBERED.findall(line.text)}

    def drop(found: re.Match[str]) -> str:
        return found[1] if found[1].lower() not in numbered and _MAY_CALL.fullmatch(found[1]) else found[0]

    def uncalled(line: _Line) -> _Line:
        text = _NUMBERED.sub(drop, line.text)
        return line if text == line.text else line._replace(wording=without_typography(text))

    return list(map(uncalled, lines))


def _change(provision: str, old: list[_Line], new: list[_Line]) -> Change:
    before, after = ("\n".join(line.text for line in lines) or None for lines in (old, new))
    change = "changed" if old and new else "added" if new else "removed"
    return Change(provision, (new or old)[0].path, change, before, after)


def _same(old: list[_Line], new: list[_Line]) -> bool:
    return same_wording(*("\n".join(line.wording for line in lines) for lines in (old, new)))


def _only(lines: list[_Line], provisions: set[str]) -> list[_Line]:
    return [line for line in lines if line.provision in provisions]


def _by_provision(lines: list[_Line]) -> dict[str, list[_Line]]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[line.provision].append(line)
    return grouped


def _merged(old: list[str], new: list[str]) -> list[str]:
    """The new names in order, each followed by the old ones that came after it and are gone."""
    kept, gone, previous = set(new), defaultdict(list), None
    for name in old:
        if name in kept:
            previous = name
        else:
            gone[previous].append(name)
    return gone[None] + [each for name in new for each in (name, *gone[name])]
