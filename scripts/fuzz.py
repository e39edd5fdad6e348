"""Feeds mutated files to each reader, and reports tracebacks, hangs and damage to a store.

    python scripts/fuzz.py --seconds 600 --reader jats

A run is a function of its seed and seed files. Each failing input is saved, ready for `structdb load`.
"""

import argparse
import gzip
import html
import io
import json
import os
import quopri
import random
import re
import runpy
import signal
import sys
import tarfile
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import structdb
from structdb.document import Document, Paragraph
from structdb.export.formats.markdown import to_markdown
from structdb.loaders import Source, read_parts, walk

EXAMPLES = Path(__file__).parents[1] / "examples"
READERS = (
    "jats",
    "act-html",
    "act-text",
    "summary-html",
    "summary-text",
    "jsonl",
    "markdown",
    "archives",
    "formex",
    "tei",
    "pubmed",
    "word",
    "web-archive",
    "judgment",
    "pdf",
)
CORPUS_FOLDERS = ("plos", "jats", "eurlex/acts", "eurlex/summaries", "eurlex/judgments")
OWN_SEEDS = {  # in the corpus
    "formex": "formex/5* formex/document_1.xml formex/62013* twins/31998L0027/*.fmx4",
    "tei": "tei/*",
    "pubmed": "other-publishers/karger*",
    "pdf": "pdf/articles/10.1097*.pdf",
    "judgment": "other-languages/62013* eurlex/judgments/62017*",
}
MIME_HEAD = (
    b"From: <Saved by Blink>\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
)
LARGEST_SEED = 80_000
SEEDS_PER_FOLDER = 6
BATCH = 100
COLLECTIONS = 4
SNIPPETS = [
    *(
        text.encode()
        for text in ("\n", "\r", "\n\n", " ", "\xa0", "\u202e", "\u0301", "İ", "ß", "😀", "²", "‘")
    ),
    *(
        text.encode()
        for text in ("\nArticle 1\n", "\nЧлен 2\n", "\nANNEX\n", "\nKEY POINTS\n", "\n(a) ", "9" * 30)
    ),
    *(
        b"\0",
        b"\xff",
        b"\xef\xbb\xbf",
        b"<",
        b"&",
        b"&#0;",
        b"<!--",
        b"]]>",
        b"<p>",
        b"</p>",
        b"<table><tr><td>",
    ),
    *(b"<sup>2</sup>", b"<sec><title/></sec>", b"<list><list-item/></list>", b"<br/>", b"<disp-formula/>"),
    *(
        b'"',
        b"\\",
        b"\\ud800",
        b"\\u0000",
        b"[",
        b"{",
        b"null",
        b"\n# ",
        b"\n- ",
        b"\n> ",
        b"**",
        b"```",
        b"\n---\n",
    ),
    *(b" <!-- depth=49 -->", b" <!-- lead-in=2 -->", b"\n\n<!-- resume=0 -->\n\n", b" <!-- kind=front -->"),
]
ELEMENT = re.compile(rb"<([\w:-]+)[^<>]*>.{0,3000}?</\1>", re.DOTALL)
TAG_NAME = re.compile(rb"<([\w:-]+)")
TEXT = re.compile(rb"(?<=>)[^<>]+")

Seed = tuple[str, bytes]  # a file's name and content


