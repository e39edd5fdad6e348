"""Measure provisions and cross-references on a corpus with the folders twins/ and eur-lex-sum/.

Internal references should point to provisions that exist, and the English and French texts of an act should
refer to the same targets from the same provisions. Each act that a consolidation's header lists as amending
it should say so itself; those lists are read from the pages with no code of structdb's.
"""

import argparse
import os
import random
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from structdb import loaders
from structdb.document import Document
from structdb.law.provisions import provision_ids
from structdb.law.references import cross_references
from structdb.law.references.resolve import Resolver
from structdb.text.columns import Tokenized
from structdb.text.pipeline import tokenize_documents

AMENDER = re.compile(r'title="(3\d{4}[A-Z]\d{4})[^"]*"[^>]*>\s*(?:<[^>]+>\s*)*►M\d')


def acts(paths: Iterable[Path]) -> Iterator[Tokenized]:
    for source in loaders.walk(list(paths)):
        if isinstance(source, loaders.Source):
            parts = loaders.read_parts(source)
            yield from tokenize_documents([d for d in parts if isinstance(d, Document) and d.kind == "act"])


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / max(whole, 1):.1%})"


def existing(documents: list[Tokenized]) -> str:
    found = internal = left_out = 0
    for document in documents:
        resolver, ids = Resolver(document), set(provision_ids(document))
        rows = resolver.references()
        own = [r.target_provision for r in rows if r.target_work_key == document.info.work_key]
        internal += sum(name is not None for name in own)
        found += sum(name in ids for name in own)
        left_out += resolver.missing
    return f"{share(found, internal)}; {left_out:,} more were left out for want of a target"


def agreement(documents: list[Tokenized]) -> str:
    def rows(document: Tokenized) -> set[tuple[str, str, str, str | None]]:
        ids = provision_ids(document)
        return {
            (ids[r.paragraph], r.relation, r.target_work_key, r.target_provision)
            for r in cross_references(document)
        }

    french = {d.info.key: d for d in documents if d.info.language == "fr"}
    pairs = [
        (rows(d), rows(french[d.info.key]))
        for d in documents
        if d.info.language == "en" and d.info.key in french
    ]
    return share(sum(len(a & b) for a, b in pairs), sum(len(a | b) for a, b in pairs))


def amenders(pages: list[Path], documents: list[Tokenized]) -> str:
    listed = {
        (amender, page.parent.name)
        for page in pages
        if page.name.startswith("0")
        for amender in AMENDER.findall(page.read_text("utf-8"))
    }
    held = [d for d in documents if d.info.key in {amender for amender, _ in listed}]
    rows = {(d.info.key, r.target_work_key, r.relation) for d in held for r in cross_references(d)}
    wanted = {pair for pair in listed if pair[0] in {d.info.key for d in held}}
    missed = sorted(pair for pair in wanted if (*pair, "amends") not in rows)
    notes = [
        f"\n  {a} {'repeals' if (a, b, 'repeals') in rows else 'is not seen to amend'} {b}" for a, b in missed
    ]
    return share(len(wanted) - len(missed), len(wanted)) + "".join(notes)


def print_sample(documents: list[Tokenized], size: int, seed: int) -> None:
    """References in their context, for someone to label."""
    phrases = [
        (document, list(rows))
        for document in documents
        for _, rows in groupby(cross_references(document), lambda r: (r.sentence, r.start))
    ]
    for number, (document, rows) in enumerate(random.Random(seed).sample(phrases, size), 1):
        first, own = rows[0], document.info.work_key
        text = document.sentences.text[first.sentence]
        context = (
            f"{text[max(0, first.start - 60) : first.start]}[{first.text}]{text[first.end : first.end + 45]}"
        )
        targets = " ".join(f"{r.target_work_key.replace(own, '')}:{r.target_provision or ''}" for r in rows)
        print(number, own, provision_ids(document)[first.paragraph], context, "=>", first.relation, targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=os.environ.get("STRUCTDB_CORPUS"))
    parser.add_argument("--sample", type=int, default=0, help="print this many references, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not options.corpus:
        parser.error("name the corpus with --corpus")
    pages = sorted(options.corpus.glob("twins/*/*.html"))
    twins, summarised = list(acts(pages)), list(acts([options.corpus / "eur-lex-sum"]))
    print("Internal references whose target exists, twins:", existing(twins))
    print("Internal references whose target exists, eur-lex-sum:", existing(summarised))
    print("References in both English and French, of those in either:", agreement(twins))
    print("Amending acts with an `amends` row:", amenders(pages, twins + summarised))
    print_sample(twins + summarised, options.sample, options.seed)


if __name__ == "__main__":
    main()
