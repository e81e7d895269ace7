"""Turning text into word numbers, without a Python step for each token.

A piece is a run of characters between spaces, such as `Tax,`. Nearly every piece has been met
before, so NumPy looks them all up at once in a cache, and only the rest are tokenised.
"""

import gc
import itertools
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from helpers.formats.tokeniser import tokenize
from helpers.maths import Indices

END = -1  # stands among the word numbers where a passage ends
_LINE_END = b"\xff"  # never part of UTF-8
_SLOT_BITS = 19
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio spreads keys evenly
_KEY_BYTES = 16
_MANY_PIECES = 100_000  # fewer pin little memory, and a collection in a notebook can take a second
_FIRST_BYTES = np.array([256**n - 1 for n in range(9)], np.uint64)  # masks for 0 to 8 bytes


class Numbering:
    r"""Turns text into word numbers, giving each new word the next number.

    >>> Numbering().of_text("To be,\nor to-be").tolist()
    [0, 1, -1, 2, 0, 1]
    """

    def __init__(self) -> None:
        self.number_of: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        self._pieces = _Pieces(self.number_of)
        # A slot holds the last one-word piece that fell in it: its key's halves, and its number.
        self._cache = np.zeros((1 << _SLOT_BITS, 3), np.int64)

    def finish(self) -> list[str]:
        """Return the words in the order of their numbers, and free the tables, which are large."""
        words = "\n".join(self.number_of)  # made afresh, they will not pin the tables' pages
        is_large = len(self._pieces) > _MANY_PIECES
        self.number_of.clear()
        del self._pieces, self._cache
        if is_large:
            gc.collect()  # Python keeps some freed tuples for reuse, and they would pin pages too
        return words.split("\n") if words else []

    def of_text(self, text: str) -> Indices:
        """Return the numbers (n,) of a text's words, with END for each line break."""
        data, starts, ends = _find_pieces(text)
        lengths = ends - starts
        head, tail, slots = _keys(data, starts, lengths)
        cached_head, cached_tail, numbers = self._cache.take(slots, axis=0).T
        new = (cached_head != head) | (cached_tail != tail) | (lengths >= _KEY_BYTES)

        # Tokenise the pieces that the cache lacks, and cache those that are one word.
        places = np.flatnonzero(new)
        spans = map(slice, starts[places].tolist(), ends[places].tolist())
        found = [self._pieces[data[span]] for span in spans]
        sizes = np.ones(len(new), np.intp)  # `well-known` has two words, and `--` has none
        sizes[places] = list(map(len, found))
        single = places[sizes[places] == 1]
        numbers[single] = [words[0] for words in found if len(words) == 1]
        self._cache[slots[single]] = np.stack([head[single], tail[single], numbers[single]], axis=1)

        if len(single) < len(places):  # each of the others needs as many places as it has words
            numbers = numbers.repeat(sizes)
            numbers[new.repeat(sizes)] = list(itertools.chain.from_iterable(found))
        return np.array(numbers, np.int32)


class _Pieces(dict[bytes, tuple[int, ...]]):
    """The word numbers of each piece, so that each is tokenised only once."""

    def __init__(self, number_of: dict[str, int]) -> None:
        super().__init__({_LINE_END: (END,)})
        self._number = number_of.__getitem__

    def __missing__(self, piece: bytes) -> tuple[int, ...]:
        numbers = self[piece] = tuple(map(self._number, tokenize(piece.decode())))
        return numbers


def _find_pieces(text: str) -> tuple[bytes, Indices, Indices]:
    """Return a text as padded bytes, and the starts (n,) and ends (n,) of its pieces there."""
    lines = text.encode(errors="replace").replace(b"\n", b" " + _LINE_END + b" ")
    data = b" " + lines + b" " * _KEY_BYTES
    blank = np.frombuffer(data, np.uint8) <= ord(" ")
    edges = np.flatnonzero(blank[1:] != blank[:-1]) + 1
    return data, edges[0::2], edges[1::2]


def _keys(data: bytes, starts: Indices, lengths: Indices) -> tuple[Indices, Indices, Indices]:
    """Return each piece's first and second eight bytes as numbers (n,), and its cache slot (n,)."""
    # eights[i] is the eight bytes that begin at data[i], as one number.
    eights: NDArray[np.uint64] = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    head = eights[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    tail = eights[starts + 8] & _FIRST_BYTES.take(lengths - 8, mode="clip")
    mixed = head * _SCRAMBLE + tail
    slots = ((mixed ^ (mixed >> 32)) * _SCRAMBLE) >> (64 - _SLOT_BITS)
    return head.view(np.int64), tail.view(np.int64), slots.view(np.int64)
