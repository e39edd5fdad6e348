"""Cellar, the Publications Office's repository behind EUR-Lex: its texts and its SPARQL catalogue."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from urllib.parse import quote, unquote

from lxml import html

from structdb.loaders import Source
from structdb.loaders.formex.joining import is_formex, join_formex
from structdb.loaders.unpacking import Unpacker
from structdb.sources.client import Absent, Client, FetchError, Reply, Unavailable

# Cellar wants ISO 639-2/T, and answers 400 to "ger" or "fre".
_THREE_LETTERS = (
    "bg:bul cs:ces da:dan de:deu el:ell en:eng es:spa et:est fi:fin fr:fra ga:gle hr:hrv "
    "hu:hun it:ita lt:lit lv:lav mt:mlt nl:nld pl:pol pt:por ro:ron sk:slk sl:slv sv:swe"
)
LANGUAGE_CODES = {pair[:2]: pair[3:] for pair in _THREE_LETTERS.split()}
_LANGUAGE_AUTHORITY = "http://publications.europa.eu/resource/authority/language"
# A text answers only to its own type.
_ACT_TYPES = ("application/xhtml+xml, text/html;q=0.9", "text/html")
_SUMMARY_TYPES = ("application/xhtml+xml;type=xhtml5", "application/xhtml+xml", "text/html")
_FORMEX_TYPES = ("application/zip;mtype=fmx4", "application/xml;type=fmx4")
_PDF_TYPES = (
    *(f"application/pdf;type={profile}" for profile in ("pdfa1a", "pdfa2a", "pdfa1b", "pdf1x", "pdfx")),
    "application/pdf",
)
_PAGE = 1000
_MOST_PARTS = 500
_NOT_TEXT = re.compile(r"\.(doc\.xml|pdf|jpe?g|png|gif|tiff?|svg|css|zip)$", re.IGNORECASE)
_NOT_FORMEX = re.compile(r"\.(?!xml$|zip$)\w+$", re.IGNORECASE)
_NOT_PDF = re.compile(r"\.(?!pdf$)\w+$", re.IGNORECASE)
_TEXT_MARKUP = re.compile(rb"<p (class|style|id)=|<table|TexteOnly", re.IGNORECASE)
_CLOSED = re.compile(rb"</(html|body)\s*>", re.IGNORECASE)
_OPENED = re.compile(rb"<html[\s>]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Cellar:
    client: Client
    base_url: str
    sparql_url: str
    language: str

    def act(self, celex: str) -> bytes:
        return self._text(f"celex/{quote(celex, safe='')}", _ACT_TYPES)

    def formex(self, celex: str) -> bytes:
        """An act's Formex files, joined."""
        reply, headers = self._first_answer(f"celex/{quote(celex, safe='')}", _FORMEX_TYPES, "Formex")
        files = (
            self._parts(reply, headers, _NOT_FORMEX, attrgetter("body"))
            if reply.status == 300
            else [reply.body]
        )
        found = (
            source
            for data in files
            for source in Unpacker(len(data)).unpack(celex, celex, io.BufferedReader(io.BytesIO(data)))
        )
        texts = [source for source in join_formex(found) if isinstance(source, Source) or source.refused]
        if len(texts) != 1 or not isinstance(texts[0], Source) or not is_formex(texts[0].data):
            raise Absent("the answer is not one act in Formex")
        return texts[0].data

    def pdf(self, celex: str) -> bytes:
        """An act's PDF, with those of its annexes."""
        from structdb.loaders.pdf.extraction import join_pdfs

        reply, headers = self._first_answer(f"celex/{quote(celex, safe='')}", _PDF_TYPES, "PDF")
        if reply.status == 300:
            return join_pdfs(self._parts(reply, headers, _NOT_PDF, attrgetter("body")))
        if not reply.body.startswith(b"%PDF-"):
            raise Absent("the answer is not a PDF")
        return reply.body

    def summary(self, legissum: str) -> bytes:
        return self._text(f"legissum/{quote(legissum, safe='')}", _SUMMARY_TYPES)

    def summaries(self, acts: Sequence[str]) -> dict[str, list[str]]:
        """Current summaries in this language, with the acts of each: all, or those of some acts."""
        language = f"<{_LANGUAGE_AUTHORITY}/{LANGUAGE_CODES[self.language].upper()}>"
        summarises = "(cdm:summary_legislation_eu_summarizes_resource_legal|cdm:summary_summarizes_work)"
        pattern = f"""
            ?summary cdm:summary_legislation_eu_id_legissum ?id ; {summarises} ?act .
            ?act cdm:resource_legal_id_celex ?celex .
            ?expression cdm:expression_belongs_to_work ?summary ; cdm:expression_uses_language {language} .
            OPTIONAL {{ ?summary cdm:summary_legislation_eu_obsolete ?obsolete }}"""
        # Twenty numbers at a time keep the address short.
        choices = [
            f"VALUES ?asked {{ {' '.join(map(_literal, acts[start : start + 20]))} }} "
            f"?named cdm:resource_legal_id_celex ?asked . ?summary {summarises} ?named ."
            for start in range(0, len(acts), 20)
        ]
        found: dict[str, list[str]] = {}
        for choice in choices or [""]:
            for row in self._select("?id ?celex ?obsolete", choice + pattern):
                if row.get("obsolete") not in ("1", "true") and {"id", "celex"} <= row.keys():
                    found.setdefault(row["id"], []).append(row["celex"])
        return found

    def consolidations(self, celex: str) -> list[str]:
        """The CELEX numbers of an act's consolidated texts, latest first."""
        pattern = f"""
            ?act cdm:resource_legal_id_celex {_literal(celex)} .
            ?text cdm:act_consolidated_based_on_resource_legal ?act ; cdm:resource_legal_id_celex ?celex ."""
        return sorted((row.get("celex", "") for row in self._select("?celex", pattern)), reverse=True)

    def numbers_of(self, eli_path: str) -> list[str]:
        """The CELEX numbers of the works with this ELI."""
        pattern = f"""
            ?work cdm:resource_legal_eli {_literal(f"http://data.europa.eu/eli/{eli_path}/oj", "anyURI")} ;
                  cdm:resource_legal_id_celex ?celex ."""
        return [unquote(row.get("celex", "")) for row in self._select("?celex", pattern)]

    def _select(self, variables: str, pattern: str) -> Iterator[dict[str, str]]:
        """Every row. Cellar can cut a page short unannounced, so only a page of nothing new is the end."""
        seen: set[tuple[tuple[str, str], ...]] = set()
        while True:
            # Sorting in a subquery lifts the server's limit of 10,000 sorted rows.
            query = (
                "PREFIX cdm: <http://publications.europa.eu/ontology/cdm#>\n"
                "PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n"
                f"SELECT {variables} WHERE {{ {{ SELECT DISTINCT {variables} WHERE {{ {pattern} }} "
                f"ORDER BY {variables} }} }} LIMIT {_PAGE} OFFSET {len(seen)}"
            )
            try:
                rows = self.client.get(
                    self.sparql_url,
                    _rows,
                    params={"query": query},
                    headers={"Accept": "application/sparql-results+json"},
                )
            except FetchError as error:
                raise _within("the SPARQL catalogue failed", error) from None
            new = [row for row in dict.fromkeys(rows) if row not in seen]
            if not new:
                return
            seen.update(new)
            yield from map(dict, new)

    def _text(self, resource: str, types: Sequence[str]) -> bytes:
        reply, headers = self._first_answer(resource, types, "HTML")
        # The loader reads pages that follow one another as one.
        return (
            b"\n".join(self._parts(reply, headers, _NOT_TEXT, _part)) if reply.status == 300 else reply.body
        )

    def _first_answer(self, resource: str, types: Sequence[str], form: str) -> tuple[Reply, dict[str, str]]:
        for accept in types:
            headers = {"Accept": accept, "Accept-Language": LANGUAGE_CODES[self.language]}
            try:
                reply = self.client.get(f"{self.base_url}/resource/{resource}", _whole_page, headers=headers)
            except Absent as error:
                cause = error
                continue
            return reply, headers
        raise Absent(f"Cellar has no {form} text in '{self.language}' ({cause})")

    def _parts(
        self,
        listing: Reply,
        headers: dict[str, str],
        unwanted: re.Pattern[str],
        check: Callable[[Reply], bytes],
    ) -> list[bytes]:
        """The parts that a 300 reply lists: an act and its annexes, as a rule."""
        paths = _listed_parts(listing, unwanted)
        if not 0 < len(paths) <= _MOST_PARTS:
            raise FetchError(
                f"the list of parts (HTTP 300) names {len(paths)} texts; 1 to {_MOST_PARTS} are read"
            )
        parts = []
        for number, path in enumerate(paths, 1):
            try:
                parts.append(self.client.get(f"{self.base_url}/resource/{path}", check, headers=headers))
            except FetchError as error:
                raise _within(f"part {number} of {len(paths)} failed", error) from None
        return parts


