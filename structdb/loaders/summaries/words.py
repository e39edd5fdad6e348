"""What a summary's fixed headings say in each language."""

import re
from functools import cache, lru_cache

from structdb.text.language import tables

_DECORATION = re.compile(r"^(?:[\W_]|\d\))+")


@cache
def _headings() -> dict[str, re.Pattern[str]]:
    return {
        language: re.compile(
            "|".join(f"(?P<{role}>{pattern})" for role, pattern in words.items() if role != "glued"),
            re.IGNORECASE,
        )
        for language, words in tables("summaries").items()
    }


@lru_cache(maxsize=4096)
def recognise(line: str) -> tuple[str | None, tuple[str, ...]]:
    """The role of a fixed heading and the languages that word it so; no role for any other line."""
    bare = _DECORATION.sub("", line).rstrip(" :.?;*_")
    roles = {code: match.lastgroup for code, words in _headings().items() if (match := words.fullmatch(bare))}
    return next(iter(roles.values()), None), tuple(roles)
