import pandas as pd
import pytest

from tests.documents import add, document
from tests.export.test_documents import ARTICLE, BODY


@pytest.mark.parametrize(("format", "read"), [("csv", pd.read_csv), ("parquet", pd.read_parquet)])
def test_pandas_reads_the_matrix(small, tmp_path, format, read):
    frame = read(
        small.export(format, tmp_path / f"out.{format}", metrics="sentence_order,rouge1_recall").path
    )
    assert list(frame)[:6] == ["collection", "key", "language", "position", "path", "text"]
    assert frame["key"].tolist() == [ARTICLE] * 4 + ["32030R0001"] * 4 + ["32030R0002"]
    assert frame["sentence_order"].tolist() == [0.25, 0.5, 0.75, 1] * 2 + [1]
    assert frame["rouge1_recall"][3] == pytest.approx(6 / 9)
    assert frame["rouge1_recall"].isna().tolist() == [False] * 8 + [True]


def test_parquet_keeps_the_text_and_every_default_metric(small, tmp_path):
    frame = pd.read_parquet(small.export("parquet", tmp_path / "out.parquet", ARTICLE).path)
    assert frame["text"].tolist() == BODY
    pd.testing.assert_frame_equal(
        frame.drop(columns="collection"), small.features(ARTICLE), check_dtype=False
    )


def test_text_that_a_spreadsheet_would_run_stays_text(duck, tmp_path):
    lines = ["=1+1 is two", "+44 is a code", "-3 is cold", "@home is here", 'He said "a = b", then left']
    add(duck, document("# =cmd", *lines, key="=key"))
    frame = pd.read_csv(duck.export("csv", tmp_path / "out.csv", metrics="tfidf").path)
    assert frame["text"].tolist() == [*(f"'{line}" for line in lines[:4]), lines[4]]
    assert (frame["key"][0], frame["path"][0]) == ("'=key", "'=cmd")
