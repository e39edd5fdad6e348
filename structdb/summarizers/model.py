"""A trained model is data: JSON and arrays in a zip file. Loading one never runs code."""

from __future__ import annotations

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from structdb.arguments import FilePath
from structdb.atomic import atomic_path
from structdb.errors import BadInput
from structdb.text.minhash import MINHASH_BYTES

FORMAT = 1
MAX_BYTES = 2**30
_MINHASHES = "training.minhash"
# What zipfile, json and numpy raise for bytes that are not what they claim to be.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(KeyError, TypeError, ValueError, MemoryError),
)


@dataclass(eq=False)
class Model:
    """`meta` is JSON. Training adds `works` (DOIs and CELEX numbers), `languages` and `view` to it."""

    method: str
    meta: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    # Of the texts that it was trained on. They change no summary, so the fingerprint leaves them out.
    minhashes: bytes = field(default=b"", repr=False)

    def fingerprint(self) -> str:
        shapes = {name: [array.dtype.str, array.shape] for name, array in self.arrays.items()}
        digest = hashlib.sha256(json.dumps([self.method, self.meta, shapes], sort_keys=True).encode())
        for name in sorted(self.arrays):
            digest.update(np.ascontiguousarray(self.arrays[name]).data)
        return digest.hexdigest()[:12]

    def save(self, path: FilePath, overwrite: bool = False) -> None:
        header = {"structdb_model": FORMAT, "method": self.method, "meta": self.meta}
        header["fingerprint"] = self.fingerprint()
        members = {"model.json": json.dumps(header, sort_keys=True).encode()}
        for name, array in self.arrays.items():
            buffer = io.BytesIO()
            np.save(buffer, array, allow_pickle=False)
            members[f"{name}.npy"] = buffer.getvalue()
        with atomic_path(path, overwrite) as temporary, zipfile.ZipFile(temporary, "w") as archive:
            for name, data in members.items():
                # A ZipInfo has a fixed date, so that the same model is the same file.
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
            if self.minhashes:  # random bytes do not compress
                archive.writestr(zipfile.ZipInfo(_MINHASHES), self.minhashes)

    @staticmethod
    def load(path: FilePath) -> Model:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise BadInput(f"{path} unpacks to over {MAX_BYTES >> 30} GB, the limit for a model.")
                header = json.loads(archive.read("model.json"))
                if header["structdb_model"] > FORMAT:
                    raise BadInput(f"{path} was saved by a newer structdb. Upgrade structdb to use it.")
                arrays = {
                    name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
                    for name in archive.namelist()
                    if name.endswith(".npy")
                }
                minhashes = archive.read(_MINHASHES) if _MINHASHES in archive.namelist() else b""
            model = Model(header["method"], header["meta"], arrays, minhashes)
            if model.fingerprint() == header["fingerprint"] and not len(minhashes) % MINHASH_BYTES:
                return model
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise BadInput(f"Cannot read the model {path}: {error.strerror}.") from None
        except _DAMAGE:
            pass
        raise BadInput(f"{path} is not a structdb model, or is damaged. Make one with: structdb train")
