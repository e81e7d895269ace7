"""Counting at its best: interpolated Kneser-Ney smoothing, the baseline of lessons 24 to 27.

A run of tokens is kept as one number, whose digits in base V are its tokens.
"""

import numpy as np

from helpers.maths import Array, Indices


def kneser_ney(training: Indices, contexts: Indices, targets: Indices, V: int) -> Array:
    """Count runs in `training`. Return each target's probability (n,) after its context (n, m).

    Each count gives up a discount, and what a context has given up is shared out as the next
    shorter context would share it.
    """
    longest = contexts.shape[1] + 1
    if V**longest >= 2**63:
        raise ValueError(f"Runs of {longest} of {V:,} tokens are too many. Use a shorter context.")
    digits = V ** np.arange(longest, dtype=np.int64)[::-1]
    asked = np.column_stack([contexts, targets]) @ digits
    runs = np.lib.stride_tricks.sliding_window_view(training, longest) @ digits
    tables = [np.unique(runs, return_counts=True)]
    for length in range(longest - 1, 0, -1):
        # A shorter run counts once for each different token that has stood before it.
        tables.insert(0, np.unique(tables[0][0] % V**length, return_counts=True))

    p = np.full(len(asked), 1 / V)
    for length, (runs, counts) in enumerate(tables, start=1):
        taken = discounts(counts)[np.minimum(counts, 3) - 1]
        heads, starts = np.unique(runs // V, return_index=True)
        run = asked % V**length
        kept = _looked_up(run, runs, counts - taken)
        given_up = _looked_up(run // V, heads, np.add.reduceat(taken, starts))
        total = _looked_up(run // V, heads, np.add.reduceat(1.0 * counts, starts))
        p = np.where(total > 0, (kept + given_up * p) / np.maximum(total, 1), p)
    return p


def discounts(counts: Indices) -> Array:
    """Return what a count of 1, of 2, and of more gives up (3,), by Chen and Goodman's rule."""
    size = np.arange(1, 4)
    how_many = np.bincount(np.minimum(counts, 5), minlength=5)[1:5] + 1  # a tiny text may have none
    share = how_many[0] / (how_many[0] + 2 * how_many[1])
    found: Array = np.clip(size - (size + 1) * share * how_many[1:] / how_many[:-1], 0.1, size)
    return found


def _looked_up(wanted: Indices, keys: Indices, values: Array) -> Array:
    """Return the value (n,) of each wanted key, or 0. The keys are in order."""
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], 0)
