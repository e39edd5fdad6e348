"""An act's PDF as the lines from which every act's tree is built."""

import re
from bisect import bisect
from itertools import accumulate, groupby

from structdb.document import Document
from structdb.loaders.eurlex import looks_like_act
from structdb.loaders.eurlex.act import choose_language, make_document
from structdb.loaders.eurlex.celex import find_celex
from structdb.loaders.eurlex.footnotes import drop_calls, drop_notes
from structdb.loaders.eurlex.header import banner_length
from structdb.loaders.eurlex.lines import Page
from structdb.loaders.eurlex.lists import LABEL, OPENING_QUOTES
from structdb.loaders.eurlex.markers import drop_markers
from structdb.loaders.eurlex.markup import raised
from structdb.loaders.eurlex.words import Words, words_for
from structdb.loaders.hyphens import Hyphens
from structdb.loaders.pdf import covers, margins
from structdb.loaders.pdf.layout import Block, are_centred, joined, read_blocks, runs_on
from structdb.loaders.pdf.roles import with_roles
from structdb.loaders.pdf.sheets import BREAK, LOWERED, RAISED, SUPERSCRIPT, Sheet, is_bold, unmarked
from structdb.loaders.pdf.tables import Row, take_grids
from structdb.text.normalize import normalize

_CALL = re.compile(rf" ?\( ?{RAISED}[\d* ]{{1,5}}[A-Za-z]?{LOWERED} ?\)")
_BARE_CALL = re.compile(rf" ?{RAISED}(\d{{1,3}}){LOWERED}")  # in a proposal
_GLUED_LABEL = re.compile(r"^[‘“«„]?\((?:\d{1,3}|[a-z]{1,2}|[ivx]{3,6})\)(?=[^\W\d]{2}|[‘“«„])")
_WORD = re.compile(r"[^\W\d]{3}")


def is_act(sheets: list[Sheet], filename: str) -> bool:
    if covers.masthead(sheets[0]) or covers.commission_number(sheets[0]):
        return True
    if any("doi" in line.text.lower() and " 10." in line.text.replace("/", " ") for line in sheets[0].lines):
        return False
    # A short line with a full stop is the end of a sentence or a reference: "Article 8."
    lines = (line.text for sheet in sheets[:60] for line in sheet.lines)
    text = unmarked("\n".join(line for line in lines if len(line) > 20 or line[-1] != "."))
    return bool(find_celex(filename)) or looks_like_act(text)


def read_act(sheets: list[Sheet], filename: str, language: str | None) -> Document:
    page = Page()
    covers.take_mastheads(page, sheets)
    is_proposal = covers.take_proposal_cover(page, sheets[0])
    notes, rows = _take_margins(page, sheets)
    texts = [line.text for sheet in sheets for line in sheet.lines]
    page.language = choose_language(page, unmarked(" ".join(texts[:3000])), language)
    words, hyphens = words_for(page.language), Hyphens(texts, BREAK)
    blocks = _paragraphs(read_blocks(sheets), words)
    found = _texts(blocks, hyphens, notes, words, page)
    banner = banner_length([text for _, text in found[:6]])
    page.leave_out("page header", " ".join(text for _, text in found[:banner]))
    found = _without_debris(found[banner:], page)
    places = []
    for block, line in with_roles(found, words, page, is_proposal):
        page.lines.append(line)
        places.append((block.lines[0].page, block.lines[0].y))
    _add_rows(page, rows, list(accumulate(places, max)), hyphens)
    return make_document(page, filename, language)


def _add_rows(page: Page, rows: list[Row], places: list[tuple[int, float]], hyphens: Hyphens) -> None:
    """Each under the last line that starts above it. `places` has the lines' pages and heights."""
    for row in rows:
        if place := min(((line.page, line.y) for cell in row for line in cell), default=None):
            cells = (_CALL.sub("", hyphens.join(line.text for line in cell)) for cell in row)
            page.add_row(map(_with_powers, cells), bisect(places, place))


