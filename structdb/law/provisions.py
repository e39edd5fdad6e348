"""The id of each paragraph of an act, which is the same in every language and markup.

An id is a path with dots: `art_17.1.a`, `rct_26`, `anx_2.prt_a.3`, `tis_2.cpt_3.sct_1`. An article's id
leaves out the divisions around it. The title is `tit`, the rest of the preamble `pbl`, the closing formula
and signatures `fnp`, and text under no heading `txt`. The ids of an agreement or protocol that is attached to
the act start with `att_1`, `att_2` and so on.
"""

import re
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

from structdb.law.labels import heading_number, label_parts
from structdb.loaders.eurlex.words import HEADING_KINDS, words_for
from structdb.text.columns import Tokenized
from structdb.text.language import get_language

PREFIXES = {
    "annex": "anx", "appendix": "app", "part": "prt", "title": "tis", "chapter": "cpt", "section": "sct",
    "subsection": "sbs", "article": "art", "recital": "rct",
}  # fmt: skip
DIVISIONS = ("prt", "tis", "cpt", "sct", "sbs")
_UNNUMBERED = {"front": "tit", "preamble": "pbl", "final": "fnp"}
_ARTICLE_NUMBER = re.compile(r"\d+\w*")

# The store, the summarisers and the other readers of an act all ask for the same document's ids.
_known: WeakKeyDictionary[Tokenized, list[str]] = WeakKeyDictionary()


def provisions(document: Tokenized) -> list[str | None]:
    """The id of each paragraph; None throughout if the document is not an act."""
    return list(provision_ids(document)) if document.info.kind == "act" else [None] * len(document.paragraphs)


def provision_ids(document: Tokenized) -> list[str]:
    """The id of each paragraph, with the document read as an act. The list is shared: do not change it."""
    if document not in _known:
        _known[document] = _paragraph_ids(document)
    return _known[document]


def is_within(provision: str | None, outer: str) -> bool:
    """Whether a provision is `outer` or a part of it. An article is not a part of its chapter."""
    return provision is not None and (provision == outer or provision.startswith(outer + "."))


def article_of(provision: str) -> str | None:
    """The article that a provision is in: `art_17` for `art_17.1.a`."""
    start = provision.find("art_")
    end = provision.find(".", start)
    return None if start < 0 else provision if end < 0 else provision[:end]


def section_ids(document: Tokenized) -> list[str]:
    """The id of each section. One without a number has the id of what it is in."""
    sections, language = document.sections, document.info.language
    ids: list[str] = []
    scopes: list[str] = []  # what the ids of the articles in each section start with
    attached, attachment = 0, ""
    articles: set[str] = set()
    signed = False
    listed, leads_to_article = _listed_annex(document), _lead_to_articles(sections.kind.tolist())
    for row, (parent, kind, label) in enumerate(
        zip(sections.parent.tolist(), sections.kind, sections.label, strict=True)
    ):
        name = heading_id(label, language) if label else ""
        if kind == "article" and not name:
            name = _unread_article(label, language)
        elif kind == "annex" and label and not name:
            name = heading_id(label, "en")
        parent = -1 if parent == listed else parent
        scope = scopes[parent] if parent >= 0 and kind != "annex" else ""
        if not scope and articles:
            # One earlier "Article 1" before the first chapter is only a line that was taken for a heading.
            again = name == "art_1" and name in articles and (len(articles) > 1 or parent < 0)
            restarts = kind == "preamble" or again
            opens = kind == "article" or (name.startswith(DIVISIONS) and leads_to_article[row])
            if restarts or (signed and opens):
                attached += 1
                attachment, articles, signed = f"att_{attached}.", set(), False
        outer = ids[parent] if parent >= 0 and not ids[parent].endswith("txt") else ""
        if name.startswith("art_"):
            own = (scope or attachment) + name
            if not scope:
                articles.add(name)
        elif "_" in name:
            own = f"{outer}.{name}" if outer and kind != "annex" else attachment + name
        elif kind in _UNNUMBERED and not scope:
            own = attachment + _UNNUMBERED[kind]
            signed = signed or kind == "final"
        elif kind == "annex":
            own = attachment + "anx_1"
        else:
            own = _extend(outer or attachment + "txt", label_parts(label or "", language))
        ids.append(own)
        scopes.append(own + "." if kind == "annex" or name.startswith("app_") else scope)
    return ids


def _lead_to_articles(kinds: list[str]) -> list[bool]:
    """For each section, whether an article comes before the next annex. A list of annexes has parts too."""
    ahead = [False]
    for kind in reversed(kinds):
        ahead.append(kind == "article" or (kind != "annex" and ahead[-1]))
    return ahead[:0:-1]


def _listed_annex(document: Tokenized) -> int:
    """An annex that holds the act's own articles, being only the last line of its contents; else -1."""
    annexes = document.nearest(document.sections.kind == "annex")[document.sections.kind == "article"]
    return int(annexes[0]) if len(annexes) and annexes.min() >= 0 else -1


