"""JSON records: EUR-Lex-Sum rows, and any text with its summary."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from structdb.document import Document, Paragraph, Section
from structdb.errors import BadInput, NoContent
from structdb.loaders.plain import paragraphs
from structdb.loaders.source import Parts, Problem, Source
from structdb.loaders.text_document import stated_language, text_document

# In order of preference. "reference" is the text in EUR-Lex-Sum, and the summary elsewhere.
TEXT_FIELDS = (
    *("text", "document", "article", "article_text", "full_text", "fulltext", "body", "content"),
    *("report", "dialogue", "src", "input", "reference", "source"),
)
SUMMARY_FIELDS = (
    *("summary", "abstract", "abstract_text", "highlights", "summary_text", "target", "tgt", "output"),
    "reference",
)
KEY_FIELDS = ("key", "id", "doi", "article_id", "doc_id", "document_id", "celex_id")
_CELEX = re.compile(r"[0-9CE]\d{4}[A-Z]{1,2}[\d/][\w()/-]*", re.IGNORECASE)
_SENTENCE_TAGS = re.compile("</?S>")  # around each abstract sentence in Cohan et al.'s data sets

Json: TypeAlias = "str | int | float | bool | list[Json] | dict[str, Json] | None"
Record = dict[str, Json]


def parse_json(text: str) -> Json:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if error.lineno > 1 else f"column {error.colno}"
        cause = error.msg.removesuffix(" at")
        raise BadInput(f"not valid JSON ({cause} at {place}). Write one whole object on each line.") from None
    except (RecursionError, ValueError):
        raise BadInput("JSON that is nested too deeply, or has a number with too many digits.") from None


def read_record(source: Source, language: str | None) -> Parts:
    value = parse_json(source.text())
    if not isinstance(value, dict):
        raise BadInput('not a JSON object. Write each record as {"text": ..., "summary": ...}.')
    record = {re.sub("[ -]", "_", name.strip().lower()): field for name, field in value.items()}
    rows = _rows_of_columns(record, source.suffix == ".json")
    if rows is None:
        return _documents(record, source, language)
    parts: list[Document | BadInput | Problem] = []
    for number, row in enumerate(rows, 1):
        try:
            parts += _documents(row, source, language)
        except BadInput as error:
            parts.append(BadInput(f"row {number}: {error}"))
    return parts


def _rows_of_columns(record: Record, is_whole_file: bool) -> list[Record] | None:
    """The rows of a table that was written by column, as pandas and Hugging Face's datasets can."""
    columns = {
        name: value if isinstance(value, dict) else {str(at): cell for at, cell in enumerate(value)}
        for name, value in record.items()
        if isinstance(value, dict | list)
    }
    index = next(iter(columns.values()), {})
    if (
        len(columns) < len(record)
        or not index
        or any(column.keys() != index.keys() for column in columns.values())
    ):
        return None
    # A text and its summary may happen to be lists of as many sentences, or of as many sections.
    named = any(name in record for name in (*KEY_FIELDS, "title"))
    indexed = all(isinstance(value, dict) for value in record.values()) and all(map(str.isdecimal, index))
    if not (named or indexed or (is_whole_file and len(columns) > 1 and "sections" not in record)):
        return None
    return [{name: column[at] for name, column in columns.items()} for at in index]


def _documents(record: Record, source: Source, language: str | None) -> Parts:
    language = stated_language(_scalar(record, "language", "lang"), language)
    celex = _scalar(record, "celex_id")
    if _CELEX.fullmatch(celex) and "reference" in record:
        return _act_and_summary(record, celex.upper(), source, language)
    return [_text_and_summary(record, source.filename, language)]


def _act_and_summary(record: Record, celex: str, source: Source, language: str | None) -> Parts:
    from structdb.loaders.eurlex import read_act_text
    from structdb.loaders.summaries import read_summary_text

    def attempt(field: str, reader: Callable[..., Document]) -> Document | BadInput:
        try:
            text = "\n".join(_strings(record.get(field), field))
            if not text.strip():
                raise NoContent("it is empty.")
            return reader(text, filename=source.filename, language=language)
        except BadInput as error:
            return type(error)(f'"{field}" of {celex}: {error}')

    act = attempt("reference", partial(read_act_text, key=celex))
    if "summary" not in record:
        return [act]
    if isinstance(act, Document):
        language = language or act.language
    summary = attempt("summary", partial(read_summary_text, celex=celex))
    if isinstance(summary, NoContent) and isinstance(act, Document):
        # A gap in a published data set is not a fault that its user can mend.
        return [
            act,
            Problem(f"{source.name} ({celex})", "its summary is blank or an error page", refused=False),
        ]
    if isinstance(summary, Document):
        summary.covers = [act.work_key if isinstance(act, Document) else celex]
    return [act, summary]


def _text_and_summary(record: Record, filename: str, language: str | None) -> Document:
    text_field = next((name for name in TEXT_FIELDS if name in record), None)
    sections = _named_sections(record)
    if text_field is None and not sections:
        found = ", ".join(name[:30] for name in list(record)[:12]) or "none"
        raise BadInput(f'the record has no text field (its fields: {found}). Name the field "text".')
    if text_field and not sections:
        sections = [Section(children=_blocks(record[text_field], text_field))]
    if not any(section.children for section in sections):
        raise BadInput(f'the field "{text_field or "sections"}" is empty.')
    summary_field = next((name for name in SUMMARY_FIELDS if record.get(name) and name != text_field), None)
    if summary_field and (summary := _blocks(record[summary_field], summary_field)):
        sections.insert(0, Section("abstract", children=summary))
    keywords = record.get("keywords")
    return text_document(
        sections,
        filename=filename,
        language=language,
        key=_scalar(record, *KEY_FIELDS),
        title=_scalar(record, "title"),
        keywords=keywords,
    )


def _named_sections(record: Record) -> list[Section]:
    """Cohan et al.'s parallel lists, `section_names` and `sections`."""
    names, sections = record.get("section_names"), record.get("sections")
    if not (isinstance(names, list) and isinstance(sections, list) and len(names) == len(sections)):
        return []
    return [
        Section(
            title=" ".join(_strings(name, "section_names")) or None, children=_blocks(content, "sections")
        )
        for name, content in zip(names, sections, strict=True)
    ]


def _blocks(value: Json, field: str) -> list[Paragraph | Section]:
    if isinstance(value, str):
        return paragraphs(value)
    texts = [text for given in _strings(value, field) if (text := _SENTENCE_TAGS.sub("", given).strip())]
    if len(texts) > 1 and not any(" " in text for text in texts):  # tokens
        return [Paragraph(" ".join(texts))]
    # A paragraph for each given sentence keeps the data set's own boundaries.
    return list(map(Paragraph, texts))


def _strings(value: Json, field: str) -> list[str]:
    """A string, a list of strings, or a list of lists of strings (tokens, or a paragraph's sentences)."""
    strings = []
    for item in value if isinstance(value, list) else [value]:
        given = item if isinstance(item, list) else [item]
        pieces = [piece for piece in given if isinstance(piece, str)]
        if len(pieces) + given.count(None) < len(given):
            raise BadInput(f'the field "{field}" is not a string or a list of strings.')
        strings.append(" ".join(pieces))
    return strings


def _scalar(record: Record, *names: str) -> str:
    """The first of these fields that holds a string or a number."""
    for value in map(record.get, names):
        if isinstance(value, float) and value.is_integer():
            value = int(value)  # pandas writes a column of ids that has gaps as 7.0
        if type(value) in (str, int) and (text := str(value).strip()):
            return text
    return ""
