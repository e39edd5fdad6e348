"""What every format promises: repeatable, complete, inside its folder, and overwriting nothing unasked."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structdb.errors import Note, NotFound, StructdbError, UsageError
from structdb.export.formats.text import Text
from structdb.export.names import file_names
from structdb.export.registry import Record, all_formats
from structdb.export.splits import parse_shares, split_records
from tests.documents import add, document, summary_page
from tests.export.conftest import files, json_lines, library


def test_every_format_gives_the_same_bytes_whatever_the_engine_and_load_order(small, store, tmp_path):
    for each in reversed(library()):
        add(store, each)
    store.score()
    for format in all_formats():
        first, second = (s.export(format, tmp_path / f"{format}{n}") for n, s in enumerate((small, store)))
        assert files(first.path) == files(second.path) != {}, format


def test_exports_leave_the_stores_file_as_it_was(small, tmp_path):
    before = small.database.path.read_bytes()
    for format in all_formats():
        small.export(format, tmp_path / format)
    with pytest.raises(UsageError, match="is a store"):
        small.export("csv", small.database.path, overwrite=True)
    assert small.database.path.read_bytes() == before


@pytest.mark.parametrize(("format", "name"), [("cohan", "out.jsonl"), ("text", "out/32030R0001.en.txt")])
def test_nothing_is_overwritten_unasked(small, tmp_path, format, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    out = tmp_path / name.split("/")[0]
    with pytest.raises(StructdbError, match="--overwrite"):
        small.export(format, out)
    assert files(tmp_path) == {name: b"mine"}
    small.export(format, out, overwrite=True)
    assert "yearly fee" in (tmp_path / name).read_text()


@pytest.mark.parametrize("out", ["folder", "file.txt"])
def test_an_interrupted_export_leaves_nothing(small, tmp_path, monkeypatch, out):
    def render(self, passage, record):
        if record.key == "32030R0002":
            raise KeyboardInterrupt
        return "text"

    monkeypatch.setattr(Text, "render", render)
    with pytest.raises(KeyboardInterrupt):
        small.export("text", tmp_path / out)
    assert list(tmp_path.iterdir()) == []


def test_keys_neither_escape_the_folder_nor_collide(duck, tmp_path):
    keys = ["../../up", "/root", "a/b", "a_b", "A_B", "..", "CON", "c:\\d", "я" * 200, "я" * 201, "-rf"]
    add(duck, *(document(f"Text {n}.", key=key) for n, key in enumerate(keys)))
    add(duck, document("Another copy.", key="a/b"), collection="other")
    written = files(duck.export("text", tmp_path / "deep" / "out").path.parent)
    assert len(set(written.values())) == len({name.lower() for name in written}) == len(keys) + 1
    assert all(name.count("/") == 1 and name[4] not in ".-" for name in written)
    assert "out/_CON.en.txt" in written


@given(st.sets(st.text(st.sampled_from("aAßsSıIi./\\~_ éÉe\u0301") | st.characters(codec="utf-8"))))
def test_file_names_differ_on_a_disk_that_ignores_case_and_composition(keys):
    names = file_names({key: key for key in keys}).values()
    assert len({unicodedata.normalize("NFD", name).upper().lower() for name in names}) == len(keys)
    assert all(0 < len(name.encode()) < 200 and not set(name) & set('/\\:*?"<>| \0') for name in names)


def test_a_split_has_the_shares_asked_for_and_follows_the_seed():
    groups = {Record(str(n), "", "en", ()): str(n) for n in range(200)}
    first, second = (split_records(groups, parse_shares("80/15/5"), seed) for seed in (0, 1))
    assert sorted(record for part in first.values() for record in part) == sorted(groups)
    assert split_records(dict(reversed(groups.items())), parse_shares([0.8, 0.15, 0.05]), 0) == first
    assert {part: len(members) for part, members in first.items()} == {
        "train": 160,
        "validation": 30,
        "test": 10,
    }
    assert first["test"] != second["test"]


def test_translations_and_summaries_stay_with_their_act(duck, tmp_path):
    for key in "ABCD":
        acts = (document(f"Act {key} says much.", key=key, kind="act", language=c) for c in ("en", "de"))
        add(duck, *acts, *(summary_page(key, [key], f"{key} says.", code) for code in ("en", "de")))
    duck.export("cohan", tmp_path / "items", split="75,25")
    (key,) = {row["article_id"][-4] for row in json_lines(tmp_path / "items" / "test.jsonl")}
    assert key not in {row["article_id"][-4] for row in json_lines(tmp_path / "items" / "train.jsonl")}
    test = files(duck.export("text", tmp_path / "texts", split="75,25").path / "test")
    assert len(test) == 4 and len({name[-8] for name in test}) == 1


def test_overwriting_never_mixes_two_splits(small, tmp_path):
    small.export("story", tmp_path / "out", split="50,50")
    before = files(tmp_path)
    small.export("story", tmp_path / "out", split="50,50", overwrite=True)
    with pytest.raises(StructdbError, match="would be taken for part of this export"):
        small.export("story", tmp_path / "out", split="100,0", overwrite=True)
    assert files(tmp_path) == before


def test_an_empty_part_is_noted(small, tmp_path):
    with pytest.warns(Note, match="too few works for a test part"):
        report = small.export("cohan", tmp_path / "out", split="80,10,10")
    assert report.parts == {"train": 1, "validation": 1, "test": 0}


@pytest.mark.parametrize(
    ("format", "out", "options", "error", "message"),
    [
        ("docx", "out", {}, UsageError, "Choose from: cohan"),
        ("markdown", "out", {"terms": "stem"}, UsageError, "--terms does not apply to markdown"),
        ("text", "out", {"colour": 1}, UsageError, "Unknown option: colour"),
        ("text", "out", {"seed": 1}, UsageError, "goes with --split"),
        ("text", "out", {"split": "80,30"}, UsageError, "add up to 100"),
        ("text", "out", {"split": "nan,1"}, UsageError, "add up to 100"),
        ("cohan", "out.jsonl", {"split": "80,20"}, UsageError, "is a folder"),
        ("cohan", "out.json", {"split": "80,20"}, UsageError, "is a folder"),
        ("csv", "out.PARQUET", {}, UsageError, "writes .csv files"),
        ("text", "out.md", {}, UsageError, "writes .txt files"),
        ("markdown", "out.md", {}, UsageError, "Name a folder, or one key"),
        ("text", "out", {"keys": "nothing"}, NotFound, "No stored document has the key"),
        ("text", "out", {"language": "bg"}, NotFound, "No stored document matches"),
        ("cohan", "out", {"keys": "32030R0002"}, StructdbError, r"Skipped \(no summary: 1\)"),
        ("sentences", "out", {"pos": "NOUN"}, StructdbError, "no parts of speech"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(small, tmp_path, format, out, options, error, message):
    with pytest.raises(error, match=message):
        small.export(format, tmp_path / out, **options)
    assert list(tmp_path.iterdir()) == []


def test_the_command_reports_what_it_wrote_and_skipped(small, run, tmp_path):
    out = tmp_path / "out"
    result = run(
        "export", "Text", "--out", out, "--kind", "act", "--sections", "annex", "--db", small.database
    )
    assert (result.exit_code, result.stdout) == (0, f"Wrote 1 document to {out} as text; 1 skipped.\n")
    assert result.stderr == "Skipped (no text under this view): 32030R0002@en\n"


def test_every_format_is_in_the_help_and_the_manual(run, examples):
    help, manual = (
        run("export", "--help").stdout,
        (examples.parent / "docs" / "exports.md").read_text("utf-8"),
    )
    assert [name for name in all_formats() if f"  {name} " not in help or f"| `{name}` |" not in manual] == []
