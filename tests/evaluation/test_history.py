"""Whatever was done to a store before, its results are those of a fresh store in the same state."""

import random
import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest

import structdb
from structdb.metrics import registry

ACTS = [f"32099R000{n}" for n in range(1, 7)]
METRICS = "own,versioned,base,rank"
METHODS = "random,structextsum,metric:own,metric:versioned,metric:rank"
BASE = "SELECT sentence_id, {} * count(*) AS value FROM occurrences GROUP BY sentence_id"
RANK = (
    "SELECT sentence_id, row_number() OVER (PARTITION BY document_key ORDER BY value, position) AS value "
    "FROM scores WHERE metric = 'base'"
)


@dataclass
class Weighted:
    """A metric whose state is in an object, where nothing shows that it has changed."""

    weight: int = 1

    def __call__(self, view):
        return self.weight * view.length


@dataclass
class Machine:
    """Each step changes the store, and the plain record of what the store should then hold."""

    store: structdb.Store
    examples: Path
    folder: Path
    draw: random.Random
    files: dict[str, Path] = field(default_factory=dict)  # by key
    links: dict[str, list[str]] = field(default_factory=dict)
    own: Weighted = field(default_factory=Weighted)
    version: int = 0
    sql_sign: int = 1

    def write(self, key, edit=None):
        name = f"{key[8:]}.summary.txt" if key.startswith("summary:") else f"{key}.html"
        text = (self.examples / "acts" / name).read_text("utf-8")
        self.files[key] = self.folder / name
        self.files[key].write_text(re.sub(" (must|shall) ", edit or r"\g<0>", text), "utf-8")
        self.links.pop(key, None)
        return self.files[key]

    def load(self):
        absent = [key for act in ACTS for key in (act, f"summary:{act}") if key not in self.files]
        self.draw.shuffle(absent)
        assert not self.store.load([*self.files.values(), *map(self.write, absent)]).refused

    def replace(self):
        keys = self.draw.sample(sorted(self.files), 2)
        paths = [self.write(key, rf" \1 word{self.draw.randrange(10**6)} ") for key in keys]
        assert len(self.store.load(paths, replace=True).replaced) == 2

    def link(self):
        page = self.draw.choice([key for key in sorted(self.files) if key.startswith("summary:")])
        # Often it keeps its first act, under which its scores are stored.
        acts = [self.draw.choice([page[8:], *self.draw.sample(ACTS, 1)]), self.draw.choice(ACTS)]
        self.links[page] = self.store.link(page, acts)

    def remove(self):
        key = self.draw.choice(sorted(self.files))
        self.store.remove(key)
        del self.files[key]
        self.links.pop(key, None)

    def edit_python(self):
        self.own.weight *= -1
        self.version += 1
        factor = (-1) ** self.version
        structdb.metric("versioned", version=self.version)(lambda view: factor * view.term_length)

    def edit_sql(self):
        self.sql_sign *= -1
        self.store.score_sql(BASE.format(self.sql_sign), "base")

    def score(self):
        self.store.score(
            "own,versioned,rouge1_label,sentence_order", self.draw.choice([None, self.acts()[:2]])
        )

    def experiment(self):
        self.store.experiment(methods=self.draw.choice(["random,metric:versioned", "metric:own"]), folds=2)

    def acts(self):
        return [key for key in ACTS if key in self.files]

    def results(self, store):
        result = store.experiment(methods=METHODS, folds=2)
        matrix = store.features(self.acts(), f"{METRICS},rouge1_label").sort_values(["key", "position"])
        # The version of a metric that has none is new each time.
        figures = {**result.to_dict(), "signature": re.sub(r"own@[^,|]*", "", result.signature)}
        return (
            figures,
            result.per_item.to_csv(),
            list(store.run_summaries(result.run)),
            matrix.to_csv(index=False),
        )

    def compare(self, fresh):
        fresh.load(sorted(self.files.values()))
        for page, works in self.links.items():
            fresh.link(page, works)
        fresh.score_sql(BASE.format(self.sql_sign), "base")
        fresh.score_sql(RANK, "rank")
        assert self.results(self.store) == self.results(fresh)


def walk(store, fresh_store, examples, folder, seed, rounds):
    machine = Machine(store, examples, folder, random.Random(seed))
    structdb.metric("own")(machine.own)
    machine.edit_python()
    machine.load()
    machine.edit_sql()
    store.score_sql(RANK, "rank")
    machine.results(store)
    steps = ["load", "replace", "link", "remove", "edit_python", "edit_sql", "score", "experiment"]
    for _ in range(rounds):
        machine.draw.shuffle(steps)
        for step in steps:
            getattr(machine, step)()
        machine.compare(fresh_store())
    assert not store.check()


@pytest.mark.filterwarnings("ignore::structdb.errors.Note")
def test_a_store_with_a_history_gives_the_results_of_a_fresh_one(
    store, engine, new_target, examples, tmp_path, monkeypatch
):
    monkeypatch.setattr(registry, "_METRICS", dict(registry.all_metrics()))
    walk(store, lambda: structdb.open(new_target("duckdb")), examples, tmp_path, seed=engine, rounds=2)
