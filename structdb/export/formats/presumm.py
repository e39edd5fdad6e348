"""The shards that PreSumm's format_to_bert step reads (Liu and Lapata, 2019)."""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np

from structdb.export.passage import Passage
from structdb.export.registry import Piece
from structdb.export.sources import ItemFormat, Pair

SHARD = 2000  # PreSumm's own default


def _tokens(passage: Passage, rows: np.ndarray, given: frozenset[str]) -> list[list[str]]:
    """PreSumm picks its labels by comparing tokens as they are, having lower-cased them a step earlier."""
    units = filter(None, passage.tokens(rows))
    return [unit if "terms" in given else list(map(str.lower, unit)) for unit in units]


class PreSumm(ItemFormat):
    """JSON shards of lower-case tokens for PreSumm (BertSum)."""

    name, suffix, layout = "presumm", ".json", "folder"

    def render(self, pair: Pair) -> str:
        source = _tokens(pair.source, pair.source.body, self.given)
        summary = _tokens(pair.holder, pair.summary_rows, self.given)
        # In ASCII, as PreSumm opens its files in the system's encoding.
        return json.dumps({"item": pair.item.id, "src": source, "tgt": summary}, separators=(",", ":"))

    def write_part(self, pieces: Iterable[Piece], folder: Path, part: str | None) -> None:
        part = "valid" if part == "validation" else part or "test"
        for shard, numbered in groupby(enumerate(pieces), lambda pair: pair[0] // SHARD):
            with (folder / f"structdb.{part}.{shard}.json").open("wb") as file:
                file.writelines((b",\n" if n % SHARD else b"[") + data for n, (_, data) in numbered)
                file.write(b"]\n")
