"""Articles from PLOS, by DOI or through its search service."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from urllib.parse import unquote

from structdb.arguments import FilePath, listed
from structdb.document import Document
from structdb.errors import BadInput, UsageError
from structdb.loaders import Source, read
from structdb.signatures import checked
from structdb.sources.client import Client, FetchError, Query, Reply, Unavailable, address
from structdb.sources.folder import FetchReport, Folder, Progress, check_limit

JOURNALS_URL = "https://journals.plos.org"
SEARCH_URL = "https://api.plos.org/search"
ARTICLE_DELAY = 1.0
SEARCH_DELAY = 12.0  # PLOS locks out an address that searches over 300 times an hour
_PAGE = 100  # the most rows that PLOS wants asked for
_DOI = re.compile(r"(?:10\.1371/)?(journal\.(p[a-z]{3})\.\d{7}|annotation/[0-9a-f-]{36})(?![\w/]|\.[a-z]\d)")
_SITES = {
    "pbio": "plosbiology",
    "pcbi": "ploscompbiol",
    "pclm": "climate",
    "pcsy": "complexsystems",
    "pdig": "digitalhealth",
    "pgen": "plosgenetics",
    "pgph": "globalpublichealth",
    "pmed": "plosmedicine",
    "pmen": "mentalhealth",
    "pntd": "plosntds",
    "ppat": "plospathogens",
    "pstr": "sustainabilitytransformation",
    "pwat": "water",
}


@checked
def fetch_plos(
    dois: str | Iterable[str] = (),
    *,
    out: FilePath,
    query: str | None = None,
    limit: int | None = None,
    base_url: str | None = None,
    search_url: str | None = None,
    delay: float | None = None,
    progress: Progress | None = None,
) -> FetchReport:
    """Save the JATS XML of `dois`, and of the first `limit` articles that a Solr `query` finds, in `out`."""
    named = listed(dois)
    if not named and not query:
        raise UsageError("Nothing to fetch. Give DOIs, such as 10.1371/journal.pmed.0020124, or a query.")
    check_limit(limit, bool(query), "the results of a query")
    base = address(base_url, "STRUCTDB_PLOS_URL")
    # Whoever names a mirror does not expect requests to PLOS itself.
    search = address(search_url, "STRUCTDB_PLOS_SEARCH_URL") or (f"{base}/search" if base else SEARCH_URL)
    with (
        Client(ARTICLE_DELAY if delay is None else delay) as articles,
        Client(SEARCH_DELAY if delay is None else delay) as searches,
    ):
        folder = Folder(out, progress)
        folder.total = len(named)
        found = islice(_search(searches, search, query, limit, folder), limit) if query else iter(())
        seen = set()
        with folder.run():
            for name in chain(named, found):
                match = _DOI.search(unquote(name).lower())
                doi = f"10.1371/{match[1]}" if match else name
                if doi in seen:
                    folder.total -= 1
                    continue
                seen.add(doi)
                with folder.item(doi):
                    if not match:
                        raise BadInput("not the DOI of a PLOS article, such as 10.1371/journal.pmed.0020124")
                    url = f"{base or JOURNALS_URL}/{_SITES.get(match[2], 'plosone')}/article/file"
                    download = partial(articles.get, url, _xml, params={"id": doi, "type": "manuscript"})
                    folder.keep(f"{match[1].replace('/', '_')}.xml", download, partial(_check, doi))
    return folder.report


def _xml(reply: Reply) -> bytes:
    if re.search(rb"<article\s[^>]*>\s*<(front|processing-meta)|<article>", reply.body[:4096]) and (
        b"</article>" not in reply.body[-4096:]
    ):
        raise Unavailable("the XML was cut short")
    return reply.body


def _check(doi: str, filename: str, data: bytes) -> Document:
    if b"<article-meta" not in data:
        raise BadInput("the answer is not a JATS article")
    document = read(Source(doi, filename, data))[0]
    if document.key.lower() != doi:
        raise BadInput(f"the answer is another article, {document.key}")
    return document


def _search(client: Client, url: str, query: str, limit: int | None, folder: Folder) -> Iterator[str]:
    """DOIs in a fixed order, a page at a time, so that downloads fill the pause between pages."""
    seen: set[str] = set()
    start = 0
    while True:
        params: Query = {
            "q": query,
            "fq": ["doc_type:full", "-doi:image"],
            "fl": "id",
            "wt": "json",
            "sort": "id asc",
            "start": start,
            "rows": min(_PAGE, limit - start) if limit else _PAGE,
        }
        try:
            total, dois = client.get(url, _page, params=params)
        except FetchError as error:
            raise FetchError(f"the search for {query!r} failed: {error}") from None
        if not start:
            folder.total += min(total, limit or total)
        if start < total and seen.issuperset(dois):
            raise FetchError(f"the search ended after {start} of {total} results")
        seen.update(dois)
        yield from dois
        start += len(dois)
        if start >= total:
            return


def _page(reply: Reply) -> tuple[int, list[str]]:
    try:
        response = json.loads(reply.body)["response"]
        return int(response["numFound"]), [str(found["id"]) for found in response["docs"]]
    except (ValueError, LookupError, TypeError):
        raise Unavailable("the answer is not a whole list of results") from None
