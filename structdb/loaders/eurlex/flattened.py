"""Gives back its line breaks to an act that was flattened to a few long lines.

The breaks were either dropped ("of the euro.Article 5Entry into forceThis Decision") or became
spaces, among which a run of several is weak evidence: wrapped lines left such runs too.
"""

import re
from functools import cache

from structdb.loaders.eurlex.words import Words

_LONG_LINE = 1500
_UP, _LOW = "A-ZÀ-ÞА-ЯΑ-Ω", "a-zß-ÿа-яά-ω"
_QUOTE = "[\"'‘“«„]?"
_POINT = r"\((?:[a-z]{1,2}|[ivx]{1,5}|\d{1,3}[a-z]?)\)"
_NUMBERED = rf"\d{{1,2}}(?:\.\d{{1,2}}){{0,3}}[a-z]?\.\ *(?:[{_UP}\"'][{_LOW} ]|\(a\))"
_OPENS_QUOTE = re.compile(r"(?::\s*|[.;]\s+|\n)[\"'‘«“] ?$")
_IN_SENTENCE = re.compile(rf"(?:[{_LOW},] +[\"'‘«“]?|\(|l')$")
_CITES = re.compile(rf"(?:\b[{_LOW}]{{1,5}}|,) {{1,2}}$|[(']$")  # "in", "under", "with"
_GLUED = re.compile(rf"\.(?<=[{_LOW}]\.)[{_UP}][{_LOW}]")
_WORD_THEN_LINE = re.compile(
    rf"[{_UP}](?:(?<=[{_LOW}]{{3}}.)|(?<=[\d)].)(?=[{_LOW}]{{2}}|[{_UP}]{{2}}[{_UP} ]))"
)


