"""A work is known by its content as well as its key."""

import json
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

import structdb
from structdb.errors import BadInput
from structdb.evaluation.works import near_copies
from structdb.summarizers.model import Model
from tests.documents import add, document, summary_page
from tests.evaluation.records import near_copy, record, text, write

SEEN, SHARED = "the model was trained on it", "shares a work with a test item"
FIXED = {"train_collection": "train", "test_collection": "test"}


def folds_of(result):
    return dict(zip(result.per_item.key, result.per_item.fold, strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_near_copies_are_those_that_comparing_all_pairs_finds(seed):
    random = np.random.default_rng(seed)
    table = random.integers(1, 2**16, (120, 128), dtype="<u2")
    table[:, random.random(128) < 0.2] = 7  # boilerplate
    table[:40][random.random((40, 128)) < 0.8] = 0  # short texts
    for row in random.integers(120, size=80):
        shared = random.random(128) < random.choice([0.2, 0.7, 1])
        table[row, shared] = table[random.integers(120), shared]
    table[:2] = 0  # no body
    agree = ((table[:, None] == table) & (table > 0)).sum(axis=2)
    own = (table[:, None] > table).sum(axis=2)
    near = (agree >= 2 * np.minimum(own, own.T)) & (4 * agree >= own + own.T) & (agree > 0)
    _, sets = connected_components(near)
    assert 20 < len(set(sets)) < 110
    assert near_copies(table.tobytes()).tolist() == [sets.tolist().index(one) for one in sets]


def test_copies_and_near_copies_share_a_fold_and_a_side_of_a_split(store, tmp_path):
    makers = {"a": record, "b": record, "c": near_copy}
    rows = [make(n, id=f"{name}{n}") for name, make in makers.items() for n in range(10)]
    store.load(write(tmp_path / "all.jsonl", rows))
    folds = folds_of(store.experiment(methods="lead", folds=5))
    assert sorted(folds.values()) == sorted([*range(5)] * 6)
    assert all(folds[f"a{n}"] == folds[f"b{n}"] == folds[f"c{n}"] for n in range(10))
    for format in ("text", "story"):
        out = store.export(format, tmp_path / format, split="50,50").path
        train, test = ({path.name[1] for path in (out / part).iterdir()} for part in ("train", "test"))
        assert (len(train), len(test), train & test) == (5, 5, set())


def test_a_text_that_is_cut_short_is_a_near_copy_but_one_that_shares_a_third_is_not(duck):
    whole = text(0, 90)
    bodies = {"whole": whole, "start": whole[:30], "other": whole[60:] + text(1, 60)}
    add(duck, *(document(*body, key=key, abstract="Words.") for key, body in bodies.items()))
    folds = folds_of(duck.experiment(methods="lead"))
    assert folds["whole"] == folds["start"] != folds["other"]


def test_pages_that_share_an_act_or_its_translation_share_a_fold(duck):
    covers = {"1": "AB", "2": "BC", "3": "C", "4": "D", "5": "E"}
    add(duck, *(document(*text(ord(key)), key=key, kind="act") for key in "ABCDE"))
    add(duck, *(summary_page(key, works, f"Page {key}.") for key, works in covers.items()))
    add(duck, document(*text(0), key="D", kind="act", language="fr"), summary_page("4", "D", "Page.", "fr"))
    rows = duck.experiment(methods="lead").per_item
    folds = sorted(sorted({item[8:] for item in items}) for _, items in rows.groupby("fold").item)
    assert folds == [["1@en", "2@en", "3@en"], ["4@en", "4@fr"], ["5@en"]]


def test_an_id_means_something_only_in_its_collection_and_a_doi_everywhere(duck, tmp_path):
    train = [*(record(n, id=n) for n in range(4)), record(4, id="10.1000/ABC")]
    test = [*(record(10 + n, id=n) for n in range(4)), record(14, id="https://doi.org/10.1000/abc")]
    duck.load(write(tmp_path / "train.jsonl", train), collection="train")
    duck.load(write(tmp_path / "test.jsonl", test), collection="test")
    result = duck.experiment(methods="structextsum", **FIXED)
    assert (result.items, result.skipped) == (5, {SHARED: 1})
    model = duck.train("structextsum", collection="train")
    result = duck.experiment(methods="structextsum", model=model, collection="test")
    assert (sorted(set(result.per_item.key)), result.skipped) == (list("0123"), {SEEN: 1})


def test_a_model_file_knows_its_texts_under_other_keys(duck, tmp_path):
    duck.load(write(tmp_path / "a.jsonl", map(record, range(4))), collection="train")
    duck.train("structextsum", tmp_path / "mine.model")
    rows = [record(0, id="copy"), near_copy(1, id="near"), record(9, id="new")]
    duck.load(write(tmp_path / "b.jsonl", rows), collection="test")
    result = duck.experiment(methods="structextsum", model=tmp_path / "mine.model", collection="test")
    assert result.skipped_items == {SEEN: ["test/copy@en", "test/near@en"]}
    with zipfile.ZipFile(tmp_path / "mine.model", "a") as archive, pytest.warns(UserWarning, match="Dupl"):
        archive.writestr("training.minhash", b"short")
    with pytest.raises(BadInput, match="damaged"):
        Model.load(tmp_path / "mine.model")


def test_a_model_file_without_minhashes_still_knows_every_key(duck, tmp_path):
    duck.load(write(tmp_path / "a.jsonl", [record(n, id=n) for n in range(3)]))
    model = duck.train("structextsum")
    Model(model.method, {**model.meta, "works": ["0", "1"]}, model.arrays).save(tmp_path / "old.model")
    assert duck.experiment(methods="structextsum", model=tmp_path / "old.model").skipped == {SEEN: 2}


@pytest.mark.corpus
def test_the_shipped_models_know_their_texts_under_other_keys(duck, corpus, tmp_path):
    with (corpus / "eur-lex-sum" / "train.jsonl").open() as file:
        rows = [json.loads(next(file)) for _ in range(3)]
    acts = [{"text": r["reference"], "summary": "Rules.", "language": "en"} for r in rows]
    articles = sorted((corpus / "plos").glob("journal.pone.01*5.xml"))[:2]
    for n, path in enumerate(articles):
        (tmp_path / f"{n}.xml").write_bytes(path.read_bytes().replace(b"10.1371/", b"10.9999/"))
    write(tmp_path / "acts.jsonl", [*acts, record(0)])
    result = duck.experiment([*tmp_path.glob("*.xml"), tmp_path / "acts.jsonl"], methods="pretrained")
    assert (result.items, result.skipped) == (1, {SEEN: 5})


def figures(folder, engine_target, name, ids, copies, methods):
    """Everything that experiments print, for one way of naming and ordering the same texts."""
    store = structdb.open(engine_target)
    for collection, numbers in (("train", range(8)), ("test", range(8, 14))):
        rows = [record(n) if ids is None else record(n, id=ids[n]) for n in numbers]
        rows.sort(key=lambda row: row.get("id", 0))
        store.load(write(folder / f"{name}-{collection}.jsonl", rows), collection=collection)
    results = [store.experiment(methods=methods, folds=3, limit=11, seed=5)]
    curve = store.curve("random,tfidf", sentences=[1, 3], limit=9).to_dict()
    if copies:
        rows = [near_copy(n) if near else record(n) for n, near in copies]
        store.load(write(folder / "copies.jsonl", rows), collection="train")
    results.append(store.experiment(methods=methods, limit=5, **FIXED))
    assert results[-1].skipped == ({SHARED: len(copies)} if copies else {})
    return curve, [{**result.to_dict(), "skipped": None} for result in results]


@pytest.fixture
def figures_for(tmp_path, new_target):
    return lambda *arguments: figures(tmp_path, new_target("duckdb"), *arguments)


def test_renaming_renumbering_and_copies_of_test_texts_change_no_figure(figures_for):
    methods = "lead,random,structextsum"
    expected = figures_for("plain", None, [], methods)

    @settings(max_examples=5, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
    @given(
        st.text("abcXYZ019_", min_size=1, max_size=8),
        st.none() | st.permutations(range(14)),
        st.lists(st.tuples(st.integers(8, 13), st.booleans()), unique=True),
    )
    def check(name, ids, copies):
        assert figures_for(name, ids, copies, methods) == expected

    check()


def test_nor_do_they_change_what_the_networks_learn(figures_for):
    changed = figures_for("other", list(range(14))[::-1], [(8, False), (9, True)], "learned")
    assert changed == figures_for("plain", None, [], "learned")
