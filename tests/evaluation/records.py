"""Seeded texts with summaries, as a data set's records."""

import json
import random


def text(number, sentences=12):
    """Texts with other numbers share words, but hardly a run of five."""
    draw = random.Random(number)
    return [
        " ".join(f"w{draw.randrange(150)}x" for _ in range(draw.randint(5, 11))).capitalize() + "."
        for _ in range(sentences)
    ]


def record(number, **fields):
    sentences = text(number)
    summary = " ".join(random.Random(number).sample(sentences, 2))
    return {"text": " ".join(sentences), "summary": summary, "language": "en", **fields}


def near_copy(number, **fields):
    """With a banner, in other paragraphs, and without its last sentence."""
    return record(number, text="\n\n".join(["Downloaded from a mirror.", *text(number)[:-1]]), **fields)


def write(path, records):
    path.write_text("".join(json.dumps(one) + "\n" for one in records))
    return path
