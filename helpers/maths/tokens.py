"""Byte-pair encoding (lesson 25). A word is a list of symbols, and a merge is a pair of them."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from helpers.maths import Array

Pair = tuple[str, str]


def pair_counts(words: Sequence[list[str]], counts: Sequence[int]) -> Counter[Pair]:
    """Return {(left, right): how often the two are neighbours}. Word i occurs counts[i] times."""
    found: dict[Pair, int] = {}
    for symbols, count in zip(words, counts, strict=True):
        for pair in pairwise(symbols):
            found[pair] = found.get(pair, 0) + count
    return Counter(found)  # a plain dict passes too


def merge_pair(symbols: list[str], pair: Pair) -> list[str]:
    """Return a new list in which the pair is one symbol wherever it stands, going from the left."""
    merged, i = [], 0
    while i < len(symbols):
        if tuple(symbols[i : i + 2]) == pair:
            merged.append(pair[0] + pair[1])
            i += 2
        else:
            merged.append(symbols[i])
            i += 1
    return merged


def learn_merges(words: Sequence[list[str]], counts: Sequence[int], rounds: int) -> list[Pair]:
    """Merge the commonest pair, up to `rounds` times. Return the pairs in the order of merging."""
    merges = []
    for _ in range(rounds):
        found = pair_counts(words, counts)
        if not found:
            break
        best = max(sorted(found), key=lambda pair: found[pair])  # of equals, max takes the first
        merges.append(best)
        words = [merge_pair(symbols, best) for symbols in words]
    return merges


def encode_word(word: str, merges: Sequence[Pair]) -> list[str]:
    """Cut a word into characters, apply the merges in their order, and return its tokens."""
    symbols = list(word)
    for pair in merges:
        symbols = merge_pair(symbols, pair)
    return symbols


def bits_per_byte(p: Array, size: int) -> float:
    """Return the cost of a text of `size` bytes, whose tokens had the probabilities p (n,)."""
    return float(-np.log2(p).sum() / size)
