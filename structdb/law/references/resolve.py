"""From the phrases of an act to the works and provisions that they mean."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from structdb.law.provisions import DIVISIONS, article_of, provision_ids, section_ids
from structdb.law.references.amendments import Amendments, Change, below, quoted_tokens, title_relations
from structdb.law.references.marks import lexicon
from structdb.law.references.mentions import MarkedText, Mention
from structdb.law.references.phrases import ANNEX, ARTICLE, PARAGRAPH, POINT, Target
from structdb.text.columns import Tokenized

# These patterns are over marks. They find signs that a provision is another instrument's.
_THEREOF = re.compile(r",?o?w")
_ITS = re.compile(r"(?:s|e,?[op]?g?)$")
_OF_INSTRUMENT = re.compile(r",?(?:og?[_Kjz1vn]{0,3}|[_Kjz]{0,2}(?<![,])|\()[irldhfq]|,?og?[cK]?[cAPXYQICEU]")
_OF_SOMETHING = re.compile(r",?o(?![_]?[nm])|c|-g[Kjirld]")
_AFTER_INSTRUMENT = re.compile(r"(?:[ikc]|[ik]\)?[,(:]|[rld]\)?[(:]?)$")
_IN_TITLE = re.compile(r"[GH][ogp]{0,2}$|M[gpoj]{1,2}$")

Place = tuple[str, str | None]  # a work, and a provision or the whole of it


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
    return list(Resolver(document).references()) if document.info.kind == "act" else []


class Resolver:
    """Reads one act. `missing` counts the internal references left out because the act lacks their target."""

    def __init__(self, document: Tokenized) -> None:
        self._document, self._own = document, document.info.work_key
        self._text = MarkedText(document)
        self._amendments = Amendments(self._text)
        self._ids = provision_ids(document)
        self._existing = dict.fromkeys(self._ids)
        self._act_first = lexicon(document.info.language).act_first
        self.missing = 0
        # What the current paragraph has named so far, for "that Directive" and "that Article".
        self._acts: list[tuple[str, str | None]] = []
        self._places: list[Place] = []
        self._foreign: set[str] = set()

    def references(self) -> Iterator[CrossReference]:
        document, text = self._document, self._text
        sentences = text.sentences_with()
        rows = document.sentences.paragraph[sentences]
        columns = (sentences, rows, document.paragraphs.kind[rows], document.paragraphs.section[rows])
        last_row = last_section = -1
        for sentence, row, kind, section in zip(*(column.tolist() for column in columns), strict=True):
            if not (mentions := text.mentions(sentence)):
                continue
            if row != last_row:
                self._foreign = set()
                if section != last_section or kind in ("recital", "citation"):
                    self._acts, self._places = [], []
                last_row, last_section = row, section
            marks = text.marks(sentence)
            named = kind == "title" or (kind == "heading" and "G" in marks)
            relations = title_relations(marks, mentions) if named else None
            for at, mention in enumerate(mentions):
                places = self._resolve(mention, marks, row, kind, sentence)
                self._places += places
                relation = (
                    relations[at] if relations else self._amendments.objects.get((sentence, mention.first))
                )
                for work, provision in places:
                    yield CrossReference(
                        row, sentence, mention.start, mention.end, mention.text,
                        relation if relation and work != self._own else "cites", work, provision,
                    )  # fmt: skip

    def _resolve(self, mention: Mention, marks: str, row: int, kind: str, sentence: int) -> list[Place]:
        phrase = mention.phrase
        targets = phrase.targets
        if phrase.works:
            if not self._acts or not _IN_TITLE.search(marks, max(0, mention.first - 3), mention.first):
                self._acts.append((phrase.kind, phrase.works[0] if len(phrase.works) == 1 else None))
            whole: list[Place] = [(work, None) for work in phrase.works[bool(targets) :] if work]
            return (
                self._in_act(phrase.works[0], mention, row, kind, sentence, marks) + whole
                if targets
                else whole
            )
        if not targets:
            return []
        if phrase.source == "that":
            work = next((work for mark, work in reversed(self._acts) if mark == phrase.kind), None)
            return self._in_act(work, mention, row, kind, sentence, marks)
        if not phrase.source:
            refers_back = _ITS.search(marks, max(0, mention.first - 4), mention.first) and (
                marks[mention.first - 1] == "s" or re.search("[ki]", marks[: mention.first])
            )
            if refers_back or kind == "citation" or _THEREOF.match(marks, mention.last):
                return self._in_act(
                    self._antecedent(mention, marks, sentence), mention, row, kind, sentence, marks
                )
            if self._is_foreign(mention, marks):
                self._acts.append(("i", None))
                return self._in_act(None, mention, row, kind, sentence, marks)
        return self._unsourced(mention, targets, marks, row, kind, sentence)

    def _in_act(
        self, work: str | None, mention: Mention, row: int, kind: str, sentence: int, marks: str
    ) -> list[Place]:
        """The places of a phrase that names its act. "Paragraph 1 and Article 5 of ..." starts at home."""
        targets = mention.phrase.targets
        home = 0
        while home < len(targets) and (targets[home].rank >= PARAGRAPH or targets[home].anchor == "this"):
            home += 1
        if home == len(targets) and home:
            self._places.append(("", None))
            return [(work, None)] if work and mention.phrase.works else []
        places = self._unsourced(mention, targets[:home], marks, row, kind, sentence) if home else []
        theirs = [
            target.provision for target in targets[home:] if target.rank <= ARTICLE and not target.anchor
        ]
        self._foreign.update(provision.partition(".")[0] for provision in theirs)
        if work is None:
            self._places.append(("", None))
            return places
        return places + [(work, provision) for provision in theirs]

    def _antecedent(self, mention: Mention, marks: str, sentence: int) -> str | None:
        """The act that "thereof" means: the only instrument that the sentence has named."""
        earlier = [
            m for m in self._text.mentions(sentence)
            if m.first < mention.first and m.phrase.works and not _IN_TITLE.search(marks, 0, m.first)
        ]  # fmt: skip
        works = {work for m in earlier for work in m.phrase.works}
        if len(works) != 1:
            return None
        # A citation goes on with the act's own title, which may name a treaty.
        is_citation = (
            self._document.paragraphs.kind[self._document.sentences.paragraph[sentence]] == "citation"
        )
        if is_citation:
            return (
                works.pop()
                if "i" not in marks[: earlier[0].first] and not _OF_SOMETHING.match(marks, mention.last)
                else None
            )
        return None if re.search("[irld]", marks[earlier[-1].last : mention.first]) else works.pop()

    def _is_foreign(self, mention: Mention, marks: str) -> bool:
        target = mention.phrase.targets[-1]
        if target.anchor:
            return False
        if not self._act_first and _OF_INSTRUMENT.match(marks, mention.last):
            return True
        if target.rank == PARAGRAPH:
            return False
        if _AFTER_INSTRUMENT.search(marks, max(0, mention.first - 3), mention.first):
            return target.rank <= ARTICLE
        return _OF_SOMETHING.match(marks, mention.last) is not None

    def _unsourced(
        self, mention: Mention, targets: tuple[Target, ...], marks: str, row: int, kind: str, sentence: int
    ) -> list[Place]:
        """The places of a phrase that names no other act."""
        here, says_this = self._ids[row], mention.phrase.source == "this"
        if targets[0].anchor == "that":
            return self._in_that(targets)
        if change := self._amendments.changes.get(row):
            if kind == "quote" or any(mention.first in span for span in quoted_tokens(marks)):
                return _in_quotation(change if kind == "quote" else change._replace(provision=""), targets)
            if (sentence, mention.first) in self._amendments.objects:
                return self._in_instruction(change, mention, row, sentence)
            if not says_this:
                return []
        elif kind == "quote" or kind == "title":
            return []
        if not says_this and not here.startswith("art"):
            if self._is_amending or here.partition(".")[0] in self._correlation_tables:
                return []
            if mention.last - mention.first >= len(marks) - 1:  # a table's cell, or a heading
                return []
            if kind == "recital":
                targets = tuple(t for t in targets if t.provision.partition(".")[0] not in self._foreign)
        if says_this and mention.phrase.kind != "i" and here.startswith("att"):
            return []
        found = [provision for target in targets if (provision := self._internal(target, here))]
        for first, last in mention.phrase.ranges:
            found = self._with_inserted(found, first, last)
        return [(self._own, provision) for provision in found]

    def _in_that(self, targets: tuple[Target, ...]) -> list[Place]:
        """ "Paragraph 2 of that Article" is in the article that was named last."""
        for work, provision in reversed(self._places[-8:]):
            if not work:
                break
            outer = provision and (
                article_of(provision) if targets[0].rank == ARTICLE else provision.partition(".")[0]
            )
            if outer and (
                targets[0].rank == ARTICLE or (targets[0].rank == ANNEX and outer.startswith("anx"))
            ):
                return [(work, f"{outer}.{t.provision}") for t in targets if t.anchor == "that"]
        return []

    def _in_instruction(self, change: Change, mention: Mention, row: int, sentence: int) -> list[Place]:
        if not change.work:
            return []
        inherited = self._amendments.inherited.get(row)
        place = inherited.provision if inherited and inherited.work == change.work else ""
        for earlier in self._text.mentions(sentence):
            if (
                earlier.first < mention.first
                and earlier.phrase.targets
                and (sentence, earlier.first) in self._amendments.objects
            ):
                place = below(place, earlier.phrase.targets[0])
        return [(change.work, found) for target in mention.phrase.targets if (found := below(place, target))]

    def _internal(self, target: Target, here: str) -> str | None:
        existing, provision = self._existing, target.provision
        if target.rank in (ANNEX, ARTICLE) and not target.anchor:
            if here.startswith("art") and provision in existing:
                return provision
            head = provision.partition(".")[0]
            scopes = [outer + "." for outer in _outward(here) if "art_" not in outer]
            for scope in scopes if here.startswith("att") else (*scopes, ""):
                if scope + head in existing:
                    return self._as_numbered(scope + provision)
                if head.startswith("art") and scope + "art_1" in existing:
                    break
        elif target.rank < ARTICLE and not here.startswith("anx"):
            around = [*_outward(self._divisions.get(article_of(here) or "", "")), ""]
            if found := [
                name for outer in around if (name := f"{outer}.{provision}".lstrip(".")) in existing
            ]:
                return found[0]
            if (
                len(
                    found := [
                        name
                        for name in existing
                        if name.endswith("." + provision) and name.startswith(DIVISIONS)
                    ]
                )
                == 1
            ):
                return found[0]
        elif target.rank in (ARTICLE, PARAGRAPH) and (article := article_of(here)):
            if target.anchor or f"{article}.{provision.partition('.')[0]}" in existing:
                return (
                    f"{article}.{provision}"
                    if target.rank == ARTICLE or not target.anchor
                    else self._nearest(provision, here)
                )
        else:
            scope = here.partition(".")[0] if target.rank == ANNEX and here.startswith("anx") else here
            return self._nearest(provision, scope)
        self.missing += 1
        return None

    def _nearest(self, provision: str, here: str) -> str | None:
        """The closest list around `here` that has this point."""
        return next(
            (name for outer in _outward(here) if (name := f"{outer}.{provision}") in self._existing), None
        )

    def _as_numbered(self, provision: str) -> str:
        """An annex is cited as "Section 2" or "Part A" also where its heading is a bare "2." or "A."."""
        if provision in self._existing:
            return provision
        bare = re.sub(r"\.(?:prt|sct|cpt)_", ".", provision)
        return bare if bare in self._existing else provision

    def _with_inserted(self, found: list[str], first: str, last: str) -> list[str]:
        """A range takes in the articles that were inserted into it."""
        articles = self._articles
        if first not in found or last not in found:
            return found
        inside = articles[articles.index(first) : articles.index(last) + 1]
        at = found.index(first)
        return list(dict.fromkeys([*found[:at], *inside, *found[at:]]))

    @cached_property
    def _articles(self) -> list[str]:
        return [name for name in self._existing if name.startswith("art_") and "." not in name]

    @cached_property
    def _divisions(self) -> dict[str, str]:
        """The division that each article is in."""
        ids = section_ids(self._document)
        return {
            ids[at]: ids[parent] for at, parent in enumerate(self._document.sections.parent) if parent >= 0
        }

    @cached_property
    def _is_amending(self) -> bool:
        """Whether the act mostly amends others, so that its recitals and annexes speak of their articles."""
        if not self._amendments.titled:
            return False
        changes = self._amendments.changes
        articles = {article_of(name) for name in self._existing if name.startswith("art_")}
        amending = {
            article_of(self._ids[row]) for row, change in changes.items() if change.relation == "amends"
        }
        return len(articles - amending) <= 6

    @cached_property
    def _correlation_tables(self) -> set[str]:
        rows = self._document.sentences.paragraph[self._text.sentences_with(b"=")].tolist()
        short = [row for row in rows if self._ids[row].startswith("anx") and len(self._ids[row]) < 14]
        sentences = self._document.sentences
        return {
            self._ids[row].partition(".")[0]
            for row in short
            if sentences.tokens[sentences.paragraph.searchsorted(row)] < 12
        }


def _in_quotation(change: Change, targets: tuple[Target, ...]) -> list[Place]:
    """Quoted text speaks from its place in the amended act."""
    if not change.work:
        return []
    found = []
    for target in targets:
        place = change.provision
        if target.rank >= POINT - 1 or (target.rank == PARAGRAPH and target.anchor):
            # Which list a bare point is in shows only in the whole of the amended act.
            paragraph = re.match(r"art_\w+\.\d\w*", place)
            place = (
                paragraph[0] if paragraph and target.provision[0].isalpha() and target.rank != POINT else ""
            )
            found.append(place and f"{place}.{target.provision}")
        elif target.rank in (ANNEX, ARTICLE, PARAGRAPH) and (place.startswith("art") or not target.anchor):
            found.append(below(place if place.startswith("art") else "", target))
        elif target.provision.startswith(("prt", "tis", "cpt")) and place.startswith("art"):
            found.append(target.provision)
    return [(change.work, provision) for provision in found if provision]


def _outward(provision: str) -> Iterator[str]:
    """A provision, and each that it is a part of."""
    while provision:
        yield provision
        provision = provision.rpartition(".")[0]
