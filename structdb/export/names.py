"""File names that stay inside their folder, and differ on any disk."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

_MAX_BYTES = 150
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # reserved by Windows


def _plain(text: str) -> str:
    name = re.sub(r"[^\w.-]|^[.-]|\.$|(?<=\.)\.", "_", text.encode()[:_MAX_BYTES].decode(errors="ignore"))
    return f"_{name}" if not name or _DEVICE.match(name) else name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).upper().casefold())


def file_names(wishes: Mapping[str, str]) -> dict[str, str]:
    """For each id, a safe form of its wished name. Names that could clash end in "~" and the id's hash."""
    plain = {id_: _plain(wish) for id_, wish in wishes.items()}
    uses = Counter(map(_folded, plain.values()))
    return {
        id_: name if uses[_folded(name)] == 1 else f"{name}~{hashlib.sha256(id_.encode()).hexdigest()[:16]}"
        for id_, name in plain.items()
    }
