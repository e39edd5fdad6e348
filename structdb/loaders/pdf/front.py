"""An article's DOI, title, abstract and keywords, from its first pages."""

import re
from collections import Counter
from itertools import groupby

from rapidfuzz import fuzz

from structdb.loaders.headings import bare_title, is_abstract_title
from structdb.loaders.pdf.layout import Block, ends_sentence
from structdb.loaders.pdf.sheets import Sheet, unmarked

OPENING = re.compile("introdu\\w+|background|einleitung|inleiding|wstęp|úvod|увод|въведение|εισαγωγή")
KEYWORDS = re.compile(
    r"(?:key ?-?words?|index terms|palavras[- ]chaves?|palabras claves?|mots[- ]clés|schlüsselwörter)"
    r"\b[ :.—–-]*",
    re.IGNORECASE,
)
IMPRINT = re.compile(
    r"©|\b(?:Copyright:? \d|Creative Commons|[Oo]pen[- ][Aa]ccess article"
    r"|[Cc]orresponding [Aa]uthor|E-?mail:)"
    r"|^\W?(?:Correspondence\b|(?:Received|Accepted|Citation)(?::| \d)|(?:How to|To) cite|Cite this)"
)
ABSTRACT_PART = re.compile(
    r"(?:background|introduction|context|objectives?|aims?|purpose|design|settings?|participants|patients"
    r"|(?:materials? and )?method(?:s|ology)?|interventions?|(?:main |primary )?outcomes?|results?|findings"
    r"|discussion|conclusions?|interpretation|funding|case (?:presentation|report))\b",
    re.IGNORECASE,
)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]{3,200}")
_DATA_DOI = re.compile("dryad|zenodo|figshare|osf\\.io", re.IGNORECASE)
_RUN_IN = re.compile(r"(\w{6,15})(?: ?[:.—–-] ?| (?=[A-ZÀ-Þ]))")
_AFTER_ABSTRACT = re.compile("abbreviations|trial registration|registration|jel ", re.IGNORECASE)
_JOURNAL = re.compile(r"\b(?:journal|revista|revue|zeitschrift|bulletin|annals|proceedings|acta)\b")
_FRONT_PAGES = 3


def opens_body(block: Block) -> bool:
    return OPENING.fullmatch(bare_title(block.opening.replace("| ", ""))) is not None


def find_doi(sheets: list[Sheet], body_size: float) -> str:
    """The one that the first page gives outside its prose; of several, that which most pages repeat."""
    found = []
    lines = sheets[0].lines
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        text = unmarked(line.text)
        if (
            following
            and text.endswith(("/", ".", "-"))
            and re.match(r"[a-z\d]\S*$|\S*\d\S*$", following.text)
        ):
            text += following.text
        in_prose = abs(line.size - body_size) < 0.3 and _is_prose(Block([line], line.right), 60)
        if not in_prose:
            found += _DOI.findall(text)
    found += _DOI.findall(" ".join(sheets[0].sideways))
    dois = [doi.rstrip(".,;)]") for doi in found if not _DATA_DOI.search(doi)]
    later = " ".join(line.text for sheet in sheets[1:4] for line in sheet.lines)
    return max(dois, key=later.count, default="")


def find_title(blocks: list[Block], stated: str, body_size: float) -> list[list[Block]]:
    """The first page's largest words, or those that the file's properties name; then any subtitle."""
    first = [block for block in blocks[:200] if block.lines[0].page == blocks[0].lines[0].page]
    groups: list[list[Block]] = []
    for block in first:
        above = groups[-1][-1].lines[-1] if groups else None
        line = block.lines[0]
        is_genre = (
            above and above.text.count(" ") < 3 and above.first_font != line.first_font
        )  # "Case Report"
        if above and not is_genre and block.has_size(above.size) and 0 < line.y - above.y < 1.9 * line.size:
            groups[-1].append(block)
        else:
            groups.append([block])

    small_print = " ".join(block.opening for block in first).lower()

    def rank(group: list[Block]) -> tuple[bool, bool, bool, float]:
        text = " ".join(block.opening for block in group).lower()
        is_stated = len(stated) > 25 and fuzz.ratio(text, stated.lower()) > 85
        cited = re.search(rf"{re.escape(text)}[,.]? \(?\d", small_print)  # with its year or volume
        is_journal = text.count(" ") < 9 and bool(cited or _JOURNAL.search(text))
        return not is_journal, is_stated, text.count(" ") > 2, round(group[0].size)

    candidates = [
        group
        for group in groups
        if 8 < sum(block.length for block in group) < 400
        and group[0].size > 1.05 * body_size
        and not (IMPRINT.search(group[0].opening) or is_abstract_title(group[0].opening))
        and not opens_body(group[0])
    ]
    title = max(candidates, key=rank, default=None)
    if not title:
        return []
    above = title[-1].lines[-1]
    for group in groups[groups.index(title) + 1 :][:1]:
        line = group[0].lines[0]
        large = line.size > max(0.7 * above.size, 1.3 * body_size)
        short = group[0].length < 0.7 * sum(block.length for block in title)  # unlike a translation
        if large and short and 0 < line.y - above.y < 2 * line.size and _is_prose(group[0], 10):
            return [title, group]
    return [title]


