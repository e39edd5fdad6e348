"""Which paragraphs amend or repeal another act, and the place in that act that each of them is about."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.law.labels import label_parts, label_style
from structdb.law.provisions import article_of, heading_id, is_within, provision_ids
from structdb.law.references.marks import lexicon
from structdb.law.references.mentions import MarkedText, Mention
from structdb.law.references.phrases import ANNEX, ARTICLE, PARAGRAPH, Target
from structdb.law.wording import Wording

# These patterns are over marks.
_VERB = re.compile("[MZ]")
_FINITE_VERB = re.compile(r"x[_x]?[MZ]")
_SUBJECT_STARTS = re.compile(r"(?:^-?|[,;:nxMZ])[vgpj]{0,3}$")
_COORDINATED = re.compile(r"[&,][ogp]{0,2}$")
_SUBJECT_TOKENS = 12  # within which an instruction without a known verb names its act
_AMENDED_BY = re.compile(r"(?<!x)M[poj][vgpoj]*$")
_ASIDE = re.compile(r"(?:_-|_p|-p)g?$")  # "subject to", "referred to in"
_SHORT_ITEM = re.compile(r"[^_]*_?[^_]*")  # "in Article 5:", "Annex II;"
_REPEAL_LIST = re.compile("Z[rld]|[rld]Z")  # "Repealed Directive with ..."
_LONGEST_LIST = 400  # sentences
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
        with_verb = document.sentences.paragraph[text.sentences_with("MZG")]
        self._with_verb = set(with_verb.tolist())
        by_section = np.argsort(paragraphs.section, kind="stable")
        bounds = ragged.offsets(np.bincount(paragraphs.section))
        for section in np.unique(paragraphs.section[[*self._with_verb, *np.flatnonzero(quotes)]]).tolist():
            if document.sections.kind[section] not in ("front", "preamble", "final"):
                self._read_section(by_section[bounds[section] : bounds[section + 1]].tolist())
        self._read_repeal_lists()

    def _read_repeal_lists(self) -> None:
        """An annex of repealed acts amends each act of which it lists only a part: "Article 31 only"."""
        text, paragraph = self._text, self._text.document.sentences.paragraph
        for heading in text.sentences_with("Z").tolist():
            annex = self._ids[paragraph[heading]].partition(".")[0]
            if not annex.startswith("anx") or not _REPEAL_LIST.match(text.marks(heading)):
                continue
            entry = None
            for sentence in range(heading + 1, min(heading + _LONGEST_LIST, len(paragraph))):
                marks = text.marks(sentence)
                if not is_within(self._ids[paragraph[sentence]], annex) or marks.startswith("Qv"):
                    break
                for mention in text.mentions(sentence, marks)[:1]:
                    if mention.phrase.works:
                        entry = (sentence, mention.first)
                    elif entry and mention.first <= 1 and mention.phrase.targets:
                        self.objects[entry] = "amends"

    def _sentences(self, paragraph: int) -> range:
        return range(self._first[paragraph], self._first[paragraph + 1])

    def _named_in(self, paragraph: int) -> list[str]:
        """The works that the title, or a heading, says are amended."""
        works: list[str] = []
        for sentence in self._sentences(paragraph)[:1]:
            marks = self._text.marks(sentence)
            mentions = self._text.mentions(sentence, marks)
            for mention, relation in zip(mentions, title_relations(marks, mentions), strict=True):
                if relation == "amends":
                    works += filter(None, mention.phrase.works)
        return works

    def _read_section(self, rows: list[int]) -> None:
        document = self._text.document
        paragraphs = document.paragraphs
        running: Change | None = None  # what "is amended as follows:" leaves in force for the section
        quotation = _Quotation(Change("amends", None), document.info.language)
        prose = (row for row in rows if paragraphs.kind[row] != "row")  # a table does not end a quotation
        for before, row in pairwise([rows[0] - 1, *prose] if rows else []):
            kind, lead_in = paragraphs.kind[row], paragraphs.lead_in[row]
            outer = self.changes.get(lead_in) or running
            if kind == "heading":
                if row in self._with_verb and (works := self._named_in(row)):
                    running = Change("amends", _only(works))
            elif kind == "quote":
                if outer:
                    if before == lead_in or paragraphs.kind[before] != "quote":
                        quotation = _Quotation(outer, document.info.language)
                    words = document.sentences.text[self._first[row]] if self._sentences(row) else ""
                    self.changes[row] = quotation.enter(paragraphs.label[row], words)
                    if quotation.is_heading:  # it names what is put in; a quotation mark may come first
                        self.objects |= {(int(self._first[row]), at): "amends" for at in (0, 1)}
            elif outer or row in self._with_verb or row in self._quoting:
                for sentence in self._sentences(row):
                    if change := self._instruction(row, sentence, outer, lead_in in self.changes):
                        self.changes[row] = change
                        opens = self._text.marks(sentence).endswith(":") or row in self._quoting
                        names_act = not outer or (lead_in not in self.changes and change.work != outer.work)
                        if opens and names_act and change.relation == "amends":
                            running = change._replace(provision="")
                        if outer:
                            self.inherited[row] = outer
                        outer = change
                if row not in self.changes and outer and outer.relation == "amends":
                    self.changes[row] = self.inherited[row] = outer

    def _is_for_own_ends(self, sentence: int) -> bool:
        """In "For the purposes of Article 5 of Regulation A, the factor is replaced by", no text changes."""
        document = self._text.document
        purposes = Wording(document.info.language, "phrases").whole_words("for_purposes")
        return purposes.search(document.sentences.text[sentence]) is not None

    def _instruction(self, row: int, sentence: int, outer: Change | None, is_item: bool) -> Change | None:
        """Read one sentence as an instruction, if it is one."""
        marks = whole = self._text.marks(sentence)
        for span in quoted_tokens(marks):
            marks = marks[: span.start] + "<" * len(span) + marks[span.stop :]
        verb, quotes = self._verb(marks), row in self._quoting
        if verb >= 0:
            relation = "repeals" if marks[verb] == "Z" else "amends"
        elif is_item and outer and (outer.relation == "repeals" or quotes or _SHORT_ITEM.fullmatch(marks)):
            relation = outer.relation
        elif quotes:
            relation = "amends"
        else:
            return None
        if not (quotes or self.titled or self._ids[row].startswith("art_")):
            return None  # an agreement or annex that adapts acts for its own ends does not amend them
        if relation == "amends" and not (outer or self.titled) and self._is_for_own_ends(sentence):
            return None
        mentions = [m for m in self._text.mentions(sentence, whole) if marks[m.first] != "<"]
        cited = [m for m in mentions if m.phrase.works]
        cited = [m for m in cited if m.first < verb] or cited
        subjects = _subjects(marks, cited)
        is_announced = verb >= 0 or outer or self.titled or "M" in marks
        if not is_announced and cited and cited[0].first > _SUBJECT_TOKENS:
            return None  # it quotes a form of words, such as a declaration, and names an act in passing
        shows_text = quotes or "<" in marks or marks.endswith(":")
        if relation == "amends" and outer and outer.work:
            subjects = [m for m in subjects if not is_item or verb >= 0 or outer.work in m.phrase.works]
        elif relation == "amends" and not subjects:
            subjects = [m for m in cited if shows_text or m.phrase.works[0] in self.titled][:1]
        if subjects:
            change = Change(relation, _only([work for m in subjects for work in m.phrase.works]))
        elif outer:
            change = outer._replace(relation=relation)
        elif relation == "repeals" and marks.endswith(":"):
            change = Change(relation, None)
        elif verb >= 0 and (quotes or (shows_text and self.titled)):
            change = Change(relation, _only(self.titled))
        else:
            return None
        named = [m for m in mentions if not m.phrase.source and m.phrase.targets]
        named = [m for m in named if m.first < verb or verb < 0] or ([] if subjects else named[:1])
        place = change.provision
        for mention in sorted({*subjects, *named}):
            if not _ASIDE.search(marks, max(0, mention.first - 4), mention.first) or mention in subjects:
                self.objects[sentence, mention.first] = relation
                place = below(place, mention.phrase.targets[0]) if mention.phrase.targets else place
        return change._replace(provision=place)

    def _verb(self, marks: str) -> int:
        """Where a sentence's main verb says that something is amended or repealed, or -1."""
        has_auxiliary = self._words.has_auxiliary and not self._words.verb_last
        found = (_FINITE_VERB if has_auxiliary else _VERB).search(marks)
        if self._words.verb_last:
            found = re.search(r"x[^u]{0,150}?[MZ](?=[.:;<]|,?[&_]|$)", marks)
        if not found or "u" in marks[: found.end()]:
            return -1
        return found.end() - 1


def _subjects(marks: str, citations: list[Mention]) -> list[Mention]:
    """The acts that a sentence is about, and not those named in their titles or as having amended them."""
    subjects: list[Mention] = []
    for citation in citations:
        near = (marks, max(0, citation.first - 5), citation.first)
        if _AMENDED_BY.search(*near):
            break
        if _SUBJECT_STARTS.search(*near) or (subjects and _COORDINATED.search(*near)):
            subjects.append(citation)
    return subjects


def _only(works: Sequence[str | None]) -> str | None:
    return works[0] if len(set(works)) == 1 else None


class _Quotation:
    """Follows the headings and labels of quoted text, to tell where it will stand in the amended act."""

    def __init__(self, change: Change, language: str) -> None:
        self._change, self._language = change, language
        self._base = change.provision
        self._labels: list[str] = []
        self.is_heading = False  # of the last paragraph entered

    def enter(self, label: str | None, text: str) -> Change:
        heading = heading_id(text.strip("‘“„«\"' "), self._language) if not label and len(text) < 40 else ""
        parts = label_parts(label, self._language) if label else ()
        self.is_heading = bool(heading)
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
