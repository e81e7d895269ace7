"""Lesson 24: Language models."""

from collections.abc import Iterator

import numpy as np

from helpers.lessons.proofs import adds_up_across
from helpers.lessons.spec import Case, Exercise, Lesson, Mistake
from helpers.lessons.widening import BIG, longer, scattered
from helpers.maths.language_models import (
    bigram_probabilities,
    discounted_bigram,
    left_contexts,
    next_word_forward,
    next_word_gradients,
    perplexity,
    sampler_probabilities,
)


def _tables(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[0, 2], [1, 0]]), 1
    yield np.array([[0, 3, 1], [0, 0, 0], [2, 5, 0]]), 0.5
    yield np.array([[1, 3], [2, 0]]), 2
    yield rng.integers(0, 9, (5, 5)), 0.01


def _discounts(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[0, 4], [3, 1]]), 0.5, np.array([0.25, 0.75])
    yield np.array([[0, 3, 1], [7, 0, 0], [2, 5, 1]]), 0.75, np.array([0.5, 0.3, 0.2])
    yield np.array([[1, 3], [2, 0]]), 1.0, np.array([0.6, 0.4])
    counts = rng.integers(0, 4, (5, 5)) + np.eye(5, dtype=int)
    yield counts, 0.3, rng.dirichlet(np.ones(5))


def _probabilities(rng: np.random.Generator) -> Iterator[Case]:
    yield (np.array([0.5, 0.125]),)
    yield (np.array([0.1]),)
    yield (np.array([1.0, 0.2, 0.4, 0.05]),)
    yield (rng.uniform(0.01, 0.9, 7),)


