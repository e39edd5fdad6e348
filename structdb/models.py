"""The store's tables as SQLAlchemy classes, for `store.session()`. This is the schema's one description.

Only the migrations create tables, and a test shows that they agree with these classes. Bulk data moves by
Arrow and COPY, so ordinary commands never import this module.

Every key is declared here. DuckDB holds none of them and PostgreSQL those that are cheap to keep, so
`structdb check` verifies them all.
"""

from __future__ import annotations

import datetime
from typing import Annotated, ClassVar

from sqlalchemy import BigInteger, Double, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

# Ids come from id_counter: DuckDB cannot replay a log that alters a table with a generated default.
_Id = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]
_BigId = Annotated[int, mapped_column(BigInteger, primary_key=True, autoincrement=False)]


class Base(DeclarativeBase):
    type_annotation_map: ClassVar = {str: Text, float: Double}

    def __repr__(self) -> str:
        key = ", ".join(
            f"{column.name}={getattr(self, column.name)!r}" for column in self.__table__.primary_key
        )
        return f"{type(self).__name__}({key})"


# Documents


class Journal(Base):
    """A journal, or the Official Journal."""

    __tablename__ = "journal"

    id: Mapped[_Id]
    name: Mapped[str]
    issn: Mapped[str | None]

    editions: Mapped[list[Edition]] = relationship(back_populates="journal", order_by="Edition.id")


class Edition(Base):
    """An issue of a journal."""

    __tablename__ = "edition"

    id: Mapped[_Id]
    journal_id: Mapped[int] = mapped_column(ForeignKey("journal.id"))
    volume: Mapped[str | None]
    issue: Mapped[str | None]
    published_on: Mapped[datetime.date | None]

    journal: Mapped[Journal] = relationship(back_populates="editions")
    documents: Mapped[list[Document]] = relationship(back_populates="edition", order_by="Document.id")


class Document(Base):
    """An article, act, summary page, judgment or text, in one language."""

    __tablename__ = "document"
    __table_args__ = (UniqueConstraint("collection", "key", "language", name="document_identity"),)

    id: Mapped[_Id]
    edition_id: Mapped[int | None] = mapped_column(ForeignKey("edition.id"))
    collection: Mapped[str]
    key: Mapped[str]
    language: Mapped[str]
    work_key: Mapped[str]
    kind: Mapped[str]
    title: Mapped[str]
    published_on: Mapped[datetime.date | None]
    content_hash: Mapped[str]
    pipeline_version: Mapped[int]
    source_hash: Mapped[str]
    source_documents: Mapped[int]
    tagger: Mapped[str | None]
    first_sentence_id: Mapped[int]
    sentence_count: Mapped[int] = mapped_column("sentences")
    token_count: Mapped[int] = mapped_column("tokens")
    body_words: Mapped[int]
    left_out: Mapped[str]

    edition: Mapped[Edition | None] = relationship(back_populates="documents")
    sections: Mapped[list[Section]] = relationship(back_populates="document", order_by="Section.position")
    paragraphs: Mapped[list[Paragraph]] = relationship(
        back_populates="document", order_by="Paragraph.position"
    )
    sentences: Mapped[list[Sentence]] = relationship(back_populates="document", order_by="Sentence.position")
    keywords: Mapped[list[Keyword]] = relationship(back_populates="document", order_by="Keyword.position")
    origin: Mapped[Origin] = relationship(back_populates="document")
    fingerprint: Mapped[Fingerprint] = relationship(back_populates="document")
    provisions: Mapped[list[Provision]] = relationship(back_populates="document", order_by="Provision.id")
    cross_references: Mapped[list[CrossReference]] = relationship(
        back_populates="document", order_by="CrossReference.id"
    )
    definitions: Mapped[list[Definition]] = relationship(back_populates="document", order_by="Definition.id")
    dates: Mapped[list[KeyDate]] = relationship(back_populates="document", order_by="KeyDate.id")
    repeal_notice: Mapped[RepealNotice | None] = relationship(back_populates="document")


