"""From a PDF to its Document: an act, a summary of one, or an article."""

import re
import warnings
from itertools import groupby

from structdb.document import Document
from structdb.errors import BadInput, Note
from structdb.loaders.hyphens import Hyphens
from structdb.loaders.pdf.act import is_act, read_act
from structdb.loaders.pdf.article import read_article
from structdb.loaders.pdf.extraction import extract
from structdb.loaders.pdf.layout import joined, read_blocks, runs_on
from structdb.loaders.pdf.margins import take_running_heads
from structdb.loaders.pdf.sheets import BREAK, Sheet, unmarked
from structdb.loaders.source import Source
from structdb.loaders.summaries import looks_like_summary, read_summary_text
from structdb.loaders.text_document import texts

_STAMP = 120  # characters that a scanned page may bear as text, such as its running head
# A font without a table of its letters gives control codes and private characters.
_NO_LETTER = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_RECOGNISE = "Run text recognition (OCR) on it first, or get another version."


def read_pdf(source: Source, language: str | None) -> Document:
    sheets, stated_title = extract(source.data)
    unread = _empty_unreadable(sheets)
    if looks_like_summary(unmarked("\n".join(line.text for sheet in sheets[:20] for line in sheet.lines))):
        document = read_summary_text(_as_text(sheets), filename=source.filename, language=language)
    elif is_act(sheets, source.filename):
        document = read_act(sheets, source.filename, language)
    else:
        document = read_article(sheets, stated_title, source.filename, language)
        _check_prose(document, source.name)
    if unread:
        document.left_out["pages without text"] = len(unread)
        warnings.warn(
            f"{source.name}: {len(unread)} of {len(sheets)} pages had no readable text, "
            f"and anything on them is left out: {_ranges(unread)}.",
            Note,
            stacklevel=2,
        )
    return document


def _check_prose(document: Document, name: str) -> None:
    """Slides, forms and catalogues have little running text, and a summary of that would mislead."""
    kept = sum(len(text.split()) for text in texts(document.sections))
    lost = sum(document.left_out[reason] for reason in ("tables", "figures", "small print", "front matter"))
    share = f"only {kept:,} of its {kept + lost:,} words are running text"
    if lost > 4 * kept and document.kind == "text":
        raise BadInput(f"a PDF in which {share}. Save what you need of it as Word or plain text.")
    if lost > 2 * kept:
        warnings.warn(f"{name}: {share}; tables, figures and small print are left out.", Note, stacklevel=2)


def _as_text(sheets: list[Sheet]) -> str:
    """A paragraph a line."""
    take_running_heads(sheets)
    hyphens = Hyphens((line.text for sheet in sheets for line in sheet.lines), BREAK)
    paragraphs = joined(read_blocks(sheets), runs_on)
    return unmarked("\n".join(hyphens.join(line.text for line in block.lines) for block in paragraphs))


def _empty_unreadable(sheets: list[Sheet]) -> list[int]:
    """The numbers of the pages without text. The PDF is refused if most are pictures or gibberish."""
    scanned, garbled, blank = [], [], []
    for sheet in sheets:
        text = "".join(line.text for line in sheet.lines)
        if 10 * len(_NO_LETTER.findall(text)) > len(text):
            garbled.append(sheet.number)
            sheet.lines = []
        elif (len(text) < _STAMP and sheet.has_picture) or (not text and sheet.has_drawing):
            scanned.append(sheet.number)
        elif not text:  # or damaged: pdfium skips what it cannot decode
            blank.append(sheet.number)
    if len(blank) == len(sheets):
        raise BadInput("a PDF whose pages are empty. Download or save it again.")
    if 2 * (len(scanned) + len(garbled)) > len(sheets) - len(blank):
        if len(garbled) > len(scanned):
            raise BadInput(f"a PDF whose fonts do not say which letters they draw. {_RECOGNISE}")
        raise BadInput(f"a scanned PDF: {len(scanned)} of its {len(sheets)} pages have no text. {_RECOGNISE}")
    return sorted(scanned + garbled + blank)


def _ranges(numbers: list[int]) -> str:
    """As in "2, 5–7"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
