"""Errors that are the user's to act on. Each message gives the cause and the next step."""

RESTORE = "Restore a backup, or load the files into a new store."


class StructdbError(Exception):
    """Base of every expected failure; the command line prints it without a traceback and exits 1."""


class UsageError(StructdbError, ValueError):
    """A wrong call, such as an unknown method or options that exclude each other. Exit code 2."""


class BadInput(StructdbError):
    """A file that cannot be read. The message gives the cause; whoever catches it adds the name."""


class NoContent(BadInput):
    """An error page or a blank where a text was expected."""


class NotFound(StructdbError, LookupError):
    """No such document, run or store."""


class StoreError(StructdbError):
    """The database could not do what was asked."""


class StoreBusy(StoreError):
    """Another process holds the DuckDB file."""


class QueryError(StoreError):
    """A user's SQL was refused, failed or ran out of time."""


class Note(UserWarning):
    """Something that the user should know about a result. The command line prints it on stderr."""
