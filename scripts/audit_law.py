"""Measure definitions, dates and `diff` against what EUR-Lex itself says of the same acts.

Definitions: the English and French texts of an act should define terms in the same provisions.
Dates: a regulation's summary page says from when it applies.
Versions: a consolidation marks what each amending act changed, and a page may be stored in two markups.
The expected values are read from the pages with no code of structdb's.
"""

import argparse
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path

import lxml.html

from structdb import loaders
from structdb.law.dates import dates, general_date
from structdb.law.definitions import definitions
from structdb.law.notices import repeal_notice
from structdb.law.provisions import article_of, provision_ids
from structdb.law.versions import changes
from structdb.text.columns import Tokenized
from structdb.text.pipeline import tokenize_documents

APPLIES = re.compile(r"FROM WHEN DOES THE REGULATION APPLY\?\s*(.*?)\n[A-Z][A-Z ]{7,}\n", re.DOTALL)
DATE = re.compile(r"(?<!\d)(\d\d?)\s+([A-Z][a-z]+)\s+(\d{4})")
MARKER = re.compile(r"[▼►]\s?([A-Z]\d*)|◄")
ARTICLE_GOES_ON = "following::p[@class != 'modref'][1][not(starts-with(@class, 'title-'))]"
ARTICLE = re.compile(r"Article\s+(\d+)\s?([a-z]{0,2})")


@cache
def read(path: Path) -> Tokenized:
    sources = [source for source in loaders.walk([str(path)]) if isinstance(source, loaders.Source)]
    return tokenize_documents(loaders.read(sources[0]))[0]


def report(name: str, right: int, total: int, misses: list[tuple[str, str]], verbose: bool) -> None:
    print(f"{name}: {right:,} of {total:,} ({right / max(total, 1):.1%})")
    for kind, count in Counter(kind for kind, _ in misses).most_common():
        print(f"  {count:,} {kind}")
        if verbose:
            print(*(f"      {example}" for own, example in misses if own == kind), sep="\n")


def audit_definitions(corpus: Path, verbose: bool) -> None:
    """The provisions that define a term in both languages, of those that do in either."""
    both, misses = 0, []
    for french in sorted(corpus.glob("twins/*/*.fr.html")):
        english = french.with_name(french.name.replace(".fr.", ".en."))
        sides = [read(english), read(french)] if english.exists() else []
        if [side.info.language for side in sides] != ["en", "fr"]:
            continue
        defined = [{provision_ids(side)[row.paragraph]: row for row in definitions(side)} for side in sides]
        both += len(defined[0].keys() & defined[1].keys())
        for own, other in ((0, 1), (1, 0)):
            for provision in sorted(defined[own].keys() - defined[other].keys()):
                row = defined[own][provision]
                if provision not in provision_ids(sides[other]):
                    kind = "the other text has no provision of that id"
                elif re.search(rf"\([^()]*{re.escape(row.term)}[^()]*\)", row.text):
                    kind = "a short name in brackets, which the other text lacks or does not mark"
                else:
                    kind = "a definition that the other text words otherwise"
                at = max(0, row.text.find(row.term) - 60)
                misses.append(
                    (kind, f"{(english, french)[own].name} {provision}: {row.text[at : at + 160]!r}")
                )
    report("Defining provisions, English and French", both, both + len(misses), misses, verbose)


def regulations(corpus: Path) -> Iterator[tuple[Tokenized, date, str]]:
    """Each regulation whose summary gives one date from which it applies, with that date and passage."""
    for path in sorted(corpus.glob("eur-lex-sum/*.jsonl")):
        for line in path.read_text(encoding="utf-8").splitlines():
            record = json.loads(line)
            passage = APPLIES.search(record["summary"]) if record["celex_id"][5] == "R" else None
            days = set(DATE.findall(passage[1])) if passage else set()
            if passage and len(days) == 1:
                source = loaders.Source(path.name, path.name, line.encode(), record=True)
                acts = [document for document in loaders.read(source) if document.kind == "act"]
                day = datetime.strptime(" ".join(days.pop()), "%d %B %Y").date()
                yield tokenize_documents(acts)[0], day, " ".join(passage[1].split())


def audit_dates(corpus: Path, verbose: bool) -> None:
    right, misses = 0, []
    for act, expected, passage in regulations(corpus):
        rows = dates(act)
        in_force = general_date(rows, "entry_into_force")
        has_clause = any(row.kind == "application" and row.is_general for row in rows)
        found = general_date(rows, "application") if has_clause else in_force
        if found == expected:
            right += 1
            continue
        if found is None and expected != in_force:
            kind = "the act's text names no day"
        elif expected == in_force:
            kind = "the summary gives the entry into force, and the act another date of application"
        elif any(row.date == expected for row in rows):
            kind = "the summary gives a date that holds for some provisions or cases only"
        elif abs((found - expected).days) <= 3:
            kind = "the summary is up to three days off what the act says"
        else:
            kind = "the summary gives a date that the act's text does not, such as one amended since"
        clauses = " ".join(dict.fromkeys(act.sentences.text[row.sentence][:200] for row in rows))
        published = act.info.edition and act.info.edition.published_on
        misses.append(
            (kind, f"{act.info.key} {found} [{passage[:120]}] published {published}: {clauses[:500]}")
        )
    report("General date of application", right, right + len(misses), misses, verbose)


