"""The encoder is a tiny BERT with random weights, so nothing is downloaded."""

import pytest

from structdb.errors import Note
from tests.documents import add, document
from tests.metrics.test_embeddings import save_bert

MEASURES = ["bertscore_precision", "bertscore_recall", "bertscore"]


def test_bertscore_is_that_of_the_authors_package(duck, tmp_path):
    (folder := tmp_path / "tiny").mkdir()
    encoder = save_bert(folder, 0)
    peer = pytest.importorskip("bert_score")
    reference = "Fees are due in May."
    texts = {"near": "Pay fees. Do it by May.", "same": reference, "long": "Every vessel pays a fee. " * 9}
    add(duck, document("Vessels pay their fees in May each year.", abstract=reference))
    records = [
        {"key": "doc", "method": name, "summary": text} for name, text in (texts | {"none": ""}).items()
    ]
    with pytest.warns(Note, match="first 64 tokens"):
        table = duck.evaluate(records, methods=[], measures=MEASURES, encoder=encoder).table[MEASURES]
    scorer = peer.BERTScorer(model_type=encoder, num_layers=1)
    scorer._tokenizer.model_max_length = 64
    for name, text in texts.items():
        expected = [float(score) for score in scorer.score([text], [reference])]
        assert table.loc[name].tolist() == pytest.approx(expected, abs=1e-5)
    assert not table.loc["none"].any()
