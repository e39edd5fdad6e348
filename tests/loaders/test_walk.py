import bz2
import gzip
import io
import json
import lzma
import os
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structdb.loaders import Problem, Source, total_size, unpacking, walk


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


@pytest.fixture
def found(tmp_path, monkeypatch):
    """Writes files, and walks the folder that holds them."""
    monkeypatch.chdir(tmp_path)

    def run(files):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        items = list(walk(["."]))
        assert sum(item.weight for item in items) == total_size(["."])
        return items

    return run


def brief(items):
    return [
        (i.name, i.data if isinstance(i, Source) else "refused" if i.refused else "skipped") for i in items
    ]


def test_a_folder_is_read_in_order_and_what_is_not_input_is_skipped(found):
    names = ["b.xml", "a/z.txt", ".git/x", "c.PNG", "p.html", "p_files/f.html", "s.duckdb", "xml_files/d"]
    assert brief(found(dict.fromkeys(names, b"x"))) == [
        (".git", "skipped"),
        ("a/z.txt", b"x"),
        ("b.xml", b"x"),
        ("c.PNG", "skipped"),
        ("p.html", b"x"),
        ("p_files", "skipped"),
        ("s.duckdb", "skipped"),
        ("xml_files/d", b"x"),
    ]


def test_a_database_is_never_opened(tmp_path):
    os.mkfifo(tmp_path / "s.duckdb")  # opening it would block
    (problem,) = walk([tmp_path / "s.duckdb"])
    assert problem.refused and "--db" in problem.reason
    store = (tmp_path / "s.duckdb").rename(tmp_path / "any-name")
    (problem,) = walk([store], store)
    assert problem.reason == "the store itself"


def test_a_missing_path_and_an_empty_folder_are_refused(tmp_path):
    missing, empty = walk([tmp_path / "gone", tmp_path])
    assert missing.refused and "no such file" in missing.reason
    assert empty.refused and "no documents" in empty.reason


def test_links_and_pipes_in_a_folder_cannot_stall_the_walk(tmp_path, found):
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "broken").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    assert brief(found({"a": b"x"})) == [
        ("a", b"x"),
        ("broken", "refused"),
        ("loop", "skipped"),
        ("pipe", "skipped"),
    ]


@pytest.mark.parametrize(
    "pack",
    [zipped, tarred, *(lambda members, m=m: m.compress(tarred(members)) for m in (gzip, bz2, lzma))],
)
def test_an_archive_is_known_by_its_content(found, pack):
    members = {"d/a.xml": b"A", "__MACOSX/d/._a.xml": b"", "../b.html.gz": gzip.compress(b"B"), "f.jpg": b""}
    items = found({"x": pack(members)})
    assert brief(items) == [
        ("x/d/a.xml", b"A"),
        ("x/__MACOSX/d/._a.xml", "skipped"),
        ("x/b.html.gz", b"B"),
        ("x/f.jpg", "skipped"),
    ]
    assert items[2].filename == "b.html"


def test_an_archive_inside_another_is_read_to_a_limit(found):
    data = zipped({"a": b"A"})
    assert brief(found({"x": zipped({"y": data})})) == [("x/y/a", b"A")]
    for _ in range(4):
        data = zipped({"y": data})
    (problem,) = found({"x": data})
    assert "layers deep" in problem.reason


@pytest.mark.parametrize("compress", [gzip.compress, bytes])
def test_an_archive_cut_short_is_never_taken_for_whole(found, compress):
    members = {name: os.urandom(700) for name in "abc"}
    data = compress(tarred(members))
    for end in range(300, min(len(data), 4608), 211):
        items = found({"x": data[:end]})
        assert isinstance(items[-1], Problem) and "cut short" in items[-1].reason
        assert all(item.data == members[item.filename] for item in items if isinstance(item, Source))


def test_a_damaged_member_of_a_zip_does_not_stop_the_rest(found):
    data = bytearray(zipped({"a": b"A" * 99, "b": b"B"}))
    data[32] ^= 0xFF
    assert brief(found({"x": data})) == [("x/a", "refused"), ("x/b", b"B")]


def test_size_and_expansion_are_limited(found, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1000)
    monkeypatch.setattr(unpacking, "FREE_EXPANSION", 10**5)
    rows = b'{"a": "' + b"x" * 5000 + b'"}\n{"b": 1}\n'
    big, _, bomb, long_row, next_row = found(
        {"a": b"x" * 1001, "b": gzip.compress(tarred({"a.png": bytes(10**7)})), "c": rows}
    )
    assert "larger than" in big.reason and "larger than" in long_row.reason
    assert "expands" in bomb.reason
    assert (next_row.name, next_row.data) == ("c:2", b'{"b": 1}')


def test_json_records_come_one_at_a_time_named_by_line(found):
    items = found({"r.jsonl": b'\xef\xbb\xbfoops\r\n\r\n{"a": 1}\r\n{"b": 2}'})
    assert [item.name for item in items] == ["r.jsonl:1", "r.jsonl:3", "r.jsonl:4"]
    assert all(item.record for item in items)


@given(
    st.lists(st.dictionaries(st.text(), st.text(), min_size=1), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n", "\r", "array"]),
    st.sampled_from([bytes, gzip.compress, lambda data: zipped({"r": data})]),
)
def test_records_survive_any_line_ends_and_packing(tmp_path_factory, records, form, pack):
    rows = [json.dumps(record, ensure_ascii=False) for record in records]
    path = tmp_path_factory.getbasetemp() / "records"
    path.write_bytes(pack((json.dumps(records, indent=1) if form == "array" else form.join(rows)).encode()))
    assert [json.loads(source.data) for source in walk([path])] == records


def test_an_e_book_is_not_taken_for_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.epub", "w") as archive:
        archive.writestr("mimetype", "application/epub+zip")
    (problem,) = walk([tmp_path])
    assert "office document or e-book" in problem.reason
