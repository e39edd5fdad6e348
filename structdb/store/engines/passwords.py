"""Keeping a URL's password out of messages, even where the URL is malformed."""

import re
from urllib.parse import unquote

# Each runs as far as it might, since people leave "@", "/" and "&" in passwords unescaped.
_PLACES = (re.compile(r"://[^:/]*:(.*)@", re.S), re.compile(r"password=(.*)", re.S | re.I))


def _secrets(url: str) -> list[tuple[int, int]]:
    return sorted(match.span(1) for place in _PLACES if (match := place.search(url)))


def shown(url: str) -> str:
    text, position = "", 0
    for start, end in _secrets(url):
        if start > position:
            text += url[position:start] + "***"
        position = max(position, end)
    return text + url[position:]


def hide_password(text: str, url: str) -> str:
    """Drivers quote the parts of a URL that they cannot parse."""
    secrets = [url[start:end] for start, end in _secrets(url)]
    pieces = {piece for secret in secrets for piece in (secret, *re.split(r"[@/:?&=,\[\]]", secret))}
    for piece in sorted({*pieces, *map(unquote, pieces)} - {""}, key=len, reverse=True):
        text = re.sub(rf"(?<![^\W_]){re.escape(piece)}(?![^\W_])", "***", text)
    return text
