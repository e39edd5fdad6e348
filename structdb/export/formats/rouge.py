"""Summaries and references for the ROUGE-1.5.5 Perl script (Lin, 2004)."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from structdb import tables
from structdb.errors import Note, UsageError
from structdb.evaluation.batch import summarize
from structdb.evaluation.experiment import choose_items
from structdb.evaluation.items import subject_of
from structdb.export.names import file_names
from structdb.export.registry import VIEW_OPTIONS, Format, Piece, Record
from structdb.export.sources import named_ids
from structdb.metrics.planning import make_plan
from structdb.metrics.scoring import read_subjects
from structdb.store import runs
from structdb.store.engines.connection import Connection
from structdb.store.run_texts import further_references, run_summaries
from structdb.summarizers.training import Example
from structdb.text.tokens import MAX_TOKEN_LENGTH

_EVAL = """<EVAL ID="{number}">
<MODEL-ROOT>references</MODEL-ROOT>
<PEER-ROOT>systems</PEER-ROOT>
<INPUT-FORMAT TYPE="SPL"></INPUT-FORMAT>
<PEERS>
{peers}</PEERS>
<MODELS>
{models}</MODELS>
</EVAL>
"""
# A longer run is stored and scored as several words, and the script should count the same ones.
_FULL_WORD = re.compile(rf"[^\W_]{{{MAX_TOKEN_LENGTH}}}(?=[^\W_])")


def _piece(item: str, key: str, references: list[str], summaries: dict[str, str]) -> Piece:
    return Record(item, key, item.rpartition("@")[2], ()), json.dumps([references, summaries]).encode()


class Rouge(Format):
    """Folders and config.xml for ROUGE-1.5.5, from a --run or for each --method."""

    name, suffix, layout, counts = "rouge", ".txt", "folder", "item"
    takes = (
        *VIEW_OPTIONS,
        "run",
        "methods",
        "reference",
        "words",
        "sentences",
        "ratio",
        "model",
        "encoder",
        "seed",
    )

    def read(self, db: Connection) -> Iterator[Piece]:
        return self._from_methods(db) if self.run is None else self._from_run(db, self.run)

    def _from_run(self, db: Connection, run: int) -> Iterator[Piece]:
        if self.keys or len(self.given) > 1:
            raise UsageError("A run has its own items, methods and view, so --run goes with no other choice.")
        self.skipped |= runs.read(db, run).skipped
        further, about = further_references(db, run), itemgetter("item", "key", "reference")
        for (item, key, first), rows in groupby(run_summaries(db, run), about):
            yield _piece(
                item, key, [first, *further.get(item, ())], {row["method"]: row["summary"] for row in rows}
            )

    def _from_methods(self, db: Connection) -> Iterator[Piece]:
        config = self.config
        if not config.chosen:
            raise UsageError("Name at least one --method.")
        if config.trained:
            name = config.trained[0].name
            raise UsageError(
                f"{name} must be trained. Give a --model, or run `structdb experiment --method {name}` "
                "and export that with --run."
            )
        items = choose_items(db, config, named_ids(db, self.keys, config.where))
        self.skipped |= items.skipped
        metrics = (name for method in config.chosen for name in config.features_of(method))
        plan = make_plan(db, metrics, config.view, config.encoder, write=False)
        by_subject = {subject_of(item): item for item in items.kept}
        opened = read_subjects(db, plan, list(by_subject), items.entries, "Exporting")
        for subject, (view, reference, _) in opened:
            assert reference is not None
            item = by_subject[subject]
            example = Example(item, view, reference)
            summaries = {m.name: summarize(config, m, config.budget, example).text() for m in config.chosen}
            yield _piece(item.id, item.key, ["\n".join(one.sentences) for one in reference.each], summaries)

    def write_part(self, pieces: Iterable[Piece], folder: Path, part: str | None) -> None:
        """Items go by number, as the script sorts its output by that. items.csv names them."""
        rows, languages = [], set()
        with (folder / "config.xml").open("w", encoding="utf-8", newline="\n") as config:
            config.write('<ROUGE-EVAL version="1.5.5">\n')
            for number, (record, data) in enumerate(pieces, 1):
                references, summaries = json.loads(data)
                # The script takes whatever follows a dot for the system's name.
                names = file_names({method: method.replace(".", "_") for method in summaries})
                texts = {f"systems/{names[method]}/{number}.txt": text for method, text in summaries.items()}
                files = {"A": f"{number}.txt"} | {
                    f"A{n}": f"{number}-{n}.txt" for n in range(2, len(references) + 1)
                }
                texts |= {
                    f"references/{file}": text for file, text in zip(files.values(), references, strict=True)
                }
                for place, text in texts.items():
                    if number == 1:
                        (folder / place).parent.mkdir(parents=True, exist_ok=True)
                    as_scored = _FULL_WORD.sub(r"\g<0> ", text) + "\n"
                    (folder / place).write_bytes(as_scored.encode())
                peers = "".join(f'<P ID="{name}">{name}/{number}.txt</P>\n' for name in names.values())
                models = "".join(f'<M ID="{name}">{file}</M>\n' for name, file in files.items())
                config.write(_EVAL.format(number=number, peers=peers, models=models))
                rows.append((number, record.id, record.key))
                languages.add(record.language)
            config.write("</ROUGE-EVAL>\n")
        (folder / "items.csv").write_bytes(
            f"{tables.FORMATS['csv'](('eval', 'item', 'key'), rows)}\n".encode()
        )
        if others := sorted(languages - {"en"}):
            message = f"ROUGE-1.5.5 drops every letter outside a-z, so it misjudges {', '.join(others)}."
            warnings.warn(message, Note, stacklevel=2)
