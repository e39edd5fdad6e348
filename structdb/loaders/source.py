"""What a loader is given."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Source:
    """One file, archive member or JSON Lines record."""

    name: str  # for messages: "acts.zip/gdpr.html", "train.jsonl:12"
    filename: str  # the last part of the path without ".gz", which may hold a key: "32016R0679.en.html"
    data: bytes
