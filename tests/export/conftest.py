import json
import shutil

import pytest

import structdb
from tests.documents import add, document, summary_page


def library():
    """An article with its abstract, an act with its summary page, and an act without one."""
    article = document(
        "# Introduction",
        "Bees visit flowers in spring. Well-known hives (p < 0.05) thrive.",
        "# Results",
        "## Yield",
        "=SUM(A1) is not a formula here. Orchards with bees set more fruit.",
        key="10.1/bees",
        kind="article",
        title="Bees & fruit",
        abstract="Orchards with bees set more fruit. Bees visit flowers.",
    )
    act = document(
        "# Preamble",
        "Fees were unclear until now.",
        "# CHAPTER I: Fees",
        "## Article 1: Payment",
        "1. Members shall pay the following:",
        "(a) a yearly fee of ten euros;",
        "# ANNEX",
        "The fees are listed here.",
        key="32030R0001",
        kind="act",
        title="On fees",
    )
    lonely = document("# Article 1", "Nobody has summarised this act.", key="32030R0002", kind="act")
    return [article, act, summary_page("fees", ["32030R0001"], "Members pay a yearly fee."), lonely]


@pytest.fixture(scope="session")
def small(tmp_path_factory, _empty_duckdb):
    """A store of `library()`. Exports only read, so tests share it."""
    store = structdb.open(shutil.copy(_empty_duckdb, tmp_path_factory.mktemp("small") / "small.duckdb"))
    add(store, *library())
    return store


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def files(path):
    """The bytes of a file, or of each file in a folder."""
    found = [path] if path.is_file() else filter(lambda p: p.is_file(), path.rglob("*"))
    return {p.relative_to(path).as_posix(): p.read_bytes() for p in found}
