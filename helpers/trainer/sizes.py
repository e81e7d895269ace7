"""How large blocks and batches are, and whether a run will fit in memory."""

import math
from dataclasses import dataclass

from helpers.embeddings.provenance import Settings

MOST_BYTES = 16 * 10**9
BATCHES_AT_ONCE = 4  # whose weights are worked out together, which saves many small calls

# More gain little speed, and sum more updates into one row.
_TOKENS_A_BATCH = {"skipgram": 1152, "cbow": 1600}
_FEWEST_STEPS = 2000  # a small text gets smaller batches, so that it still takes this many
_MOST_NEGATIVES = 2000


@dataclass(frozen=True)
class Sizes:
    """A batch has B blocks, each of L tokens and K negatives.

    A batch sums many updates into a frequent word's row, and would overshoot. Shortening the sum
    to the length `longest` cures that; dividing by the number of updates does not.
    """

    B: int
    L: int
    K: int
    longest: float


def choose_sizes(settings: Settings, tokens_in_all: float) -> Sizes:
    """Suit the sizes to the settings, and to the tokens that all the epochs together will keep."""
    skipgram = settings.model == "skipgram"
    L = max(24 if skipgram else 20, 4 * settings.window)  # few windows should be cut short
    # The K negatives stand for all those that the block's targets would have drawn. If one
    # stands for too many, its row takes a leap, and the vectors are worse.
    draws = L * (settings.window + 1 if skipgram else 1) * settings.negatives
    draws_each = (30 if settings.subwords else 60) if skipgram else 3.4
    K = min(max(math.ceil(draws / draws_each), 12), _MOST_NEGATIVES)
    B = max(1, int(min(_TOKENS_A_BATCH[settings.model], tokens_in_all / _FEWEST_STEPS) // L))
    # A lone negative's gradient must seldom be shortened, or the targets' pull goes unanswered.
    # A common n-gram is in far more of a batch than any word is. If it overshoots, the rare ones
    # make up for it, and a word that lacks those gets a poor vector.
    usual = 15 if settings.subwords else 30 if skipgram else 12
    # The compiled step clips each block alone, where no other's pull offsets a negative's push.
    slack = 2 if settings.compiled and skipgram and not settings.subwords else 1
    return Sizes(B, L, K, longest=slack * max(usual, draws / K / 2))


def check_memory(settings: Settings, sizes: Sizes, rows: int) -> None:
    """Refuse a run whose table of so many rows, and whose threads' batches, pass the limit."""
    B, L, K = sizes.B, sizes.L, sizes.K
    batch = 4 * B * (2 * L + K) * settings.dim + 3 * BATCHES_AT_ONCE * B * L * (L + K)
    if (needed := 4 * (rows * settings.dim + settings.threads * batch)) > MOST_BYTES:
        raise ValueError(
            f"{rows:,} input and output vectors at dim={settings.dim}, on {settings.threads} "
            f"thread(s), need {needed / 1e9:.0f} GB, and the limit is {MOST_BYTES / 1e9:.0f} GB. "
            "Lower dim or threads, or raise min_count."
        )
