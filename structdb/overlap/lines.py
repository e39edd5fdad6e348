"""Another system's summary in the form in which ours are scored: a sentence on each line."""

import re
from itertools import chain

from structdb.text.normalize import normalize
from structdb.text.sentences import split_sentences

# As written by Pegasus (<n>), PreSumm (<q>), Cohan et al. (<S>), OpenNMT (<t>), ProphetNet ([X_SEP]),
# and the tokenisers of BERT, BART, T5 and GPT-2.
_SEPARATOR = re.compile(
    r"</?(?:n|q|s|t|sep|pad|bos|eos)>|\[(?:X_SEP|SEP|CLS|PAD|unused\d)\]|<br ?/?>|<\|endoftext\|>",
    re.IGNORECASE,
)


def break_at_separators(text: str) -> str:
    """Normalised lines, with a break in place of each separator token."""
    return "\n".join(filter(None, map(normalize, _SEPARATOR.sub("\n", text).splitlines())))


def break_at_sentences(lines: str, language: str) -> str:
    """Split normalised lines further, as the paragraphs of a stored document are split."""
    return "\n".join(chain.from_iterable(split_sentences(lines.splitlines(), language)))
