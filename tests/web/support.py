"""The documents that the viewer's tests read, and a client that parses its pages."""

from lxml import html

from structdb.web.app import create_app
from tests.documents import add, document, summary_page

MARKUP = "</title></textarea><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
ODD_KEY = '"><b>a&b #1?'

FEES = document(
    "# Preamble",  # has no heading, so the title is sentence 0 and this section opens with sentence 1
    "Harbour fees differ between the ports.",
    "# CHAPTER I: Scope",  # 2
    "## Article 1: Fees",  # 3
    "1. Each ship pays the following:",  # 4
    "(a) a harbour fee for each day;",
    "(b) a pilot fee under Article 5(1).",
    "2. The harbour-fee list is public.",  # 7
    "## Article 2: Waivers",  # 8
    "Rescue boats pay no fees at all.",
    key="32099R0001",
    kind="act",
    title="Regulation on harbour dues",
)
TAKSI = document(
    "# Article 1",
    "Всеки кораб плаща такса за престой.",
    "Таксите се плащат в пристанището.",
    key="32099R0001",
    language="bg",
    kind="act",
    title="Регламент за пристанищата",
)
BEES = document(
    "# Results",
    "Wild bees visit hedges in spring.",
    "## Counts",
    "We counted forty nests on nine farms.",
    "Hedges with willow held the most bees.",
    key="10.1/bees",
    kind="article",
    title="Bees in hedges",
    abstract="Wild bees prefer willow hedges in spring.",
)
HOSTILE = document(
    f"# {MARKUP}",
    f"Payload text {MARKUP} stays as written",
    "=SUM(A1) is not a formula here.",
    "Nor does {{ 7 * 7 }} become a number.",
    key=ODD_KEY,
    kind="article",
    title=MARKUP,
    abstract=f"Payload {MARKUP}",
)


def fill(store):
    add(store, FEES, BEES, HOSTILE, summary_page("fees", ["32099R0001"], "Each ship pays a harbour fee."))
    add(store, TAKSI)
    store.experiment(methods=["lead", "tfidf", "oracle"], folds=2)
    return store


class Client:
    def __init__(self, store, host="127.0.0.1"):
        self.raw = create_app(store, host).test_client()

    def __call__(self, path, status=200, headers=None, **query):
        response = self.raw.get(path, query_string=query or None, headers=headers)
        assert response.status_code == status, response.text
        return html.fromstring(response.text)


def texts(page, xpath):
    return [" ".join(node.text_content().split()) for node in page.xpath(xpath)]


def said(page):
    return texts(page, "//main")[0]
