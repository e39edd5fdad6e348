"""The shards that PreSumm's format_to_bert step reads (Liu and Lapata, 2019)."""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from structdb.export.registry import Piece
from structdb.export.sources import ItemFormat, Pair

SHARD = 2000  # PreSumm's own default


class PreSumm(ItemFormat):
    """JSON shards of tokens for PreSumm (BertSum)."""

    name, suffix, layout = "presumm", ".json", "folder"

    def render(self, pair: Pair) -> str:
        source, summary = pair.source.tokens(pair.source.body), pair.holder.tokens(pair.summary_rows)
        # In ASCII, as PreSumm opens its files in the system's encoding.
        return json.dumps({"item": pair.item.id, "src": source, "tgt": summary}, separators=(",", ":"))

    def write_part(self, pieces: Iterable[Piece], folder: Path, part: str | None) -> None:
        part = "valid" if part == "validation" else part or "test"
        for shard, numbered in groupby(enumerate(pieces), lambda pair: pair[0] // SHARD):
            with (folder / f"structdb.{part}.{shard}.json").open("wb") as file:
                file.writelines((b",\n" if n % SHARD else b"[") + data for n, (_, data) in numbered)
                file.write(b"]\n")
