"""The folder that a run fills: only whole, readable documents, and each only once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from structdb.arguments import FilePath
from structdb.atomic import atomic_path, check_output
from structdb.document import Document
from structdb.errors import BadInput, UsageError
from structdb.sources.client import Absent, FetchError, Forbidden, TurnedAway, Unavailable, Unreachable

Progress = Callable[[int, int], None]  # documents done, documents known so far
_OUTAGE = 10  # documents in a row that were forbidden, or for which every attempt failed


@dataclass(slots=True)
class FetchReport:
    """What a run did. `failed` and `missing` give the cause for each DOI, CELEX number or summary."""

    folder: Path
    saved: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)  # already in the folder
    missing: dict[str, str] = field(default_factory=dict)  # in the catalogue, but without a text
    failed: dict[str, str] = field(default_factory=dict)
    substituted: dict[str, str] = field(default_factory=dict)  # what was saved in place of a text, and why
    stopped: str | None = None  # why the run ended early

    @property
    def ok(self) -> bool:
        return not self.failed and not self.stopped

    def __str__(self) -> str:
        counts = f"{len(self.saved)} saved, {len(self.skipped)} already there"
        if self.missing:
            counts += f", {len(self.missing)} not published"
        return f"{self.folder}: {counts}, {len(self.failed)} failed"

    def notes(self) -> list[str]:
        """A line for each thing that was not saved as asked."""
        lines = [
            f"{name}: {cause}" for name, cause in (self.substituted | self.missing | self.failed).items()
        ]
        if self.stopped:
            lines.append(f"Stopped early: {self.stopped}. Saved files are kept; run it again to go on.")
        return lines


class Folder:
    def __init__(self, path: FilePath, progress: Progress | None) -> None:
        self.report = FetchReport(Path(path).expanduser())
        self.total = 0
        self._done = 0
        self._unanswered = 0
        self._progress = progress
        check_output(path, overwrite=True)
        try:
            self.report.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"Cannot use {path} as a folder: {error.strerror}. Choose another.") from None

    @contextmanager
    def run(self) -> Iterator[None]:
        """A failure that is no single document's ends the run, and the report says why."""
        try:
            yield
        except FetchError as error:
            self.report.stopped = str(error)

    @contextmanager
    def item(self, name: str, *, may_be_absent: bool = False) -> Iterator[None]:
        """Record the failure of one document, and go on unless the service is down."""
        unanswered = 0
        try:
            yield
        except (TurnedAway, Unreachable) as error:
            self.report.failed[name] = str(error)
            raise
        except (FetchError, BadInput) as error:
            normal = may_be_absent and isinstance(error, Absent)
            (self.report.missing if normal else self.report.failed)[name] = str(error)
            unanswered = self._unanswered + 1 if isinstance(error, Unavailable | Forbidden) else 0
        self._unanswered = unanswered
        self._done += 1
        if self._progress:
            self._progress(self._done, max(self.total, self._done))
        if unanswered == _OUTAGE:
            raise TurnedAway(f"the service failed for {_OUTAGE} documents in a row")

    def keep(
        self, filename: str, download: Callable[[], bytes], check: Callable[[str, bytes], Document]
    ) -> Document:
        """The document in `filename`, downloaded unless a copy that passes `check` is there."""
        path = self.report.folder / filename
        check_output(path, overwrite=True)  # before it is opened: it may be a link to a store
        with suppress(OSError, BadInput, Absent):
            document = check(filename, path.read_bytes())
            self.report.skipped.append(path)
            return document
        data = download()
        document = check(filename, data)
        with atomic_path(path, overwrite=True) as temporary:
            temporary.write_bytes(data)
        self.report.saved.append(path)
        return document


def check_limit(limit: int | None, applies: bool, to: str) -> None:
    if limit is not None and limit < 1:
        raise UsageError(f"The limit must be 1 or more, not {limit}.")
    if limit is not None and not applies:
        raise UsageError(f"A limit applies only to {to}. Leave it out.")
