"""Document trees to columns, and back."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, groupby

import numpy as np

from structdb import ragged
from structdb.document import NOT_BODY_SECTIONS, UNSPLIT_PARAGRAPHS, Document, Paragraph, Section
from structdb.text.columns import DocumentInfo, Paragraphs, Sections, Sentences, Tokenized
from structdb.text.normalize import normalize
from structdb.text.sentences import split_sentences
from structdb.text.tokens import tokenize

_UNTITLED = {"front": "", "section": "", "summary": ""}


def tokenize_documents(documents: Iterable[Document]) -> list[Tokenized]:
    """Tokenise documents, in order. Those in the same language share a vocabulary."""
    flats = list(map(_Flat, documents))
    done: dict[int, Tokenized] = {}
    by_language = sorted(range(len(flats)), key=lambda i: flats[i].info.language)
    for language, group in groupby(by_language, key=lambda i: flats[i].info.language):
        flat = {i: flats[i] for i in group}
        sentences = list(chain.from_iterable(f.sentences for f in flat.values()))
        vocabulary, tokens, space_after, starts = tokenize(sentences, language)
        first = 0
        for i, f in flat.items():
            own = starts[first : first + len(f.sentences) + 1]
            first += len(f.sentences)
            span = slice(own[0], own[-1])
            done[i] = Tokenized(f.info, vocabulary, *f.columns(np.diff(own)), tokens[span], space_after[span])
    return [done[i] for i in range(len(flats))]


def _optional(text: str | None) -> str | None:
    return (normalize(text) or None) if text else None


_label = lru_cache(maxsize=4096)(_optional)  # a few labels make up nearly all


class _Flat:
    """A tree as rows, with its paragraphs split into sentences."""

    def __init__(self, document: Document) -> None:
        self.sections: list[tuple[int, str, str | None, str | None, str, bool]] = []
        self.paragraphs: list[tuple[int, str, str | None, int]] = []
        self.texts: list[str] = []
        self._index: dict[Paragraph | None, int] = {}
        front = [Paragraph(document.title, "title"), *(Paragraph(k, "keyword") for k in document.keywords)]
        for section in (Section("front", children=list(front)), *document.sections):
            self._add(section, -1, "", True)
        self._index.clear()  # it would keep the tree in memory

        whole = [
            row[1] in UNSPLIT_PARAGRAPHS or not t for row, t in zip(self.paragraphs, self.texts, strict=True)
        ]
        prose = [text for text, keep in zip(self.texts, whole, strict=True) if not keep]
        split = iter(split_sentences(prose, document.language))
        groups = [
            ([t] if t else []) if keep else next(split) for t, keep in zip(self.texts, whole, strict=True)
        ]
        self.sentences = list(chain.from_iterable(groups))
        self.lengths = list(map(len, groups))

        covers = list(dict.fromkeys(map(normalize, document.covers)))
        work_key = normalize(document.work_key)
        digest = hashlib.sha256(
            repr((document.kind, work_key, covers, self.sections, self.paragraphs)).encode()
        )
        digest.update("\n".join(self.texts).encode())
        self.info = DocumentInfo(
            normalize(document.key),
            document.language,
            document.kind,
            normalize(document.title),
            work_key,
            digest.hexdigest()[:32],
            document.published_on or (document.edition.published_on if document.edition else None),
            document.edition,
            covers,
            {reason: count for reason, count in sorted(document.left_out.items()) if count},
        )

    def _add(self, section: Section, parent: int, path: str, is_body: bool) -> None:
        index = len(self.sections)
        label, title = _optional(section.label), _optional(section.title)
        path = " > ".join(filter(None, (path, _name(section.kind, label, title))))
        is_body = is_body and section.kind not in NOT_BODY_SECTIONS
        self.sections.append((parent, section.kind, label, title, path, is_body))
        if label or title:
            # Also without a title, so that every named section has a place among the paragraphs.
            self.paragraphs.append((index, "heading", label, -1))
            self.texts.append(title or "")
        for child in section.children:
            if isinstance(child, Section):
                self._add(child, index, path, is_body)
                continue
            text, label = normalize(child.text), _label(child.label)
            if text or label:
                lead_in = self._index.get(child.lead_in, -1)
                self._index[child] = len(self.paragraphs)
                self.paragraphs.append((index, child.kind, label, lead_in))
                self.texts.append(text)

    def columns(self, tokens: np.ndarray) -> tuple[Sections, Paragraphs, Sentences]:
        paragraph = np.repeat(np.arange(len(self.paragraphs)), self.lengths)
        return (
            Sections(*_transpose(self.sections, (int, object, object, object, object, bool))),
            Paragraphs(*_transpose(self.paragraphs, (int, object, object, int))),
            Sentences(np.zeros(len(paragraph), int), paragraph, np.array(self.sentences, object), tokens),
        )


def _name(kind: str, label: str | None, title: str | None) -> str:
    """What stands for a section in a path: a law's divisions go by label, others by title."""
    if label and (not title or any(map(str.isalpha, label))):
        return label
    return title or _UNTITLED.get(kind, kind.replace("_", " ").capitalize())


def _transpose(rows: Sequence[tuple], types: tuple[type, ...]) -> list[np.ndarray]:
    columns = zip(*rows, strict=True) if rows else [()] * len(types)
    return [np.zeros(len(rows), int), *(np.array(c, t) for c, t in zip(columns, types, strict=True))]


def paragraph_texts(document: Tokenized) -> list[str]:
    """Each paragraph's sentences, joined."""
    starts = ragged.offsets(np.bincount(document.sentences.paragraph, minlength=len(document.paragraphs)))
    sentences = document.sentences.text.tolist()
    return [" ".join(sentences[a:b]) for a, b in zip(starts.tolist(), starts[1:].tolist(), strict=False)]


def rebuild(document: Tokenized) -> Document:
    """The tree that `tokenize_documents` was given, normalised."""
    info, rows = document.info, document.sections
    sections = [Section(*row) for row in zip(rows.kind, rows.label, rows.title, strict=True)]
    top = Section()
    opened = 0

    def open_up_to(last: int) -> None:
        nonlocal opened
        for index in range(opened, last + 1):
            (sections[rows.parent[index]] if rows.parent[index] >= 0 else top).children.append(
                sections[index]
            )
        opened = max(opened, last + 1)

    built: list[Paragraph] = []
    for (section, kind, label, lead_in), text in zip(
        document.paragraphs.rows(), paragraph_texts(document), strict=True
    ):
        is_own_heading = section >= opened and bool(sections[section].label or sections[section].title)
        open_up_to(section)
        built.append(Paragraph(text, kind, label, built[lead_in] if lead_in >= 0 else None))
        if not is_own_heading:
            sections[section].children.append(built[-1])
    open_up_to(len(sections) - 1)
    return Document(
        info.key,
        info.language,
        info.kind,
        info.title,
        [section for section in top.children[1:] if isinstance(section, Section)],
        info.work_key,
        [paragraph.text for paragraph in built if paragraph.kind == "keyword"],
        info.covers,
        info.edition,
        info.published_on,
        Counter(info.left_out),
    )
