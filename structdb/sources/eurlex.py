"""EU acts by CELEX number, and summaries with the acts that they cover."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from html import escape
from itertools import islice
from pathlib import Path

from structdb.document import Document
from structdb.errors import BadInput, UsageError
from structdb.loaders import Source, read
from structdb.loaders.eurlex.celex import celex_from_eli, find_celex, work_key
from structdb.loaders.summaries.html import META_COVERS, META_ID
from structdb.sources.cellar import Cellar
from structdb.sources.client import Absent, Client, address
from structdb.sources.folder import FetchReport, Folder, Progress
from structdb.text.language import get_language

CELLAR_URL = "https://publications.europa.eu"
DELAY = 0.5
_CONSOLIDATIONS_TRIED = 5
_LEGISSUM_ID = re.compile(r"\w[\w-]{0,60}", re.ASCII)
_END_OF_HEAD = re.compile(rb"</head\s*>|<body[\s>]|\Z", re.IGNORECASE)


def fetch_eurlex(
    celex: Iterable[str] = (),
    *,
    out: str | Path,
    language: str = "en",
    summaries: bool = False,
    limit: int | None = None,
    base_url: str | None = None,
    sparql_url: str | None = None,
    delay: float | None = None,
    progress: Progress | None = None,
) -> FetchReport:
    """Save the acts numbered `celex` in `out`.

    `summaries` adds their summaries or, if no act is named, all summaries in the language: the first
    `limit` of them, each with every act that it covers.
    """
    names = [celex] if isinstance(celex, str) else celex
    named = dict.fromkeys(_number(name) or name for name in names)
    if not named and not summaries:
        raise UsageError("Nothing to fetch. Give CELEX numbers, such as 32016R0679, or ask for summaries.")
    code = get_language(language).code
    base = address(base_url, "STRUCTDB_CELLAR_URL") or CELLAR_URL
    sparql = address(sparql_url, "STRUCTDB_SPARQL_URL") or f"{base}/webapi/rdf/sparql"
    with Client(DELAY if delay is None else delay) as client:
        cellar = Cellar(client, base, sparql, code)
        folder = Folder(out, progress)
        folder.total = len(named)
        with folder.run():
            for name in named:
                with folder.item(name):
                    if not _number(name):
                        raise BadInput("not a CELEX number, such as 32016R0679, or an act's ELI address")
                    _keep_act(cellar, folder, name)
            works = [work_key(name) for name in named if _number(name)]
            if summaries and (works or not named):
                _keep_summaries(cellar, folder, works, limit)
    return folder.report


def _number(name: str) -> str | None:
    return celex_from_eli(name) or find_celex(name)


def _keep_summaries(cellar: Cellar, folder: Folder, works: list[str], limit: int | None) -> None:
    catalogue = cellar.summaries(works)
    listed = {work_key(act) for acts in catalogue.values() for act in acts}
    folder.report.missing |= {
        f"summary of {work}": f"the catalogue lists none in '{cellar.language}'"
        for work in works
        if work not in listed
    }
    chosen = list(islice(catalogue.items(), limit))
    folder.total += len(chosen)
    seen = set(works)
    for legissum, acts in chosen:
        covers: list[str] = []
        with folder.item(f"summary:{legissum}", may_be_absent=True):
            if not _LEGISSUM_ID.fullmatch(legissum):
                raise BadInput("the catalogue gives this id, which is not a LEGISSUM id")
            covers = folder.keep(
                f"legissum-{legissum}.{cellar.language}.html",
                partial(_summary_with_links, cellar, legissum, acts),
                partial(_check, ("summary",), cellar.language),
            ).covers
        # Each summary's acts follow it at once, so that an interrupted run leaves whole items.
        wanted = [act for act in covers if act not in seen]
        seen.update(wanted)
        folder.total += len(wanted)
        for act in wanted:
            with folder.item(act, may_be_absent=True):
                _keep_act_or_consolidation(cellar, folder, act)


def _summary_with_links(cellar: Cellar, legissum: str, acts: list[str]) -> bytes:
    """The page with its id and the catalogue's acts in its head, where the loader looks for them."""
    metas = "".join(
        f'<meta name="{name}" content="{escape(content)}"/>'
        for name, content in ((META_ID, legissum.lower()), (META_COVERS, " ".join(acts)))
    )
    return _END_OF_HEAD.sub(lambda end: metas.encode() + end[0], cellar.summary(legissum), count=1)


def _keep_act(cellar: Cellar, folder: Folder, celex: str) -> None:
    filename = re.sub(r"[^\w()-]", "_", celex) + f".{cellar.language}.html"
    folder.keep(filename, partial(cellar.act, celex), partial(_check, ("act", "judgment"), cellar.language))


def _keep_act_or_consolidation(cellar: Cellar, folder: Folder, celex: str) -> None:
    """Acts older than a language's accession, and some long ones, have HTML only as consolidated."""
    try:
        _keep_act(cellar, folder, celex)
    except (Absent, BadInput):
        texts = [text for text in cellar.consolidations(celex) if text != celex and work_key(text) == celex]
        for text in texts[:_CONSOLIDATIONS_TRIED]:
            try:
                _keep_act(cellar, folder, text)
            except (Absent, BadInput):
                continue
            return
        raise


def _check(kinds: tuple[str, ...], language: str, filename: str, data: bytes) -> Document:
    source = Source(filename, filename, data)
    try:
        # The language asked for is held back at first, as it would hide a text served in another.
        document = read(source)[0]
    except BadInput:
        document = read(source, language)[0]
    if document.kind not in kinds:
        raise BadInput(f"the answer is no {kinds[0]}")
    if document.language != language:
        raise Absent(f"Cellar has no text in '{language}', and answered in '{document.language}'")
    return document
