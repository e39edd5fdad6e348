"""Which of an article's blocks are headings, and at what level."""

import re

from structdb.loaders.headings import bare_title, not_prose
from structdb.loaders.pdf.front import OPENING
from structdb.loaders.pdf.layout import Block
from structdb.loaders.pdf.sheets import is_bold

NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4}\.?|[IVX]{1,4}\.) (?:\| )?(?=[^\W\d])")
CAPTION = re.compile(
    r"(?i:(?P<figures>fig(?:ure|ura|\.)?|scheme|chart|gráfico|abb(?:ildung|\.))|(?P<tables>tab(?:le|el+[ae]|la|leau)|quadro))"
    r" ?S?(?:\d{1,3}|[IVX]{1,4})(?: ?[.:|–—-](?!\d)| [A-Z(]|$)"
)
_MAIN = re.compile(
    rf"{OPENING.pattern}|(?:(?:materials?|patients|subjects) (?:and|&) )?methods|results(?: and discussion)?"
    r"|discussion|conclusions?|experimental(?: section| procedures)?|case (?:report|presentation)"
)
_LONGEST = 200

Style = tuple[float, bool, bool, str]  # larger sorts first: size, capitals, bold; then the font


def is_main_heading(block: Block) -> bool:
    return _MAIN.fullmatch(bare_title(NUMBER.sub("", block.opening, 1))) is not None


def is_heading(block: Block, body_size: float, body_font: str) -> bool:
    text = block.opening
    if len(block.lines) > 3 or not 2 < len(text) < _LONGEST or text[0].islower() or CAPTION.match(text):
        return False
    if not_prose(text, top=True) and text[-1] != ".":
        return True
    if block.size < 0.85 * body_size or 2 * sum(map(str.isalpha, text)) < len(text) or text[-1] in ",;":
        return False
    if block.size > 1.08 * body_size or (is_main_heading(block) and text[-1] != "."):
        return True
    numbered = NUMBER.match(text)
    stands_out = all(body_font not in (line.font, line.first_font) for line in block.lines)
    if text[-1] == ".":
        return stands_out and bool(block.font) and (bool(numbered) or is_bold(block.font)) and len(text) < 100
    if numbered and "." in numbered[1].rstrip("."):
        return not block.is_full or stands_out
    return (stands_out and (bool(block.font or numbered) or not block.is_full)) or text.isupper()


def levels(headings: list[Block]) -> dict[Block, int]:
    """By number where there is one. Else the type of "Introduction" is the first, and smaller ones follow."""
    main = {_style(block) for block in headings if is_main_heading(block)}
    styles = sorted({_style(block) for block in headings}, reverse=True)
    top = max(main, default=styles[0] if styles else None)
    lower = [style for style in styles if top and style < top]
    found = {}
    for block in headings:
        style = _style(block)
        if number := NUMBER.match(block.opening):
            found[block] = number[1].rstrip(".").count(".") + 1
        else:
            found[block] = 2 + min(lower.index(style), 20) if style in lower else 1
    return found


def _style(block: Block) -> Style:
    font = block.lines[0].font or block.lines[0].first_font
    return round(block.size * 2) / 2, block.opening.isupper(), is_bold(font), font