class Origin(Base):
    """How a document was read, so that a later load can tell whether to read its file again."""

    __tablename__ = "origin"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    reader_version: Mapped[int]
    source_place: Mapped[str | None]

    document: Mapped[Document] = relationship(back_populates="origin")


class Section(Base):
    """A node of a document's tree."""

    __tablename__ = "section"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("section.id"))
    position: Mapped[int]
    kind: Mapped[str]
    label: Mapped[str | None]
    title: Mapped[str | None]
    path: Mapped[str]
    is_body: Mapped[bool]
    words: Mapped[int]

    document: Mapped[Document] = relationship(back_populates="sections")
    parent: Mapped[Section | None] = relationship(back_populates="children", remote_side="Section.id")
    children: Mapped[list[Section]] = relationship(back_populates="parent", order_by="Section.position")
    # Here and below, the second condition lets PostgreSQL use an index.
    paragraphs: Mapped[list[Paragraph]] = relationship(
        primaryjoin="and_(Section.id == Paragraph.section_id, Section.document_id == Paragraph.document_id)",
        order_by="Paragraph.position",
        viewonly=True,
    )
    sources: Mapped[list[SummarySource]] = relationship(
        back_populates="section", order_by="SummarySource.position"
    )


class Paragraph(Base):
    """A block of text: a paragraph, a list item, a heading, a title or a keyword."""

    __tablename__ = "paragraph"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    section_id: Mapped[int] = mapped_column(ForeignKey("section.id"))
    position: Mapped[int]
    kind: Mapped[str]
    label: Mapped[str | None]
    lead_in_id: Mapped[int | None] = mapped_column(ForeignKey("paragraph.id"))

    document: Mapped[Document] = relationship(back_populates="paragraphs")
    section: Mapped[Section] = relationship()
    lead_in: Mapped[Paragraph | None] = relationship(remote_side="Paragraph.id")
    sentences: Mapped[list[Sentence]] = relationship(
        primaryjoin="and_(Paragraph.id == Sentence.paragraph_id, "
        "Paragraph.document_id == Sentence.document_id)",
        order_by="Sentence.position",
        viewonly=True,
    )
    provision: Mapped[Provision | None] = relationship(
        primaryjoin="and_(Paragraph.id == Provision.paragraph_id, "
        "Paragraph.document_id == Provision.document_id)",
        viewonly=True,
    )
    scores: Mapped[list[MetricScoring]] = relationship(
        back_populates="paragraph", order_by="MetricScoring.id"
    )


class Sentence(Base):
    """A sentence, heading, title or keyword."""

    __tablename__ = "sentence"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    paragraph_id: Mapped[int] = mapped_column(ForeignKey("paragraph.id"))
    position: Mapped[int]
    text: Mapped[str]
    token_count: Mapped[int] = mapped_column("tokens")
    words: Mapped[int]
    is_body: Mapped[bool]

    document: Mapped[Document] = relationship(back_populates="sentences")
    paragraph: Mapped[Paragraph] = relationship()
    occurrences: Mapped[list[TokenSentence]] = relationship(
        back_populates="sentence", order_by="TokenSentence.position"
    )
    scores: Mapped[list[MetricScoring]] = relationship(
        primaryjoin="and_(Sentence.id == MetricScoring.sentence_id, "
        "Sentence.paragraph_id == MetricScoring.paragraph_id)",
        order_by="MetricScoring.id",
        viewonly=True,
    )


class Keyword(Base):
    """A keyword or subject term, whose text is a sentence of the document's front."""

    __tablename__ = "keyword"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    position: Mapped[int]
    sentence_id: Mapped[int] = mapped_column(ForeignKey("sentence.id"))

    document: Mapped[Document] = relationship(back_populates="keywords")
    sentence: Mapped[Sentence] = relationship()


class SummarySource(Base):
    """Says that a section is a human summary of a work, which need not be loaded."""

    __tablename__ = "summary_source"

    id: Mapped[_Id]
    section_id: Mapped[int] = mapped_column(ForeignKey("section.id"))
    position: Mapped[int]
    work_key: Mapped[str]

    section: Mapped[Section] = relationship(back_populates="sources")


# Words


