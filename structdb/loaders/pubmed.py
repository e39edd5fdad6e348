"""PubMed's records, which hold an article's title and abstract but not its text."""

from structdb.document import Document, Edition, Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders.dates import date_from_parts
from structdb.loaders.keys import bare_key
from structdb.loaders.source import Parts, Source
from structdb.loaders.text_document import language_of
from structdb.loaders.xml import Element, parse_xml, text_at


def read_pubmed(source: Source, language: str | None) -> Parts:
    parts: list[Document | BadInput] = []
    for number, record in enumerate(parse_xml(source.data).iter("PubmedArticle"), 1):
        try:
            parts.append(_article(record, language))
        except BadInput as error:
            parts.append(BadInput(f"article {number}: {error}"))
    return parts or [BadInput("a PubMed file with no <PubmedArticle> in it.")]


def _article(record: Element, language: str | None) -> Document:
    def field(path: str) -> str:
        return text_at(record, f"MedlineCitation/{path}")

    if not field("PMID"):
        raise BadInput("it has no <PMID>.")
    abstract = Section("abstract")
    for part in record.iterfind("MedlineCitation/Article/Abstract/AbstractText"):
        paragraph, label = Paragraph(text_at(part, ".")), part.get("Label")
        abstract.children.append(Section(title=label, children=[paragraph]) if label else paragraph)
    sections, title = [abstract] if abstract.children else [], field("Article/ArticleTitle")
    issued, online = (
        date_from_parts(*(field(f"Article/{path}/{name}") for name in ("Year", "Month", "Day")))
        for path in ("Journal/JournalIssue/PubDate", "ArticleDate")
    )
    journal = field("Article/Journal/Title")
    issn, volume, issue = (field(f"Article/Journal//{name}") or None for name in ("ISSN", "Volume", "Issue"))
    doi = field("Article/ELocationID[@EIdType='doi']") or text_at(
        record, "PubmedData/ArticleIdList/*[@IdType='doi']"
    )
    return Document(
        key=bare_key(doi) or f"PMID{field('PMID')}",
        language=language_of(sections, title, language or "en"),  # PubMed translates titles and abstracts
        kind="article",
        title=title,
        sections=sections,
        keywords=[text_at(word, ".") for word in record.iterfind("MedlineCitation/KeywordList/Keyword")],
        edition=Edition(journal, issn, volume, issue, issued) if journal else None,
        published_on=online or issued,
    )
