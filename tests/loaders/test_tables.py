"""Tables and data sets, in files and in memory."""

import csv
import gzip
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import structdb
from structdb.errors import UsageError
from structdb.loaders.csv_table import cell_value

ROWS = [
    {
        "id": "z",
        "text": 'Bees fly in April; they say "hello".\n\nThey rest, in the cold.',
        "summary": "Bees fly.",
    },
    {"id": "007", "text": "Ants dig all year. They are never at rest.", "summary": "Ants dig."},
]
STORED = [
    *(("z", "Bees fly."), ("z", 'Bees fly in April; they say "hello".'), ("z", "They rest, in the cold.")),
    *(("007", "Ants dig."), ("007", "Ants dig all year."), ("007", "They are never at rest.")),
]
GIVEN = ["as shown by lee et al . in 2005 , it fell . Then it rose .", "it was seen by dr . ray", "no more ."]


@pytest.fixture
def store():
    return structdb.open(":memory:")


def sentences(store):
    query = "SELECT d.key, s.text FROM sentence s JOIN document d ON d.id = s.document_id ORDER BY s.id"
    return list(store.sql(query).itertuples(index=False, name=None))


def abstracts(store):
    return store.sql("SELECT words FROM section WHERE kind = 'abstract' ORDER BY id").words.tolist()


def write_lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def dataset(rows, **options):
    return pytest.importorskip("datasets").Dataset.from_list(rows, **options)


@pytest.mark.parametrize(
    "form",
    [list, iter, pd.DataFrame, pa.Table.from_pylist, dataset, lambda r: pd.DataFrame(r).to_dict("list")],
)
def test_rows_in_memory_load_in_order(store, form):
    report = store.load(form(ROWS), language="en")
    assert sentences(store) == STORED
    assert report.read_as == {'"text" as the text, "summary" as the summary, "id" as the key': 2}
    assert len(store.load(form(ROWS), language="en").unchanged) == 2


@pytest.mark.parametrize(
    ("name", "above", "options"),
    [
        ("a.csv", "", {}),
        ("a.CSV", "Our corpus\n\n", {"sep": ";", "lineterminator": "\r\n"}),
        ("a.csv", "\ufeffsep=;\n", {"sep": ";", "quoting": csv.QUOTE_ALL}),
        ("a.tsv", "", {"sep": "\t"}),
        ("a.csv.gz", "", {}),
    ],
)
def test_csv_as_it_is_saved(store, tmp_path, name, above, options):
    data = (above + pd.DataFrame(ROWS).rename(columns=str.title).to_csv(**options) + "\n").encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    assert not store.load(tmp_path / name, language="en").refused
    assert sentences(store) == STORED


def test_parquet_loads_and_a_cut_one_is_refused(store, tmp_path):
    path = tmp_path / "a.parquet"
    pd.DataFrame(ROWS).assign(image=b"\xff").to_parquet(path)
    store.load(path, language="en")
    assert sentences(store) == STORED
    path.write_bytes(path.read_bytes()[:-20])
    assert "cut short" in store.load(path, language="en").refused[0].reason


def test_a_bad_row_is_named_and_the_rest_load(store, tmp_path):
    (tmp_path / "a.csv").write_text("text,summary\nBees fly, mostly.,Bees.\n,Nothing.\nAnts dig.,Ants.\n")
    report = store.load(tmp_path / "a.csv", language="en")
    assert report.loaded == [("a-2", "en")]
    assert [problem.name[-7:] for problem in report.refused] == ["a.csv:2", "a.csv:3"]


def test_rows_without_ids_join_back_by_the_index_and_equal_rows_stay(store):
    frame = pd.DataFrame(
        {"text": ["Bees fly.", "Bees fly.", None], "summary": [np.nan, pd.NA, "x"]}, [9, 4, 6]
    )
    report = store.load(frame, language="en")
    assert store.features(metrics="word_count").key.tolist() == ["9", "4"]
    assert [problem.name for problem in report.refused] == ["row 2"]
    assert abstracts(store) == []


def test_splits_without_ids_do_not_clash(store):
    for split in ("train", "test"):
        store.load(dataset([{"text": f"Bees {split}."}], split=split), language="en")
    assert sorted(store.list().key) == ["test-0", "train-0"]


def test_other_columns_can_be_named(store):
    frame = pd.DataFrame(
        [{"text": "Wrong.", "Case No": 7, "Ruling": "It is so.", "a": "So.", "b": "Just so."}]
    )
    with pytest.raises(UsageError, match=r"no text field.*ruling.*columns="):
        store.load(frame.drop(columns="text"))
    with pytest.raises(UsageError, match='no field "rulings"'):
        store.load(frame, columns={"text": "rulings"})
    store.load(frame, language="en", columns={"text": "ruling", "key": "Case No", "references": ["a", "b"]})
    assert sentences(store) == [("7", "So."), ("7", "Just so."), ("7", "It is so.")]
    assert abstracts(store) == [1, 2]


@pytest.mark.parametrize("format", ["markdown", "cohan"])
def test_given_sentences_stay_as_given_through_an_export(store, tmp_path, format):
    store.load([{"id": "a", "text": GIVEN, "summary": ["it fell . It rose ."]}], language="en")
    store.export(format, tmp_path / "out")
    again = structdb.open(":memory:")
    again.load(tmp_path / "out", language="en")
    for one in (store, again):
        assert one.features(metrics="word_count").text.tolist() == GIVEN


def test_a_list_is_several_references_only_in_scitldr_or_when_named_so(store, tmp_path):
    record = {"source": GIVEN, "target": ["It fell.", "It fell and rose."]}
    report = store.load(write_lines(tmp_path / "a.jsonl", record | {"paper_id": "p1"}), language="en")
    assert (report.loaded, abstracts(store)) == ([("p1", "en")], [2, 4])
    assert '"target" as separate references' in str(report)
    report = store.load(write_lines(tmp_path / "b.jsonl", record), language="en")
    assert abstracts(store)[2:] == [6]
    assert '"target" as the sentences of one summary' in str(report)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(min_codepoint=1, codec="utf-8")), max_size=4))
def test_a_list_in_a_cell_is_read_however_it_was_written(items):
    for written in (str(items), json.dumps(items), str(np.array(items, object))):
        assert cell_value(written) == items
