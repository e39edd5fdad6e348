"""Count the lists that summaries show in part without a mark, for every method, over a store's acts.

The judge reads only the stored paragraphs and the printed summary. It shares no code with the marking.
"""

import argparse
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import structdb
from structdb.evaluation.config import CorpusConfig
from structdb.reading.summarizer import summarizers
from structdb.reading.targets import TargetReader
from structdb.store import catalog
from structdb.summarizers.registry import all_methods
from structdb.summarizers.selection import Budget
from structdb.text.columns import Tokenized

MARK = re.compile(r"\[… (\d+) more points?")


class Line(NamedTuple):
    paragraph: int
    text: str  # all that is printed between the sentence before and this one
    counts: list[int]  # in the marks there


def printed(summary: structdb.Summary, document: Tokenized) -> list[Line]:
    """Finds each sentence in the plain text. The last Line holds what follows the last sentence."""
    rest, lines = summary.marked_text, []
    for line in (line for sentence in summary.sentences for line in sentence.lines()):
        before, rest = re.split(rf"(?<!\S){re.escape(line.text)}(?!\S)", rest, maxsplit=1)
        lines.append((int(document.sentences.paragraph[line.position]), before))
    lines.append((len(document.paragraphs), rest))
    return [Line(row, text, list(map(int, MARK.findall(text)))) for row, text in lines]


def stored_lists(document: Tokenized) -> dict[int, list[int]]:
    """By lead-in: its items, or the labelled paragraphs that it quotes. Each has some text."""
    paragraphs, has_text = document.paragraphs, set(document.sentences.paragraph[document.is_body].tolist())
    found = defaultdict(list)
    for row in sorted(has_text):
        lead_in, kind = int(paragraphs.lead_in[row]), paragraphs.kind[row]
        if lead_in in has_text and (kind == "item" or (kind == "quote" and paragraphs.label[row])):
            found[lead_in].append(row)
    return found


def _is_unannounced(summary: structdb.Summary, document: Tokenized, row: int) -> bool:
    """Whether a quoted paragraph opens an inner list that is left out together with its lead-in."""
    before = int(document.sentences.paragraph.searchsorted(row)) - 1
    positions = {line.position for sentence in summary.sentences for line in sentence.lines()}
    return document.sentences.text[before].endswith(":") and before not in positions


def verdicts(summary: structdb.Summary, document: Tokenized, lists: dict[int, list[int]]) -> Iterator[str]:
    """One for each list that the summary shows in part."""
    lines, paragraphs = printed(summary, document), document.paragraphs
    shown = {line.paragraph for line in lines}
    for lead_in, points in lists.items():
        if shown.isdisjoint(points) or shown.issuperset(points):
            continue
        yield "in part"
        if lead_in not in shown:
            yield "no lead-in"
        for is_shown, run in groupby(points, shown.__contains__):
            rows = list(run)
            following = next(line for line in lines if line.paragraph >= rows[0])
            # The store does not say which quoted paragraphs are nested, so any count will do for those.
            is_quoted = paragraphs.kind[rows[0]] == "quote"
            if is_shown and (paragraphs.label[rows[0]] or "") not in following.text:
                yield "no label"
            elif not is_shown and is_quoted and _is_unannounced(summary, document, rows[0]):
                continue
            elif not is_shown and not following.counts:
                yield "no mark"
            elif not is_shown and not is_quoted and max(following.counts) < len(rows):
                yield "too low a count"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", help="a store that holds the acts")
    parser.add_argument("--every", type=int, default=1, help="take every nth act")
    options = parser.parse_args()
    warnings.simplefilter("ignore", structdb.errors.Note)
    store = structdb.open(options.db)
    # `learned` differs from `pretrained` only in its model, and the rest need an encoder or a topic.
    names = [n for n, m in all_methods().items() if not (n == "learned" or m.embedding or m.reads_topic)]
    chosen = summarizers(names, Budget(), store.train("structextsum", limit=100), None, explain=False)
    with store.database.reading() as db:
        entries = catalog.entries(db, catalog.Filter(kind="act"))[:: options.every]
    features = [name for one in chosen for name in one.features]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for target in TargetReader(store.database, CorpusConfig(), features, references=True).stored(entries):
        document = target.view.document
        lists = stored_lists(document)
        for one in chosen:
            if target.reference or not one.method.reads_reference:
                found = list(verdicts(one.summarize(target), document, lists))
                counts[one.method.name].update(["summaries", *found])
                if faults := set(found) - {"in part"}:
                    print(document.info.key, document.info.language, one.method.name, *faults)
    columns = ("summaries", "in part", "no mark", "too low a count", "no lead-in", "no label")
    print(f"\n| Method | {' | '.join(columns)} |\n" + "|---" * (len(columns) + 1) + "|")
    for name, found_in in counts.items():
        print(f"| `{name}` | {' | '.join(f'{found_in[column]:,}' for column in columns)} |")


if __name__ == "__main__":
    main()
