"""Texts as an encoder's vectors, kept on disk so that each is computed once. Torch loads only if needed."""

from __future__ import annotations

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from structdb.errors import StructdbError
from structdb.metrics.document_view import DocumentView, once_per_view

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_CHUNK = 1024  # texts encoded between saves, so that an interrupted run keeps its work
_LOCK_SECONDS = 120
_last_loaded: dict[str, SentenceTransformer] = {}  # one model, by its identity


@once_per_view
def unit_embeddings(view: DocumentView) -> np.ndarray:
    return embed(view.text, view.encoder)


def embed(texts: Sequence[str], encoder: str | None = None) -> np.ndarray:
    """One row of length 1 for each text. `encoder` is a Hugging Face name or a folder."""
    name = _name(encoder)
    identity = encoder_identity(name)
    with _open_cache(identity) as cache:
        found = {text: _look_up(cache, text) for text in dict.fromkeys(texts)}
        # Texts of like length share a batch, which saves padding.
        missing = sorted((text for text, vector in found.items() if vector is None), key=len)
        if missing:
            model, loaded = _load(name, identity)
            if loaded != identity:  # loading fetched a revision that the cached vectors are not from
                return embed(texts, name)
        for start in range(0, len(missing), _CHUNK):
            chunk = missing[start : start + _CHUNK]
            vectors = model.encode(chunk, normalize_embeddings=True, show_progress_bar=False)
            with cache:
                rows = zip(map(_key, chunk), map(bytes, vectors.astype("<f4")), strict=True)
                cache.executemany("INSERT OR IGNORE INTO vector VALUES (?, ?)", rows)
            # Read back, so that processes that raced agree on the winner's last digits.
            found.update((text, _look_up(cache, text)) for text in chunk)
    return np.array([found[text] for text in texts], np.float32)


def _name(encoder: str | None) -> str:
    folder = Path(encoder).expanduser() if encoder else None
    return str(folder.resolve()) if folder and folder.is_dir() else str(encoder or DEFAULT_ENCODER)


def encoder_identity(encoder: str | None = None) -> str:
    """A hash that changes with the model: with a folder's files, or with a name's downloaded revision."""
    if not find_spec("sentence_transformers"):
        raise StructdbError('Embeddings need an extra. In the checkout, run: pip install ".[embeddings]"')
    name = _name(encoder)
    state: object
    if Path(name).is_dir():
        # A model's files are at the top and in numbered folders, such as 1_Pooling.
        files = sorted(path for pattern in ("*", "[0-9]*/*") for path in Path(name).glob(pattern))
        state = [
            (str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files if path.is_file()
        ]
    else:
        from huggingface_hub import try_to_load_from_cache

        # sentence-transformers takes most names without an organisation for its own.
        repositories = [name] if "/" in name else [name, f"sentence-transformers/{name}"]
        try:
            configs = [try_to_load_from_cache(repository, "config.json") for repository in repositories]
        except ValueError:
            raise StructdbError(
                f"The encoder {name!r} is neither a folder nor a Hugging Face name."
            ) from None
        state = " ".join(Path(config).parent.name for config in configs if isinstance(config, str))
    return hashlib.sha256(repr((name, state)).encode()).hexdigest()[:16]


def _load(name: str, identity: str) -> tuple[SentenceTransformer, str]:
    """The model, on a GPU if there is one, and its identity now. A plain encoder gets mean pooling."""
    if identity in _last_loaded:
        return _last_loaded[identity], identity
    from sentence_transformers import SentenceTransformer

    _last_loaded.clear()
    try:
        model = SentenceTransformer(name)
    except Exception as error:  # the hub, the tokeniser and the weights each fail in their own ways
        cause = str(error).strip().partition("\n")[0]
        raise StructdbError(
            f"Cannot load the encoder {name}: {cause} Give --encoder a Hugging Face name or a model's folder."
        ) from error
    identity = encoder_identity(name)
    _last_loaded[identity] = model
    return model, identity


def cache_folder() -> Path:
    if chosen := os.environ.get("STRUCTDB_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "structdb"


@contextmanager
def _open_cache(identity: str) -> Iterator[sqlite3.Connection]:
    """SQLite, because many processes can write to it at once."""
    path = cache_folder() / "embeddings" / f"{identity}.sqlite"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, _LOCK_SECONDS)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vector (text_hash BLOB PRIMARY KEY, value BLOB)")
            yield cache
    except (OSError, sqlite3.Error) as error:
        raise StructdbError(
            f"Cannot use the vector cache {path}: {error}. Delete it, or set STRUCTDB_CACHE elsewhere."
        ) from error


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def _look_up(cache: sqlite3.Connection, text: str) -> np.ndarray | None:
    row = cache.execute("SELECT value FROM vector WHERE text_hash = ?", (_key(text),)).fetchone()
    return row and np.frombuffer(row[0], "<f4")