def unflatten(text: str, words: Words) -> str:
    """The same text, with a line break wherever it shows that one was lost."""
    lines = text.split("\n")
    limit = min(_LONG_LINE, max(len(text) // 2, 300))
    if 2 * sum(size for size in map(len, lines) if size > limit) >= len(text):
        return _break(text, words)
    if max(map(len, lines)) <= 3 * _LONG_LINE:
        return text
    return "\n".join(_break(line, words) if len(line) > 3 * _LONG_LINE else line for line in lines)


def _break(line: str, words: Words) -> str:
    patterns = _patterns(words)
    glued = len(_GLUED.findall(line, 0, 20_000)) >= 2 or len(_GLUED.findall(line)) > 1 + len(line) // 10_000
    line = _break_at_articles(line, patterns["article"])
    line = patterns["enactor"].sub("\n\\g<0>", line)
    line = patterns["roman article"].sub("\n\\g<0>\n", line)
    line = patterns["division"].sub(_division, line)
    line = patterns["stop"].sub("\\g<0>\n", line)
    line = patterns["footnote"].sub("\n(", line)
    if glued:
        line = patterns["glued stop"].sub(_glued_stop, line)
        line = _WORD_THEN_LINE.sub("\n\\g<0>", line)
    return patterns["name"].sub("\\g<0>\n", line)


def _glued_stop(match: re.Match[str]) -> str:
    return f"{match[0]}\n" if match["opens"] is None else f"\n{match[0]}"


def _division(match: re.Match[str]) -> str:
    """Break around "CHAPTER II", unless it is cited in a sentence."""
    before = match.string[max(match.start() - 2, 0) : match.start()]
    if before[-1:] == " " and before[:1].islower():
        return match[0]
    return match[0] if before[-1:] in "\"'‘" else f"\n{match[0]}\n"


def _break_at_articles(line: str, pattern: re.Pattern[str]) -> str:
    """Put article headings on lines of their own. Their order tells "Article 101. The" from article 101."""
    pieces, done, last = [], 0, 0
    for match in pattern.finditer(line):
        start, end, digits = match.start(), match.end(), match["digits"] or "1"
        before, after = line[max(start - 40, 0) : start], line[end : end + 3].strip()
        if match["stop"]:
            if len(digits) == 1 or not digits.endswith("1") or match["suffix"]:
                continue
            digits, end = digits[:-1], end - 1
        number = int(digits)
        expected = number == last + 1 or (number == last and bool(match["suffix"]))
        if _OPENS_QUOTE.search(before):
            start -= 1
        elif _IN_SENTENCE.search(before):
            # Only a heading's name, which ends without a full stop, can stand before an article.
            is_cited = match["stop"] and (not last or _CITES.search(before))
            if not expected or after[:1] == "(" or is_cited:
                continue
            last = number
        elif expected or last < number <= last + 3 or number == 1:
            last = number
        elif not before.rstrip(" \"'").endswith((".", ":")) or after[:1] == "(":
            continue
        elif not match["stop"] and number > last:
            last = number
        pieces += [line[done:start], line[start:end]]
        done = end
    return "\n".join([*pieces, line[done:]])


@cache
def _patterns(words: Words) -> dict[str, re.Pattern[str]]:
    def exactly(*keys: str) -> str:
        return "|".join(map(re.escape, words.listed(*keys))) or "(?!)"

    def capitals(*keys: str) -> str:
        return "|".join(re.escape(word.upper()) for word in words.listed(*keys)) or "(?!)"

    article, conjunction, opener = exactly("article"), exactly("conjunctions"), exactly("openers")
    division = f"{capitals('part', 'title', 'chapter', 'section')}|{exactly('section', 'chapter')}"
    number = r"(?:(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})(?<=[IVX])|\d{1,2}|[A-H])"
    # With the number in each alternative, all start with a letter that the search can skip to.
    numbered_division = "|".join(rf"{word}\ {number}" for word in division.split("|"))
    annex = "|".join(rf"{word}(?:\ {number}(?:\ [A-H](?=\ *$))?)?" for word in capitals("annex").split("|"))
    formula = rf"{capitals('enacting')}|{exactly('done')}"
    preamble = rf"{exactly('citation')}|{exactly('whereas')}"
    label = rf"{_QUOTE}(?:{_POINT}\ *(?!(?:{conjunction})\ \()[^\s,.;)]|[-—]\ )"
    patterns = {
        "article": rf"""(?:{article})\ +
            (?:(?P<digits>\d{{1,4}})(?P<suffix>[a-z](?![a-z])|\.\d\d?(?=[{_UP}]))?|premier)
            (?=\ *(?:[{_UP}][{_LOW}\ ] | (?!TFEU|TE[UC]|E?EC\ T|E?EC\b[^ ])[{_UP}]{{2}}
                    | {_NUMBERED} | 1\ ?\.\  | \(1\)\ *[{_UP}] | [\"'‘]\w | $)
              | \ +\(a\)\  | \(a\)\ [{_UP}] | (?P<stop>\.\ *[{_UP}\"'(]))""",
        "roman article": rf"""(?:{article})\ [IVX]{{1,6}}(?=[{_UP}][{_LOW}]|\ ?1\.\ [{_UP}]|A\ [{_LOW}])""",
        "division": rf"""(?:{numbered_division}|{annex})
            (?=\ *(?:[{_UP}][{_LOW}])|\ +[{_UP}]{{2}}|(?![IVX]+\b|ES\b)[{_UP}]{{3}}|\ *1\.\ |A\.\ |\ *$)""",
        # Each starts with the mark that ends a line, which lets the search skip from mark to mark.
        "stop": rf"""[.:;,](?:
              (?<=[:;])\ *(?:(?:{conjunction})\ *)?(?={label}|{_NUMBERED})
            | (?<=,)(?:\ (?:{conjunction}))?(?:\ {{2,}}(?=\([a-z]+\)\ |{_NUMBERED})|\ *(?=-\ ))
            | (?<=[^\d\s].)(?<!\bp\.)(?<!No\.)[\"']?\ *(?={_NUMBERED}|{_POINT}\ *[{_UP}\"']|\([a-z]\)\ |-\ )
            | (?<=\d\.)(?:\ +(?={_NUMBERED}|\(\d+\)\ +[{_UP}])|(?=\(\d+\)\ +[{_UP}]))
            | [\"']?\ *(?={formula}|{preamble})
            | (?<=[.:])(?<![{_UP}]\.)\ {{2,}}(?={_QUOTE}[{_UP}])
            | (?<=[,;])\ {{2,}}(?=[{_UP}]{{5}})
            | (?<=:)\ *(?=[\"'‘][{_UP}])
          )""",
        "footnote": rf"""\((?<=\ \()(?=\d\d?\)\ *(?:{exactly("journal")})\ )""",
        # The title runs into the name of the institution, which the preamble follows.
        "enactor": rf"""THE(?<!OF\ ...)(?<!AND\ ...)(?<!OF\ \ ...)(?<!AND\ \ ...)
            \ +(?:COUNCIL|COMMISSION|EUROPEAN)[A-Z ]{{0,90}},?\s*(?:{preamble})""",
        # So does this, or with the first character of a line that is glued to a word. Two tests that all
        # its cases pass turn most digits and marks away early.
        "glued stop": rf"""[.:;,|\d(-] (?<!\d\d) (?!(?<![,-])\ ) (?:
              (?<=[.:;,])(?<![{_UP}]\.)[\"']?(?=[{_UP}][{_LOW}{_UP}\ ]|{label}|(?<!\d[.,]){_NUMBERED})
            | (?<=,)\ (?:{conjunction})(?={_POINT}\ )
            | (?:(?<=[{_LOW}]\ \d)|(?<=/\d))\d{{0,3}}\.(?={_NUMBERED})
            | (?<=\|)(?=\S)
            | (?P<opens>
                  (?<=[{_LOW}{_UP}]\()(?=1\)\ ?(?:{exactly("journal")})\ )
                | (?<=[{_LOW}]{{2}}(?={_NUMBERED}|-\ (?!(?:{conjunction}|to)\ )).)
              )
          )""",
        # An article's name runs into its text: "Article 2\nDefinitions For the purposes of".
        "name": rf"""\n(?:{article})\ +\d+[a-z]?\n\ *(?!(?:{opener})\ )[{_UP}][^\n.:;]{{2,120}}?(?<!,)
            (?=\ +(?:(?:{opener})(?<!Member\ States)\ +[{_LOW}{_UP}]|Member\ States\ (?:shall|may)|1\.\ ))""",
    }
    return {name: re.compile(pattern, re.VERBOSE | re.MULTILINE) for name, pattern in patterns.items()}