def _texts(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([5, 8, 6, 9]), 2
    yield np.array([3, 1, 4]), 1
    yield np.array([2, 7, 1, 8]), 3
    yield np.array([4, 0, 4, 4, 2, 0, 1]), 3
    yield rng.integers(0, 50, 11), 4


def _networks(rng: np.random.Generator) -> Iterator[Case]:
    W, W1 = np.array([[1.0], [2.0], [-1.0]]), np.array([[1.0, 0.5], [-2.0, 1.0]])
    W2 = np.array([[1.0, 0.0, -1.0], [0.5, 1.0, 0.0]])
    yield np.array([[0, 1]]), W, W1, np.array([0.5, -1.0]), W2, np.array([0.0, 1.0, 0.5])
    for B, m, V, N, hidden in [(4, 2, 5, 3, 7), (2, 3, 6, 2, 4), (3, 1, 3, 3, 3), (5, 4, 7, 2, 6)]:
        shapes = [(V, N), (m * N, hidden), (hidden,), (hidden, V), (V,)]
        yield rng.integers(V, size=(B, m)), *(rng.normal(0, 0.7, shape) for shape in shapes)


def _marked_networks(rng: np.random.Generator) -> Iterator[Case]:
    for contexts, W, *layers in _networks(rng):
        targets = (contexts.sum(axis=1) + 1) % len(W)
        yield contexts, targets, W, *layers


def _scores(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([1.0, 3.0, 2.0]), 0.5, 2
    yield np.array([0.0, -2.0, 1.0]), 1.0, 3
    yield np.array([-1.0, -4.0, -0.5, -3.0]), 2.0, 1
    yield np.array([-1.5, -0.2, -3.0, -2.2, -0.9]), 2.0, 3
    yield rng.normal(0, 2, 7), 0.7, 4


BIGRAM_PROBABILITIES = Exercise(
    bigram_probabilities,
    _tables,
    extremes=[longer(_tables), (np.array([[6, 2], [1, 0]]) * BIG, 0.5)],
    hints=[
        "First add `alpha` to every count. Then each row must be turned into shares.",
        "A row belongs to one word, and its entries to the words after it. So divide each row by "
        "its own sum, which is taken along `axis=1`.",
        "Give a name to `counts + alpha`, and divide it by its `.sum(axis=1, keepdims=True)`.",
    ],
    mistakes=[
        Mistake(
            "only the top of the fraction is smoothed",
            "A row gains `alpha` in each of its V places, so its total grows by V times `alpha`. "
            "Divide by that new total, or the row will add up to more than 1.",
            ["smoothed.sum -> counts.sum"],
        ),
        Mistake(
            "the total gains one `alpha`, and not V",
            "Every one of the row's V counts has grown by `alpha`. Add `alpha` first and sum "
            "afterwards, and the total looks after itself.",
            [
                "P = smoothed / (counts.sum(axis=1, keepdims=True) + alpha)",
            ],
        ),
        Mistake(
            "the total gains V, whatever `alpha` is",
            "That is right only when `alpha` is 1. Each of the V counts grows by `alpha`, so the "
            "total grows by `alpha * V`.",
            ["P = smoothed / (counts.sum(axis=1, keepdims=True) + len(counts))"],
        ),
        Mistake(
            "the counts are not smoothed",
            "A pair that never occurred must still get a little. Add `alpha` to every count, "
            "above the line as well as below it.",
            ["+ alpha ->", "smoothed / -> counts /"],
        ),
        Mistake(
            "only the zeros are smoothed",
            "Every count gains `alpha`, whether or not it was 0.",
            ["smoothed = np.where(counts == 0, alpha, counts)"],
        ),
        Mistake(
            "the columns add up to 1",
            "Row a is the distribution of the word after a, so it is each row that must add up "
            "to 1. Sum along `axis=1`.",
            ["axis=1 -> axis=0"],
            proof=lambda table, *_: adds_up_across(table, axis=1),
        ),
        Mistake(
            "the whole table adds up to 1",
            "That is the chance of the pair. We are given the first word, so each row is a "
            "distribution by itself. Divide by the row's own sum.",
            ["axis=1, keepdims=True ->"],
            proof=lambda table, *_: len(table) > 1 and np.isclose(table.sum(), 1),
        ),
        Mistake(
            "the rows' totals are laid across the columns",
            "Without `keepdims=True` the totals have shape (V,), which broadcasts as a row. The "
            "table is square, so there is no error, and column j is divided by row j's total.",
            [", keepdims=True ->"],
        ),
        Mistake(
            "`alpha` is always 1",
            "We will try other values. Use the argument `alpha`.",
            ["alpha = 1"],
        ),
    ],
)

DISCOUNTED_BIGRAM = Exercise(
    discounted_bigram,
    _discounts,
    extremes=[(np.array([[90_000, 0], [1, 70_000]]), 0.9, np.array([0.999, 0.001]))],
    is_added=True,
    hints=[
        "First take the discount off. A count of 0 has nothing to give, so `np.maximum` helps.",
        "What a row has freed is its old sum less its new one. Keep that as a column, of shape "
        "(V, 1), so that times `fallback` it makes a whole table.",
        "Add that table to what was kept, and divide by the rows' old sums.",
    ],
    mistakes=[
        Mistake(
            "a count of 0 is discounted too",
            "That makes it negative. Only a pair that was seen has anything to give up.",
            [
                "kept = counts - discount",
                "kept = counts - discount && freed = discount * (counts > 0).sum(1, keepdims=True)",
            ],
        ),
        Mistake(
            "a row frees only one discount",
            "Every pair that was seen gives one up, so a row frees as many as it has counts "
            "above 0.",
            ["freed = discount"],
        ),
        Mistake(
            "every row frees 1",
            "That held for the worked row alone. A row frees one discount for each of its counts "
            "that is above 0.",
            ["freed = 1"],
        ),
        Mistake(
            "a row frees a discount for every word",
            "Only the pairs that were seen give one up. Count the entries that are above 0.",
            ["freed = discount * len(counts)"],
        ),
        Mistake(
            "what was freed is not shared out",
            "Each row should still add up to 1. Add what it freed, times `fallback`.",
            ["freed = 0", "freed = 0 && / totals -> / kept.sum(axis=1, keepdims=True)"],
        ),
        Mistake(
            "only the unseen pairs get a share",
            "What was freed goes to every word, in proportion to `fallback`, seen or not.",
            ["freed * fallback -> freed * fallback * (counts == 0)"],
        ),
        Mistake(
            "`fallback` runs down the columns",
            "It gives the chance of the word that comes next, and that word is a column. So it "
            "lies along each row, as it does with no new axis.",
            ["* fallback -> * fallback[:, None]"],
        ),
        Mistake(
            "the sums are laid across the columns",
            "Without `keepdims=True`, the rows' sums broadcast as a row, and not as a column.",
            [", keepdims=True ->"],
        ),
    ],
)

PERPLEXITY = Exercise(
    perplexity,
    _probabilities,
    extremes=[(np.full(500, 0.01),), (np.array([1e-4, 3e-5]),)],
    hints=[
        "First find the loss J, which is lesson 09's cross-entropy.",
        "J is the mean, over the tokens, of minus the logarithm of `p`.",
        "Return `np.exp` of minus the mean of `np.log(p)`.",
    ],
    mistakes=[
        Mistake(
            "two bases of logarithm are mixed",
            "The last step must undo the logarithm. `np.exp` undoes `np.log`, and `2 **` undoes "
            "`np.log2`. Either pair gives the same perplexity, and a mixture does not.",
            [
                "np.log -> np.log2",
                "np.log -> np.log10",
                "np.exp(J) -> 2**J",
                "np.exp(J) -> 10**J",
            ],
        ),
        Mistake(
            "the minus sign is missing",
            "This is the typical probability, and perplexity is 1 over that. The loss is minus "
            "the mean of the logarithms.",
            ["-np.log -> np.log"],
        ),
        Mistake(
            "the losses are added, and not averaged",
            "A longer text would then look worse merely for being longer. Take the mean over the "
            "tokens before you raise e to it.",
            ["mean -> sum"],
        ),
        Mistake(
            "this is the cross-entropy",
            "One step is left: the perplexity is e to the power of that loss.",
            ["return J", "return -np.log2(p).mean()"],
        ),
        Mistake(
            "the mean is in the wrong place",
            "Probabilities multiply, so it is their logarithms that are averaged. Take the "
            "logarithm of each, then the mean, and last the exponential.",
            [
                "J = -np.log(p.mean())",
                "return (1 / p).mean()",
                "return np.exp(-np.log(p).sum()) / len(p)",
            ],
        ),
        Mistake(
            "the product does not fit in a float",
            "The formula is right, but the product of a few hundred probabilities is rounded to "
            "0, and 1 over it is infinite. Add up logarithms, and never form the product.",
            ["return np.prod(p) ** (-1 / len(p))"],
        ),
        Mistake(
            "each logarithm is weighed by its probability",
            "`p` is not one distribution. It holds what the model gave to each token of a text, "
            "and every token counts alike: take a plain mean.",
            ["J = -(p * np.log(p)).sum()", "J = -(p * np.log(p)).mean()"],
        ),
    ],
)

LEFT_CONTEXTS = Exercise(
    left_contexts,
    _texts,
    extremes=[longer(_texts), (np.arange(1100) * 7, 2)],
    returns=["contexts", "targets"],
    indices=True,
    hints=[
        "The first token with m others before it is at place m. So the targets are all the "
        "tokens from there on.",
        "The context of the token at place i is `tokens[i - m : i]`. A slice stops before its end.",
        "Make a list of those slices for `i in range(m, len(tokens))`, and give it to `np.array`.",
    ],
    mistakes=[
        Mistake(
            "the word is in its own context",
            "A model would learn to copy it, and score a perplexity of 1 without knowing any "
            "English. The context of place i ends at place i − 1.",
            [
                "np.arange(-m, 0) -> np.arange(1 - m, 1)",
                "np.arange(-m, 0) -> np.arange(-m, 1)",
                "targets = tokens[places - 1]",
                "np.arange(-m, 0) -> np.arange(1 - m, 1) && np.arange(m, -> np.arange(m - 1,",
            ],
        ),
        Mistake(
            "the last target is missing",
            "The last token has a context too. From n tokens there are n − m examples.",
            ["len(tokens) -> len(tokens) - 1"],
        ),
        Mistake(
            "the first target is missing",
            "Places count from 0, so the token at place m already has m tokens before it.",
            ["np.arange(m, -> np.arange(m + 1,"],
        ),
        Mistake(
            "the last context has no target",
            "Nothing follows the last m tokens, so they are not a context. There are n − m.",
            ["contexts = np.lib.stride_tricks.sliding_window_view(tokens, m)"],
        ),
        Mistake(
            "the context runs backwards",
            "Keep the words in the order of the text, with the nearest one last.",
            ["np.arange(-m, 0) -> np.arange(-m, 0)[::-1]"],
        ),
        Mistake(
            "the contexts do not overlap",
            "Every token from place m on is a target, so move along by one each time.",
            ["len(tokens)) -> len(tokens), m)", "len(tokens)) -> len(tokens), m + 1)"],
        ),
        Mistake(
            "each context is a column",
            "Here an example is a row, so `contexts` has the shape (n − m, m).",
            ["return contexts.T, targets"],
        ),
        Mistake(
            "the targets start at the first token",
            "Target i is the token that comes after context i, which is at place i + m.",
            ["targets = tokens[places - m]"],
        ),
        Mistake(
            "the start of the text is padded",
            "Some courses pad the text, so that its first tokens can be targets too. Here the "
            "first target is the first token that has m real ones before it.",
            ["tokens = np.concatenate([np.zeros(m, int), tokens])"],
        ),
    ],
)

NEXT_WORD_FORWARD = Exercise(
    next_word_forward,
    _networks,
    extremes=[
        (
            np.array([[0, 2], [1, 0]]),
            scattered(3, 2) * BIG,
            scattered(4, 5),
            scattered(5),
            scattered(5, 3) / BIG,
            scattered(3),
        ),
        (np.array([[0]]), np.eye(2), np.eye(2), np.ones(2), scattered(2, 2) * BIG, scattered(2)),
    ],
    returns=["X", "H", "Y_hat"],
    hints=[
        "`W[contexts]` has the shape (B, m, N): a vector for each word of each context.",
        "`reshape(B, -1)` lays each context's m vectors end to end. After that each example is a "
        "row, so the weights stand on the right of `@`.",
        "`H` is `relu` of `X @ W1 + b1`. The scores are `H @ W2 + b2`, and the words of one "
        "example compete along `axis=1`.",
    ],
    mistakes=[
        Mistake(
            "the context's vectors are averaged or added",
            "That is CBOW, which forgets their order. Here they are joined end to end, so that "
            "each place has rows of `W1` to itself. Use `reshape`.",
            [".reshape(...) -> .mean(axis=1)", ".reshape(...) -> .sum(axis=1)"],
        ),
        Mistake(
            "`X` is returned as it was before the reshape",
            "The backward pass needs the joined rows, of shape (B, m * N).",
            ["return W[contexts], H, Y_hat"],
        ),
        Mistake(
            "the vectors are not joined",
            "`W[contexts]` is (B, m, N), and `W1` expects rows of m times N numbers. Reshape it "
            "to (B, m * N).",
            [".reshape(...) ->"],
        ),
        Mistake(
            "the whole batch is laid in one row",
            "Each of the B contexts needs a row of its own: `reshape(len(contexts), -1)`.",
            [".reshape(...) -> .reshape(1, -1)", ".reshape(...) -> .ravel()"],
        ),
        Mistake(
            "the vectors' entries are interleaved",
            "A row of `X` is the whole of the first word's vector, then the whole of the second's. "
            "A plain `reshape` does that, with no transpose.",
            ["W[contexts] -> W[contexts].mT"],
        ),
        Mistake(
            "the softmax runs down the batch",
            "In lesson 09 an example was a column. Here it is a row, so the words compete along "
            "`axis=1`.",
            ["axis=1 -> axis=0"],
            proof=lambda results, *_: adds_up_across(results[2], axis=1),
        ),
        Mistake(
            "one softmax covers the whole batch",
            "Each example's row must add up to 1 by itself. Use `softmax_along` with `axis=1`.",
            ["axis=1 -> axis=None"],
        ),
        Mistake(
            "the weights stand on the left",
            "That was for examples in columns. With examples in rows, a layer is `X @ W1 + b1`.",
            ["X @ W1 -> W1 @ X && H @ W2 -> W2 @ H"],
        ),
        Mistake(
            "tanh in place of ReLU",
            "Bengio's network had tanh. Ours has `relu` in its hidden layer.",
            ["relu -> np.tanh"],
        ),
        Mistake(
            "log-probabilities are returned",
            "PyTorch's models often end with `log_softmax`. Here `Y_hat` holds the probabilities "
            "themselves.",
            ["return X, H, np.log(Y_hat)"],
            proof=lambda results, *_: np.allclose(np.exp(results[2]).sum(axis=1), 1),
        ),
        Mistake(
            "the ReLU is missing",
            "`H` is the hidden layer after its activation. Without one, the two layers would do "
            "no more than one.",
            ["relu( -> ("],
        ),
        Mistake(
            "a bias is missing",
            "Each layer adds its bias to the product, before the activation.",
            ["+ b1 ->", "+ b2 ->", "+ b1 -> && + b2 ->"],
        ),
        Mistake(
            "the scores are not turned into probabilities",
            "`Y_hat` is the softmax of the scores, a row at a time.",
            ["Y_hat = H @ W2 + b2"],
        ),
    ],
)

NEXT_WORD_GRADIENTS = Exercise(
    next_word_gradients,
    _marked_networks,
    returns=["loss", "gradients"],
    is_added=True,
    hints=[
        "`next_word_forward` gives `X, H, Y_hat`, and `loss_and_errors` gives the loss and `dZ2`. "
        "From there, use the table's right-hand column twice.",
        "`dW2` and `db2` come from `H` and `dZ2`. The slopes in `H` are `dZ2 @ W2.T`, and ReLU "
        "lets them through where `H > 0`. That gives `dZ1`, for the first layer.",
        "`dX` has shape (B, m * N). Reshape it to (B, m, N), and `np.add.at(dW, contexts, ...)` "
        "adds each vector to its word's row of a table of zeros.",
    ],
    mistakes=[
        Mistake(
            "a repeated word gets only one of its gradients",
            "A word may be in many contexts of a batch. `dW[contexts] += ...` keeps one update for "
            "each row, and `np.add.at` makes them all.",
            ["np.add.at(dW, contexts, ... -> dW[contexts] += dX.reshape(*contexts.shape, -1)"],
        ),
        Mistake(
            "the slopes pass through units that are off",
            "Between the two layers there is a ReLU. Multiply by the mask `H > 0`.",
            ["* (H > 0) ->", "H > 0 -> H >= 0"],
        ),
        Mistake(
            "a gradient is divided by B again",
            "`dZ2` is already over B, so the gradients are plain sums.",
            [
                ".sum(axis=0) -> .mean(axis=0)",
                "return loss, [one / len(X) for one in [dW, dW1, db1, dW2, db2]]",
            ],
        ),
        Mistake(
            "a bias is summed as if examples were columns",
            "An example is now a row, so add the rows up, with `axis=0`.",
            ["axis=0 -> axis=1", "axis=0 -> axis=1, keepdims=True"],
        ),
        Mistake(
            "a matrix's gradient is transposed",
            "A gradient has the shape of its array. With examples as rows, that is `X.T @ dZ`.",
            ["H.T @ dZ2 -> dZ2.T @ H && X.T @ dZ1 -> dZ1.T @ X"],
        ),
        Mistake(
            "the words' gradient is divided by m",
            "CBOW took a mean of its context. Here the vectors are joined, so each gets its own "
            "part of `dX` whole.",
            ["dX = dZ1 @ W1.T / contexts.shape[1]"],
        ),
        Mistake(
            "`dX` is returned in place of `dW`",
            "`dW` has the shape of `W`. Add each of the vectors in `dX` to its own word's row.",
            ["[dW, -> [dX,"],
        ),
    ],
)

SAMPLER_PROBABILITIES = Exercise(
    sampler_probabilities,
    _scores,
    extremes=[
        (np.array([20.0, 19.9, -5.0]), 0.01, 2),
        longer(_scores),
        (np.array([5000.0, 5001.0, 4999.5]), 1.0, 2),
    ],
    hints=[
        "There are three steps: rule out all but the k highest scores, divide by the temperature, "
        "and take the softmax.",
        "`np.sort(z)[-k]` is the lowest score that stays. A score of `-np.inf` gets the "
        "probability 0, and the rest still add up to 1.",
        "`np.where(z >= lowest, z, -np.inf)` makes the new scores without changing `z`.",
    ],
    mistakes=[
        Mistake(
            "the temperature is applied to the probabilities",
            "Dividing every probability by one number changes nothing once they add up to 1 "
            "again. It is the scores that are divided, before the softmax.",
            [
                "return softmax(kept) / temperature",
                "return softmax(np.where(z >= lowest, softmax(z) / temperature, -np.inf))",
                "return softmax(softmax(kept) / temperature)",
            ],
        ),
        Mistake(
            "the temperature has no effect",
            "Divide the scores by it, before the softmax. If you divide the probabilities, it "
            "cancels when they are made to add up to 1.",
            ["/ temperature ->"],
        ),
        Mistake(
            "the scores are multiplied by the temperature",
            "A low temperature should widen the gaps between the scores, so divide by it.",
            ["/ temperature -> * temperature"],
        ),
        Mistake(
            "the other words get a score of 0",
            "A score of 0 is an ordinary score, since e to the 0 is 1. For a probability of 0, "
            "the score must be `-np.inf`.",
            ["-np.inf -> 0"],
        ),
        Mistake(
            "the words that stay do not add up to 1",
            "The other words took their shares with them. Divide by the new sum, or rule them out "
            "before the softmax.",
            ["return softmax(z / temperature) * (z >= lowest)"],
        ),
        Mistake(
            "the k lowest scores are kept",
            "`np.sort` and `np.argsort` put the smallest first, so the k best are the last k.",
            ["z >= lowest -> z <= np.sort(z)[k - 1]"],
        ),
        Mistake(
            "one word too few is kept",
            "The k-th highest score itself stays, so compare with `>=`.",
            [">= -> >"],
        ),
        Mistake(
            "k is counted from the wrong place",
            "`np.sort` puts the smallest first, so the k-th highest score is at `[-k]`.",
            ["[-k] -> [k - 1]", "[-k] -> [k]", "np.sort(z)[-k] -> np.sort(z)[::-1][k] && >= -> >"],
        ),
        Mistake(
            "the chances are in sorted order",
            "Entry i must still belong to word i. Sort only to find the lowest score that stays.",
            ["z = np.sort(z)", "z = np.sort(z)[::-1]"],
        ),
        Mistake(
            "every word is kept",
            "Only the k highest scores may be drawn. All the others get the probability 0.",
            ["kept = z"],
        ),
        Mistake(
            "only k probabilities are returned",
            "Entry i must still belong to word i. Return all V, with 0 for the words ruled out.",
            [
                "kept = np.sort(z)[-k:]",
                "kept = np.sort(z)[::-1][:k]",
                "kept = z[z >= lowest]",
            ],
            proof=lambda found, z, temperature, k: len(found) == k < len(z),
        ),
    ],
)

LESSON = Lesson(
    "24_language_models",
    title="Language models",
    gist="guessing the next word",
    writes="smoothed and discounted counts, perplexity, a network and its gradients, a sampler",
    part=4,
    builds_on=[5, 10, 14],
    minutes=75,
    exercises=[
        BIGRAM_PROBABILITIES,
        PERPLEXITY,
        DISCOUNTED_BIGRAM,
        LEFT_CONTEXTS,
        NEXT_WORD_FORWARD,
        NEXT_WORD_GRADIENTS,
        SAMPLER_PROBABILITIES,
    ],
)
