"""How many real summaries are read, how many have Key points, and how well position alone finds them."""

import json
from contextlib import suppress
from unittest.mock import patch

from common import header, parser, row

from structdb.document import Document, Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders import Source, read
from structdb.loaders.summaries import parts, read_summary_text


def key_points(document: Document) -> list[str]:
    sections = [node for node in document.walk() if isinstance(node, Section) and node.kind == "key_points"]
    return [node.text for section in sections for node in section.walk() if isinstance(node, Paragraph)]


def measure(name: str, sources: list[Source], *, rows: bool = False) -> None:
    def parse(source: Source) -> Document:
        return read_summary_text(source.text(), filename=source.filename) if rows else read(source)[0]

    loaded = found = same = invented = 0
    for source in sources:
        with suppress(BadInput):
            document = parse(source)
            points = key_points(document)
            loaded += document.kind == "summary"
            found += bool(points)
            with patch.object(parts, "recognise", return_value=(None, ())):
                placed = key_points(parse(source))
            same += bool(points) and placed == points
            invented += bool(placed) and not points
    row(name, f"{loaded} of {len(sources)}", found, same, invented)


def main() -> None:
    corpus = parser(__doc__).parse_args().corpus
    header("Summaries", "Read", "With Key points", "Same by position alone", "Invented by position")
    for group in sorted((corpus / "eurlex/summaries").iterdir()):
        measure(group.name, [Source(str(path), path.name, path.read_bytes()) for path in group.iterdir()])
    sources = []
    for path in (corpus / "eur-lex-sum").glob("*.jsonl"):
        with path.open(encoding="utf-8") as lines:
            sources += [Source(path.name, path.name, json.loads(line)["summary"].encode()) for line in lines]
    measure("EUR-Lex-Sum", sources, rows=True)


if __name__ == "__main__":
    main()
