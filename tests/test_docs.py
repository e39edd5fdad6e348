"""The manual's examples run, its links lead somewhere, and nothing ships undocumented."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from structdb.cli import cli
from structdb.models import metadata

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    return re.findall(rf"^```({'|'.join(languages)})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sh", "python")], ids=lambda p: p.name
)
def test_a_pages_examples_run_in_order(page, examples, tmp_path, monkeypatch):
    monkeypatch.delenv("STRUCTDB_DB")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    shutil.copytree(examples, tmp_path / "examples")
    steps = []
    for language, code in blocks(page, "sh", "python"):
        if language == "python" and steps and steps[-1][0] == "python":
            steps[-1][1] += code  # consecutive blocks share their variables
        else:
            steps.append([language, code])
    for language, code in steps:
        (script := tmp_path / f"step.{language}").write_text(code, "utf-8")
        program = [sys.executable] if language == "python" else ["bash", "-e"]
        done = subprocess.run([*program, script], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"


def test_each_cookbook_query_has_one_answer_on_both_engines(store, duck, examples):
    queries = [code for _, code in blocks(ROOT / "docs" / "cookbook.md", "sql")]
    assert len(queries) >= 12
    for each in (store, duck):
        each.experiment(examples, folds=3)
    for query in queries:
        answer = store.sql(query)
        assert len(answer), query
        assert answer.round(6).values.tolist() == duck.sql(query).round(6).values.tolist(), query


def test_the_generated_reference_is_current():
    done = subprocess.run(
        [sys.executable, ROOT / "scripts" / "update_docs.py", "--check"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_every_command_shows_an_example():
    for name, command in cli.commands.items():
        for leaf in getattr(command, "commands", {name: command}).values():
            assert f"structdb {name}" in leaf.help, name


def test_every_table_and_column_is_in_the_schema_page():
    page = (ROOT / "docs" / "schema.md").read_text("utf-8")
    for table in metadata.tables.values():
        (row,) = re.findall(rf"^\| `{table.name}` \|.*", page, re.M)
        assert [column.name for column in table.columns if f"`{column.name}`" not in row + "`id`"] == []


def test_links_lead_to_pages_and_the_readme_lists_them_all():
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (
                    page.name
                )
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
