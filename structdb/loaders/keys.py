"""Keys: those that mean the same everywhere, and the one for a document that states none."""

import hashlib
import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from structdb.text.normalize import normalize

# Sector, year, type and number; then "(01)" for namesakes, "R(01)" for a corrigendum, and a
# consolidation's date. Treaties are numbered by part: 12016E062, 12016E/TXT, 12016E/PRO/02.
CELEX = re.compile(
    r"(?<![0-9A-Z])(?P<work>"
    r"[01](?:19|20)\d\d[A-Z]{1,2}[/_](?:TXT|PRO|DCL|AFI|ACT|APP|TTE|ANX|PRE|TBL|PRV)(?:[/_](?:DCL[/_])?\d{1,3}(?!\d))?"
    r"|1(?:19|20)\d\d[A-Z]{1,2}\d{3}[A-Z]?|[02-9CE](?:19|20)\d\d[A-Z]{1,2}\d{4,5})"
    r"(?P<suffix>(?:R?\(\d\d\)){0,2})(?:[-@](?P<day>(?:19|20)\d{6}))?(?![0-9])",
    re.IGNORECASE,
)
_DOI = re.compile(
    r"(?:(?P<link>(?:https?://)?(?:dx\.|www\.)?doi\.org/)|doi: ?)?(?P<doi>10\.[\d.]+(?:/|%2F)\S+)", re.I
)


def global_key(key: str) -> str | None:
    """The normal form of a DOI or CELEX number. Any other id means something only in its collection."""
    key = bare_key(key)
    return key.lower() if _DOI.fullmatch(key) else key.upper() if CELEX.fullmatch(key) else None


def bare_key(key: str) -> str:
    """A key as it is stored: a DOI without the link or the "doi:" before it."""
    key = normalize(key)
    match = _DOI.fullmatch(key)
    return key if not match else unquote(match["doi"]) if match["link"] else match["doi"]


def fallback_key(filename: str, text: str) -> str:
    """The file's stem and a short hash of its text, whatever its BOM, line ends or spacing."""
    digest = hashlib.sha256(normalize(text).encode()).hexdigest()[:8]
    return f"{_stem(filename)}-{digest}"


def is_fallback_key(key: str, filename: str) -> bool:
    return re.fullmatch(f"{re.escape(_stem(filename))}-[0-9a-f]{{8}}", key) is not None


def _stem(filename: str) -> str:
    return normalize(PurePosixPath(filename).stem) or "document"
