"""Deciding which act each phrase of an act speaks of."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from structdb.law.provisions import article_of, provision_ids
from structdb.law.references.amendments import Amendments, Change, below, quoted_tokens, title_relations
from structdb.law.references.index import ProvisionIndex
from structdb.law.references.marks import lexicon
from structdb.law.references.mentions import MarkedText, Mention
from structdb.law.references.phrases import ANNEX, ARTICLE, CHAPTER, PARAGRAPH, POINT, SUBPARAGRAPH, Target
from structdb.law.wording import Wording
from structdb.text.columns import Tokenized

# These patterns are over marks. They find signs that a provision is another instrument's.
_THEREOF = re.compile(r",?o?w")
_ITS = re.compile(r"(?:s|[ki].{0,80}e,?[op]?g?)$")
_OF_INSTRUMENT = re.compile(
    r"(?:,?og?[_Kjz1vn]{0,3}|[_Kjz]{0,2}|\(|-g?[_Kjzn]{0,2})[irldhfq]|,?og?[cK]?[cAPXYQICEU]|,[Kirld]{1,3}N"
)
_OF_SOMETHING = re.compile(r",?o(?!y|_?[nm])|c|-g[Kj]|,?-,")
_AFTER_INSTRUMENT = re.compile(r"(?:[ikc]|[ik]\)?[,(:]|[rld]\)?[(:]?)$")
_AFTER_CITATION = re.compile(r"k[^:;]*:$")
_INTRODUCES = re.compile(r"[ogj&]*(?:,?[_x]{1,3})?:$")  # "... of Directive A shall apply:"
_LISTED = re.compile("g?[1APSTXQICE]")
_IN_TITLE = re.compile(r"(?:[GH][ogp]{0,2}|M[gpoj]{1,2})$")  # "amending", "as amended by"
_ENTRY = re.compile(r"[^_xMZp]{0,8}$")  # what comes before an act that a list names
_OUTER_PARTS = {  # of an id, for "that Annex", "that Article" and "that paragraph"
    ANNEX: re.compile(r"anx_\w+"),
    ARTICLE: re.compile(r"art_\w+"),
    PARAGRAPH: re.compile(r"art_\w+\.\d\w*"),
}
_REACH = 90  # tokens in which to look back
_TARIFF_REACH = 150  # characters
_OWN_ARTICLES = 6  # an amending act has up to these for its own matters, such as entry into force

Place = tuple[str, str | None]  # a work, and a provision or None for the whole
_UNKNOWN: Place = ("", None)


class CrossReference(NamedTuple):
    paragraph: int
    sentence: int
    start: int  # in the sentence's text
    end: int
    text: str
    relation: str  # "cites", "amends" or "repeals"
    target_work_key: str
    target_provision: str | None


def cross_references(document: Tokenized) -> list[CrossReference]:
    """An act's references in reading order, with a row for each target. Other documents have none.

    A reference is left out if its act is uncertain, or if it names an article or annex that the act lacks.
    """
    return Resolver(document).references() if document.info.kind == "act" else []


class Resolver:
    """Reads one act. `missing` counts the targets left out because they seem its own, but it lacks them."""

    def __init__(self, document: Tokenized) -> None:
        self._document, self._own = document, document.info.work_key
        self._text = MarkedText(document)
        self._amendments = Amendments(self._text)
        self._ids = provision_ids(document)
        self._index = ProvisionIndex(document)
        self._act_first = lexicon(document.info.language).act_first
        self._tariff = Wording(document.info.language, "references").anywhere("tariff")
        self.missing = 0
        # The sentence that is being read.
        self._sentence, self._row, self._kind, self._marks = -1, -1, "", ""
        self._mentions: list[Mention] = []
        self._cited: list[Mention] = []
        self._quoted: set[int] = set()  # its tokens in quotation marks, if it is an instruction
        # What its paragraph has given to other acts, and what its section has named so far.
        self._foreign: set[str] = set()
        self._acts: dict[str, str | None] = {}
        self._places: list[Place] = []
        self._lists_acts = False
        self._introduced: dict[int, str | None] = {}  # the act whose provisions a paragraph goes on to list

    def references(self) -> list[CrossReference]:
        paragraphs, objects = self._document.paragraphs, self._amendments.objects
        sentences = self._text.candidates()
        rows = self._document.sentences.paragraph[sentences]
        columns = (sentences, rows, paragraphs.kind[rows], paragraphs.section[rows])
        found: list[CrossReference] = []
        last_section = -1
        for sentence, row, kind, section in zip(*(column.tolist() for column in columns), strict=True):
            marks = self._text.marks(sentence)
            if not (mentions := self._text.mentions(sentence, marks)):
                continue
            if row != self._row:
                self._foreign = set()
                if section != last_section or kind in ("recital", "citation"):
                    self._acts, self._places, self._lists_acts = {}, [], False
            self._sentence, self._row, self._kind, self._marks, self._cited = sentence, row, kind, marks, []
            self._mentions, last_section = mentions, section
            if row in self._amendments.changes:
                self._quoted = set(chain.from_iterable(quoted_tokens(marks)))
            titled = title_relations(marks, mentions) if kind in ("title", "heading") else None
            for at, mention in enumerate(mentions):
                first, _, start, end, text, _ = mention
                places = self._resolve(mention)
                self._places += places
                stated = titled[at] if titled else objects.get((sentence, first), "cites")
                for work, provision in places:
                    if work and (provision or work != self._own or kind != "title"):
                        relation = "cites" if work == self._own else stated
                        found.append(
                            CrossReference(row, sentence, start, end, text, relation, work, provision)
                        )
        return found

    def _resolve(self, mention: Mention) -> list[Place]:
        targets, source, kind, works, _ = mention.phrase
        if works:
            self._note(mention)
            whole: list[Place] = [(work, None) for work in works[bool(targets) :] if work]
            return self._in_act(works[0], mention) + whole if targets else whole
        if not targets or self._is_any_annex(mention):
            return []
        if source == "that":
            return self._in_act(self._acts.get(kind), mention)
        if not source:
            if self._refers_back(mention):
                return self._in_act(self._antecedent(mention), mention)
            if self._is_foreign(mention):
                return self._in_act(None, mention)
            if self._introduced and self._is_listed():
                return self._in_act(self._introduced[self._document.paragraphs.lead_in[self._row]], mention)
        return self._unsourced(mention, targets)

    def _is_any_annex(self, mention: Mention) -> bool:
        """Whether "Annex" without a number means another than the act's only one."""
        marks, first = self._marks, mention.first
        if marks[first] != "X" or marks[first + 1 : first + 2] in ("n", "v", "1", "2"):
            return False
        return marks[first - 1 : first] in ("t", "z", "y", "K") or (
            mention.phrase.source != "that" and "anx_2" in self._index.ids
        )

    def _is_listed(self) -> bool:
        """Whether this sentence is an item of "the following provisions of Directive A:"."""
        is_item = self._document.paragraphs.lead_in[self._row] in self._introduced
        return (
            is_item and self._row not in self._amendments.changes and _LISTED.match(self._marks) is not None
        )

    def _note(self, citation: Mention) -> None:
        """Remember an act for "that Directive" and "thereof", unless only another act's title names it."""
        works, first = citation.phrase.works, citation.first
        if not citation.phrase.targets and _INTRODUCES.match(self._marks, citation.last):
            self._introduced[self._row] = works[0] if len(works) == 1 else None
        if self._acts and _IN_TITLE.search(self._marks, max(0, first - 3), first):
            return
        self._cited.append(citation)
        kind = citation.phrase.kind
        self._acts[kind] = self._acts[kind.lstrip("j")] = works[0] if len(works) == 1 else None
        if not citation.phrase.targets and _ENTRY.match(self._marks, 0, first):
            self._lists_acts = "anx" in self._ids[self._row]

    def _refers_back(self, mention: Mention) -> bool:
        """Whether a phrase is in an instrument named before it: "and in particular Article 5 thereof"."""
        marks, first = self._marks, mention.first
        if self._kind == "citation" or _THEREOF.match(marks, mention.last):
            return True
        near = marks[max(0, first - 4) : first]
        return ("s" in near or "e" in near) and _ITS.search(marks, max(0, first - _REACH), first) is not None

    def _antecedent(self, mention: Mention) -> str | None:
        """The act that "thereof" means: the only instrument that the sentence has named."""
        marks, cited = self._marks, self._cited
        if self._kind == "citation" and cited:  # it goes on with the act's title, which may name others
            is_plain = "i" not in marks[: cited[0].first] and not _OF_SOMETHING.match(marks, mention.last)
            cited = cited[:1] if is_plain and len(cited) == 1 else []
        elif cited and re.search("[irld]", marks[cited[-1].last : mention.first]):
            return None
        works = {work for citation in cited[-3:] for work in citation.phrase.works}
        return works.pop() if len(works) == 1 else None

    def _is_foreign(self, mention: Mention) -> bool:
        rank, anchor, _ = mention.phrase.targets[-1]
        marks, first = self._marks, mention.first
        if anchor:
            return False
        if not self._act_first and _OF_INSTRUMENT.match(marks, mention.last):
            return True
        if rank == PARAGRAPH:
            return False
        if rank <= ARTICLE and (
            _AFTER_INSTRUMENT.search(marks, max(0, first - 3), first)
            or (self._cited and _AFTER_CITATION.search(marks, max(0, first - _REACH), first))
        ):
            return True
        return _OF_SOMETHING.match(marks, mention.last) is not None

    def _in_act(self, work: str | None, mention: Mention) -> list[Place]:
        """The places of a phrase that names its act. "Paragraph 1 and Article 5 of ..." starts at home."""
        targets = mention.phrase.targets
        home = 0
        while home < len(targets) and (targets[home].rank >= PARAGRAPH or targets[home].anchor == "this"):
            home += 1
        if home == len(targets):
            return [(work, None) if work and mention.phrase.works else _UNKNOWN]
        places = self._unsourced(mention, targets[:home]) if home else []
        for rank, anchor, provision in targets[home:]:
            if rank <= ARTICLE and not anchor:
                self._foreign.add(provision.partition(".")[0])
                places.append((work, provision) if work else _UNKNOWN)
        return places

    def _unsourced(self, mention: Mention, targets: Sequence[Target]) -> list[Place]:
        """The places of a phrase that names no other act."""
        here, phrase = self._ids[self._row], mention.phrase
        if targets[0].anchor == "that":
            return self._in_last_named(targets)
        if change := self._amendments.changes.get(self._row):
            if self._kind == "quote":
                return _in_quotation(change, targets)
            if mention.first in self._quoted:
                return _in_quotation(change._replace(provision=""), targets)
            if (self._sentence, mention.first) in self._amendments.objects:
                return self._in_instruction(change, mention)
        if self._kind in ("quote", "title"):
            return []
        if phrase.source == "this":
            if "i" not in phrase.kind and here.startswith("att"):
                return []
            if (
                "i" in phrase.kind
                and targets[0].rank == ANNEX
                and here.startswith("anx")
                and article_of(here)
            ):
                return []  # a protocol's annexes have the same ids as its agreement's
        elif change:  # in "Directive A is repealed, save Article 5", the article is the directive's
            targets = [t for t in targets if t.rank == ANNEX and change.relation == "repeals"]
        elif targets[0].rank == CHAPTER and self._is_in_tariff(mention):
            return []
        elif not here.startswith("art"):
            targets = self._certainly_own(mention, targets)
        found = [provision for target in targets if (provision := self._index.find(target, here))]
        self.missing += len(targets) - len(found)
        for first, last in phrase.ranges:
            found = self._index.with_inserted(found, first, last)
        return [(self._own, provision) for provision in found]

    def _is_in_tariff(self, chapters: Mention) -> bool:
        """Whether chapters are those of the customs tariff: "all the materials of Chapter 2"."""
        if "n" not in self._marks[chapters.first : chapters.last] or chapters.phrase.targets[0].anchor:
            return False
        text = self._document.sentences.text[self._sentence]
        near = max(0, chapters.start - _TARIFF_REACH), chapters.end + _TARIFF_REACH
        return self._tariff.search(text, *near) is not None

    def _certainly_own(self, mention: Mention, targets: Sequence[Target]) -> Sequence[Target]:
        """Outside its articles, an act often speaks of other acts' provisions without naming the act."""
        is_cell = mention.last - mention.first >= len(self._marks) - 1
        if is_cell or self._is_amending or self._ids[self._row].partition(".")[0] in self._correlation_tables:
            return []
        if self._lists_acts:
            return [target for target in targets if target.anchor or target.rank > ARTICLE]
        return [target for target in targets if target.provision.partition(".")[0] not in self._foreign]

    def _in_last_named(self, targets: Sequence[Target]) -> list[Place]:
        """The places of "paragraph 2 of that Article" or "Part A of that Annex"."""
        outer_part = _OUTER_PARTS.get(targets[0].rank)
        for work, provision in reversed(self._places[-8:]):
            if not work or not outer_part:
                break
            if provision and (found := outer_part.match(provision)):
                outer = found[0]
                return [
                    (work, f"{outer}.{target.provision}") for target in targets if target.anchor == "that"
                ]
        return []

    def _in_instruction(self, change: Change, mention: Mention) -> list[Place]:
        """The places that "in paragraph 2, point (b) is replaced" acts on."""
        outer = self._amendments.inherited.get(self._row)
        place = outer.provision if outer and outer.work == change.work else ""
        for earlier in self._mentions[:_REACH]:
            acted_on = (self._sentence, earlier.first) in self._amendments.objects
            if acted_on and earlier.first < mention.first and earlier.phrase.targets:
                place = below(place, earlier.phrase.targets[0])
        found = (below(place, target) for target in mention.phrase.targets)
        return [(change.work, provision) for provision in found if provision and change.work]

    @cached_property
    def _is_amending(self) -> bool:
        """Whether the act mostly amends others, so that its recitals and annexes speak of their articles."""
        changes = self._amendments.changes.items()
        amending = {article_of(self._ids[row]) for row, change in changes if change.relation == "amends"}
        return bool(self._amendments.titled) and len(set(self._index.articles) - amending) <= _OWN_ARTICLES

    @cached_property
    def _correlation_tables(self) -> set[str]:
        """The annexes that have such a heading."""
        sentences, found = self._document.sentences, self._text.sentences_with("=")
        rows = sentences.paragraph[found[sentences.tokens[found] < 12]].tolist()
        return {self._ids[row].partition(".")[0] for row in rows if self._ids[row].startswith("anx")}


def _in_quotation(change: Change, targets: Sequence[Target]) -> list[Place]:
    """Quoted text speaks from its place in the amended act."""
    in_article = change.provision.startswith("art")
    paragraph = _OUTER_PARTS[PARAGRAPH].match(change.provision)
    found = []
    for target in targets:
        rank, anchor, provision = target
        if rank == SUBPARAGRAPH or (rank == PARAGRAPH and anchor):
            found.append(f"{paragraph[0]}.{provision}" if paragraph else "")
        elif rank in (ANNEX, ARTICLE, PARAGRAPH) and (in_article or not anchor):
            found.append(below(change.provision if in_article else "", target))
        elif rank != POINT and in_article and provision.startswith(("prt", "tis", "cpt")) and not anchor:
            found.append(provision)  # which list a bare point is in shows only in the whole amended act
    return [(change.work, provision) for provision in found if provision and change.work]