def _take_margins(page: Page, sheets: list[Sheet]) -> tuple[list[str], list[Row]]:
    """Leave only the text on the pages, and return the footnotes and the tables' rows."""
    for sheet in sheets:
        for line in sheet.lines:
            line.text = drop_markers(line.text, page).strip()
        sheet.lines = [line for line in sheet.lines if line.text]
    page.leave_out("page header", margins.take_running_heads(sheets))
    size = margins.main_size(line for sheet in sheets[:30] for line in sheet.lines)
    notes, rows = [], []
    for sheet in sheets:
        page.leave_out("contents", margins.take_contents(sheet))
        page.leave_out("margins", " ".join(sheet.sideways))
        rows += take_grids(sheet)
        notes += margins.take_footnotes(sheet, size)
    page.leave_out("footnotes", " ".join(notes))
    return notes, rows


def _paragraphs(blocks: list[Block], words: Words) -> list[Block]:
    def is_heading(block: Block) -> bool:
        text = normalize(block.lines[0].text).lstrip(OPENING_QUOTES)
        heading = words.heading(text) if len(block.lines) == 1 else None
        return heading is not None and not heading.name and not text.endswith(".")

    def parts(block: Block) -> list[Block]:
        """A proposal sets an article's name close under its number."""
        first = Block(block.lines[:1], block.margin)
        if len(block.lines) > 1 and are_centred(*block.lines[:2]) and is_heading(first):
            return [first, Block(block.lines[1:], block.margin)]
        return [block]

    def continues(last: Block, block: Block) -> bool:
        alike = is_bold(last.lines[-1].font) == is_bold(block.lines[0].font)
        return alike and runs_on(last, block) and not (is_heading(block) or is_heading(last))

    return joined((part for block in blocks for part in parts(block)), continues)


def _texts(
    blocks: list[Block], hyphens: Hyphens, notes: list[str], words: Words, page: Page
) -> list[tuple[Block, str]]:
    """Each paragraph that is no note, with its text."""
    texts = [_GLUED_LABEL.sub(r"\g<0> ", hyphens.join(line.text for line in block.lines)) for block in blocks]
    if not notes:  # a printed web page has them at its end, in the type of the text
        shown = [normalize(unmarked(text)) or "-" for text in texts]
        kept = set(drop_notes(shown, words, Page())[0])
        notes = [text for text in shown if text not in kept and text.startswith("(")]
        page.leave_out("footnotes", " ".join(notes))
        gone = set(notes)
        texts = ["" if plain in gone else text for plain, text in zip(shown, texts, strict=True)]
    texts = _without_calls("\n".join(texts), notes, words, page).split("\n")
    return [(block, text) for block, text in zip(blocks, map(normalize, texts), strict=True) if text]


def _without_calls(text: str, notes: list[str], words: Words, page: Page) -> str:
    text, calls = _CALL.subn("", text)
    page.left_out["footnotes"] += calls
    if not calls and any(note.startswith("(") for note in notes):  # the figures need not be raised
        return drop_calls(unmarked(text), len(notes), words, page)
    numbers = {note.partition(" ")[0] for note in notes}
    text = _BARE_CALL.sub(lambda call: "" if call[1] in numbers else call[0], text)
    return _with_powers(text)


def _with_powers(text: str) -> str:
    return unmarked(SUPERSCRIPT.sub(lambda superscript: raised(superscript[1]), text))


def _without_debris(found: list[tuple[Block, str]], page: Page) -> list[tuple[Block, str]]:
    """A run of scraps without a word is what a formula, a chart or a table without rules leaves."""
    kept = []
    for is_prose, group in groupby(found, lambda pair: bool(_WORD.search(pair[1]) or LABEL.match(pair[1]))):
        run = list(group)
        if is_prose or len(run) < 3:
            kept += run
        else:
            page.leave_out("figures", " ".join(text for _, text in run))
    return kept