class Token(Base):
    """A distinct written form in a language."""

    __tablename__ = "token"

    id: Mapped[_Id]
    text: Mapped[str]
    lower: Mapped[str]
    language: Mapped[str]
    kind: Mapped[str]
    is_stopword: Mapped[bool]

    simple: Mapped[SimpleToken | None] = relationship(back_populates="token")
    pieces: Mapped[list[ComposedToken]] = relationship(
        back_populates="token", foreign_keys="ComposedToken.token_id", order_by="ComposedToken.position"
    )
    occurrences: Mapped[list[TokenSentence]] = relationship(
        back_populates="token", order_by="TokenSentence.id"
    )


class SimpleToken(Base):
    """A word or number of one piece, with its stem."""

    __tablename__ = "simple_token"

    id: Mapped[_Id]
    token_id: Mapped[int] = mapped_column(ForeignKey("token.id"))
    stem_id: Mapped[int] = mapped_column(ForeignKey("stem.id"))

    token: Mapped[Token] = relationship(back_populates="simple")
    stem: Mapped[Stem] = relationship(back_populates="simple_tokens")


class ComposedToken(Base):
    """One piece of a token such as "well-known" or "2016/679"."""

    __tablename__ = "composed_token"

    id: Mapped[_Id]
    token_id: Mapped[int] = mapped_column(ForeignKey("token.id"))
    position: Mapped[int]
    part_id: Mapped[int] = mapped_column(ForeignKey("token.id"))

    token: Mapped[Token] = relationship(back_populates="pieces", foreign_keys=[token_id])
    part: Mapped[Token] = relationship(foreign_keys=[part_id])


class Stem(Base):
    """A stem in a language."""

    __tablename__ = "stem"

    id: Mapped[_Id]
    text: Mapped[str]
    language: Mapped[str]

    simple_tokens: Mapped[list[SimpleToken]] = relationship(back_populates="stem", order_by="SimpleToken.id")


class TokenSentence(Base):
    """One occurrence of a token."""

    __tablename__ = "token_sentence"

    id: Mapped[_BigId]
    sentence_id: Mapped[int] = mapped_column(ForeignKey("sentence.id"))
    position: Mapped[int]
    token_id: Mapped[int] = mapped_column(ForeignKey("token.id"))
    space_after: Mapped[bool]
    pos: Mapped[str | None]

    sentence: Mapped[Sentence] = relationship(back_populates="occurrences")
    token: Mapped[Token] = relationship(back_populates="occurrences", lazy="selectin")


# What is derived from a document's stored text


class Derivation(Base):
    """The version of the code that filled one group of derived tables."""

    __tablename__ = "derivation"

    id: Mapped[_Id]
    name: Mapped[str]
    version: Mapped[int]


class Fingerprint(Base):
    """What a document's copies and near copies are known by, in hexadecimal digits."""

    __tablename__ = "fingerprint"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    text_hash: Mapped[str]
    minhash: Mapped[str]

    document: Mapped[Document] = relationship(back_populates="fingerprint")


class Provision(Base):
    """The id of the provision that a paragraph of an act belongs to, such as `art_17.1.a`."""

    __tablename__ = "provision"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    paragraph_id: Mapped[int] = mapped_column(ForeignKey("paragraph.id"))
    name: Mapped[str]

    document: Mapped[Document] = relationship(back_populates="provisions")
    paragraph: Mapped[Paragraph] = relationship()


class CrossReference(Base):
    """One target of a reference in an act. The target need not be loaded."""

    __tablename__ = "cross_reference"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    paragraph_id: Mapped[int] = mapped_column(ForeignKey("paragraph.id"))
    sentence_id: Mapped[int] = mapped_column(ForeignKey("sentence.id"))
    provision: Mapped[str | None]
    text: Mapped[str]
    relation: Mapped[str]
    target_work_key: Mapped[str]
    target_provision: Mapped[str | None]

    document: Mapped[Document] = relationship(back_populates="cross_references")
    paragraph: Mapped[Paragraph] = relationship()
    sentence: Mapped[Sentence] = relationship()