class Hang(BaseException):
    """Not an Exception, so that no reader can catch it."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reader", choices=READERS, action="append", help="default: each in turn")
    parser.add_argument("--seconds", type=float, default=10, help="CPU time for each reader")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--corpus", type=Path, default=os.environ.get("STRUCTDB_CORPUS"))
    parser.add_argument("--out", type=Path, default=Path("fuzz-failures"), help="where failures are saved")
    args = parser.parse_args()
    seeds = collect_seeds(args.corpus)
    print("| Reader | Seeds | Mutants | Read | Stored | Failures |\n|---|--:|--:|--:|--:|--:|")
    failed = False
    for reader in args.reader or READERS:
        if not seeds[reader]:
            parser.error(f"there is no seed file for {reader}: give --corpus")
        counts = fuzz(reader, seeds[reader], args)
        cells = [counts[name] for name in ("mutants", "read", "stored", "failures")]
        print("|", " | ".join(map(str, [reader, len(seeds[reader]), *cells])), "|", flush=True)
        failed = failed or counts["failures"] > 0
    return int(failed)


def collect_seeds(corpus: Path | None) -> dict[str, list[Seed]]:
    """Small readable files, sorted by the reader that takes them; the other formats are made from them."""
    paths = sorted(EXAMPLES.rglob("*"))
    for top in CORPUS_FOLDERS if corpus else ():
        for folder, _, names in sorted(os.walk(corpus / top)):
            small = [
                path for name in sorted(names) if (path := Path(folder, name)).stat().st_size < LARGEST_SEED
            ]
            paths += random.Random(0).sample(small, min(len(small), SEEDS_PER_FOLDER))
    seeds: dict[str, list[Seed]] = {reader: [] for reader in READERS}
    for source in walk(path for path in paths if path.is_file()):
        document = read_parts(source)[0] if isinstance(source, Source) else None
        if not isinstance(document, Document):
            continue
        form = "html" if b"</" in source.data else "text"
        reader = {"article": "jats", "text": "markdown", "summary": f"summary-{form}"}.get(document.kind)
        seeds["jsonl" if source.record else reader or f"act-{form}"].append((source.filename, source.data))
        seeds["markdown"].append(("exported.md", (markdown := to_markdown(document)).encode()))
        seeds["markdown"].append(("own.md", markdown.partition("\n---\n")[2].encode()))
        if document.kind in ("act", "summary") and form == "html" and not source.record:
            seeds[f"{document.kind}-text"].append((f"{source.filename}.txt", as_text(source.data)))
        if document.kind == "article":
            texts = [node.text for node in document.walk() if isinstance(node, Paragraph)]
            seeds["markdown"].append(("plain.txt", "\n\n".join(texts).encode()))
            seeds["jsonl"].append(("rows.jsonl", json.dumps({"text": texts, "summary": texts[0]}).encode()))
    for (_, act), (_, summary) in zip(seeds["act-text"], seeds["summary-text"], strict=False):
        row = {"celex_id": "32030R0001", "reference": act.decode(), "summary": summary.decode()}
        seeds["jsonl"].append(("rows.jsonl", json.dumps(row).encode()))
    for reader, patterns in OWN_SEEDS.items():
        files = sorted(
            path for pattern in patterns.split() for path in (corpus.glob(pattern) if corpus else ())
        )
        found = [source for source in walk(files) if isinstance(source, Source)]
        seeds[reader] += [(source.filename, source.data) for source in found]
    seeds["word"] = [("a.docx", as_word(text)) for name, text in seeds["markdown"] if name == "own.md"]
    seeds["web-archive"] = [
        ("a.mhtml", MIME_HEAD + quopri.encodestring(page)) for _, page in seeds["act-html"]
    ]
    seeds["pdf"] += made_pdfs()
    seeds["archives"] = archives(dict([*seeds["jats"][:2], *seeds["jsonl"][:1]]))
    return seeds


def made_pdfs() -> list[Seed]:
    """The tests' own. They are not compressed, so a mutation reaches their text and positions."""
    made = runpy.run_path(str(EXAMPLES.with_name("tests") / "loaders/pdf/typesetting.py"))
    pages = [[*made["regulation"](), made["annex"]()], made["paper"]()]
    return [("a.pdf", made["pdf"](*each)) for each in pages] * 4


def as_text(page: bytes) -> bytes:
    lines = re.sub(r"(?i)</(p|h\d|li)>", "\n", " ".join(page.decode(errors="replace").split()))
    return html.unescape(re.sub("(?i)<head.*?</head>|<[^<>]*>", "", lines)).encode()


def as_word(markdown: bytes) -> bytes:
    """One XML text that serves as every part of a .docx, so that a mutation can reach any of them."""
    levels = "".join(
        f'<lvl ilvl="{at}"><start val="1"/><numFmt val="{style}"/><lvlText val="%1.%{at + 1}"/></lvl>'
        for at, style in enumerate(("decimal", "lowerRoman", "bullet"))
    )
    paragraphs = []
    for at, line in enumerate(filter(None, markdown.decode().splitlines()[:200])):
        setting = {"#": '<pStyle val="H"/>', "-": f'<numPr><ilvl val="{at % 3}"/><numId val="1"/></numPr>'}
        run = f"<r><t>{html.escape(line.lstrip('#- '))}</t></r>"
        paragraphs.append(f"<p><pPr>{setting.get(line[0], '')}</pPr>{run}</p>")
    return (
        '<document><style styleId="H"><name val="heading 1"/><basedOn val="H"/></style>'
        f'<abstractNum abstractNumId="0">{levels}</abstractNum><num numId="1"><abstractNumId val="0"/></num>'
        "<body><tbl><tr><tc><p><pPr><rPr><del/></rPr></pPr><ins><r><t>New</t><br/></r></ins></p>"
        "</tc></tr></tbl>"
        f"{''.join(paragraphs)}</body></document>"
    ).encode()


