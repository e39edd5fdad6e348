"""Files that users may well try, and that structdb does not read."""

import re

from structdb.errors import BadInput
from structdb.loaders.source import Source

_NOT_READ = {
    rb"\{\\rtf|\xd0\xcf\x11\xe0": "an older office document, or an encrypted one. Save it as .docx.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "an image, not a document.",
    rb"(?s).{8}DUCK@?\0|SQLite format 3\0": "a database, not a document.",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive. Unpack it first.",
    rb"bplist00": "a Safari web archive. Save the page as HTML (Page Source).",
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself. Run: git lfs pull",
}


def refuse(source: Source, language: str | None) -> None:
    for magic, cause in _NOT_READ.items():
        if re.match(magic, source.data):
            raise BadInput(cause)
