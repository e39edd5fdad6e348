"""The `.story` files of the CNN/Daily Mail data set."""

from structdb.export.sources import ItemFormat, Pair

_MARK = "@highlight"


class Story(ItemFormat):
    """The body, then @highlight before each sentence of the summary."""

    name, suffix, layout, separator = "story", ".story", "each", None

    def render(self, pair: Pair) -> str:
        blocks = [*map(_line, pair.text), *(f"{_MARK}\n\n{_line(unit)}" for unit in pair.summary)]
        return "\n\n".join(blocks) + "\n"


def _line(text: str) -> str:
    """Readers lower-case a line, and take any that begins with the mark for one."""
    return f"@ {text[1:]}" if text[: len(_MARK)].lower() == _MARK else text
