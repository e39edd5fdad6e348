"""Records, from JSON or a table: EUR-Lex-Sum rows, and any text with its summary."""

import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeAlias

from structdb.document import Document, Paragraph, Section
from structdb.errors import BadInput, NoContent
from structdb.loaders.columns import PAPER_ID, Columns, plain_name
from structdb.loaders.plain import paragraphs
from structdb.loaders.source import Parts, Problem, Source
from structdb.loaders.text_document import stated_language, text_document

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
    record = {plain_name(name): field for name, field in value.items()}
    rows = None if source.row_key else _rows_of_columns(record, source)
    if rows is None:
        return _documents(record, source, language)
    parts: list[Document | BadInput | Problem] = []
    for number, row in enumerate(rows, 1):
        try:
            parts += _documents(row, source, language)
        except BadInput as error:
            parts.append(BadInput(f"row {number}: {error}"))
    return parts


def _rows_of_columns(record: Record, source: Source) -> list[Record] | None:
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
    is_whole_file = source.suffix == ".json"
    named = any(name in record for name in (*source.columns.candidates("key"), "title"))
    indexed = all(isinstance(value, dict) for value in record.values()) and all(map(str.isdecimal, index))
    if not (named or indexed or (is_whole_file and len(columns) > 1 and "sections" not in record)):
        return None
    return [{name: column[at] for name, column in columns.items()} for at in index]


def _documents(record: Record, source: Source, language: str | None) -> Parts:
    language = stated_language(first_scalar(record, *source.columns.candidates("language")), language)
    celex = first_scalar(record, "celex_id")
    if _CELEX.fullmatch(celex) and "reference" in record and not source.columns.named:
        return _act_and_summary(record, celex.upper(), source, language)
    return [_text_and_summary(record, source, language)]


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


def _text_and_summary(record: Record, source: Source, language: str | None) -> Document:
    columns = source.columns
    columns.check(record, "record")
    text_field = columns.text_field(record)
    sections = [] if "text" in columns.named else _named_sections(record)
    if sections or not text_field:
        text_field = "sections"
    if not sections:
        sections = [Section(children=_blocks(record[text_field], text_field))]
    if not any(section.children for section in sections):
        raise BadInput(f'the field "{text_field}" is empty.')
    # SciTLDR lists several summaries where other sets list the sentences of one.
    is_scitldr = text_field == "source" and PAPER_ID in record and isinstance(record.get("target"), list)
    summaries, summaries_read_as = _summaries(record, columns, text_field, is_scitldr)
    key_fields = columns.candidates("key")
    if (is_scitldr or source.row_key) and "key" not in columns.named:
        key_fields = (*key_fields, PAPER_ID)
    key_field = next((name for name in key_fields if first_scalar(record, name)), None)
    document = text_document(
        [*(Section("abstract", children=summary) for summary in summaries if summary), *sections],
        filename=source.filename,
        language=language,
        key=first_scalar(record, key_field) if key_field else source.row_key,
        title=first_scalar(record, *columns.candidates("title")),
        keywords=next(map(record.get, columns.candidates("keywords")), None),
    )
    if source.row_key or columns.named or len(summaries) > 1 or _has_given_sentences(document.sections):
        given = " (sentences as given)" * _has_given_sentences(sections)
        if given and not all(map(str.strip, _strings(record[text_field], text_field))):
            given = " (sentences as given, without the blank ones)"
        key = f'"{key_field}"' if key_field else "the row's index" if source.row_key else "a hash"
        document.read_as = f'"{text_field}" as the text{given}, {summaries_read_as}, {key} as the key'
    return document


def _summaries(
    record: Record, columns: Columns, text_field: str, is_scitldr: bool
) -> tuple[list[list[Paragraph | Section]], str]:
    """Each reference's paragraphs, and how they were read."""

    def filled(role: str) -> list[str]:
        return [name for name in columns.candidates(role) if record.get(name) and name != text_field]

    single = next(iter(filled("summary")), None)
    if is_scitldr and single == "target" and "summary" not in columns.named:
        fields = [single]
    elif single:
        read_as = "the sentences of one summary" if isinstance(record[single], list) else "the summary"
        return [_blocks(record[single], single)], f'"{single}" as {read_as}'
    elif "references" in columns.named:
        fields = filled("references")
    else:
        # A bibliography may go by the same name.
        fields = [name for name in filled("references") if _is_texts(record[name])][:1]
    found = [_blocks(one, name) for name in fields for one in _as_list(record[name])]
    listed = " and ".join(f'"{name}"' for name in fields)
    return found, f"{listed} as separate references" if fields else "no summary"


def _as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [value]


def _is_texts(value: Json) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(map(_is_texts, value)))


def _has_given_sentences(sections: list[Section]) -> bool:
    return any(node.kind == "sentence" for section in sections for node in section.children[:1])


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
    pieces = _strings(value, field)
    if isinstance(value, list) and any(isinstance(one, list) and _has_spaces(one) for one in value):
        pieces = [piece for one in value for piece in _strings(one, field)]  # paragraphs of sentences
    texts = [text for piece in pieces if (text := _SENTENCE_TAGS.sub("", piece).strip())]
    if len(texts) > 1 and not any(" " in text for text in texts):  # tokens
        return [Paragraph(" ".join(texts))]
    return [Paragraph(text, "sentence") for text in texts]


def _has_spaces(pieces: list[Json]) -> bool:
    """Most of them, since a token too may hold a space."""
    return 2 * sum(isinstance(piece, str) and " " in piece.strip() for piece in pieces) > len(pieces)


def _strings(value: Json, field: str) -> list[str]:
    """A string, a list of strings, or a list of lists of strings (tokens, or a paragraph's sentences)."""
    strings = []
    for item in _as_list(value):
        given = _as_list(item)
        pieces = [piece for piece in given if isinstance(piece, str)]
        if len(pieces) + given.count(None) < len(given):
            raise BadInput(f'the field "{field}" is not a string or a list of strings.')
        strings.append(" ".join(pieces))
    return strings


def first_scalar(record: Mapping[str, object], *names: str) -> str:
    """The first of these fields that holds a string or a number."""
    for value in map(record.get, names):
        if isinstance(value, float) and value.is_integer():
            value = int(value)  # pandas writes a column of ids that has gaps as 7.0
        if type(value) in (str, int) and (text := str(value).strip()):
            return text
    return ""
