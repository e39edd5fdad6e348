"""Summaries from other systems: reading them, and matching them to stored items."""

from __future__ import annotations

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from structdb.arguments import FilePath
from structdb.errors import BadInput, UsageError
from structdb.evaluation.config import ExperimentConfig, short_hash
from structdb.evaluation.items import Items
from structdb.overlap.lines import break_at_sentences, break_at_separators
from structdb.store.items import Item
from structdb.text.normalize import normalize
from structdb.text.tokens import first_words
from structdb.textfile import read_text

Systems = dict[str, dict[str, str]]  # summaries, by system and item
UNKNOWN = "unknown or ambiguous in the file"
MISSING = "missing from the file"
_ID_FIELDS = ("item", "key", "id", "article_id", "celex_id")
_HEADER = re.compile(r'(?im)^(?=.*[,;\t])(?:.*[,;\t])?[ "]*summary[ "]*(?:[,;\t].*)?$')


@dataclass
class ExternalSummaries:
    """Each system's summaries, by item id or key."""

    systems: Systems = field(default_factory=dict)

    @staticmethod
    def read(source: FilePath | Iterable[Mapping[str, object]], name: str | None = None) -> ExternalSummaries:
        """JSON Lines, a JSON array, CSV, or records: `item` or `key`, `summary`, and perhaps `method`."""
        if isinstance(source, str | PathLike):
            where, default, records = f"{source}, ", Path(source).stem, _records(source)
        else:
            source = source.to_dict("records") if hasattr(source, "to_dict") else source  # a DataFrame
            where, default, records = "", "outside", ((f"record {n}", r) for n, r in enumerate(source, 1))
        external = ExternalSummaries()
        for place, record in records:
            row = (
                {str(k).strip().lower(): v for k, v in record.items()} if isinstance(record, Mapping) else {}
            )
            item = next((normalize(str(row[f])) for f in _ID_FIELDS if row.get(f) not in (None, "")), None)
            summary = row.get("summary")
            if isinstance(summary, list) and all(isinstance(line, str) for line in summary):
                summary = "\n".join(summary)
            if item is None or not isinstance(summary, str):
                raise BadInput(f"{where}{place}: a record needs `item` or `key`, and `summary` as text.")
            system = normalize(str(row.get("method") or row.get("system") or name or default))
            texts = external.systems.setdefault(system, {})
            if item in texts:
                raise BadInput(
                    f"{where}{place}: a second summary of {item} by {system}. Name each in `method`."
                )
            texts[item] = break_at_separators(summary)
        if not external.systems:
            raise BadInput(f"There are no summaries in {source if where else 'the records'}.")
        if name and normalize(name) not in external.systems:
            raise UsageError("--name does not apply, since every summary names its system in `method`.")
        return external

    def match(self, items: Items, tested: list[Item], config: ExperimentConfig) -> tuple[Systems, list[Item]]:
        """Summaries by system and item id, and the items that all systems cover. Others count as skipped."""
        by_name: dict[str, set[str]] = defaultdict(set)
        for item in tested:
            for key in (item.key, items.entries[item.summary_id].key):
                by_name[key.lower()].add(item.id)
        by_name.update({item.id.lower(): {item.id} for item in tested})
        languages = {item.id: item.language for item in tested}
        left_out = {id_ for ids in items.skipped.values() for id_ in ids}
        taken = {method.name for method in config.chosen}
        matched: Systems = {}
        unknown = []
        for system, texts in self.systems.items():
            own = matched[f"{system} (outside)" if system in taken else system] = {}
            for name, text in texts.items():
                if len(ids := by_name.get(name.lower(), ())) == 1:
                    if (id_ := next(iter(ids))) in own:
                        raise BadInput(f"{system} has two summaries of {id_}, under different names.")
                    own[id_] = _cut(break_at_sentences(text, languages[id_]), config.budget.words)
                elif name not in left_out:
                    unknown.append(name)
        covered = set.intersection(*map(set, matched.values()))
        if not covered:
            raise BadInput(
                f"No stored item has a summary from every system in the file. Items have ids such as "
                f"{min(languages)}; the file has {next(iter(next(iter(self.systems.values()))))}."
            )
        for reason, listed in (
            (UNKNOWN, sorted(set(unknown))),
            (MISSING, sorted(i.id for i in tested if i.id not in covered)),
        ):
            if listed:
                items.skipped[reason] = listed
        systems = {system: {id_: texts[id_] for id_ in covered} for system, texts in matched.items()}
        return systems, [item for item in tested if item.id in covered]


def signature_parts(systems: Systems, tested: list[Item], config: ExperimentConfig) -> dict[str, str]:
    """What other systems' summaries change in a signature."""
    texts = sorted(sorted((item.digest, own[item.id]) for item in tested) for own in systems.values())
    whole = "outside=whole" + f",methods={config.budget}" * bool(config.chosen)
    return {"outside": short_hash(texts), "budget": str(config.budget) if config.budget.words else whole}


def _cut(text: str, budget: int | None) -> str:
    return first_words(text, budget) if budget else text


def _records(path: FilePath) -> Iterator[tuple[str, object]]:
    # A language model's answer comes inside a Markdown fence.
    text = re.sub(r"\A\s*```\w*$|^```\s*\Z", "", read_text(path), flags=re.MULTILINE)
    line = 0
    try:
        if re.match(r"\s*\[", text):
            yield from ((f"record {n}", record) for n, record in enumerate(json.loads(text), 1))
        elif re.match(r"\s*\{", text):
            for line, row in enumerate(text.split("\n"), 1):
                if row.strip():
                    yield f"line {line}", json.loads(row)
        elif text.strip():
            yield from _csv_records(path, text)
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}, line {line or error.lineno}: not valid JSON ({error.msg}).") from None
    except (csv.Error, RecursionError) as error:
        raise BadInput(f"{path}: not valid JSON Lines or CSV ({error}).") from None


def _csv_records(path: FilePath, text: str) -> Iterator[tuple[str, object]]:
    """The table starts at the line that has the heading `summary`; a spreadsheet may put a title above it."""
    header = _HEADER.search(text)
    if not header:
        raise BadInput(f"{path} is neither JSON Lines nor CSV with the headings `key` and `summary`.")
    above = text.count("\n", 0, header.start())
    csv.field_size_limit(len(text) + 2**17)
    delimiter = max(",;\t", key=header[0].count)
    reader = csv.DictReader(io.StringIO(text[header.start() :]), delimiter=delimiter, strict=True)
    for record in reader:
        place = f"line {above + reader.line_num}"
        if any(record.get(None) or ()):
            raise BadInput(f"{path}, {place}: more cells than headings. Quote each summary.")
        if any(str(cell or "").strip() for name, cell in record.items() if name is not None):
            yield place, record