def packed(name: str, data: bytes) -> bytes:
    if not name.endswith(".docx"):
        return data
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for part in ("document", "styles", "numbering"):
            archive.writestr(f"word/{part}.xml", data)
    return buffer.getvalue()


def archives(members: dict[str, bytes]) -> list[Seed]:
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(f"папка/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    seeds = [("a.tar", tar.getvalue()), ("a.tar.gz", gzip.compress(tar.getvalue(), mtime=0))]
    seeds += [(f"{name}.gz", gzip.compress(data, mtime=0)) for name, data in members.items()]
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as zipped:
            for name, data in [*members.items(), seeds[1]]:
                zipped.writestr(zipfile.ZipInfo(name), data, method)
        seeds.append(("a.zip", buffer.getvalue()))
    return seeds


def mutate(data: bytes, rng: random.Random) -> bytes:
    """One change. Most keep markup well-formed, or a strict parser would stop every mutant at the door."""
    start = rng.choice(
        [rng.randint(0, len(data))] * 4 + [rng.randint(0, 600), len(data) - rng.randint(0, 300)]
    )
    start = max(0, min(start, len(data)))
    end = start + rng.choice([1, 1, 4, 40, 2000])
    pattern = rng.choice([ELEMENT, ELEMENT, TEXT, re.compile(rb".+\n"), re.compile(rb"\w+"), None])
    match = pattern and pattern.search(data, start, start + 5000)
    if match:
        start, end = match.span()
    piece = data[start:end]
    if match and pattern is ELEMENT:
        tag = rng.choice(TAG_NAME.findall(data))
        other = ELEMENT.search(data, rng.randrange(len(data)))
        depth = rng.choice([1, 1, 3, 60, 300])
        inner = piece[piece.index(b">") + 1 : piece.rindex(b"<")]
        wrapped = b"<%s>" % tag * depth + rng.choice([piece, inner]) + b"</%s>" % tag * depth
        options = [b"", inner, wrapped, wrapped, piece * rng.choice([2, 50]), other[0] if other else b""]
    else:
        snippet = rng.choice(SNIPPETS)
        options = [b"", snippet, snippet + piece, snippet * 2000, piece.upper(), piece * rng.choice([2, 50])]
        options.append(rng.randbytes(len(piece[:8])) + piece[8:])
    return data[:start] if rng.random() < 0.02 else data[:start] + rng.choice(options) + data[end:]


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise Hang(f"still running after {seconds} s of CPU time")

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def fuzz(reader: str, seeds: list[Seed], args: argparse.Namespace) -> Counter[str]:
    rng = random.Random(f"{args.seed} {reader}")
    counts: Counter[str] = Counter()
    reported = set()

    def attempt(action: Callable[[list[Path]], int], paths: list[Path], seconds: float) -> int:
        try:
            with cpu_limit(seconds):
                return action(paths)
        except (Exception, Hang) as error:
            counts["failures"] += 1
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := (type(error), frame.filename, frame.lineno)) not in reported:
                reported.add(place)
                folder = args.out / f"{reader}-{args.seed}-{counts['mutants']}"
                folder.mkdir(parents=True, exist_ok=True)
                for path in paths:
                    (folder / path.name).write_bytes(path.read_bytes())
                print(f"Saved in {folder}:\n{traceback.format_exc(-4)}", file=sys.stderr)
            return 0

    deadline = time.process_time() + args.seconds
    while time.process_time() < deadline:
        with tempfile.TemporaryDirectory() as scratch:
            readable = []
            for _ in range(BATCH):
                name, data = rng.choice(seeds)
                for _ in range(rng.choice([1, 2, 4, 8])):
                    data = mutate(data, rng)
                counts["mutants"] += 1
                path = Path(scratch, f"{counts['mutants']}-{name}")
                path.write_bytes(packed(name, data))
                if attempt(read_all, [path], 5):
                    readable.append(path)
            counts["read"] += len(readable)
            counts["stored"] += attempt(store_all, readable, 120) if readable else 0
    return counts


def read_all(paths: list[Path]) -> int:
    sources = (source for source in walk(paths) if isinstance(source, Source))
    return sum(isinstance(part, Document) for source in sources for part in read_parts(source))


def store_all(paths: list[Path]) -> int:
    """Mutants of one seed share a key, so they are spread over a few collections, and replace one another."""
    with structdb.open(paths[0].with_name("scratch.duckdb")) as store:
        for start in range(min(2 * COLLECTIONS, len(paths))):
            store.load(paths[start :: 2 * COLLECTIONS], collection=f"c{start % COLLECTIONS}", replace=True)
        if faults := store.check():
            raise AssertionError(f"the store fails its check: {faults}")
        return len(store.list())


if __name__ == "__main__":
    sys.exit(main())