class Definition(Base):
    """A term that an act defines."""

    __tablename__ = "definition"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    paragraph_id: Mapped[int] = mapped_column(ForeignKey("paragraph.id"))
    sentence_id: Mapped[int] = mapped_column(ForeignKey("sentence.id"))
    provision: Mapped[str | None]
    term: Mapped[str]
    text: Mapped[str]

    document: Mapped[Document] = relationship(back_populates="definitions")
    paragraph: Mapped[Paragraph] = relationship()
    sentence: Mapped[Sentence] = relationship()


class KeyDate(Base):
    """When an act enters into force, applies, must be transposed or expires."""

    __tablename__ = "key_date"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    paragraph_id: Mapped[int] = mapped_column(ForeignKey("paragraph.id"))
    sentence_id: Mapped[int] = mapped_column(ForeignKey("sentence.id"))
    provision: Mapped[str | None]
    kind: Mapped[str]
    date: Mapped[datetime.date | None]
    is_general: Mapped[bool]

    document: Mapped[Document] = relationship(back_populates="dates")
    paragraph: Mapped[Paragraph] = relationship()
    sentence: Mapped[Sentence] = relationship()


class RepealNotice(Base):
    """Marks a document that only says that its act was repealed."""

    __tablename__ = "repeal_notice"

    id: Mapped[_Id]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    repealed_by: Mapped[str]
    last_version: Mapped[str | None]

    document: Mapped[Document] = relationship(back_populates="repeal_notice")


# Scores


class Metric(Base):
    """A metric under a view."""

    __tablename__ = "metric"

    id: Mapped[_Id]
    name: Mapped[str]
    view: Mapped[str]
    version: Mapped[str]
    is_label: Mapped[bool]
    sql: Mapped[str | None]


class MetricScoring(Base):
    """One cell of a feature matrix. A paragraph's score has no sentence."""

    __tablename__ = "metric_scoring"

    id: Mapped[_BigId]
    value: Mapped[float]
    metric_id: Mapped[int] = mapped_column(ForeignKey("metric.id"))
    paragraph_id: Mapped[int] = mapped_column(ForeignKey("paragraph.id"))
    sentence_id: Mapped[int | None] = mapped_column(ForeignKey("sentence.id"))
    reference_id: Mapped[int | None] = mapped_column(ForeignKey("section.id"))
    run_id: Mapped[int | None] = mapped_column(ForeignKey("run.id"))

    metric: Mapped[Metric] = relationship()
    paragraph: Mapped[Paragraph] = relationship(back_populates="scores")
    sentence: Mapped[Sentence | None] = relationship()
    reference: Mapped[Section | None] = relationship()
    run: Mapped[Run | None] = relationship()


class ScoreSet(Base):
    """One metric's values for one document or item: `units` rows of metric_scoring, from `first_id` on."""

    __tablename__ = "score_set"

    id: Mapped[_BigId]
    metric_id: Mapped[int] = mapped_column(ForeignKey("metric.id"))
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    reference_id: Mapped[int | None] = mapped_column(ForeignKey("section.id"))
    run_id: Mapped[int | None] = mapped_column(ForeignKey("run.id"))
    first_id: Mapped[int] = mapped_column(BigInteger)
    units: Mapped[int]

    metric: Mapped[Metric] = relationship()
    document: Mapped[Document] = relationship()
    reference: Mapped[Section | None] = relationship()
    run: Mapped[Run | None] = relationship()


# Experiments


class Run(Base):
    """An experiment. One from before schema 0002 has no statistic, baseline or configuration."""

    __tablename__ = "run"

    id: Mapped[_Id]
    signature: Mapped[str]
    started_at: Mapped[datetime.datetime]
    status: Mapped[str]
    seed: Mapped[int]
    skipped: Mapped[str]
    statistic: Mapped[str | None]
    baseline: Mapped[str | None]
    configuration: Mapped[str | None]

    methods: Mapped[list[RunMethod]] = relationship(back_populates="run", order_by="RunMethod.position")
    items: Mapped[list[RunItem]] = relationship(back_populates="run", order_by="RunItem.id")
    scores: Mapped[list[RunScore]] = relationship(back_populates="run", order_by="RunScore.id")
    measures: Mapped[list[RunMeasure]] = relationship(back_populates="run", order_by="RunMeasure.id")
    sentences: Mapped[list[RunSentence]] = relationship(back_populates="run", order_by="RunSentence.id")
    summaries: Mapped[list[RunSummary]] = relationship(back_populates="run", order_by="RunSummary.id")


