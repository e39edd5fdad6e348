"""What must not grow with the corpus. scripts/benchmarks/scale.py measures whole commands."""

import tracemalloc

import pytest

import structdb
from structdb.evaluation.corpus import Corpus
from structdb.store.engines.duck import DuckConnection
from structdb.summarizers.learned import trainer
from tests.reliability.support import articles


@pytest.fixture(scope="module")
def corpus_of_32(tmp_path_factory):
    folder = tmp_path_factory.mktemp("growth")
    store = structdb.open(folder / "store.duckdb")
    store.load(articles(folder / "files", 32))
    return store


def test_training_structextsum_holds_one_batch_at_a_time(corpus_of_32, small_batches, tmp_path):
    def peak(items):
        tracemalloc.start()
        try:
            corpus_of_32.train("structextsum", limit=items)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    corpus_of_32.train("structextsum")  # imports and caches
    assert peak(32) < 1.5 * peak(4)


def test_the_learned_method_trains_on_a_bounded_sample(corpus_of_32, monkeypatch):
    read, passes = [], Corpus.map

    def noting(corpus, function, items=None, **options):
        read.extend(corpus.items if items is None else items)
        return passes(corpus, function, items, **options)

    monkeypatch.setattr(Corpus, "map", noting)
    monkeypatch.setattr(trainer, "MAX_WORDS", 4000)
    corpus_of_32.train("learned")
    assert 2000 < sum(item.words for item in set(read)) <= 4000


def test_replacing_reads_all_occurrences_once_however_many_batches(
    duck, tmp_path, small_batches, monkeypatch
):
    duck.load(articles(tmp_path / "old", 6))
    queries, arrow = [], DuckConnection.arrow
    monkeypatch.setattr(
        DuckConnection, "arrow", lambda db, sql, *a, **k: queries.append(sql) or arrow(db, sql, *a, **k)
    )
    assert len(duck.load(articles(tmp_path / "new", 6, edition=1), replace=True).replaced) == 6
    assert len([sql for sql in queries if "token_sentence" in sql]) == 1
