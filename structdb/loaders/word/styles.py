"""What a paragraph's style makes it, and the number that Word prints before it."""

import re
from collections.abc import Callable
from functools import cache, partial

from structdb.loaders.numerals import letters, roman
from structdb.loaders.xml import Element

_LONGEST_INHERITANCE = 20
_LEVELS = 9
_NUMERALS: dict[str, Callable[[int], str]] = {
    "lowerLetter": letters,
    "upperLetter": lambda number: letters(number).upper(),
    "lowerRoman": roman,
    "upperRoman": lambda number: roman(number).upper(),
    "russianLower": partial(letters, alphabet="абвгдежзиклмнопрстуфхцчшщыэюя"),
    "decimalZero": "{:02}".format,
    "none": lambda number: "",
}


def value(parent: Element | None, path: str, name: str = "val") -> str | None:
    """An attribute of the element at `path`, in whichever of Word's namespaces."""
    element = None if parent is None else parent.find(path)
    attributes = () if element is None else element.items()
    return next((text for key, text in attributes if key.rpartition("}")[2] == name), None)


def _integer(text: str | None) -> int | None:
    return int(text) if text and len(text) < 9 and text.isdecimal() else None


def _by_id(root: Element | None, tag: str, name: str) -> dict[str | None, Element]:
    return {} if root is None else {value(element, ".", name): element for element in root.iterchildren(tag)}


class Styles:
    def __init__(self, styles: Element | None, numbering: Element | None) -> None:
        self._styles = _by_id(styles, "style", "styleId")
        self._lists = _by_id(numbering, "num", "numId")
        self._definitions = _by_id(numbering, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, list[int | None]] = {}  # lists with one definition count on
        self._started: set[tuple[str, int]] = set()
        self._of_style = cache(self._find_in_style)
        self._level = cache(self._find_level)
        self._override = cache(self._find_override)

    def name(self, paragraph: Element) -> str:
        """In lower case. Word stores its own styles' names in English, whatever it shows."""
        style = value(paragraph, "pPr/pStyle")
        return (self._of_style(style, "name") or style or "").lower()

    def heading_level(self, paragraph: Element) -> int | None:
        level = _integer(self._setting(paragraph, "pPr/outlineLvl"))
        if level is None and (named := re.fullmatch(r"heading ?([1-9])", self.name(paragraph))):
            return int(named[1])
        return level + 1 if level is not None and level < _LEVELS else None

    def next_label(self, paragraph: Element) -> tuple[str | None, int | None]:
        """Count a paragraph in its list. Returns its label, and its level if it is in one."""
        list_id = self._setting(paragraph, "pPr/numPr/numId")
        level = min(_integer(self._setting(paragraph, "pPr/numPr/ilvl")) or 0, _LEVELS - 1)
        if list_id is None or (own := self._level(list_id, level)) is None:
            return None, None
        if value(own, "numFmt") == "bullet":
            return None, level
        counts = self._counts.setdefault(value(self._lists[list_id], "abstractNumId"), [None] * _LEVELS)
        restart = _integer(value(self._override(list_id, level), "startOverride"))
        if restart is not None and (list_id, level) not in self._started:
            self._started.add((list_id, level))
            counts[level] = restart - 1
        count = counts[level]
        counts[level:] = [self._start(list_id, level) if count is None else count + 1] + [None] * (
            _LEVELS - level - 1
        )

        def numeral(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = "decimal" if own.find("isLgl") is not None else value(self._level(list_id, at), "numFmt")
            number = counts[at]
            return _NUMERALS.get(style or "", str)(self._start(list_id, at) if number is None else number)

        return re.sub("%([1-9])", numeral, (value(own, "lvlText") or "")[:100]).strip() or None, level

    def _start(self, list_id: str, level: int) -> int:
        return _integer(value(self._level(list_id, level), "start")) or 1

    def _find_override(self, list_id: str, level: int) -> Element | None:
        return _by_id(self._lists.get(list_id), "lvlOverride", "ilvl").get(str(level))

    def _find_level(self, list_id: str, level: int) -> Element | None:
        definition = (
            self._definitions.get(value(self._lists[list_id], "abstractNumId"))
            if list_id in self._lists
            else None
        )
        if linked := value(definition, "numStyleLink"):
            shared = self._lists.get(self._of_style(linked, "pPr/numPr/numId"))
            definition = self._definitions.get(value(shared, "abstractNumId"))
        levels = _by_id(definition, "lvl", "ilvl") | _by_id(self._override(list_id, level), "lvl", "ilvl")
        return levels.get(str(level))

    def _setting(self, paragraph: Element, path: str) -> str | None:
        return value(paragraph, path) or self._of_style(value(paragraph, "pPr/pStyle"), path)

    def _find_in_style(self, style_id: str | None, path: str) -> str | None:
        for _ in range(_LONGEST_INHERITANCE):
            style = self._styles.get(style_id) if style_id else None
            if found := value(style, path):
                return found
            style_id = value(style, "basedOn")
        return None
