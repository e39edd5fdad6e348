"""Takes archives, compressed files, JSON files and tables apart as they are read, within limits."""

import bz2
import gzip
import io
import json
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import PurePosixPath
from typing import IO, Self

from structdb.errors import BadInput
from structdb.loaders.columns import Columns
from structdb.loaders.records import parse_json
from structdb.loaders.skipping import file_reason, folder_reason
from structdb.loaders.source import Problem, Source
from structdb.loaders.tables import CSV_SUFFIXES, csv_records, parquet_records
from structdb.textfile import UTF16_MARKS

MB = 2**20
MAX_BYTES = 128 * MB  # of one document or record
MAX_LAYERS = 4  # a .gz in a .tar.gz in a .zip
MAX_EXPANSION = 200  # times the size on disk; real XML reaches about 10
FREE_EXPANSION = 256 * MB  # any file may unpack to this much
HEAD = 2**16  # bytes looked at to tell what a stream is

Stream = IO[bytes] | io.BufferedIOBase
_COMPRESSED: dict[re.Pattern[bytes], Callable[[io.BufferedReader], Stream]] = {
    re.compile(rb"\x1f\x8b"): gzip.open,
    re.compile(rb"BZh\d1AY"): bz2.open,
    re.compile(rb"\xfd7zXZ\0"): lzma.open,
}
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|bz2|xz)$", re.IGNORECASE)
WORD_TEXT = re.compile(r"word/(document)\d*\.xml")
_PARQUET = re.compile(rb"PAR1[\0-\x1f]")
_BOM = b"\xef\xbb\xbf"
_JSON_DOCUMENT = re.compile(rb'\[\s*\{\s*"|\{[ \t]*[\r\n]\s*"')  # an array of records, or one indented
_JSON_START = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
_JSON_LINE = re.compile(rb'\{\s*["\'}]')
# What the standard library's readers raise on damaged data, encryption or an unknown method.
DAMAGE = (
    *(EOFError, OSError, ValueError, RuntimeError, OverflowError),
    *(zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
)

Found = Iterator[Source | Problem]


class _Overflow(Exception):
    """Ends the whole file, however deep in it the limit was met."""


class _Metered(io.RawIOBase):
    def __init__(self, stream: Stream, spend: Callable[[int], None]) -> None:
        self.stream, self.spend = stream, spend

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self.stream.read(min(len(buffer), MB))
        self.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


class _StrictMember(tarfile.TarInfo):
    """tarfile takes a damaged header for the end of the archive, and would lose the rest in silence."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(str(error)) from None


class Unpacker:
    """Unpacks one file of `size` bytes."""

    def __init__(self, size: int, columns: Columns | None = None) -> None:
        self.columns = columns or Columns()
        self.allowed = max(FREE_EXPANSION, MAX_EXPANSION * size)
        self.spent = 0

    def unpack(self, name: str, filename: str, file: io.BufferedReader) -> Found:
        try:
            yield from _guarded(name, self._stream(name, filename, file, 0))
        except _Overflow:
            yield Problem(
                name,
                f"it expands to over {MAX_EXPANSION} times its size, so the rest was not read. "
                "If you trust it, unpack it and load the files.",
            )

    def _spend(self, size: int) -> None:
        self.spent += size
        if self.spent > self.allowed:
            raise _Overflow

    def _inner(self, name: str, filename: str, open_stream: Callable[[], Stream], layers: int) -> Found:
        if layers >= MAX_LAYERS:
            raise BadInput(f"packed more than {MAX_LAYERS} layers deep. Unpack it and load the files.")
        with open_stream() as raw:
            stream: io.BufferedReader = io.BufferedReader(_Metered(raw, self._spend), HEAD)
            yield from self._stream(name, filename, stream, layers + 1)

    def _stream(self, name: str, filename: str, stream: io.BufferedReader, layers: int) -> Found:
        head = stream.peek(HEAD)
        start = head.removeprefix(_BOM).lstrip()
        decompress = next((opener for magic, opener in _COMPRESSED.items() if magic.match(head)), None)
        if decompress:
            filename = _COMPRESSED_SUFFIX.sub("", filename)
            yield from self._inner(name, filename, lambda: decompress(stream), layers)
        elif head.startswith((b"PK\3\4", b"PK\5\6")):
            yield from self._zip(name, filename, stream, layers)
        elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
            yield from self._tar(name, stream, layers)
        elif _PARQUET.match(head):
            file = stream if stream.seekable() else io.BytesIO(read_whole(stream))
            yield from parquet_records(name, filename, file, self.columns)
        elif filename.lower().endswith(CSV_SUFFIXES) and not _JSON_START.match(start):
            yield from csv_records(name, filename, stream, self.columns)
        elif head.startswith(UTF16_MARKS) and _JSON_START.match(head[2:].replace(b"\0", b"")):
            recoded = Source(name, filename, read_whole(stream)).text().encode()
            yield from self._inner(name, filename, partial(io.BytesIO, recoded), layers)
        elif _JSON_DOCUMENT.match(start):
            yield from _json_records(Source(name, filename, read_whole(stream), record=True))
        elif _JSON_LINE.match(start) or (filename.lower().endswith((".jsonl", ".ndjson")) and b"\n{" in head):
            yield from _json_lines(name, filename, stream)
        else:
            yield Source(name, filename, read_whole(stream))

    def _zip(self, name: str, filename: str, stream: io.BufferedReader, layers: int) -> Found:
        file = stream if stream.seekable() else io.BytesIO(read_whole(stream))
        with zipfile.ZipFile(file) as archive:
            paths = set(archive.namelist())
            if any(map(WORD_TEXT.fullmatch, paths)):
                file.seek(0)
                yield Source(name, filename, read_whole(file))
                return
            if "[Content_Types].xml" in paths or "mimetype" in paths:
                raise BadInput("an office document or e-book. Save it as .docx, plain text or Markdown.")
            names = {_parts(path)[-1] for path in paths}
            for member in sorted(archive.infolist(), key=lambda member: member.header_offset):
                if member.filename.endswith(("/", "\\")):
                    continue
                if member.flag_bits & 1:
                    yield Problem(f"{name}/{member.filename}", "encrypted. Unpack it with its password.")
                else:
                    yield from self._member(
                        name, member.filename, names, partial(archive.open, member), layers
                    )

    def _tar(self, name: str, stream: io.BufferedReader, layers: int) -> Found:
        pages: set[str] = set()
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictMember, errors="replace") as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or memory grows with the archive
                if member.name.endswith(("html", ".htm")):
                    pages.add(_parts(member.name)[-1])
                if member.isfile():
                    yield from self._member(
                        name, member.name, pages, partial(_extract, archive, member), layers
                    )
                elif not member.isdir():
                    yield Problem(f"{name}/{member.name}", "not a regular file", refused=False)
        while stream.read(MB):  # a compressed stream's checksum is at its very end
            pass

    def _member(
        self, archive: str, path: str, names: set[str], open_stream: Callable[[], Stream], layers: int
    ) -> Found:
        *folders, filename = _parts(path)
        name = "/".join([archive, *folders, filename])
        self._spend(1024)  # so that empty members are not free
        reasons = [*(folder_reason(folder, names) for folder in folders), file_reason(filename)]
        if reason := next(filter(None, reasons), None):
            yield Problem(name, reason, refused=False)
        else:
            yield from _guarded(name, self._inner(name, filename, open_stream, layers))


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo) -> Stream:
    return archive.extractfile(member) or io.BytesIO()


def _guarded(name: str, found: Found) -> Found:
    try:
        yield from found
    except BadInput as error:
        yield Problem(name, str(error))
    except DAMAGE as error:
        yield Problem(name, f"damaged or cut short ({error}), so the rest was not read. Download it again.")


def _parts(path: str) -> list[str]:
    return [part for part in PurePosixPath(path.replace("\\", "/")).parts if part not in ("/", "..")] or [""]


def too_large() -> str:
    return f"larger than the limit of {MAX_BYTES // MB} MB for one document. Split it."


def read_whole(stream: Stream) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(MB):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_BYTES:
            raise BadInput(too_large())
    return b"".join(chunks)


def _json_lines(name: str, filename: str, stream: io.BufferedReader) -> Found:
    number, rows = 0, count()
    while chunk := stream.readline(MAX_BYTES + 1):
        if len(chunk) > MAX_BYTES:
            number += 1
            next(rows)
            yield Problem(f"{name}:{number}", too_large())
            while chunk and not chunk.endswith(b"\n"):
                chunk = stream.readline(MB)
            continue
        for line in chunk.splitlines():
            number += 1
            if line.removeprefix(_BOM).strip():
                yield Source(f"{name}:{number}", filename, line, record=True, table=name, row=next(rows))


def _json_records(source: Source) -> Found:
    value = parse_json(source.text())
    if not isinstance(value, list):
        yield source
        return
    for number, record in enumerate(value, 1):
        name, data = f"{source.name} record {number}", json.dumps(record).encode()
        yield Source(name, source.filename, data, record=True, table=source.name, row=number - 1)
