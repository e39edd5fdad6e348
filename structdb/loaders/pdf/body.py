"""An article's headings and prose, without what interrupts them: captions, tables and small print."""

import re
from collections import Counter

from structdb.loaders.headings import not_prose
from structdb.loaders.pdf.front import IMPRINT, KEYWORDS
from structdb.loaders.pdf.layout import Block, ends_sentence, runs_on, starts_small
from structdb.loaders.pdf.outline import CAPTION, is_main_heading

BULLET = re.compile(r"([•▪●◦■–]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)|\d{1,2}\.) (?=\S)")
_RUN_IN = re.compile(r"[^.:]{5,50}(?=[.:] )")
_APPENDIX = re.compile("appendix|annex", re.IGNORECASE)


def count_out(left_out: Counter[str], reason: str, blocks: list[Block]) -> None:
    left_out[reason] += sum(len(line.text.split()) for block in blocks for line in block.lines)


def read_body(
    blocks: list[Block], levels: dict[Block, int], size: float, left_out: Counter[str]
) -> list[Block]:
    """The headings that have text under them, and whole paragraphs."""
    kept: list[Block] = []
    waiting: list[Block] = []
    caption: Block | None = None
    section_size = size  # some journals set their methods smaller
    for block in blocks:
        if caption and _is_under(caption, block, reach=1.5):  # the rest of it
            caption = block
            count_out(left_out, "figures", [block])
            continue
        if block in levels:
            waiting.append(block)
            continue
        if waiting and _is_under(waiting[-1], block) and any(map(is_main_heading, waiting)):
            section_size = block.size if len(block.lines) > 2 and block.size > 0.8 * size else size
        last = kept[-1] if kept else None
        if reason := _why_not_prose(block, last, (size, section_size)):
            caption = block if CAPTION.match(block.opening) else None
            count_out(left_out, reason, [block])
        elif last and _resumes(last, block) and (not waiting or starts_small(block.lines[0])):
            count_out(left_out, "figures", waiting)  # bold words in a chart, in mid-sentence
            waiting = []
            last.take_in(block)
        else:
            kept += [*waiting, block]
            waiting = []
    count_out(left_out, "figures", waiting)
    return kept


def without_back_matter(
    blocks: list[Block], levels: dict[Block, int], is_article: bool, left_out: Counter[str]
) -> list[Block]:
    """Outside a journal, "Funding" or "Disclosures" is as likely to be the text's subject, and stays."""
    kept: list[Block] = []
    reason, level, length = None, 0, 0
    whole = sum(block.length for block in blocks)
    for block in blocks:
        length += block.length
        text = block.opening
        run_in = None if block in levels else _RUN_IN.match(text)
        if block in levels or run_in:
            # A first page's side column also has "Funding", and the text goes on beside it.
            own = not_prose(run_in[0] if run_in else text, top=True) if 3 * length > whole else None
            if own and (is_article or own != "back matter"):
                reason, level = own if reason != "bibliography" else reason, levels.get(block, 1)
            elif not run_in and levels[block] <= level:
                resumes = reason != "bibliography" or is_main_heading(block) or _APPENDIX.match(text)
                reason = None if resumes else reason
        if reason:
            count_out(left_out, reason, [block])
        else:
            kept.append(block)
    return kept


def _why_not_prose(block: Block, last: Block | None, sizes: tuple[float, float]) -> str | None:
    text, line = block.opening, block.lines[0]
    if caption := CAPTION.match(text):
        return caption.lastgroup
    if KEYWORDS.match(text) or (line.page <= 2 and IMPRINT.search(text)):
        return "front matter"
    if not any(map(block.has_size, sizes)):
        quoted = last and _is_under(last, block) and line.left > last.lines[-1].left + line.size
        return None if quoted and block.length > 80 and block.size > 0.8 * sizes[0] else "small print"
    closed = ends_sentence(block.lines[-1])
    if (last and closed and starts_small(line)) or BULLET.match(text):
        return None
    wordy = 2 * sum(map(str.isalpha, text)) > len(text)
    long = max(len(line.text) for line in block.lines) > 30
    if closed:
        return None if wordy or long else "tables"
    flows = len(block.lines) > 2 or (wordy and (len(block.lines) > 1 or block.is_full))
    return None if long and flows else "tables"


def _is_under(block: Block, following: Block, reach: float = 3) -> bool:
    above, line = block.lines[-1], following.lines[0]
    return line.page == above.page and 0 < line.y - above.y < reach * line.size and line.overlaps(above)


def _resumes(block: Block, following: Block) -> bool:
    """Whether the text goes on, be it after a formula or in ragged lines."""
    last, line = block.lines[-1], following.lines[0]
    return runs_on(block, following) or (not ends_sentence(last) and starts_small(line))
