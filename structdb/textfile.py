"""Reading a small text file that the user named."""

from pathlib import Path

from structdb.arguments import FilePath
from structdb.errors import BadInput


def read_text(path: FilePath) -> str:
    try:
        text = Path(path).read_text("utf-8-sig")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text
