"""Parts of speech from any spaCy pipeline, for our own tokens."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from structdb.errors import StructdbError, UsageError
from structdb.text.columns import Tokenized


class Tagger:
    def __init__(self, model: str) -> None:
        try:
            import spacy
        except ImportError:
            raise StructdbError('Tagging needs spaCy. In the checkout, run: pip install ".[pos]"') from None
        try:
            self._nlp = spacy.load(model, exclude=["parser", "ner", "lemmatizer", "senter"])
        except OSError:
            raise UsageError(
                f"{model} is neither an installed spaCy pipeline nor a folder that holds one. "
                f"Try: python -m spacy download {model}"
            ) from None
        except Exception as error:  # loading runs the package's own code
            cause = str(error).strip().partition("\n")[0]
            raise UsageError(f"Cannot load {model} as a spaCy pipeline: {cause}") from error
        meta = self._nlp.meta
        self.language: str = meta["lang"]  # "xx" is multilingual
        self.name = f"{meta['lang']}_{meta['name']}-{meta['version']}"

    def tag(self, documents: Sequence[Tokenized]) -> np.ndarray:
        """A Universal Dependencies tag for each token of each document."""
        from spacy.tokens import Doc

        def sentences(document: Tokenized) -> list[Doc]:
            words = [document.vocabulary.text[token] for token in document.tokens.tolist()]
            spaces = document.space_after.tolist()
            return [
                Doc(self._nlp.vocab, words[a:b], spaces[a:b])
                for a, b in pairwise(document.token_starts.tolist())
            ]

        tagged = self._nlp.pipe(
            (doc for document in documents for doc in sentences(document)), batch_size=128
        )
        tags = np.array([token.pos_ for doc in tagged for token in doc], object)
        if len(tags) and not tags.any():
            raise UsageError(f"The pipeline {self.name} gives no parts of speech. Use one with a tagger.")
        return np.where(tags == "", "X", tags)