def _within(step: str, error: FetchError) -> FetchError:
    """A step's failure. That it found nothing does not mean that the document is absent."""
    return (FetchError if isinstance(error, Absent) else type(error))(f"{step}: {error}")


def _literal(text: str, type_: str = "string") -> str:
    return f"{json.dumps(text)}^^xsd:{type_}"


def _rows(reply: Reply) -> list[tuple[tuple[str, str], ...]]:
    if "x-sql-state" in reply.headers:
        raise Unavailable("the query ran out of time")
    try:
        bindings = json.loads(reply.body)["results"]["bindings"]
        return [tuple(sorted((name, str(cell["value"])) for name, cell in row.items())) for row in bindings]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unavailable("the answer is not a whole table of results") from None


def _whole_page(reply: Reply) -> Reply:
    """An HTML parser forgives a missing end, so it is looked for here."""
    if _OPENED.search(reply.body, 0, 4096) and not _CLOSED.search(reply.body[-4096:]):
        raise Unavailable("the page was cut short")
    return reply


def _part(reply: Reply) -> bytes:
    """An annex need not load by itself, so only its kind of markup is checked."""
    body = _whole_page(reply).body
    if reply.status == 300 or not _TEXT_MARKUP.search(body) or b"requested document does not exist" in body:
        raise FetchError("the answer is not a legal text")
    return body


def _listed_parts(listing: Reply, unwanted: re.Pattern[str]) -> list[str]:
    """Paths under /resource/, in reading order. The list's own host is never contacted."""
    page = html.document_fromstring(listing.body.strip() or b"<html/>")
    # Further manifestations are the same text in other formats.
    first = page.find(".//li[@title='manifestation']")
    parts: dict[str, int] = {}
    for link in (page if first is None else first).iter("a"):
        path = link.get("href", "").partition("/resource/")[2]
        item = next(link.iterancestors("li"), link)
        name = item.findtext("ul/li[@title='stream_name']") or ""
        order = (item.findtext("ul/li[@title='stream_order']") or "").strip()
        if path and not unwanted.search(name.strip()):
            parts[path] = int(order) if order.isdecimal() else len(parts)
    return sorted(parts, key=parts.__getitem__)
