"""Headings that mean something in an article or a user's own text, such as "Abstract" and "References"."""

import re
from collections import Counter

from structdb.document import Paragraph, Section
from structdb.loaders.text_document import texts
from structdb.text.normalize import normalize

_ABSTRACT_TITLES = (
    "abstract|kurzfassung|résumé|resumen|resumo|riassunto|abstrakt|streszczenie|samenvatting|резюме|"
    "анотация|περίληψη|tiivistelmä|rezumat|povzetek|sažetak|santrauka|kopsavilkums|kokkuvõte|resumé"
)
# These also head a closing section, so they give way to any of the above.
_SUMMARY_TITLES = "summary|executive summary|tl;dr|zusammenfassung|sammanfattning|összefoglaló|shrnutí"
_NOT_PROSE = re.compile(
    r"(?P<bibliography>references?(?: list| cited| and notes)?|bibliography|(?:literature|works) cited"
    r"|refer[eê]ncias(?: bibliográficas)?|références(?: bibliographiques)?|bibliograf[ií]a|bibliographie"
    r"|literatura citada|literatur(?:verzeichnis)?|piśmiennictwo|литература|βιβλιογραφία)"
    r"|(?P<acknowledgments>acknowledge?ments?(?: and funding)?|agradecimi?entos?|remerciements|danksagung)"
    r"|(?P<supporting_information>(?:electronic |online )?(?:supporting|supplement(?:ary|al))"
    r" (?:information|materials?|data|files?|figures?|tables?)(?: files| legends)?"
    r"|additional (?:data )?files?|associated data)"
    r"|(?P<footnotes>(?:foot|end) ?notes)"
    r"|(?P<back_matter>(?:authors?['’]?s?['’]? |contributor )(?:contributions?|information)"
    r"|credit authorship contribution statement|pre-publication history|publisher['’]s note"
    r"|(?:declaration of )?(?:competing|conflicts? of|conflicting) interests?(?: statement)?"
    r"|funding(?: statement| information| sources?)?|financial disclosures?|disclosures?(?: statement)?"
    r"|(?:data|code) (?:and \w+ )?availability(?: statement)?|availability of data and materials?"
    r"|(?:list of )?abbreviations(?: used)?)"
)
_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*[.)]?|[ivx]+[.)]) ")


def bare_title(title: str | None) -> str:
    """A heading without its number, case or closing mark, for comparing."""
    return _NUMBERING.sub("", normalize(title or "").lower()).rstrip(".: ")


def is_abstract_title(title: str) -> bool:
    return len(title) < 40 and bool(re.fullmatch(f"{_ABSTRACT_TITLES}|{_SUMMARY_TITLES}", bare_title(title)))


def not_prose(title: str | None, *, top: bool) -> str | None:
    """Why a section with this heading is left out, if it is.

    Below the top level, "Data availability" or "Funding" is part of the methods, and "Reference" a subject.
    """
    match = _NOT_PROSE.fullmatch(bare_title(title))
    reason = match.lastgroup.replace("_", " ") if match and match.lastgroup else None
    return reason if top or reason in ("supporting information", "acknowledgments") else None


def arrange(sections: list[Section], left_out: Counter[str]) -> list[Section]:
    """Marks the abstract among a text's top sections, and drops its references and the like."""
    kept = []
    for section in sections:
        reason = not_prose(section.title, top=True)
        # Outside a journal, "Funding" or "Disclosures" is as likely to be the text's subject.
        if reason and reason != "back matter" and len(sections) > 1:
            left_out[reason] += sum(len(text.split()) for text in texts([section]))
        else:
            kept.append(section)
    if any(section.kind == "abstract" for section in kept):
        return kept
    for titles in (_ABSTRACT_TITLES, _SUMMARY_TITLES):
        for index, section in enumerate(kept):
            if section.children and re.fullmatch(titles, bare_title(section.title)):
                if len(kept) > 1:
                    section.kind = "abstract"
                elif len(section.children) > 1:
                    # No later heading ends it, and a text cannot be all abstract.
                    abstract = Section("abstract", title=section.title, children=section.children[:1])
                    kept[index:] = [abstract, Section(children=section.children[1:])]
                return kept
    return _run_in_abstract(kept)


def _run_in_abstract(sections: list[Section]) -> list[Section]:
    """An opening paragraph such as "Abstract: We show ..."."""
    opening = sections[0].children if sections else []
    for node in opening[:5] if len(opening) > 1 or len(sections) > 1 else []:
        if isinstance(node, Paragraph) and (
            match := re.match(
                rf"({_ABSTRACT_TITLES}|{_SUMMARY_TITLES}) ?[:.—]\s*(?=\S)", node.text, re.IGNORECASE
            )
        ):
            opening.remove(node)
            node.text = node.text[match.end() :]
            rest = sections if opening or sections[0].title else sections[1:]
            return [Section("abstract", title=match[1], children=[node]), *rest]
    return sections
