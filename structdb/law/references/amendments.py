"""Which paragraphs amend or repeal another act, and the place in that act that each of them is about."""

import re
from typing import NamedTuple

import numpy as np

from structdb.law.labels import label_parts, label_style
from structdb.law.provisions import article_of, heading_id, provision_ids
from structdb.law.references.marks import lexicon
from structdb.law.references.mentions import MarkedText, Mention
from structdb.law.references.phrases import ANNEX, ARTICLE, PARAGRAPH, Target

# These patterns are over marks.
_VERB = re.compile("[MZ]")
_FINITE_VERB = re.compile(r"x[_x]?[MZ]")
_SUBJECT_STARTS = re.compile(r"(?:^|[,;:nxMZ])[vgpj]{0,3}$")
_COORDINATED = re.compile(r"[&,][ogp]{0,2}$")
_QUOTE_MARK = re.compile('[<>"]')
_TITLE_VERB = re.compile("[GH]")


class Change(NamedTuple):
    """What an instruction, or the text that it quotes, is about."""

    relation: str  # "amends" or "repeals"
    work: str | None  # None if it is not known
    provision: str = ""


def quoted_tokens(marks: str) -> list[range]:
    """The stretches of a sentence that stand in quotation marks."""
    found, opened = [], -1
    for mark in _QUOTE_MARK.finditer(marks):
        if opened < 0 and mark[0] != ">":
            opened = mark.start()
        elif opened >= 0:
            found.append(range(opened, mark.end()))
            opened = -1
    return [*found, range(opened, len(marks))] if opened >= 0 else found


def title_relations(marks: str, mentions: list[Mention]) -> list[str]:
    """The relation of each mention in a title: "... amending Directive A and repealing Directive B"."""
    relations, current, position = [], "cites", 0
    for mention in mentions:
        verbs = _TITLE_VERB.findall(marks, position, mention.first)
        if verbs:
            current = "amends" if verbs[-1] == "G" else "repeals"
        follows = verbs or _COORDINATED.search(marks, position, mention.first)
        relations.append(current if follows else "cites")
        position = mention.last
    return relations


def below(outer: str, target: Target) -> str:
    """The id of a target that is named from within a provision, in an act that is not at hand."""
    if target.rank in (ANNEX, ARTICLE) and not target.anchor:
        return target.provision
    if target.rank <= PARAGRAPH and (article := article_of(outer)):
        outer = article if target.rank >= ARTICLE else ""
    elif not outer:
        return target.provision if target.rank < ARTICLE else ""
    return f"{outer}.{target.provision}".lstrip(".")