@lru_cache(maxsize=2**14)
def heading_id(label: str, language: str) -> str:
    """`cpt_3` for "CHAPTER III", `art_1` for "Article premier"; empty for a label without such a word."""
    acts = get_language(language).data["acts"]
    if label.lower() in map(str.lower, acts.get("sole", ())):
        return "art_1"
    found = _heading_word(language).search(label)
    if not found:
        return ""
    prefix = PREFIXES[str(found.lastgroup)]
    written = (label[: found.start()] + label[found.end() :]).strip(" .:")
    if not written and prefix in ("anx", "app"):
        return f"{prefix}_1"
    number = str(spelled_number(written.lower(), language) or heading_number(written, language))
    return f"{prefix}_{number.replace('.', '-') if prefix == 'art' else number}" if number else ""


def spelled_number(word: str, language: str) -> int | None:
    """1 for "first", "one" or "premier"."""
    table = get_language(language).data["references"]
    for key in ("ordinals", "cardinals"):
        for number, pattern in enumerate(table.get(key, "").split(), 1):
            if word.isalpha() and len(word) > 2 and re.fullmatch(pattern, word):
                return number
    return None


@cache
def _heading_word(language: str) -> re.Pattern[str]:
    words = words_for(language)
    groups = (f"(?P<{kind}>{words.any_of(kind)})" for kind in HEADING_KINDS)
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(groups)})")


def _unread_article(label: str | None, language: str) -> str:
    """The id of an article that only the markup shows to be one, as in a page of mixed languages."""
    number = _ARTICLE_NUMBER.search(label or "")
    return f"art_{heading_number(number[0], language)}" if number else ""


@lru_cache(maxsize=2**16)
def _extend(outer: str, parts: tuple[str, ...]) -> str:
    """The id of a labelled part of `outer`. A label such as "3.1." repeats those above it."""
    if len(parts) > 1:
        path = outer.split(".")
        named = max(at for at, part in enumerate(path) if "_" in part or not at) + 1
        while len(path) > named and path[-1][0].isdigit():
            path.pop()
        repeats = path[-1].endswith(f"_{parts[0]}") or (path[-1] == parts[0] and not parts[0].isdigit())
        return ".".join((*path, *parts[repeats:]))
    return f"{outer}.{parts[0]}" if parts else outer


def _heads_part(label: str, base: str, numbered: str, lettered: str) -> bool:
    """Whether a label such as "B." opens a part of an annex, inside which the numbers start again."""
    return (
        label.isupper()
        and label[0].isalpha()
        and "art_" not in base
        and (numbered == base or lettered != base)
    )


def _paragraph_ids(document: Tokenized) -> list[str]:
    paragraphs, language = document.paragraphs, document.info.language
    names = section_ids(document)
    kinds, lead_ins = paragraphs.kind.tolist(), paragraphs.lead_in.tolist()
    last_item = {lead_in: row for row, lead_in in enumerate(lead_ins)}
    numbers_recitals = any(paragraphs.label[paragraphs.kind == "recital"])
    ids: list[str] = []
    current, recitals, item = -1, 0, -1
    base = lettered = numbered = ""  # the ids of the section, and of the part and paragraph that are running
    for row, (section, kind, label, lead_in) in enumerate(
        zip(paragraphs.section.tolist(), kinds, paragraphs.label.tolist(), lead_ins, strict=True)
    ):
        if section != current:
            current, item = section, -1
            base = numbered = lettered = names[section]
            if kind == "heading":
                ids.append(base)
                continue
        if kind == "quote":
            own = ids[lead_in] if lead_in >= 0 else numbered
        elif kind == "recital" and lead_in < 0:
            parts = label_parts(label, language) if label else ()
            recitals += 1
            if parts or not numbers_recitals:
                numbered = f"{base.removesuffix('pbl')}rct_{parts[0] if parts else recitals}"
            own = numbered
        elif label and (lead_in < 0 or lettered != base) and _heads_part(label, base, numbered, lettered):
            own = numbered = lettered = _extend(base, label_parts(label, language))
            item = -1
        elif lead_in >= 0:
            own, item = _extend(ids[lead_in], label_parts(label, language) if label else ()), row
        elif label:
            parts = label_parts(label, language)
            if parts and parts[0][0].isdigit():
                own = numbered = _extend(lettered, parts)
            else:
                own = _extend(numbered, parts)
            item = -1
        elif kind == "formula":
            own = numbered = base
        else:
            # Text between two items of a list belongs to the first of them.
            while item >= 0 and lead_ins[item] >= 0 and last_item[lead_ins[item]] < row:
                item = lead_ins[item]
            own = ids[item] if item >= 0 and lead_ins[item] >= 0 else numbered
        ids.append(own)
    return ids
