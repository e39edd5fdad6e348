"""Footnotes and their calls in text without markup, where they look like recitals and list labels."""

import re

from structdb.loaders.eurlex.lines import Page
from structdb.loaders.eurlex.words import Words

_NOTE = re.compile(r"[(\[](\d{1,3}|\*+\d*)[)\]] ?(?=\S)")
_CALL = re.compile(r"\((\d{1,3})\)")
_BRACKETED_CALL = re.compile(r" ?(?<!\n)\[(?:\d{1,3}|\*+)\]")  # no list label looks like this
# The Official Journal sets two spaces after a footnote's number, and three after a paragraph's.
_TYPESET_NOTE = re.compile(r"\n\((?:\d{1,3}|\*+\d*)\)[ \xa0]\xa0(?![ \xa0])[^\n]*")
# A note within quoted text carries the marks that end the quotation, and then a stray one.
_QUOTED_NOTE = re.compile(r'\n\((?:\d{1,3}|\*+\d*)\)[ \xa0]{2}(\S[^\n]*?)(\.?[’”»][.;]?)?"(?=\n)')
# Flattening can leave the notes from the foot of a page in the middle of a sentence or list.
_TEXT_RESUMES = re.compile(r"\bp\. ?[\d/]+\. (?=- |[a-z])")
_LONGEST_PARAGRAPH = 5000
_ARTICLE_NUMBER = re.compile(r"(?<![\d/.])\d{1,3}[a-z]{0,2}(?: ?\(\w{1,4}\))*,?$")


def drop_typeset_notes(text: str, page: Page) -> tuple[str, int]:
    """The text without the footnotes that its spacing shows, and how many they were."""
    if quoted := _QUOTED_NOTE.findall(text):
        page.leave_out("footnotes", " ".join(note for note, _ in quoted))
        text = _QUOTED_NOTE.sub(lambda note: (note[2] or "").lstrip("."), text)
    notes = _TYPESET_NOTE.findall(text)
    page.leave_out("footnotes", " ".join(notes))
    return (_TYPESET_NOTE.sub("", text) if notes else text), len(notes)


def drop_notes(lines: list[str], words: Words, page: Page) -> tuple[list[str], int]:
    """The lines without footnotes: those that cite the Official Journal, or stand under the signature."""
    journal = re.compile("(?:" + "|".join(map(re.escape, words.listed("journal"))) + r")(?![^\W\dLCN])")
    kept: list[str] = []
    dropped, signed, expected = 0, 0, 0
    moved_to = []
    for line in lines:
        moved_to.append(len(kept))
        match = _NOTE.match(line) if line[0] in "([" else None
        if not match:
            expected = 0
            signed = 12 if words.done.match(line) else signed - 1 if len(line) < 130 else 0
            if signed > 0 and words.heading(line):
                signed = 0
        else:
            number = int(match[1]) if match[1].isdigit() else 0
            cites = line[0] == "[" or journal.match(line, match.end())
            if cites or signed > 0 or (number and number == expected and len(line) < 250):
                resumed = _TEXT_RESUMES.search(line) if signed <= 0 else None
                end = resumed.end() if resumed and not journal.search(line, resumed.end()) else len(line)
                page.leave_out("footnotes", line[:end])
                dropped += 1
                _resume(kept, line[end:])
                expected = number + 1
                continue
        kept.append(line)
    moved_to.append(len(kept))
    page.rows = [(moved_to[at], text) for at, text in page.rows]
    return kept, dropped


def _resume(lines: list[str], rest: str) -> None:
    """Add the text that followed a footnote: to the sentence that the note cut short, if there is one."""
    if rest[:1].islower() and lines and lines[-1][-1] not in ".:;" and len(lines[-1]) < _LONGEST_PARAGRAPH:
        lines[-1] += f" {rest}"
    elif rest:
        lines.append(rest)


def drop_calls(text: str, notes: int, words: Words, page: Page) -> str:
    """The text without its footnote calls, which count up from (1) and follow no "Article 5" or "point"."""
    text, bracketed = _BRACKETED_CALL.subn("", text) if "[1]" in text or "[*]" in text else (text, 0)
    pieces: list[str] = []
    cited, done, last = {word.lower() for word in words.listed("cited")}, 0, 0
    for match in _CALL.finditer(text):
        start, number = match.start(), int(match[1])
        if len(pieces) >= notes:
            break
        if not last < number <= last + 2 and number != 1:
            continue
        before = text[max(start - 30, 0) : start].rstrip(" ")
        if not before or before[-1] in "\n‘\"'“:;":
            continue
        ends_heading = number == last + 1 > 1 and text[match.end() : match.end() + 1] == "\n"
        if _ARTICLE_NUMBER.search(before) and not (ends_heading and text[start - 1] == " "):
            continue
        if before.rpartition(" ")[2].lower().removesuffix("s") in cited or before.endswith("),"):
            continue
        pieces.append(text[done:start].rstrip(" "))
        done, last = match.end(), number
    page.left_out["footnotes"] += len(pieces) + bracketed
    return "".join([*pieces, text[done:]])
