"""Compares each PDF in the corpus's pdf/ folder with the HTML or JATS of the same document.

    python scripts/audit_pdf.py acts --part development --show 5

Every third file, by name, is held out: rules are written on the others. Each PDF is read under a name that
tells nothing. Sentences are compared without spacing, note calls and citation brackets.
"""

import argparse
import os
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pypdfium2
from rapidfuzz import fuzz

from structdb.document import NOT_BODY_PARAGRAPHS, NOT_BODY_SECTIONS, Document, Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders import Source, read_parts
from structdb.loaders.eurlex.celex import find_celex
from structdb.text.normalize import normalize
from structdb.text.sentences import split_sentences

# The number of the last article, for the acts that have no HTML beside them.
ARTICLES = {
    "12016P/TXT": 54, "32002R1360": 3, "32011R1007": 28, "32016R0679": 99, "32021R1341": 6,
    "32024R1348": 79, "32025R2083": 2, "52021PC0206": 85, "52022PC0071": 32,
}  # fmt: skip
SAME_ABSTRACT = 95  # per cent of its letters and figures
_CALL = re.compile(r"\(\*+\d*\)")


def load(path: Path, name: str, data: bytes = b"") -> Document:
    part = read_parts(Source(path.name, name, data or path.read_bytes()))[0]
    if not isinstance(part, Document):
        raise BadInput(part.reason)
    return part


def body(nodes: Iterable[Paragraph | Section]) -> Iterable[str]:
    for node in nodes:
        if isinstance(node, Section):
            yield from () if node.kind in NOT_BODY_SECTIONS else body(node.children)
        elif node.kind not in NOT_BODY_PARAGRAPHS:
            yield normalize(node.text)


def unspaced(text: str) -> str:
    return "".join(_CALL.sub("", text).split())


def letters(text: str) -> str:
    """Publishers' XML and PDF differ in dashes, quotation marks and capitals."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))


def compare(pdf: Document, twin: Document, show: int) -> tuple[float, float]:
    """The recall and precision of body sentences."""
    form = unspaced if twin.kind == "act" else letters
    ours, theirs = (
        [s for found in split_sentences(list(body(each.sections)), twin.language) for s in found]
        for each in (pdf, twin)
    )
    found, wanted = Counter(map(form, ours)), Counter(map(form, theirs))
    for mark, sentences, surplus in (("-", theirs, wanted - found), ("+", ours, found - wanted)):
        wrong = [sentence for sentence in sentences if form(sentence) in surplus]
        for sentence in wrong[:: max(len(wrong) // show, 1)][:show] if show else ():
            print(f"    {mark} {sentence[:300]}")
    same = (found & wanted).total()
    return same / max(len(theirs), 1), same / max(len(ours), 1)


def count_articles(document: Document) -> int:
    """Of the act itself: an annex may have articles of its own."""
    nodes = (node for top in document.sections if top.kind != "annex" for node in top.walk())
    return sum(isinstance(node, Section) and node.kind == "article" for node in nodes)


def audit_act(path: Path, show: int) -> dict[str, float]:
    key = find_celex(path.name) or ""
    pdf = load(path, path.name if key.startswith("1") else "act.pdf")  # a treaty does not print its number
    twin = load(page, page.name) if (page := path.with_suffix(".html")).exists() else None
    expected = count_articles(twin) if twin else ARTICLES.get(key)
    result: dict[str, float] = {"key": pdf.key == key, "articles": count_articles(pdf) == expected}
    if not all(result.values()):
        print(f"    {pdf.key} with {count_articles(pdf)} articles, for {key} with {expected}")
    if twin:
        result["date"] = pdf.published_on == twin.published_on
        result["recall"], result["precision"] = compare(pdf, twin, show)
    return result


def audit_pasted(path: Path, show: int) -> dict[str, float]:
    """The text as a viewer on pdfium copies it."""
    with pypdfium2.PdfDocument(path) as pdf:
        text = "\n".join(page.get_textpage().get_text_range() for page in pdf).replace("\ufffe", "-\n")
    pasted, twin = load(path, "act.txt", text.encode()), load(path.with_suffix(".html"), f"{path.stem}.html")
    recall, precision = compare(pasted, twin, show)
    same = count_articles(pasted) == count_articles(twin)
    return {"key": pasted.key == twin.key, "articles": same, "recall": recall, "precision": precision}


def abstracts(document: Document) -> list[str]:
    """With their headings, which one version may run in and the other set apart."""
    return [
        "".join(letters(n.text if isinstance(n, Paragraph) else n.title or "") for n in [*top.walk()][1:])
        for top in document.sections
        if top.kind == "abstract"
    ]


def audit_article(path: Path, show: int) -> dict[str, float]:
    pdf, twin = load(path, "article.pdf"), load(path.with_suffix(".xml"), "article.xml")
    recall, precision = compare(pdf, twin, show)
    ours, theirs = abstracts(pdf)[:1], abstracts(twin)
    result = {
        "key": pdf.key.lower() == twin.key.lower(),
        "title": letters(pdf.title) == letters(twin.title),
        "abstract": ours == theirs or any(fuzz.ratio(a, b) >= SAME_ABSTRACT for a in ours for b in theirs),
        "recall": recall,
        "precision": precision,
        "f1": statistics.harmonic_mean([recall, precision]),
    }
    if not result["title"]:
        print(f"    {pdf.title!r}, for {twin.title!r}")
    return result


AUDITS = {"acts": audit_act, "articles": audit_article, "pasted": audit_pasted}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=tuple(AUDITS))
    parser.add_argument("--corpus", type=Path, default=os.environ.get("STRUCTDB_CORPUS"))
    parser.add_argument("--part", choices=("development", "held-out", "all"), default="all")
    parser.add_argument("--only", default="", help="a pattern for the files' names")
    parser.add_argument("--show", type=int, default=0, help="print this many of the sentences that differ")
    options = parser.parse_args()
    folder = "articles" if options.kind == "articles" else "acts"
    results: dict[str, list[float]] = {}
    for at, path in enumerate(sorted((options.corpus / "pdf" / folder).glob("*.pdf"))):
        part = "held-out" if at % 3 == 2 else "development"
        if options.part not in (part, "all") or not re.search(options.only, path.name):
            continue
        if options.kind == "pasted" and not path.with_suffix(".html").exists():
            continue
        if options.kind == "articles" and b"<article" not in path.with_suffix(".xml").read_bytes():
            print(path.name, "is not counted, as its XML is not JATS")
            continue
        try:
            result = AUDITS[options.kind](path, options.show)
        except BadInput as error:
            print(f"    refused: {error}")
            result = dict.fromkeys(["key"] if folder == "acts" else ["key", "title", "abstract", "f1"], False)
        print(path.name, *(f"{name} {value:.3g}" for name, value in result.items()), sep="  ")
        for name, value in result.items():
            results.setdefault(name, []).append(value)
    for name, values in results.items():
        if isinstance(values[0], bool):
            print(f"{name}: {sum(values)} of {len(values)}")
        else:
            print(f"{name}: median {statistics.median(values):.3f}, least {min(values):.3f}")


if __name__ == "__main__":
    main()
