"""What `show` tells of one document."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from structdb.law.dates import DATE_KINDS, dates
from structdb.law.notices import repeal_notice
from structdb.law.places import places
from structdb.law.provisions import provision_ids
from structdb.text.columns import Tokenized

_DATE_NAMES = dict(zip(DATE_KINDS, ("In force", "Applies", "Transpose", "Expires"), strict=True))


@dataclass(frozen=True)
class Heading:
    position: int
    depth: int
    kind: str
    label: str | None
    title: str | None
    path: str
    words: int  # of prose, with its subsections'


@dataclass(frozen=True)
class DatedClause:
    kind: str
    date: str | None
    is_general: bool
    provision: str
    path: str
    text: str

    def __str__(self) -> str:
        """A date that does not speak for itself comes with its clause."""
        when = f"{self.date}{'' if self.is_general else ', in part'} " if self.date else ""
        clause = "" if self.date and self.is_general else f" {self.text}"
        return f"{_DATE_NAMES[self.kind] + ':':<12}{when}[{self.path}]{clause}"


@dataclass(frozen=True, repr=False)
class Outline:
    key: str
    collection: str
    language: str
    kind: str
    title: str
    work_key: str
    published_on: str | None
    journal: str | None
    volume: str | None
    issue: str | None
    sentences: int
    tokens: int
    body_words: int
    words_kept: int
    words_left_out: dict[str, int]  # by reason
    keywords: list[str]
    covers: list[str]  # the works that a summary page summarises
    sections: list[Heading]
    dates: list[DatedClause]
    notice: str | None  # what the document says, if it is only a notice of repeal

    @staticmethod
    def of(document: Tokenized) -> Outline:
        info, edition = document.info, document.info.edition
        is_keyword = (document.paragraphs.kind == "keyword")[document.sentences.paragraph]
        return Outline(
            key=info.key,
            collection=info.collection,
            language=info.language,
            kind=info.kind,
            title=info.title,
            work_key=info.work_key,
            published_on=info.published_on.isoformat() if info.published_on else None,
            journal=edition.journal if edition else None,
            volume=edition.volume if edition else None,
            issue=edition.issue if edition else None,
            sentences=len(document.sentences),
            tokens=len(document.tokens),
            body_words=int(document.sentence_words[document.is_body].sum()),
            words_kept=int(document.sentence_words.sum()),
            words_left_out=info.left_out,
            keywords=document.sentences.text[is_keyword].tolist(),
            covers=info.covers,
            sections=_headings(document),
            dates=_dated_clauses(document),
            notice=notice.refusal() if (notice := repeal_notice(document)) else None,
        )

    def to_dict(self) -> dict[str, object]:
        return asdict(self)

    def __repr__(self) -> str:
        left_out = ", ".join(f"{reason} {count:,}" for reason, count in self.words_left_out.items())
        collection = f", collection {self.collection}" if self.collection else ""
        is_consolidation = self.kind == "act" and self.work_key != self.key and self.published_on
        day = f"(consolidated as of {self.published_on})" if is_consolidation else self.published_on
        facts = {
            "Key": f"{self.key} ({self.kind}, {self.language}{collection})",
            "Repealed": self.notice,
            "Work": self.work_key if self.work_key != self.key else "",
            "Published": " ".join(filter(None, (self.journal, self.volume, self.issue, day))),
            "Summarises": ", ".join(self.covers),
            "Keywords": "; ".join(self.keywords),
            "Kept": f"{self.words_kept:,} words ({self.body_words:,} body), {self.sentences:,} sentences",
            "Left out": f"{sum(self.words_left_out.values()):,} words"
            + (f": {left_out}" if left_out else ""),
        }
        lines = [self.title, "", *(f"{name + ':':<12}{value}" for name, value in facts.items() if value), ""]
        lines += [*map(str, self.dates), ""] if self.dates else []
        for section in self.sections:
            name = " ".join(filter(None, (section.label, section.title)))
            lines.append(
                f"{'  ' * section.depth}{name}{' ' if name else ''}[{section.kind}, {section.words:,} words]"
            )
        return "\n".join(lines).strip()


def _headings(document: Tokenized) -> list[Heading]:
    sections, depths, headings = document.sections, {-1: -1}, []
    for at, parent in enumerate(sections.parent.tolist()):
        depths[at] = depths[parent] + 1
        if sections.kind[at] != "front":
            names = sections.kind[at], sections.label[at], sections.title[at], sections.path[at]
            headings.append(Heading(at, depths[at], *names, int(document.section_words[at])))
    return headings


def _dated_clauses(document: Tokenized) -> list[DatedClause]:
    """By kind; of each, the general date first and then the others by day."""
    rows = sorted(
        dates(document), key=lambda row: (DATE_KINDS.index(row.kind), not row.is_general, str(row.date))
    )
    ids, paths = (provision_ids(document), places(document)) if rows else ([], [])
    return [
        DatedClause(
            row.kind,
            row.date.isoformat() if row.date else None,
            row.is_general,
            ids[row.paragraph],
            paths[row.paragraph],
            document.sentences.text[row.sentence],
        )
        for row in rows
    ]
