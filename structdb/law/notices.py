"""Notices of repeal: the page that EUR-Lex serves as the last consolidation of a repealed act."""

from __future__ import annotations

import re
from typing import NamedTuple

from structdb.law.wording import Wording
from structdb.text.columns import Tokenized

_LAST_VERSION = re.compile(r"CELEX:(0\S+-\d{8})")


class RepealNotice(NamedTuple):
    key: str
    work_key: str
    repealed_by: list[str]  # as the notice names them
    last_version: str | None  # the key of the last consolidation that has text

    def __str__(self) -> str:
        by = f" by {' and '.join(self.repealed_by)}" if self.repealed_by else ""
        return f"{self.key} is only a notice that {self.work_key} was repealed{by}."

    def refusal(self) -> str:
        """Why the notice cannot be used as the act, and what can."""
        return f"{self} For the act's text, run: structdb fetch eurlex {self.last_version or self.work_key}"


def repeal_notice(document: Tokenized) -> RepealNotice | None:
    """What the document says, if it has no articles and opens with "Repealed by:"."""
    info = document.info
    if info.kind != "act" or "article" in document.sections.kind:
        return None
    lines = document.sentences.text[document.is_prose].tolist()
    opening = Wording(info.language, "repeal")["notice"]
    if not lines or not re.fullmatch(f"{opening} ?:", lines[0], re.IGNORECASE):
        return None
    last_version = _LAST_VERSION.search(lines[-1])
    acts = [line for line in lines[1:] if "CELEX:" not in line and re.search(r"\d/\d", line)]
    return RepealNotice(info.key, info.work_key, acts, last_version[1] if last_version else None)
