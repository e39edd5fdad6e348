"""Text taken from nested lists often has no space between one item and the next."""

import re
from functools import cache

from structdb.text.language import get_language, tables

# A mark, then what must stand before and after it. "1,5", "10:30", "Ph.D" and "ό,τι" fit none of these.
_GLUED_MARK = re.compile(
    r"[;·,:.](?:"
    r"(?<=;)(?=[\w(‘“„«€])"
    r"|(?<=[^\W\d][^\W\d]·)(?=[^\W\d]{2}|[^\W\d] )"
    r"|(?<=[^\s\d],)(?<![όΌ],)(?=[^\W\d]{2}|[^\W\d] |[‘“„«€])"
    r"|(?<=\d,)(?=[^\W\d]{2})"
    r"|(?<=[a-zß-ſά-ώа-я)*][a-zß-ſά-ώа-я)*]:)(?=[^\W\d]|[(‘“„«€])"
    r"|(?<=[\w)’*][a-zß-ſά-ώа-я\d)’*]\.)(?=[A-ZÀ-ÞΆ-ΩА-Я](?:[a-zß-ſά-ώа-я]|[A-ZΑ-ΩА-Я]? [a-zά-ώа-я]))"
    r")"
)
# A sub-heading glued to a capitalised word. Six small letters rule out "LinkedIn" and "SafeSeaNet".
_GLUED_SENTENCE = re.compile(r"[A-ZÀ-ÞΆ-ΩА-Я](?<=[a-zß-ſά-ώа-я]{6}.)[a-zß-ſά-ώа-я]*(?= )")
_ADDRESS = re.compile(r"((?:https?://|www\.|mailto:)\S+|&\w{2,8};)")


@cache
def _glued_conjunction(language: str) -> re.Pattern[str] | None:
    words = tables("summaries").get(language, {}).get("glued")
    return re.compile(rf"[;,·] (?:{words})(?=[\w€‘“„«])") if words else None


def repair_glued_items(text: str, language: str) -> str:
    """Put back the space in "Appendix I;conserve", "species; andconclude" and "ObjectivesThe"."""
    stopwords = get_language(language).stopwords

    def before_stopword(word: re.Match[str]) -> str:
        return f" {word[0]}" if word[0].lower() in stopwords else word[0]

    if _GLUED_MARK.search(text) or _GLUED_SENTENCE.search(text):
        pieces = _ADDRESS.split(text)
        pieces[::2] = [
            _GLUED_SENTENCE.sub(before_stopword, _GLUED_MARK.sub(r"\g<0> ", piece)) for piece in pieces[::2]
        ]
        text = "".join(pieces)
    conjunction = _glued_conjunction(language)
    return conjunction.sub(r"\g<0> ", text) if conjunction else text
