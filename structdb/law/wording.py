"""A table of a language's file, as patterns."""

import re

from structdb.text.language import get_language


class Wording:
    """Each entry is a regular expression in lower case, which may run over several lines."""

    def __init__(self, language: str, table: str) -> None:
        self.entries = get_language(language).data.get(table, {})

    def __getitem__(self, name: str) -> str:
        """The entry as a group. One that the language lacks matches nothing."""
        return "(?:" + self.entries.get(name, "(?!)").replace("\n", "") + ")"

    def anywhere(self, name: str) -> re.Pattern[str]:
        return re.compile(self[name], re.IGNORECASE)

    def whole_words(self, name: str) -> re.Pattern[str]:
        return re.compile(rf"\b{self[name]}\b", re.IGNORECASE)
