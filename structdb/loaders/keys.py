"""The key of a document that states none."""

import hashlib
from pathlib import PurePosixPath

from structdb.text.normalize import normalize


def fallback_key(filename: str, text: str) -> str:
    """The file's stem and a short hash of its text, whatever its BOM, line ends or spacing."""
    digest = hashlib.sha256(normalize(text).encode()).hexdigest()[:8]
    return f"{normalize(PurePosixPath(filename).stem) or 'document'}-{digest}"
