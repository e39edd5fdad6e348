"""The encoder is a tiny BERT with random weights, so nothing is downloaded."""

import shutil
import string
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from structdb.errors import StructdbError
from structdb.metrics import embeddings
from structdb.metrics.embeddings import embed
from structdb.summarizers.registry import Settings, get_method
from structdb.summarizers.selection import Budget
from tests.documents import add, document, view_of
from tests.metrics.generated import VIEWS, long_tree, tagged_view

TEXTS = ["Fees are due.", "The crew of a vessel pays every port that it enters.", "Fees are due.", "Tax"]


def save_bert(folder, seed):
    torch = pytest.importorskip("torch")
    pytest.importorskip("sentence_transformers")
    from transformers import BertConfig, BertModel, BertTokenizerFast

    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    torch.manual_seed(seed)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=64, **sizes)).save_pretrained(folder)
    BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return save_bert(tmp_path_factory.mktemp("bert"), 0)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STRUCTDB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def mean_pooled(texts, folder):
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    means = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in texts]
    return np.array([(mean / mean.norm()).detach().numpy() for mean in means])


def kmeans(view, **budget):
    return get_method("bert-kmeans").select(view, Budget(**budget), Settings(explain=True))


def test_a_plain_bert_is_mean_pooled(bert):
    assert embed(TEXTS, bert) == pytest.approx(mean_pooled(TEXTS, bert), abs=1e-5)


def test_semantic_metrics_are_cosines(bert):
    view, untitled = view_of(*TEXTS, title="Port fees"), view_of(*TEXTS)
    view.encoder = untitled.encoder = bert
    *vectors, title = mean_pooled([*TEXTS, "Port fees"], bert)
    centroid = sum(vectors) / np.linalg.norm(sum(vectors))
    assert view.metric("semantic_centroid") == pytest.approx([v @ centroid for v in vectors], abs=1e-5)
    assert view.metric("semantic_title") == pytest.approx([v @ title for v in vectors], abs=1e-5)
    assert not untitled.metric("semantic_title").any()


def test_cached_vectors_need_no_model(bert, monkeypatch):
    first = embed(TEXTS, bert)
    monkeypatch.delattr(embeddings, "_load")
    assert (embed(TEXTS[::-1], bert) == first[::-1]).all()


def test_a_retrained_folder_gets_new_vectors(bert, tmp_path):
    folder = shutil.copytree(bert, tmp_path / "model")
    before = embed(TEXTS, str(folder))
    after = embed(TEXTS, save_bert(folder, 1))
    assert after == pytest.approx(mean_pooled(TEXTS, folder), abs=1e-5)
    assert after != pytest.approx(before, abs=1e-2)


def test_a_new_revision_of_a_name_without_its_organisation_gets_new_values(duck, tmp_path, monkeypatch):
    constants = pytest.importorskip("huggingface_hub.constants")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    repository = tmp_path / "hub" / "models--sentence-transformers--tiny"
    (repository / "refs").mkdir(parents=True)
    add(duck, document("Fees are due.", title="Fees"))
    for revision, sentence, cosine in (("a" * 40, [1, 0], 1), ("b" * 40, [0, 1], 0)):
        (repository / "snapshots" / revision).mkdir(parents=True)
        (repository / "snapshots" / revision / "config.json").write_text("{}")
        (repository / "refs" / "main").write_text(revision)
        vectors = {"Fees": [1, 0], "Fees are due.": sentence}
        model = SimpleNamespace(encode=lambda texts, of=vectors, **_: np.array([of[text] for text in texts]))
        monkeypatch.setattr(embeddings, "_load", lambda name, identity, model=model: (model, identity))
        duck.score("semantic_title", encoder="tiny")
        assert list(duck.sql("SELECT value FROM scores").value) == [cosine]


def test_writers_that_race_agree(bert, monkeypatch):
    class Noisy:
        def encode(self, texts, **options):
            return np.random.default_rng().random((len(texts), 4))

    monkeypatch.setattr(embeddings, "_load", lambda name, identity: (Noisy(), identity))
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(embed, [list(map(str, range(1500)))] * 4, [bert] * 4)
    assert all((other == first).all() for other in others)


def test_bad_encoders_and_caches_are_named(bert, tmp_path, cache):
    with pytest.raises(StructdbError, match="neither a folder nor"):
        embed(TEXTS, str(tmp_path / "missing"))
    (tmp_path / "empty").mkdir()
    with pytest.raises(StructdbError, match="Cannot load the encoder"):
        embed(TEXTS, str(tmp_path / "empty"))
    for path in cache.rglob("*.sqlite"):
        path.write_text("not a database " * 100)
    with pytest.raises(StructdbError, match="STRUCTDB_CACHE"):
        embed(TEXTS, str(tmp_path / "empty"))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(StructdbError, match=r"\[embeddings\]"):
        kmeans(view_of(*TEXTS), sentences=1)


def test_listing_metrics_imports_nothing_heavy():
    code = (
        "import sys; from structdb.metrics.registry import all_metrics; all_metrics();"
        "print(sorted({'torch', 'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_kmeans_takes_the_middle_of_each_cluster(monkeypatch):
    points = [[50, 0], [0, 1], [51, 0], [0, 2], [0, 3], [52, 0], [0, 2.5]]
    monkeypatch.setattr(embeddings, "embed", lambda texts, encoder: np.array(points))
    view = view_of(*(f"Fee {n} stands." for n in range(7)))
    assert kmeans(view, sentences=2).chosen == kmeans(view, words=6).chosen == [3, 2]
    assert "cluster 1 (size 4), place 1" in kmeans(view, sentences=2).reasons[3]


@pytest.mark.parametrize("view", VIEWS, ids=str)
@pytest.mark.filterwarnings("ignore:A document with no text")
def test_kmeans_gives_exactly_k_under_every_view(bert, view):
    short = [[], ["Tax"], ["* * *"], ["Fees are due."] * 5]
    for tree in [long_tree(20), *(document("# Article 1", *lines) for lines in short)]:
        viewed = tagged_view(tree, view)
        viewed.encoder = bert
        chosen = kmeans(viewed, sentences=3).chosen
        assert len(chosen) == min(3, len(set(viewed.text)))
        assert chosen == kmeans(viewed, sentences=3).chosen
        assert len(viewed.metric("semantic_centroid")) == len(viewed)
