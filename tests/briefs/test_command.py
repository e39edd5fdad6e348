"""`structdb brief` and its formats, on files, folders and stored keys."""

import csv
import io
import json

import lxml.html
import pytest

import structdb
from structdb.briefs.compose import make_brief
from structdb.briefs.wording import cue
from structdb.text.language import LANGUAGES
from tests.documents import view_of


def test_a_stored_act_has_the_brief_of_its_file(duck, examples):
    path = examples / "acts" / "32099R0001.html"
    duck.load(path)
    assert duck.brief("32099R0001")[0].to_dict() == structdb.brief(path)[0].to_dict()


def test_json_names_its_parts_and_a_missing_file_spoils_no_other(run, examples):
    done = run("brief", examples / "acts" / "32099R0001.html", "absent", "--format", "json")
    (brief,) = json.loads(done.stdout)
    assert [part["name"] for part in brief["parts"]][:7] == [
        "purpose",
        "scope",
        "rules",
        "amounts",
        "dates",
        "changes",
        "terms",
    ]
    assert all(one["text"] and one["path"] and one["provision"] for one in brief["parts"][2]["sentences"])
    assert done.exit_code == 1
    assert "absent is not a file" in done.stderr


def test_a_folder_gives_a_row_or_a_page_for_each_file(run, examples):
    rows = list(
        csv.DictReader(
            io.StringIO(run("brief", examples / "acts", examples / "articles", "--format", "csv").stdout)
        )
    )
    assert [(bool(row["rules"]), bool(row["findings"])) for row in rows] == [(True, False)] * 6 + [
        (False, True)
    ] * 6
    page = lxml.html.fromstring(run("brief", examples / "acts", "--format", "html").stdout)
    assert len(page.xpath("//article")) == 6
    assert not page.xpath("//script | //link | //*[@src or @href]")


def test_a_documents_text_stays_text():
    text = "Type <script>alert(1)</script> or [this](http://example.org) and *wait* \x1b[2J for a while."
    brief = make_brief(view_of(text, title="<b>Hello</b>", key='"><i>'))
    for html in (brief.to_html(), brief._repr_html_()):
        page = lxml.html.fromstring(html)
        assert not page.xpath("//script | //h1/* | //i")
        assert "<script>alert(1)</script>" in page.text_content()
    assert r"\<script>alert(1)\</script> or [this\](http://example.org) and \*wait\*" in brief.to_markdown()
    assert "\x1b" not in str(brief) + brief.to_markdown()


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "oj-eli/32016R0679.en.html",
            {"rules": ["erasure"], "amounts": ["20 000 000 EUR", "4 %"], "dates": ["25 May 2018"]},
        ),
        ("oj-eli/32016R0679.fr.html", {"amounts": ["20 000 000 EUR", "4 %"], "dates": ["25 mai 2018"]}),
        ("oj-classic/32016R0679.hu.html", {"amounts": ["20 000 000 EUR"], "dates": ["2018. május 25"]}),
        ("legacy/32004R0261.en.html", {"amounts": ["EUR 250", "EUR 400", "EUR 600"], "scope": ["However"]}),
        (
            "oj-eli/32024R1689.en.html",
            {"scope": ["importers and distributors"], "amounts": ["EUR 35 000 000"]},
        ),
    ],
)
def test_real_briefs_have_what_their_readers_look_for(corpus, name, expected):
    (brief,) = structdb.brief(corpus / "eurlex" / "acts" / name)
    for heading, phrases in expected.items():
        quoted = " ".join(" ".join(sentence.text for sentence in brief[heading].sentences).split())
        assert [phrase for phrase in phrases if phrase not in quoted] == []


@pytest.mark.corpus
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_languages_cues_find_the_titles_of_a_real_act(corpus, language):
    page = lxml.html.fromstring(
        (corpus / f"eurlex/languages/gdpr-headings/toc_{language}.html").read_text("utf-8")
    )
    titles = [" ".join(text.lower().split()) for text in page.itertext()]
    topics = ("purpose", "definitions", "penalties", "dates", "changes", "procedure", "rule")
    assert [name for name in topics if not any(map(cue(language, name).search, titles))] == []
