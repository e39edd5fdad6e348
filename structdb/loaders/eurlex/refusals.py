"""Pages that EUR-Lex serves in place of a document, each with its cause."""

from lxml.html import HtmlElement

from structdb.loaders.eurlex.markup import text_of

_CHALLENGE_MARKERS = ("awswaf.com", "AwsWafIntegration", "gokuProps")


def why_no_document(root: HtmlElement) -> str:
    """The cause and the next step, for a page in which no act was found."""
    title = root.findtext(".//title") or ""
    ids = set(root.xpath("//*/@id"))
    if "MainContent" in ids or "EUR-Lex" in title:
        return _portal_cause(root, title, ids)
    scripts = " ".join(f"{script.get('src')} {script.text}" for script in root.iter("script"))
    if any(marker in scripts for marker in _CHALLENGE_MARKERS):
        return (
            "it is EUR-Lex's bot challenge, not a document. "
            "Save the page from a browser, or download the act with: structdb fetch eurlex CELEX"
        )
    if title.startswith("300 Multiple"):
        return (
            "it is Cellar's list of a document's parts (HTTP 300), not the document. "
            "Download the parts with: structdb fetch eurlex CELEX"
        )
    return (
        "it is a web page, but not an EUR-Lex act, judgment or summary. "
        "Save its text as Markdown or plain text and load that."
    )


def _portal_cause(root: HtmlElement, title: str, ids: set[str]) -> str:
    alerts = " ".join(map(text_of, root.xpath("//*[contains(@class, 'alert-')]")))
    if "errorDocumentView" in ids or "does not exist" in alerts:
        return (
            "it is EUR-Lex's page saying that the requested document does not exist. Check the CELEX number."
        )
    if "due to its size" in alerts:
        return (
            "it is EUR-Lex's page with no text: the portal found the document too large to display. "
            "Download it with: structdb fetch eurlex CELEX"
        )
    if "HTML format is unavailable" in alerts:
        return (
            "it is EUR-Lex's page with no text: the document is unavailable as HTML in that language. "
            "Use another language or a consolidated version."
        )
    if root.xpath("//*[contains(concat(' ', @class, ' '), ' SearchResult ')]") or "Search results" in title:
        return "it is a list of EUR-Lex search results, not a document. Open each result and save its text."
    if any(name.lower().startswith("procedure") for name in ids) or "Procedure 2" in alerts:
        return (
            "it is EUR-Lex's page about a legislative procedure, not a document. Save the act that it led to."
        )
    return (
        "it is an EUR-Lex page with no text, only the portal's menus. "
        "Save the document's Text tab, or use a consolidated version."
    )
