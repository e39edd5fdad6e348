"""The one form in which text is stored."""

import re
import unicodedata

# Controls, soft hyphens, zero-width marks, byte order marks and lone surrogates carry no text.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064"
    "\ufeff\ufffe\uffff\ud800-\udfff]"
)


def normalize(text: str) -> str:
    """NFC, without invisible characters, with each run of white space as one space."""
    if not text.isprintable():
        text = " ".join(text.split())
        if not text.isprintable():
            text = _INVISIBLE.sub("", text)
    if "  " in text:
        text = " ".join(text.split())
    return unicodedata.normalize("NFC", text.strip())
