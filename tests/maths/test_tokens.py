import numpy as np

from helpers.maths.tokens import bits_per_byte, encode_word, learn_merges, merge_pair, pair_counts


def test_pairs_are_weighed_by_their_words_and_may_overlap():
    assert pair_counts([list("aaab"), list("ab")], [2, 5]) == {("a", "a"): 4, ("a", "b"): 7}


def test_a_symbol_is_merged_once_from_the_left():
    assert merge_pair(list("aaaaa"), ("a", "a")) == ["aa", "aa", "a"]
    assert merge_pair(["t", "he"], ("th", "e")) == ["t", "he"]


def test_merges_by_hand():
    words = [list(word) for word in ["tax", "taxes", "axes", "taxed"]]
    expected = [("a", "x"), ("t", "ax"), ("tax", "e"), ("taxe", "s")]
    assert learn_merges(words, [5, 3, 1, 2], 4) == expected
    assert learn_merges([list("ab")], [1], 9) == [("a", "b")]


def test_the_order_of_merges_beats_the_longest_match():
    assert encode_word("abc", [("b", "c"), ("a", "b")]) == ["a", "bc"]


def test_bits_per_byte_by_hand():
    assert bits_per_byte(np.array([1 / 2, 1 / 8]), 8) == 0.5
