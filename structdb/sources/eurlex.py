"""EU acts by CELEX number, and summaries with the acts that they cover."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from html import escape
from itertools import islice

from structdb.arguments import FilePath, listed
from structdb.document import Document, Paragraph
from structdb.errors import BadInput, UsageError
from structdb.loaders import Source, read
from structdb.loaders.eurlex.celex import consolidates, consolidation_key, find_celex, parse_eli, work_key
from structdb.loaders.summaries.html import META_COVERS, META_ID
from structdb.signatures import checked
from structdb.sources.cellar import Cellar
from structdb.sources.client import Absent, Client, FetchError, TurnedAway, Unavailable, address
from structdb.sources.folder import FetchReport, Folder, Progress, check_limit
from structdb.text.language import get_language

CELLAR_URL = "https://publications.europa.eu"
DELAY = 0.5
_CONSOLIDATIONS_TRIED = 5
_LONGEST_NOTICE = 150  # words
_LEGISSUM_ID = re.compile(r"\w[\w-]{0,60}", re.ASCII)
_END_OF_HEAD = re.compile(rb"</head\s*>|<body[\s>]|\Z", re.IGNORECASE)


@checked
def fetch_eurlex(
    celex: str | Iterable[str] = (),
    *,
    out: FilePath,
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
    named = dict.fromkeys(name if parse_eli(name) else find_celex(name) or name for name in listed(celex))
    if not named and not summaries:
        raise UsageError("Nothing to fetch. Give CELEX numbers, such as 32016R0679, or ask for summaries.")
    check_limit(limit, summaries, "summaries")
    code = get_language(language).code
    base = address(base_url, "STRUCTDB_CELLAR_URL") or CELLAR_URL
    sparql = address(sparql_url, "STRUCTDB_SPARQL_URL") or f"{base}/webapi/rdf/sparql"
    with Client(DELAY if delay is None else delay) as client:
        cellar = Cellar(client, base, sparql, code)
        folder = Folder(out, progress)
        folder.total = len(named)
        with folder.run():
            works = []
            for name in named:
                with folder.item(name):
                    number = _number(cellar, folder, name)
                    works.append(work_key(re.sub(r"R\(\d\d\)$", "", number)))  # a corrigendum has no summary
                    document = _keep_act_or_consolidation(cellar, folder, number)
                    if number.startswith("0"):  # only its page is sure of the act's sector
                        works[-1] = document.work_key
            if summaries and (works or not named):
                _keep_summaries(cellar, folder, works, limit)
    return folder.report


def _number(cellar: Cellar, folder: Folder, name: str) -> str:
    """The CELEX number of the very text that `name` stands for."""
    eli = parse_eli(name)
    if eli is None:
        if celex := find_celex(name):
            return celex
        raise BadInput("not a CELEX number, such as 32016R0679, or an act's ELI address")
    act = eli.act
    if eli.is_namesake or eli.is_corrigendum:
        try:
            found = [celex for celex in cellar.numbers_of(eli.path) if find_celex(celex) == celex]
        except (Unavailable, TurnedAway):
            raise
        except FetchError:
            found = []
        if len(found) == 1:
            act = found[0]
        elif eli.is_corrigendum:
            raise BadInput(f"the catalogue has no one text for it. Give its CELEX number, such as {act}R(01)")
        else:
            folder.report.substituted[name] = f"not in the catalogue, so taken as {act}. Check its title"
    return consolidation_key(act, eli.day) if eli.day else act


def _keep_summaries(cellar: Cellar, folder: Folder, works: list[str], limit: int | None) -> None:
    catalogue = cellar.summaries(works)
    summarised = {work_key(act) for acts in catalogue.values() for act in acts}
    folder.report.missing |= {
        f"summary of {work}": f"the catalogue lists none in '{cellar.language}'"
        for work in works
        if work not in summarised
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


def _keep_act(cellar: Cellar, folder: Folder, celex: str, stands_in: bool = False) -> Document:
    def check(filename: str, data: bytes) -> Document:
        document = _check(("act", "judgment"), cellar.language, filename, data)
        if stands_in and _is_notice(document):
            raise Absent("it is a notice of repeal")
        return document

    stem = re.sub(r"[^\w()-]", "_", celex) + f".{cellar.language}"
    # In order of preference.
    forms = {f"{stem}.html": cellar.act, f"{stem}.fmx.xml": cellar.formex, f"{stem}.pdf": cellar.pdf}
    errors = []
    for filename in sorted(forms, key=lambda name: not (folder.report.folder / name).exists()):
        try:
            return folder.keep(filename, partial(forms[filename], celex), check)
        except (Absent, BadInput) as error:
            errors.append(error)
    raise errors[0]


def _keep_act_or_consolidation(cellar: Cellar, folder: Folder, celex: str) -> Document:
    """Acts older than a language's accession, and some long ones, have HTML only as consolidated."""
    try:
        return _keep_act(cellar, folder, celex)
    except (Absent, BadInput) as error:
        try:
            texts = [] if celex.startswith("0") else cellar.consolidations(celex)
        except FetchError as failure:
            raise type(failure)(f"{error}; {failure}") from None
        for text in [text for text in texts if consolidates(text, celex)][:_CONSOLIDATIONS_TRIED]:
            with suppress(Absent, BadInput):
                document = _keep_act(cellar, folder, text, stands_in=True)
                folder.report.substituted[celex] = f"Cellar has no text of the original, so {text} stands in"
                return document
        raise


def _is_notice(document: Document) -> bool:
    """The last consolidation of a repealed act has a line or two in place of its articles."""
    nodes = list(document.walk())
    words = sum(len(node.text.split()) for node in nodes if isinstance(node, Paragraph))
    return words < _LONGEST_NOTICE and all(node.kind != "article" for node in nodes)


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