class RunMethod(Base):
    """A row of a run's table."""

    __tablename__ = "run_method"

    id: Mapped[_Id]
    run_id: Mapped[int] = mapped_column(ForeignKey("run.id"))
    position: Mapped[int]
    method: Mapped[str]
    version: Mapped[str | None]

    run: Mapped[Run] = relationship(back_populates="methods")


class RunItem(Base):
    """An item that a run scored. It loses its document and reference when those change."""

    __tablename__ = "run_item"

    id: Mapped[_BigId]
    run_id: Mapped[int] = mapped_column(ForeignKey("run.id"))
    item: Mapped[str]
    key: Mapped[str]
    fold: Mapped[int]
    document_id: Mapped[int | None] = mapped_column(ForeignKey("document.id"))
    reference_id: Mapped[int | None] = mapped_column(ForeignKey("section.id"))
    words: Mapped[int]
    reference_words: Mapped[int]

    run: Mapped[Run] = relationship(back_populates="items")
    document: Mapped[Document | None] = relationship()
    reference: Mapped[Section | None] = relationship()


class RunScore(Base):
    """One method's score on one item, by one ROUGE measure."""

    __tablename__ = "run_score"

    id: Mapped[_BigId]
    run_id: Mapped[int] = mapped_column(ForeignKey("run.id"))
    method: Mapped[str]
    item: Mapped[str]
    measure: Mapped[str]
    precision: Mapped[float]
    recall: Mapped[float]
    f1: Mapped[float]

    run: Mapped[Run] = relationship(back_populates="scores")


class RunMeasure(Base):
    """One method's value on one item, by a measure other than ROUGE."""

    __tablename__ = "run_measure"

    id: Mapped[_BigId]
    run_id: Mapped[int] = mapped_column(ForeignKey("run.id"))
    method: Mapped[str]
    item: Mapped[str]
    measure: Mapped[str]
    value: Mapped[float]

    run: Mapped[Run] = relationship(back_populates="measures")


class RunSentence(Base):
    """A unit that a method chose for an item's summary."""

    __tablename__ = "run_sentence"

    id: Mapped[_BigId]
    run_id: Mapped[int] = mapped_column(ForeignKey("run.id"))
    method: Mapped[str]
    item: Mapped[str]
    position: Mapped[int]
    paragraph_id: Mapped[int] = mapped_column(ForeignKey("paragraph.id"))
    sentence_id: Mapped[int | None] = mapped_column(ForeignKey("sentence.id"))
    words: Mapped[int]

    run: Mapped[Run] = relationship(back_populates="sentences")
    paragraph: Mapped[Paragraph] = relationship()
    sentence: Mapped[Sentence | None] = relationship()


class RunSummary(Base):
    """A summary of an item that an outside system, or a user's function, has written."""

    __tablename__ = "run_summary"

    id: Mapped[_BigId]
    run_id: Mapped[int] = mapped_column(ForeignKey("run.id"))
    method: Mapped[str]
    item: Mapped[str]
    summary: Mapped[str]

    run: Mapped[Run] = relationship(back_populates="summaries")


class Answer(Base):
    """What a user's versioned method returned for a document, as JSON."""

    __tablename__ = "answer"

    id: Mapped[_BigId]
    document_id: Mapped[int] = mapped_column(ForeignKey("document.id"))
    method: Mapped[str]
    version: Mapped[str]
    input_hash: Mapped[str]
    budget: Mapped[str | None]
    value: Mapped[str]

    document: Mapped[Document] = relationship()


class IdCounter(Base):
    """A table's next id."""

    __tablename__ = "id_counter"

    name: Mapped[str] = mapped_column(primary_key=True)
    next_id: Mapped[int] = mapped_column(BigInteger)


metadata = Base.metadata
