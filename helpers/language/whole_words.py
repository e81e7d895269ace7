"""Lesson 24's tokens: the commonest words, two marks of punctuation, and one for all the rest."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from helpers.formats.tokeniser import tokenize
from helpers.maths import Indices

_MARK = re.compile(r"([.,])(?!\d)")


class WholeWords:
    """`tokens` lists <unk>, and then the V - 1 commonest tokens of a text."""

    def __init__(self, text: str, V: int) -> None:
        self.tokens = ["<unk>", *(word for word, _ in Counter(_cut(text)).most_common(V - 1))]
        self._index_of = {token: i for i, token in enumerate(self.tokens)}

    def encode(self, text: str) -> Indices:
        """Return the numbers (n,) of a text's tokens."""
        return np.fromiter((self._index_of.get(word, 0) for word in _cut(text)), np.int64)

    def labels(self, numbers: Iterable[int]) -> list[str]:
        return [self.tokens[i] for i in numbers]

    def decode(self, numbers: Iterable[int]) -> str:
        return re.sub(" (?=[.,])", "", " ".join(self.labels(numbers)))

    def __repr__(self) -> str:
        return f"<WholeWords: {len(self.tokens):,} tokens>"


def _cut(text: str) -> Iterator[str]:
    for part in _MARK.split(text):
        yield from [part] if part in (".", ",") else tokenize(part)
