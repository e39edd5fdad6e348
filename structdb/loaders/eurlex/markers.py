"""The marks by which a consolidated text shows where each passage came from."""

import re

from structdb.loaders.eurlex.lines import Page

# "▼M1 —————" stands for a deleted passage.
_MARKER = re.compile(r"[►▼][ \xa0]?(?:[ACM]\d+|B\b)?(?:[ \xa0]*—{3,})?|◄")
_SPACE_BEFORE_STOP = re.compile(r"◄\s+(?=[,.;:)])")


def drop_markers(text: str, page: Page) -> str:
    if "►" not in text and "▼" not in text and "◄" not in text:
        return text
    text = _SPACE_BEFORE_STOP.sub("◄", text).replace("\xa0◄", "◄").replace(" ◄", "◄")
    text, count = _MARKER.subn("", text)
    page.left_out["amendment markers"] += count
    return text