@cache
def marked_articles(path: Path) -> dict[str, set[str]]:
    """For each act that a consolidation's markers link to, the articles that have text under its marker."""
    page = lxml.html.parse(path)
    acts: dict[str, str] = {}  # markers are numbered anew in each version, so M2 may have been M1
    for link in page.xpath("//a[@href][starts-with(normalize-space(), '►')]"):
        if found := MARKER.match(link.text_content().strip()):
            acts.setdefault(found[1], f"{found[1][0]} {link.get('href').rpartition('/')[2]}")
    marked: dict[str, set[str]] = {act: set() for act in acts.values()}
    marker, article = "B", None
    for node in page.xpath("//body//text()[normalize-space()]") if acts else ():
        parent = node.getparent() if node.is_text else node.getparent().getparent()
        classes = " ".join(parent.xpath("ancestor-or-self::p/@class"))
        if "title-article-norm" in classes and (number := ARTICLE.match(node.strip())):
            heading = ARTICLE.search(parent.xpath("string(ancestor-or-self::p)"))
            article = "art_" + "".join((heading or number).groups())
        elif re.search("title-(annex|division)|footnote", classes):
            article = None
        names = [marker] if MARKER.sub("", node).strip() else []
        for found in MARKER.finditer(node):
            if found[0].startswith("▼"):
                names, marker = [found[1]] * len(names), found[1]
            elif found[1]:
                names.append(found[1])
        for name in names if article else ():
            # Dashes stand for what was deleted. After an article's last line, that may be the next article.
            is_deletion = "———" in node and not parent.xpath(f"boolean({ARTICLE_GOES_ON})")
            marked.setdefault(acts.get(name, name), set()).add(f"{article}{'?' * is_deletion}")
    return marked


def audit_amendments(corpus: Path, verbose: bool) -> None:
    """Each English consolidation against the version before it."""
    right, misses, unmarked = 0, [], []
    for folder in sorted(corpus.glob("twins/*")):
        versions = [*folder.glob("3*.en.html"), *sorted(folder.glob("0*.en.html"))]
        texts = [
            path for path in versions if read(path).info.language == "en" and not repeal_notice(read(path))
        ]
        for old, new in pairwise(texts):
            known = marked_articles(old) if old.name.startswith("0") else {}
            marked = {
                act: names
                for act, names in marked_articles(new).items()
                if act not in known and act[0] != "B"
            }
            expected = {
                name for act, names in marked.items() if act[0] in "MA" for name in names if "?" not in name
            }
            found = {article_of(change.provision) or "" for change in changes(read(old), read(new))}
            right += len(expected & found)
            misses += [
                ("marked, and not listed", f"{old.name} {new.name} {name}") for name in expected - found
            ]
            explained = {name.rstrip("?") for names in marked.values() for name in names}
            extra = {name for name in found if name.startswith("art_")} - explained
            unmarked += [(old, new, name) for name in sorted(extra & set(provision_ids(read(new))))]
    report("Amended articles that diff lists", right, right + len(misses), misses, verbose)
    print(f"  It also lists {len(unmarked):,} articles that have no new marker.")
    if verbose:
        print(*(f"      {old.name} {new.name} {name}" for old, new, name in unmarked), sep="\n")


def audit_copies(corpus: Path, verbose: bool) -> None:
    """The same text in two generations of HTML, and in HTML and Formex."""
    copies = defaultdict(list)
    for path in sorted([*corpus.glob("eurlex/acts/*/*.html"), *corpus.glob("twins/*/*.html")]):
        if ".cut." not in path.name:
            copies[tuple(path.name.split(".")[:2])].append(path)
    pages = [pair for paths in copies.values() for pair in combinations(paths, 2)]
    formex = [(path.with_suffix(".html"), path) for path in sorted(corpus.glob("twins/*/*.fmx4"))]
    for name, pairs in (
        ("two HTML pages", [(old, new) for old, new in pages if old.read_bytes() != new.read_bytes()]),
        ("HTML and Formex", [(old, new) for old, new in formex if old.exists()]),
    ):
        same, misses = 0, []
        for old, new in pairs:
            if read(old).info.language != read(new).info.language:
                continue
            if listed := [change.provision for change in changes(read(old), read(new))]:
                in_annexes = all(provision.startswith("anx") for provision in listed)
                kind = "differ in annexes only" if in_annexes else "differ outside the annexes"
                misses.append((kind, f"{old} {new}: {len(listed)}, {listed[:8]}"))
            same += not listed
        report(f"Copies with no difference, {name}", same, same + len(misses), misses, verbose)


def main() -> None:
    audits = {
        "definitions": audit_definitions,
        "dates": audit_dates,
        "amendments": audit_amendments,
        "copies": audit_copies,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=os.environ.get("STRUCTDB_CORPUS"))
    parser.add_argument("--only", choices=audits)
    parser.add_argument("--verbose", action="store_true", help="list each miss")
    options = parser.parse_args()
    corpus = options.corpus or parser.error("give --corpus, or set STRUCTDB_CORPUS")
    for name in [options.only] if options.only else audits:
        audits[name](corpus, options.verbose)


if __name__ == "__main__":
    main()
