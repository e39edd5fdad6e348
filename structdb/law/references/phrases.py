"""The grammar of a reference, over marks: "points (a) to (c) of Article 6(1) of Directive 95/46/EC"."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from structdb.law.labels import heading_number, label_parts, label_style, labels_between
from structdb.law.provisions import spelled_number
from structdb.law.references.citations import CITATION, CITATION_NUMBER_FIRST, work_keys
from structdb.law.references.marks import lexicon
from structdb.text.language import get_language

ANNEX, APPENDIX, PART, TITLE, CHAPTER, SECTION, SUBSECTION = range(7)
ARTICLE, PARAGRAPH, SUBPARAGRAPH, POINT = range(7, 11)
_RANKS = dict(zip("XYQICEUAPST", range(11), strict=True)) | {"R": ARTICLE}
_PREFIXES = dict(
    zip("XYQICEUAR", ["anx", "app", "prt", "tis", "cpt", "sct", "sbs", "art", "rct"], strict=True)
)
_LONGEST_RANGE = 300
_MOST_TARGETS = 1000

_BRACKET = r"(?:\([na]b{0,2}\))"
_NUMBER = rf"(?:n(?![mn])(?:b{{1,2}}|a(?![b)]))?{_BRACKET}{{0,5}}|{_BRACKET}{{1,5}})"
_POINT = rf"(?:(?:ab{{0,2}}\)|nb?\)|{_NUMBER}|v)(?:ab{{0,2}}\)|{_BRACKET}){{0,3}}|a)"
_DIVISION = rf"(?:(?:n(?!m)|v)(?:b{{1,2}}|v)?{_BRACKET}{{0,3}}|{_BRACKET})"
_VALUE = re.compile(r"na(?![b)])|\(?[nva12]b{0,2}v?\)?|[-,&]")


def _list(value: str, article: str = "") -> str:
    """Values with commas, "and" and "to". A number after a comma counts only before more of the phrase."""
    return (
        rf"{value}(?:\.?(?:,?&{{1,2}}|-{{1,2}}){article}{value}|\.?,{value}(?=\.?[-,&.;:o)APSTX]|$)){{0,80}}"
    )


_ORDINALS = r"1(?:[-,&]{1,2}g?1){0,9}"
_UNIT_FIRST = (
    rf"[AR]\.?(?:{_list(_NUMBER)}|[v1])|P\.?{_list(_NUMBER)}|T\.?{_list(_POINT)}"
    rf"|[XYQICEU](?:{_list(_DIVISION)}|{_list('2')}|1)|S\.?{_list('n')}|[vn]\.?X(?![vn])"
)
_NUMBER_FIRST = rf"{_list(_POINT, 'g?')}\.?[APTRXYQICEU]"
_UNNUMBERED = rf"{_ORDINALS}_??[PSQ](?![n(v])|[PS]1|_S|[tz]{{1,2}}[APSTXYQICEU](?![nv]|\([na])|X(?![cK])"
_JOINT = r"\.?,?(?:~,?)?(?:&{1,2},?)?[-op]?g?~?"
_OF = r"\.?,?(?:~,?)?(?:[-o],|[-op])?g?(?:j{1,2}&(?=j))?"


class Level(NamedTuple):
    rank: int
    name: str  # its piece of an id. Empty for a subparagraph; "this" or "that" for "this Article"
    is_worded: bool = True  # false for the "(1)" of "Article 6(1)"


Path = tuple[Level, ...]


class Target(NamedTuple):
    rank: int  # of the outermost unit that is named
    anchor: str  # "this" or "that", if that unit is so named
    provision: str  # the rest of the id


class Phrase(NamedTuple):
    targets: tuple[Target, ...]
    source: str  # "act" (a cited one), "this", "that", or empty if none is named
    kind: str  # the source's kind of act; see `_kind`
    works: tuple[str | None, ...]
    ranges: tuple[tuple[str, str], ...]  # the ends of each range of articles


class Grammar:
    def __init__(self, language: str) -> None:
        self.language = language
        words = lexicon(language)
        step = f"{_NUMBER_FIRST if words.number_first else _UNIT_FIRST}|{_UNNUMBERED}"
        act = f"{CITATION}|{CITATION_NUMBER_FIRST}" if words.number_first else CITATION
        source = rf"(?P<act>{act})|(?P<named>[tz]{{1,2}}j{{0,2}}[rldhfi]|[rld]z)"
        steps = rf"(?P<steps>(?:{_JOINT}(?:{step})){{1,200}})"
        self._step = re.compile(rf"({_JOINT})({step})")
        if words.act_first:
            phrase = rf"(?=[^-_.,&opg~K])(?:{source})?(?:(?![.,&]){steps})?(?(act)|(?(steps)|(?!)))"
        else:
            ending = rf"(?(steps){_OF}|(?![tz]))(?:{source})|(?(steps)|(?!))"
            phrase = rf"(?=[APSTRXYQICEU1jrldhfqvn]){steps}?+(?:{ending})"
        self.phrase = re.compile(phrase)
        self._step_paths = lru_cache(maxsize=2**15)(self._read_step)
        self._sole_annex = re.compile(get_language(language).data["references"].get("sole_annex", "(?!)"))

    def parse(self, tokens: tuple[str, ...], found: re.Match[str]) -> Phrase:
        """The meaning of a match of `phrase`. `tokens` are those of the match."""
        shift = found.start()
        paths = _Paths()
        ranges: tuple[tuple[str, str], ...] = ()
        if found["steps"]:
            start, end = found.span("steps")
            steps = list(self._step.finditer(found.string, start, end))
            read = [self._step_paths(tokens[s.start(2) - shift : s.end(2) - shift], s[2]) for s in steps]
            ranges = tuple(ends for _, own in read for ends in own)
            paths.join([step[1].lstrip(".") for step in steps], [own for own, _ in read])
        targets = tuple(dict.fromkeys(filter(None, map(_target, paths.done))))
        if found["act"]:
            start, end = found.span("act")
            works = tuple(work_keys(tokens[start - shift : end - shift], found["act"]))
            return Phrase(targets, "act", _kind(found["act"]), works, ranges)
        named = found["named"] or ""
        source = "that" if "z" in named else "this" if named else ""
        return Phrase(targets, source, _kind(named), (), ranges)

    def _read_step(self, tokens: Sequence[str], marks: str) -> tuple[list[Path], list[tuple[str, str]]]:
        ranges: list[tuple[str, str]] = []
        return self._values(tokens, marks, ranges), ranges

    def _values(self, tokens: Sequence[str], marks: str, ranges: list[tuple[str, str]]) -> list[Path]:
        """The paths that one unit and its values name: "Article 6(1) and (2)" gives two."""
        unit = next(mark for mark in marks if mark in _RANKS)
        rank, prefix = _RANKS[unit], _PREFIXES.get(unit, "")
        if marks[0] in "tz":
            return [(Level(rank, "that" if "z" in marks else "this"),)]
        if unit == "S" or (unit == "P" and "1" in marks):
            return [(Level(SUBPARAGRAPH, ""),)]
        found: list[Path] = []
        joint = ","
        for value in _VALUE.finditer(marks):
            if value[0] in "-,&":
                joint = value[0]
                continue
            written = " ".join(tokens[value.start() : value.end()]).strip("() ")
            if value[0] == "na" and "." in written:  # the Swedish "6.1 a" is a point, and "6 a" an article
                number, letter = written.split()
                outer = self._path(number, False, rank, prefix, (), joint)
                found.append((*outer, Level(POINT, letter, False)))
                continue
            for end in written.split("-") if value[0] == "n" and written[-1].isdigit() else (written,):
                path = self._path(
                    end,
                    value[0][0] == "(" or value[0][0] == "a",
                    rank,
                    prefix,
                    found[-1] if found else (),
                    joint,
                )
                if not path:
                    return found or [(Level(rank, "?"),)]
                if not joint:
                    found[-1] = path
                elif joint == "-" and path[:-1] == found[-1][:-1]:
                    found += _range(found[-1], path, ranges)
                else:
                    found.append(path)
                joint = "-"
            joint = ""
        # An act's only annex has no number.
        return found or [(Level(rank, "anx_1" if self._sole_annex.fullmatch(tokens[0].lower()) else "?"),)]

    def _path(self, written: str, bracketed: bool, rank: int, prefix: str, last: Path, joint: str) -> Path:
        if prefix and not bracketed:
            spelled = written[0].isalpha() and spelled_number(written.lower(), self.language)
            number = str(spelled or heading_number(written, self.language))
            return (Level(rank, f"{prefix}_{number}"),) if number else ()
        name = ".".join(label_parts(written, self.language))
        if not name:
            return ()
        inner = Level(
            PARAGRAPH if name[0].isdigit() and last[-1:] and last[-1].rank == ARTICLE else POINT, name, False
        )
        if not joint or (joint == "," and len(last) == 1 and _is_subpoint(last[0], name)):
            return (*last, inner)
        if bracketed and len(last) > 1:
            # In "Article 6(1)(a) and (2)", the "(2)" takes the place of the last label of its style.
            styles = list(enumerate(label_style(level.name) for level in last))[bool(prefix) :]
            style = label_style(name)
            alike = [at for at, other in styles if other == style]
            alike = alike or [at for at, other in styles if "1" not in (other, style)][-1:]
            if alike or (not name[0].isdigit() and prefix):
                at = alike[-1] if alike else len(last)
                return (*last[:at], last[at]._replace(name=name) if alike else inner)
        if prefix:
            return (Level(rank, f"{prefix}_{name}"),) if prefix == "rct" or not last else ()
        return (Level(rank, name),)


grammar = cache(Grammar)


def _kind(marks: str) -> str:
    """The mark of a kind of act, after "j" if a word such as "Implementing" comes with it."""
    return "j" * ("j" in marks) + next((mark for mark in marks if mark in "frldhqi"), "")


def _range(first: Path, last: Path, ranges: list[tuple[str, str]]) -> list[Path]:
    """What follows `first`, up to `last`."""
    (stem, start), (last_stem, end) = (_split_name(path[-1].name) for path in (first, last))
    labels = labels_between(start, end)[1:] if stem == last_stem else []
    if stem == "art_":
        ranges.append((first[-1].name, last[-1].name))
    if not 0 < len(labels) <= _LONGEST_RANGE:
        return [last]
    return [(*last[:-1], last[-1]._replace(name=stem + label)) for label in labels]


def _split_name(name: str) -> tuple[str, str]:
    cut = max(name.rfind("_"), name.rfind(".")) + 1
    return name[:cut], name[cut:]


class _Paths:
    """Joins the steps of a phrase: down ("Article 6, point (a)") or up ("point (a) of Article 6")."""

    def __init__(self) -> None:
        self.done: list[Path] = []

    def join(self, joints: list[str], steps: list[list[Path]]) -> None:
        done = self.done
        went_up = False
        for at, (joint, step) in enumerate(zip(joints, steps, strict=True)):
            if len(done) > _MOST_TARGETS:
                return
            rank = step[0][0].rank
            last = done[-1] if done else ()
            if last and _goes_up(joint, last[0].rank, rank):
                self._go_up(step)
                went_up = True
                continue
            # A step starts afresh if it goes on to name its own article: "Article 5, point (a) of Article 6".
            top, ahead = rank, at + 1
            while ahead < len(steps) and _goes_up(
                joints[ahead].replace(",", "&"), top, steps[ahead][0][0].rank
            ):
                top, ahead = steps[ahead][0][0].rank, ahead + 1
            afresh = not last or (top < rank and (last[0].rank <= top or last[0].rank == ARTICLE))
            if afresh or step[0][0].name in ("this", "that"):
                done += step
            elif not joint.strip(",g~") and _goes_down(last, step[0][0]):
                done[-1:] = [last + path for path in step]
            else:
                alike = [i for i, level in enumerate(last) if level.rank == rank and level.is_worded]
                shares = alike and not went_up and not (rank == PARAGRAPH and joint.strip(",&g"))
                done += [last[: alike[-1]] + path for path in step] if shares else step
            went_up = False

    def _go_up(self, step: list[Path]) -> None:
        done, outer = self.done, step[0]
        rank = done[-1][0].rank
        first = len(done) - 1
        if outer[0].rank == rank:  # "points (i) and (ii) of point (a)"
            while first and len(done[first - 1]) == 1 and _same_style(done[first - 1][0], done[-1][0]):
                first -= 1
        else:
            while first and (
                done[first - 1][0].rank == rank or min(done[first - 1][0].rank, rank) > PARAGRAPH
            ):
                first -= 1
        shared: list[Path] = [path for path in step if len(path) == len(outer) == 1] or [outer]
        done[first:] = [above + path for above in shared for path in done[first:]][:_MOST_TARGETS]
        done += [path for path in step if path not in shared]


def _is_subpoint(level: Level, name: str) -> bool:
    """Whether a label after a comma is inside the point before it: "point 17, b)"."""
    return level.rank == POINT and level.name.isdigit() and name.isalpha()


def _same_style(one: Level, other: Level) -> bool:
    return one.rank == other.rank and label_style(one.name) == label_style(other.name)


def _goes_up(joint: str, inner: int, outer: int) -> bool:
    if "&" in joint:
        return False
    if "o" in joint:
        return (
            outer < inner
            or outer == inner == POINT
            or (min(inner, outer) >= PART and outer < ARTICLE > inner)
        )
    return outer < inner and "," not in joint and (not joint or (outer <= APPENDIX and inner != PARAGRAPH))


def _goes_down(last: Path, level: Level) -> bool:
    deepest = last[-1]
    if level.rank == deepest.rank == POINT:
        return not any(other.is_worded and _same_style(other, level) for other in last)
    if level.rank == SUBPARAGRAPH:
        return deepest.rank >= ARTICLE or last[0].rank == ANNEX
    if last[0].rank == ANNEX and APPENDIX < level.rank < ARTICLE > deepest.rank:
        return all(other.rank != level.rank for other in last)  # an annex orders its divisions as it likes
    return level.rank > deepest.rank and not (level.rank == ARTICLE and last[0].rank == ANNEX)


def _target(path: Path) -> Target | None:
    if path[0].rank > APPENDIX:  # an article's id does not name its chapter
        path = next((path[at:] for at, level in enumerate(path) if level.name.startswith("art_")), path)
    names = [level.name for level in path if level.name]
    anchor = names.pop(0) if names and names[0] in ("this", "that") else ""
    if not names or "?" in names or "this" in names or "that" in names:
        return None
    return Target(path[0].rank, anchor, ".".join(names))
