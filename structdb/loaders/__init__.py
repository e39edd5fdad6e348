"""Bytes to document trees: `walk` finds the sources under some paths, and `read` parses one.

To report every failure, use `read_parts`: one source can hold both good and bad documents.
"""

from structdb.loaders.files import total_size, walk
from structdb.loaders.registry import READER_VERSION, read, read_parts
from structdb.loaders.source import Problem, Source

__all__ = ["READER_VERSION", "Problem", "Source", "read", "read_parts", "total_size", "walk"]
