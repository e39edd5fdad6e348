"""Each page in headless Chromium. Any error in its console fails the test."""

import re
import shutil
import threading
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from structdb.web.app import create_app
from structdb.web.templating import standalone_page
from tests.conftest import unavailable
from tests.documents import add, document
from tests.web.support import MARKUP, ODD_KEY

OFFLINE = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
OFFLINE += ["--disable-component-update", "--disable-sync"]
ACT = "/document?key=32099R0001&language=en&method=lead&compare=lead-articles&budget=2&unit=sentences"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        unavailable("no Chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Serves a store and gives a tab on it."""
    problems, endings = [], []

    def open_tab(store, **options):
        server = make_server("127.0.0.1", 0, create_app(store, "127.0.0.1"), threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        page = browser.new_page(base_url=base, **options)
        endings.extend([page.context.close, server.shutdown, server.server_close])

        def on_console(message):
            # Chromium logs the status of an error page itself.
            if not (message.location["url"].endswith("expected") and "status of 4" in message.text):
                problems.append(message.text)

        page.on("console", on_console)
        page.on("pageerror", problems.append)
        page.on("request", lambda sent: sent.url.startswith((base, "file:")) or problems.append(sent.url))
        return page

    yield open_tab
    for end in endings:
        end()
    assert problems == []


def style(page, selector, name, pseudo=None):
    script = "(node, [name, pseudo]) => getComputedStyle(node, pseudo)[name]"
    return page.locator(selector).first.evaluate(script, [name, pseudo])


def test_from_the_library_through_every_page(visit, duck_library):
    page = visit(duck_library)
    page.goto("/")
    page.get_by_label("Title or key").fill("harbour")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("1 document")
    page.get_by_role("link", name="Regulation on harbour dues").click()
    for name, value in {"method": "lead", "compare": "oracle", "unit": "sentences", "shade": "tfidf"}.items():
        page.select_option(f"[name={name}]", value)
    page.fill("[name=budget]", "1")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("mark.a")).to_have_text("Harbour fees differ between the ports.")
    page.click("#s1")
    expect(page.locator("#inspector")).to_contain_text("Chosen by lead")
    page.reload()  # the URL holds all of it
    expect(page.locator("#inspector")).to_contain_text("Chosen by lead")
    expect(page.locator(".shaded mark.b")).to_have_count(1)

    page.get_by_role("link", name="Concordance").click()
    page.get_by_label("Word or phrase").fill("rescue boats")
    page.keyboard.press("Enter")
    page.click(".kwic a")
    expect(page.locator(".selected")).to_have_text("Rescue boats pay no fees at all.")

    page.get_by_role("link", name="Runs").click()
    page.get_by_role("link", name="Run 1").click()
    page.get_by_role("link", name="oracle").click()
    page.locator("#won a").first.click()
    expect(page.locator(".cards .panel")).to_have_count(3)

    page.get_by_role("link", name="SQL").click()
    page.get_by_label("Query").fill("SELECT count(*) AS n FROM document")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".rows td")).to_have_text("5")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.path().read_text("utf-8-sig") == "n\n5\n"


def test_markup_stays_text_even_without_the_content_policy(visit, duck_library, tmp_path):
    page = visit(duck_library, bypass_csp=True)
    (item,) = {row["item"] for row in duck_library.run_summaries(1) if row["key"] == ODD_KEY}
    (saved := tmp_path / "page.html").write_text(standalone_page(duck_library.highlight(ODD_KEY)), "utf-8")

    def check(url, selector):
        page.goto(url)
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        assert page.evaluate("[window.ran, document.querySelectorAll('img, body script').length]") == [
            None,
            0,
        ]

    check("/?" + urlencode({"q": MARKUP}), ".documents")
    check("/search?" + urlencode({"q": MARKUP}), ".kwic mark")
    check("/runs/1/item?" + urlencode({"item": item}), ".cards")
    check("/sql?" + urlencode({"q": f"SELECT title FROM document -- {MARKUP}"}), ".rows")
    check(saved.as_uri(), ".text")
    check("/document?" + urlencode({"key": ODD_KEY, "compare": "lead", "s": 3}), "#inspector")
    assert page.title().startswith("</title></textarea><script>")
    expect(page.locator(".text")).to_contain_text("{{ 7 * 7 }}")
    check("/document?" + urlencode({"key": MARKUP, "as": "expected"}), "#message")


def test_a_document_is_read_by_keyboard_and_without_colour(visit, duck_library):
    page = visit(duck_library)
    page.goto(ACT)
    marks = ["mark.a:not(.b)", "mark.b:not(.a)", "mark.a.b"]
    assert [style(page, mark, "content", "::before") for mark in marks] == ['"A"', '"B"', '"A B"']
    assert len({style(page, mark, "textDecorationStyle") for mark in marks}) == 3
    page.keyboard.press("Tab")
    expect(page.get_by_text("Skip to the content")).to_be_focused()
    for key, sentence in (("n", 1), ("n", 4), ("j", 5), ("j", 6), ("p", 5), ("k", 4)):
        page.keyboard.press(key)
        expect(page.locator(f"#s{sentence}")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#inspector h2")).to_have_text("Article 1(1)")
    page.keyboard.press("Escape")
    expect(page.locator("#inspector")).to_be_hidden()
    expect(page.locator("#s4")).to_be_focused()


def test_new_settings_keep_the_readers_place(visit, duck):
    add(duck, document(*(f"Rule {i} holds." if i % 100 else f"# Part {i}" for i in range(200))))
    page = visit(duck)
    page.goto("/document?key=doc&method=lead")
    page.locator("#s150").scroll_into_view_if_needed()
    page.select_option("[name=shade]", "tfidf")
    page.get_by_role("button", name="Apply").click()
    expect(page).to_have_url(re.compile("shade=tfidf"))
    expect(page.locator(".shaded #s150")).to_be_in_viewport()
    expect(page.locator(".outline [aria-current]")).to_have_text("Part 100")


def test_every_page_fits_a_narrow_dark_screen(visit, duck_library):
    page = visit(duck_library, viewport={"width": 360, "height": 700}, color_scheme="dark")
    urls = ["/", ACT, "/document?key=summary:fees", "/search?q=fee", "/runs", "/runs/1?method=oracle"]
    urls += [
        "/runs/1/item?item=10.1/bees@en",
        "/sql?q=SELECT+*+FROM+sentences",
        "/sql?q=expected",
        "/expected",
    ]
    for url in urls:
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, url
        paper, ink = (re.findall(r"\d+", style(page, "body", name)) for name in ("backgroundColor", "color"))
        assert max(map(int, paper)) < 60 and min(map(int, ink)) > 200


def test_the_keys_reach_highlights_in_other_parts(visit, duck, monkeypatch):
    monkeypatch.setattr("structdb.web.layout.PAGE_SENTENCES", 2)
    add(duck, document("# One", "Fees are due.", "# Two", "Ships must pay.", key="doc"))
    page = visit(duck)
    page.goto("/document?key=doc&method=lead")
    for key, sentence in (("n", "Fees are due."), ("N", "Ships must pay."), ("p", "Fees are due.")):
        page.keyboard.press(key)
        expect(page.locator(".selected")).to_have_text(sentence)
    page.locator(".side li > p", has_text="Ships must pay.").click()
    expect(page.locator(".selected")).to_have_text("Ships must pay.")
    page.select_option("[name=unit]", "percent")
    expect(page.locator("[name=budget]")).to_have_value("10")
