"""Joins the files of one act: its text, each annex, and the description that has the Journal's date."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from structdb.loaders.source import Problem, Source
from structdb.loaders.unpacking import MAX_BYTES, too_large

JOINED_ROOT = "LEXP.COMBINED"  # the name that other programs give to such a whole
_HEAD = 8192
_PROLOG = re.compile(rb"(?:\xef\xbb\xbf|\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*>)*+", re.DOTALL)
_ROOT = re.compile(rb"<([A-Z.]+)[\s>]")
_SIGN = re.compile(rb"<(?:BIB\.[A-Z]+|INFO\.CONSLEG|PUBLICATION\.REF)[\s>]")
_ISSUE = re.compile(rb"""<(?:DOCUMENT\.REF|REF\.PHYS)\s[^>]*?FILE=["']([^."']+)""")
_POSITION = re.compile(rb"""NO\.SEQ(?:>|=["'])([\d.]+)""")
_DESCRIPTIONS = (b"DOC", b"PUBLICATION")


class _Member(NamedTuple):
    source: Source
    root: bytes
    start: int  # of the root's tag
    position: bytes  # in its issue: an act is 0009, and its first annex 0009.0001


def is_formex(data: bytes) -> bool:
    head = data[:_HEAD].replace(b"\0", b"")
    return _root(head) is not None and _SIGN.search(head) is not None


def _root(head: bytes) -> re.Match[bytes] | None:
    prolog = _PROLOG.match(head)
    return _ROOT.match(head, prolog.end() if prolog else 0)


def join_formex(found: Iterable[Source | Problem]) -> Iterator[Source | Problem]:
    """The same sources, but one for all the Formex files of an act that lie in one folder or archive."""
    acts: dict[tuple[bytes, bytes], dict[bytes, _Member]] = {}
    folder, held = None, 0
    for source in found:
        root = None if isinstance(source, Problem) or source.record else _root(source.data[:_HEAD])
        if not root or isinstance(source, Problem) or not is_formex(source.data):
            yield source
            continue
        issue, position = (pattern.search(source.data, 0, _HEAD) for pattern in (_ISSUE, _POSITION))
        if not issue or not position or root[1] in (b"CONS.ACT", JOINED_ROOT.encode()):
            yield _skipped(source) if root[1] in _DESCRIPTIONS else source
            continue
        member = _Member(source, root[1], root.start(), b"" if root[1] == b"DOC" else position[1])
        act = (issue[1], position[1].partition(b".")[0])
        again = member.position in acts.get(act, ())  # a second copy
        if again or PurePath(source.name).parent != folder or held > MAX_BYTES * (1 + (act in acts)):
            yield from map(_joined, acts.values())
            acts, folder, held = {}, PurePath(source.name).parent, 0
        acts.setdefault(act, {})[member.position] = member
        held += len(source.data)
    yield from map(_joined, acts.values())


def _joined(by_position: dict[bytes, _Member]) -> Source | Problem:
    members = [by_position[position] for position in sorted(by_position)]
    weight = sum(member.source.weight for member in members)
    main = next((member.source for member in members if member.position), None)
    if main is None:
        return _skipped(members[0].source)
    if len(members) == 1:
        return main
    if sum(len(member.source.data) for member in members) > MAX_BYTES:
        return Problem(main.name, f"with its annexes, it is {too_large()}", weight=weight)
    parts = b"".join(member.source.data[member.start :] for member in members)
    return replace(
        main, data=b"<%s>%s</%s>" % (JOINED_ROOT.encode(), parts, JOINED_ROOT.encode()), weight=weight
    )


def _skipped(source: Source) -> Problem:
    return Problem(source.name, "a Formex table of contents", refused=False, weight=source.weight)
