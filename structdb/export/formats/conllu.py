"""CoNLL-U, the format of Universal Dependencies."""

from functools import cache
from urllib.parse import quote

import numpy as np

from structdb import ragged
from structdb.export.passage import Passage
from structdb.export.registry import Record
from structdb.export.tokens import TokenFormat, blocks, sentence_lines

# MISC, by whether the token has a stem and whether a space follows it.
_ENDINGS = np.array([["SpaceAfter=No\n", "_\n"], ["|SpaceAfter=No\n", "\n"]], object)


@cache
def _numbers(bits: int) -> np.ndarray:
    return np.array([f"{number}\t" for number in range(1, 1 + (1 << bits))], object)


class ConllU(TokenFormat):
    """One token a line, with its stem and any part of speech."""

    name, suffix = "conllu", ".conllu"

    def describe_token(self, text: str, lower: str, stem: str | None) -> str:
        return "\t_" * 5 + (f"\tStem={stem}" if stem else "\t")

    def render(self, passage: Passage, record: Record) -> str:
        document = passage.document
        vocabulary, tokens, starts = document.vocabulary, document.tokens, document.token_starts
        if "forms" not in vocabulary.cache:
            vocabulary.cache["forms"] = np.array([f"{text}\t_\t" for text in vocabulary.text], object)
        spaced = document.space_after.astype(int)
        spaced[starts[1:] - 1] = 1
        has_stem = vocabulary.part_starts[tokens + 1] > vocabulary.part_starts[tokens]
        lines = sentence_lines(
            passage,
            _numbers(int(document.sentences.tokens.max(initial=0)).bit_length())[ragged.positions(starts)],
            vocabulary.cache["forms"][tokens],
            "_" if document.pos is None else np.where(document.pos.astype(bool), document.pos, "_"),
            self.described(vocabulary)[tokens],
            _ENDINGS[has_stem.astype(int), spaced],
        )
        name, out = quote(record.id, safe="@:"), []
        for block in blocks(passage):
            facts = {"kind": block.kind, "label": block.label, "path": block.path}
            facts["body"] = "yes" if block.is_body else "no"
            out.append(
                "# newpar\n" + "".join(f"# {fact} = {value}\n" for fact, value in facts.items() if value)
            )
            out += (
                f"# sent_id = {name}-{row}\n# text = {document.sentences.text[row]}\n{lines[row]}\n"
                for row in block.rows
            )
        return f"# newdoc id = {record.id}\n{''.join(out)}" if out else ""
