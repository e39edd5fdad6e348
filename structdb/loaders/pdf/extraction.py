"""Opens a PDF, and gives each page's lines and rules."""

import ctypes
import io
import math
import threading
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from structdb.errors import BadInput
from structdb.loaders.pdf.characters import Characters, turned
from structdb.loaders.pdf.sheets import Box, Sheet

MAX_PAGES = 5000
MAX_CHARACTERS, MAX_ON_PAGE = 30_000_000, 200_000
_MOST_OBJECTS = 5000  # on a page, that are searched for rules; a map has many more
_THICKEST_RULE, _SHORTEST_RULE = 2.5, 6
_LARGEST_LOGO = 200
_PDFIUM = threading.Lock()  # the library is not safe for threads


def extract(data: bytes) -> tuple[list[Sheet], str]:
    """The pages, and the title in the file's properties."""
    with _PDFIUM, closing(_open(data)) as pdf:
        if len(pdf) > MAX_PAGES:
            raise BadInput(f"a PDF of {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. Split it.")
        sheets, characters = [], 0
        for number in range(1, len(pdf) + 1):
            sheets.append(sheet := _sheet(pdf, number))
            characters += sum(len(line.text) for line in sheet.lines) + sum(map(len, sheet.sideways))
            if characters > MAX_CHARACTERS:
                raise BadInput(f"a PDF with more than {MAX_CHARACTERS:,} characters, the limit. Split it.")
        try:
            return sheets, pdf.get_metadata_value("Title")
        except UnicodeDecodeError:
            return sheets, ""


def join_pdfs(files: list[bytes]) -> bytes:
    """One PDF with the pages of all."""
    with _PDFIUM, closing(pdfium.PdfDocument.new()) as whole:
        for data in files:
            with closing(_open(data)) as part:
                if not raw.FPDF_ImportPages(whole, part, None, len(whole)):
                    raise BadInput("a damaged PDF: its pages cannot be copied.")
        whole.save(joined := io.BytesIO())
        return joined.getvalue()


def _open(data: bytes) -> pdfium.PdfDocument:
    # pdfium would rebuild a file that was cut short, and say nothing of what is missing.
    if b"%%EOF" not in data.rstrip(b"\0")[-8192:]:
        raise BadInput("a damaged PDF: its end is missing. Download or save it again.")
    handle = raw.FPDF_LoadMemDocument64(data, len(data), None)
    if handle and raw.FPDF_GetPageCount(handle) > 0:
        return pdfium.PdfDocument(handle)
    if handle:
        raw.FPDF_CloseDocument(handle)
    elif raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
        raise BadInput("an encrypted PDF. Open it with its password, and save a copy without one.")
    raise BadInput("a damaged PDF: its pages cannot be found. Download or save it again.")


def _sheet(pdf: pdfium.PdfDocument, number: int) -> Sheet:
    try:
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
            if raw.FPDFText_CountChars(text) > MAX_ON_PAGE:
                raise BadInput(
                    f"page {number} has more than {MAX_ON_PAGE:,} characters, the limit. Remove it."
                )
            sheet, characters = Sheet(number), Characters(text.raw, number)
            _read_drawings(page.raw, sheet, characters.turns)
            characters.read(sheet)
            return sheet
    except pdfium.PdfiumError:
        raise BadInput(f"a damaged PDF: page {number} cannot be read. Download or save it again.") from None


def _read_drawings(page: raw.FPDF_PAGE, sheet: Sheet, turns: int) -> None:
    bounds = [ctypes.c_float() for _ in range(4)]
    for index in range(min(raw.FPDFPage_CountObjects(page), _MOST_OBJECTS)):
        drawn = raw.FPDFPage_GetObject(page, index)
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_TEXT or not raw.FPDFPageObj_GetBounds(drawn, *bounds):
            continue
        sheet.has_drawing = True
        x0, y0 = turned(bounds[0].value, bounds[1].value, turns)
        x1, y1 = turned(bounds[2].value, bounds[3].value, turns)
        thickness, length = sorted((abs(x1 - x0), abs(y1 - y0)))
        if kind != raw.FPDF_PAGEOBJ_PATH:
            sheet.has_picture |= thickness > _LARGEST_LOGO
        elif thickness <= _THICKEST_RULE and _SHORTEST_RULE <= length < math.inf:
            sheet.rules.append(Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
