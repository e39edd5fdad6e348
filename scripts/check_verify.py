"""Does `verify` flag one altered number or date in an extract, and nothing in the extract as it was?

python scripts/check_verify.py --extracts 500 CORPUS_FOLDER...
"""

import argparse
import calendar
import random
import re
from collections import Counter
from itertools import islice

from structdb.evaluation.config import CorpusConfig
from structdb.reading.targets import TargetReader
from structdb.store.database import Database
from structdb.verification.support import SourceIndex

MONTHS = list(calendar.month_name)[1:]
WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve", "twenty"]
# Written apart from the reader that it tests.
ALTERABLE = re.compile(rf"\d+|(?<=\d )(?:{'|'.join(MONTHS)})\b|\b(?:{'|'.join(WORDS)})\b")
SENTENCES, LEAST_WORDS = 5, 5  # in an extract, drawn at random; in each of its sentences


def altered(found: str, chance: random.Random) -> str:
    if found.isdecimal():
        near = [n for n in range(max(int(found) - 3, 0), int(found) + 4) if n != int(found)]
        return str(chance.choice(near)).zfill(len(found) if found[0] == "0" else 0)
    return chance.choice([word for word in (MONTHS if found in MONTHS else WORDS) if word != found])


def trials(folder: str, chance: random.Random):
    """For each extract: what was flagged before the change, whether the change was flagged, and its text."""
    for target in TargetReader(Database(None), CorpusConfig(), on_error=lambda error: None).texts([folder]):
        body = [sentence for sentence in target.view.text if len(sentence.split()) >= LEAST_WORDS]
        extract = chance.sample(body, min(SENTENCES, len(body)))
        if not (places := [match for sentence in extract for match in ALTERABLE.finditer(sentence)]):
            continue
        index, place = SourceIndex(target.view.document), chance.choice(places)
        changed = place.string[: place.start()] + altered(place[0], chance) + place.string[place.end() :]
        is_found = any(start <= place.start() < end for start, end in index.check(changed).spans)
        false = [text for sentence in extract for text in index.check(sentence).unsupported]
        yield false, is_found, f"{place[0]} in: {changed[max(place.start() - 50, 0) : place.end() + 30]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--extracts", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for folder in given.folders:
        counts: Counter[str] = Counter()
        for false, is_found, change in islice(trials(folder, random.Random(given.seed)), given.extracts):
            counts.update({"extracts": 1, "changes flagged": int(is_found), "false flags": len(false)})
            if false or not is_found:
                print(f"  false: {false}" if false else f"  missed: {change}")
        print(folder, dict(counts))


if __name__ == "__main__":
    main()