def find_abstracts(blocks: list[Block], headings: set[Block], body_size: float) -> list[list[Block]]:
    """Each abstract's blocks, in whichever language. Its own heading is taken out of the text."""
    front = [block for block in blocks[:400] if block.lines[0].page <= _FRONT_PAGES]
    abstracts: list[list[Block]] = []
    for at, block in enumerate(front):
        if abstracts and block in headings and opens_body(block):
            if block not in abstracts[-1]:
                break
        elif _drop_own_heading(block):
            abstracts.append(_extent(front[at:], headings, body_size))
    return list(filter(None, abstracts or [_unheaded(front, headings, body_size)]))


def _drop_own_heading(block: Block) -> bool:
    line = block.lines[0]
    if is_abstract_title(unmarked(line.text)) and not line.text[0].islower():
        line.text = " "
        return True
    run_in = _RUN_IN.match(line.text)
    if run_in and run_in[1][0].isupper() and is_abstract_title(run_in[1]) and block.length > 100:
        line.text = line.text[run_in.end() :] or " "
        return True
    return False


def _extent(blocks: list[Block], headings: set[Block], body_size: float) -> list[Block]:
    """Text of one size, up to the keywords or a heading that no abstract has."""
    taken: list[Block] = []
    waiting: list[Block] = []
    size = 0.0
    for block in blocks:
        text, line = block.opening, block.lines[0]
        if not text or text.startswith("(Continued"):
            continue
        beside = (
            bool(taken) and line.page == taken[-1].lines[-1].page and not line.overlaps(taken[0].lines[0])
        )
        is_part = block in headings and ABSTRACT_PART.match(text)
        if size and (opens_body(block) or is_abstract_title(text)):
            break
        last = taken[-1].lines[-1] if taken else None
        if last and not ends_sentence(last) and len(last.text) > 30:  # it goes on in the next column
            if block.has_size(size) and not KEYWORDS.match(text) and block not in headings:
                taken.append(block)
                continue
            if block in headings or not block.has_size(size):
                continue
        if KEYWORDS.match(text) or _AFTER_ABSTRACT.match(text):
            if size and not beside:
                break
        elif is_part:
            waiting.append(block)
        elif block in headings:
            if size and (not beside or block.size >= size):
                break
        elif IMPRINT.search(text[:60]):
            continue
        elif block.has_size(size) or (not size and block.length > 60):
            if size and _is_set_apart(taken[-1], block) and not waiting:
                break
            size = size or block.size
            taken += [*waiting, block]
            waiting = []
        elif size and block.has_size(body_size) and block.length > 200:
            break
    return taken


def _is_set_apart(block: Block, following: Block) -> bool:
    last, line = block.lines[-1], following.lines[0]
    if ABSTRACT_PART.match(following.opening) or not ends_sentence(last):
        return False
    return not 0 < line.y - last.y < 2.6 * line.size or line.page != last.page


def _unheaded(front: list[Block], headings: set[Block], body_size: float) -> list[Block]:
    """The longest prose above the introduction, or else above the first prose in the body's own type."""
    ends = (at for at, block in enumerate(front) if block in headings and opens_body(block))
    prose = (at for at, block in enumerate(front) if block.has_size(body_size) and block.length > 300)
    above = [
        block
        for block in front[: next(ends, None) or next(prose, 0)]
        if block.size > 0.8 * body_size
        and (_is_prose(block) or (block.length > 40 and ABSTRACT_PART.match(block.opening)))
    ]
    runs = [list(run) for _, run in groupby(above, lambda block: round(block.size, 1))]
    longest = max(runs, key=lambda run: sum(block.length for block in run), default=[])
    return longest if 250 < sum(block.length for block in longest) < 5000 else []


def _is_prose(block: Block, shortest: int = 100) -> bool:
    """Unlike names and addresses, it is mostly in small letters."""
    initials = Counter(word[0].islower() for word in block.opening.split())
    return (
        block.length > shortest
        and initials[True] > initials[False]
        and not (IMPRINT.search(block.opening) or KEYWORDS.match(block.opening))
    )