class Amendments:
    """`changes` has each paragraph that is an instruction, stands under one or is quoted by one.

    `objects` has the relation of each mention, by sentence and first token, that an instruction acts on.
    """

    def __init__(self, text: MarkedText) -> None:
        self._text, document = text, text.document
        self._words = lexicon(document.info.language)
        self._ids = provision_ids(document)
        self.changes: dict[int, Change] = {}
        self.objects: dict[tuple[int, int], str] = {}
        self.inherited: dict[int, Change] = {}  # what an instruction's own words are read against
        paragraphs = document.paragraphs
        self._first = np.searchsorted(document.sentences.paragraph, np.arange(len(paragraphs) + 1))
        self.titled = self._named_in(0)
        quotes = paragraphs.kind == "quote"
        self._quoting = set(paragraphs.lead_in[quotes].tolist())
        with_verb = document.sentences.paragraph[text.sentences_with(b"MZG")]
        self._with_verb = set(with_verb.tolist())
        for section in np.unique(paragraphs.section[[*self._with_verb, *np.flatnonzero(quotes)]]).tolist():
            if document.sections.kind[section] not in ("front", "preamble", "final"):
                self._read_section(np.flatnonzero(paragraphs.section == section).tolist())

    def _sentences(self, paragraph: int) -> range:
        return range(self._first[paragraph], self._first[paragraph + 1])

    def _named_in(self, paragraph: int) -> list[str]:
        """The works that the title, or a heading, says are amended."""
        works: list[str] = []
        for sentence in self._sentences(paragraph)[:1]:
            mentions = self._text.mentions(sentence)
            for mention, relation in zip(
                mentions, title_relations(self._text.marks(sentence), mentions), strict=True
            ):
                if relation == "amends":
                    works += filter(None, mention.phrase.works)
        return works

    def _read_section(self, rows: list[int]) -> None:
        document = self._text.document
        paragraphs = document.paragraphs
        running: Change | None = None  # what "is amended as follows:" leaves in force for the section
        quotation = _Quotation(Change("amends", None), document.info.language)
        for row in rows:
            kind, lead_in = paragraphs.kind[row], paragraphs.lead_in[row]
            outer = self.changes.get(lead_in) or running
            if kind == "heading":
                if row in self._with_verb and (works := self._named_in(row)):
                    running = Change("amends", works[0] if len(works) == 1 else None)
            elif kind == "quote":
                if outer:
                    if row == lead_in + 1 or paragraphs.kind[row - 1] != "quote":
                        quotation = _Quotation(outer, document.info.language)
                    words = document.sentences.text[self._first[row]] if self._sentences(row) else ""
                    self.changes[row] = quotation.enter(paragraphs.label[row], words)
            elif outer or row in self._with_verb or row in self._quoting:
                for sentence in self._sentences(row):
                    if change := self._instruction(row, sentence, outer, lead_in in self.changes):
                        self.changes[row] = change
                        opens = self._text.marks(sentence).endswith(":") or row in self._quoting
                        if opens and not outer and change.relation == "amends":
                            running = change._replace(provision="")
                        if outer:
                            self.inherited[row] = outer
                        outer = change
                if row not in self.changes and outer and outer.relation == "amends":
                    self.changes[row] = self.inherited[row] = outer

    def _instruction(self, row: int, sentence: int, outer: Change | None, is_item: bool) -> Change | None:
        """Read one sentence as an instruction, if it is one."""
        marks = self._text.marks(sentence)
        quoted = quoted_tokens(marks)
        for span in quoted:
            marks = marks[: span.start] + "<" * len(span) + marks[span.stop :]
        verb = self._verb(marks)
        if verb < 0 and not is_item and row not in self._quoting:
            return None
        relation = (
            "repeals"
            if marks[verb] == "Z" and verb >= 0
            else outer.relation
            if outer and verb < 0
            else "amends"
        )
        mentions = [m for m in self._text.mentions(sentence) if marks[m.first] != "<"]
        cited = [m for m in mentions if m.phrase.works]
        before = [m for m in cited if m.first < verb] or cited
        subjects: list[Mention] = []
        for mention in before:
            is_subject = _SUBJECT_STARTS.search(marks, max(0, mention.first - 4), mention.first)
            if (subjects and _COORDINATED.search(marks, subjects[-1].last, mention.first)) or (
                is_subject
                and not re.search("M[vgpoj]+$", marks[: mention.first])
                and (not subjects or verb >= 0)
            ):
                subjects.append(mention)
        shows_text = bool(quoted) or marks.endswith(":") or row in self._quoting
        if not subjects and not (outer and outer.work) and relation == "amends":
            subjects = [m for m in before if shows_text or m.phrase.works[0] in self.titled][:1]
        if outer and outer.work and is_item and outer.relation == "amends":
            subjects = [m for m in subjects if outer.work in m.phrase.works]
        if subjects:
            works = {work for mention in subjects for work in mention.phrase.works}
            change = Change(relation, works.pop() if len(works) == 1 else None)
        elif outer:
            change = outer._replace(relation=relation)
        elif relation == "repeals" and marks.endswith(":"):
            change = Change(relation, None)
        elif verb >= 0 and (row in self._quoting or (shows_text and self.titled)):
            change = Change(relation, self.titled[0] if len(set(self.titled)) == 1 else None)
        else:
            return None
        named = [m for m in mentions if not m.phrase.source and m.phrase.targets]
        if subjects or not re.search("[tz]", marks):
            named = [m for m in named if m.first < verb or verb < 0] or ([] if subjects else named[:1])
        place = change.provision
        for mention in sorted({*subjects, *named}):
            if mention.phrase.source or marks[: mention.first].rstrip("g")[-1:] != "-":
                self.objects[sentence, mention.first] = relation
            if mention.phrase.targets:
                place = below(place, mention.phrase.targets[0])
        return change._replace(provision=place)

    def _verb(self, marks: str) -> int:
        """Where a sentence's main verb says that something is amended or repealed, or -1."""
        has_auxiliary = self._words.has_auxiliary and not self._words.verb_last
        found = (_FINITE_VERB if has_auxiliary else _VERB).search(marks)
        if self._words.verb_last:
            found = re.search(r"x[^u]*?[MZ](?=[.:;<]|,?[&_]|$)", marks)
        if not found or "u" in marks[: found.end()]:
            return -1
        return found.end() - 1


class _Quotation:
    """Follows the headings and labels of quoted text, to tell where it will stand in the amended act."""

    def __init__(self, change: Change, language: str) -> None:
        self._change, self._language = change, language
        self._base = change.provision
        self._labels: list[str] = []

    def enter(self, label: str | None, text: str) -> Change:
        heading = heading_id(text.strip("‘“„«\"' "), self._language) if not label and len(text) < 40 else ""
        parts = label_parts(label, self._language) if label else ()
        if heading:
            in_annex = self._base.startswith("anx") and not heading.startswith("anx")
            self._base = f"{self._base.partition('.')[0]}.{heading}" if in_annex else heading
            self._labels = []
        elif parts:
            if self._base == self._change.provision and not self._labels:
                self._base, *self._labels = self._base.split(".")
                while self._labels and "_" in self._labels[0]:
                    self._base += "." + self._labels.pop(0)
            self._step(parts)
        return self._change._replace(provision=".".join((self._base, *self._labels)) if self._base else "")

    def _step(self, parts: tuple[str, ...]) -> None:
        labels, style = self._labels, label_style(parts[0])
        styles = list(map(label_style, labels))
        letter = labels[styles.index("a")] if "a" in styles else ""
        if len(letter) == len(parts[0]) == 1 and ord(parts[0]) - ord(letter) == 1 and "i" not in styles:
            style = "a"  # "(i)" after "(h)"
        elif style == "a" and style not in styles and styles[-1:] == ["i"]:
            styles[-1] = "a"
        if style in styles:
            nested_number = style == "1" and len(parts) == 1 and styles.count("1") > 1
            del labels[
                len(styles) - 1 - styles[::-1].index(style) if nested_number else styles.index(style) :
            ]
        labels += parts
