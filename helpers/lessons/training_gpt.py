"""Lesson 27b: Training your GPT."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from helpers.lessons.spec import Case, Exercise, Formula, Function, Lesson, Mistake
from helpers.lessons.widening import larger, scattered
from helpers.maths import Array
from helpers.maths.training_gpt import (
    block_backward,
    block_forward,
    evened,
    layer_norm_backward,
    train_with_muon,
)
from helpers.maths.transformer import new_transformer


def _rows(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[4.0, 0.0, 2.0]]), np.array([[1.0, 2.0, 6.0]]), np.array([1.0, 3.0, 2.0]), 0.01
    for shape in [(3, 3), (2, 5), (2, 3, 4)]:
        yield rng.normal(size=shape), rng.normal(1, 2, shape), rng.normal(size=shape[-1]), 1e-5
    flat = np.array([[2.0, 2.0, 2.0], [0.1, 0.0, 0.5]])
    yield rng.normal(size=(2, 3)), flat, rng.normal(size=3), 0.1


def _blocks(rng: np.random.Generator) -> Iterator[Case]:
    for shape, heads in [((2, 3), 1), ((3, 4), 2), ((2, 3, 6), 3)]:
        _, w = new_transformer(1, 1, shape[-1], 1, rng, float)
        w = {name: tuple(rng.normal(0, 0.6, a.shape).round(1) for a in w[name]) for name in w}
        X, dY = rng.normal(size=(2, *shape)).round(1)
        yield dY, w, block_forward(X, w, heads)[1]


def _matrices(rng: np.random.Generator) -> Iterator[Case]:
    yield (np.array([[3.0, 0.0], [0.0, 4.0]]),)
    yield (np.array([[1.0, 2.0], [0.0, -2.0]]),)
    for shape in [(2, 5), (4, 4), (5, 3), (1, 3)]:
        yield (rng.normal(0, 2, shape),)
    yield (np.zeros((2, 3)),)


def _pulled_towards(batch: float, weights: Sequence[Array]) -> tuple[float, list[Array]]:
    loss = sum(((W - batch) ** 2).sum() for W in weights)
    return float(loss), [2 * (W - batch) for W in weights]


def _trainings(rng: np.random.Generator) -> Iterator[Case]:
    gradients = Formula("those of the sum of (W - batch) ** 2", _pulled_towards)
    bias, matrix = np.array([1.0, -2.0]), np.array([[1.0, 3.0], [-2.0, 0.0]])
    yield [bias], [False], gradients, [5.0], [0.1], 0.0
    yield [bias], [False], gradients, [5.0, -3.0], [0.1, 0.3], 0.0
    yield [matrix], [True], gradients, [5.0, -3.0], [0.1, 0.3], 0.0
    weights = [rng.normal(size=shape) for shape in [(3, 2), (2, 3), (3,), (3, 2)]]
    batches, rates = rng.normal(size=5).tolist(), rng.uniform(0.05, 0.3, 5).tolist()
    for decay in [0.0, 0.5]:
        yield weights, [False, True, False, True], gradients, batches, rates, decay


def _trained(
    train: Function, weights: list[Array], is_layer: list[bool], gradients: Function, *rest: Any
) -> tuple[Any, list[Array]]:
    """Return the losses and the weights. Like a model, `gradients` holds the arrays themselves."""
    arrays = [W.copy() for W in weights]
    losses = train(list(arrays), is_layer, lambda batch: gradients(batch, arrays), *rest)
    return losses, arrays


LAYER_NORM_BACKWARD = Exercise(
    layer_norm_backward,
    _rows,
    extremes=[larger(_rows)],
    returns=["dX", "(d_gain, d_bias)"],
    hints=[
        "Begin as your `layer_norm` does, to get each row's spread `s` and `X_hat`. Then "
        "`g = dY * gain`.",
        "The formula has two means. Each is over one token's own numbers, so both take `axis=-1` "
        "and `keepdims=True`.",
        "The gain and the bias serve every token. `as_rows` lays all the tokens in one table, and "
        "then `.sum(axis=0)` adds them up.",
    ],
    mistakes=[
        Mistake(
            "the mean and the spread are treated as fixed",
            "Both are made from the row, so a nudge to one entry moves them, and through them "
            "every other entry. That gives the formula's second and third terms.",
            ["dX = g / s"],
        ),
        Mistake(
            "the route through the mean is missing",
            "Raising one entry raises the mean, which lowers them all. Subtract the mean of `g`.",
            ["- through_mean ->"],
        ),
        Mistake(
            "the route through the spread is missing",
            "Raising an entry that is above the mean widens the spread, which shrinks every "
            "entry. Subtract `X_hat` times the mean of `g * X_hat`.",
            ["- through_spread ->"],
        ),
        Mistake(
            "the last mean is not multiplied by `X_hat`",
            "`X_hat` is in that term twice: once inside the mean, and once in front of it.",
            ["= X_hat * (g -> = (g"],
        ),
        Mistake(
            "the gain is left out of the way back",
            "The result is `gain * X_hat + bias`, so the slopes in `X_hat` are `dY * gain`. All "
            "three terms are made of those.",
            ["g = dY", "g = dY && dX = gain * (g - through_mean - through_spread) / s"],
        ),
        Mistake(
            "`dX` is not divided by the spread",
            "All three terms are divided by `s`, so put brackets round them.",
            [
                "through_spread) / s -> through_spread)",
                "dX = g - through_mean - through_spread / s",
            ],
        ),
        Mistake(
            "the gain's gradient is made from `X`",
            "The gain multiplies the normalised row, so its slopes are `dY * X_hat`.",
            ["dY * X_hat -> dY * X"],
        ),
        Mistake(
            "the gain is in its own gradient",
            "The gradients of the gain and the bias come from `dY`, and not from `g`.",
            ["dY * X_hat -> g * X_hat", "dY * X_hat -> g * X_hat && as_rows(dY) -> as_rows(g)"],
        ),
        Mistake(
            "only the first axis is added up",
            "A batch has an axis for its texts and another for their tokens. `as_rows` makes them "
            "one, so that the sum leaves shape (N,).",
            ["as_rows( -> ("],
        ),
        Mistake(
            "the gain's and the bias's gradients are not a pair",
            'Return two things: `dX`, and then `(d_gain, d_bias)`, in the form of `w["norm1"]`.',
            ["return dX, d_gain, d_bias"],
        ),
        Mistake(
            "`eps` is left out of the spread",
            "The way back needs the very same spread as the way forward, with the `eps` that is "
            "given.",
            ["+ eps ->", "eps = 1e-5"],
        ),
    ],
)

BLOCK_BACKWARD = Exercise(
    block_backward,
    _blocks,
    returns=["dX", "dw"],
    hints=[
        "Read `block_forward` from its last line to its first, and write a line for each. Begin "
        "with `dw = {}`.",
        'The first step back is `dH, dw["down"] = dense_backward(dY, kept["H"], w["down"][0])`. '
        "Each such call takes the slopes that arrive, what went into that layer, and its matrix "
        "or its gain. ReLU lets a slope through where `H > 0`.",
        "After `norm2` you have what came back through the hidden layer. Add `dY`, which came by "
        "the residual path, and that is `dM`.",
        "The other half starts from `dM`, and goes through `mix`, `heads_backward`, `qkv` and "
        "`norm1`. Then add `dM`.",
    ],
    mistakes=[
        Mistake(
            "a residual path's gradient is missing",
            "The vector reaches each sum by two routes, and their slopes add. Add the slopes that "
            "arrived at a sum to those that came back through its layer.",
            ["dY + ->", "dM + ->", "dY + -> && dM + ->"],
        ),
        Mistake(
            "the first half starts from `dY`",
            "Attention's result went into `M`, so both its routes start from all of `dM`.",
            [
                "dM + -> dY +",
                "dense_backward(dM, -> dense_backward(dY,",
                "dM + -> dY + && dense_backward(dM, -> dense_backward(dY,",
            ],
        ),
        Mistake(
            "attention hears only from the hidden layer",
            "Add `dY` to what came back through the hidden layer, and give that sum to `mix`.",
            ["dense_backward(dM, -> dense_backward(dM_by_layer,"],
        ),
        Mistake(
            "the slopes pass through units that are off",
            "Between `down` and `up` there is a ReLU. Multiply by the mask `H > 0`.",
            ["dZ = dH", "> 0 -> >= 0"],
        ),
        Mistake(
            "ReLU's value is used in place of its slope",
            "Its slope is 1 where the unit is on, so multiply by the mask `H > 0`, and not by `H`.",
            ["> 0 ->", "dZ = relu(dH)"],
        ),
        Mistake(
            "a layer is given the vector from before its norm",
            "`dense_backward` needs what went into that very layer: `M_normed` for `up`, and "
            "`X_normed` for `qkv`.",
            [
                '"M_normed"] -> "M"]',
                '"X_normed"] -> "X"]',
                '"M_normed"] -> "M"] && "X_normed"] -> "X"]',
            ],
        ),
        Mistake(
            "a norm is given its own result",
            "`layer_norm_backward` needs what went into the norm: `M` for `norm2`, and `X` for "
            "`norm1`.",
            [
                '"M"] -> "M_normed"]',
                '"X"] -> "X_normed"]',
                '"M"] -> "M_normed"] && "X"] -> "X_normed"]',
            ],
        ),
        Mistake(
            "a whole pair is passed in place of its first array",
            '`w["down"]` holds a matrix and a bias. The way back needs only the first of each '
            "pair, so add `[0]`.",
            ["][0] -> ]"],
        ),
    ],
)

EVENED = Exercise(
    evened,
    _matrices,
    extremes=[(scattered(6, 20) * 1e-3,), (scattered(3, 4) * 1e4,)],
    rtol=1e-4,
    atol=1e-6,
    hints=[
        "First divide `G` by its norm, with the tiny guard. Then apply the formula five times, "
        "each time to the last result.",
        "Inside the loop, make `S = X @ X.T` afresh. All the products are matrix products.",
    ],
    mistakes=[
        Mistake(
            "the strengths are not brought below 1 first",
            "Above 1 the polynomial soon runs away. Divide by `np.linalg.norm(G)` before the loop.",
            ["/ (np.linalg.norm(G) + 1e-7) ->"],
        ),
        Mistake(
            "a gradient of zeros is divided by 0",
            "A layer's gradient can be all zeros. Add the guard of 1e-7 to the norm.",
            ["+ 1e-7 ->"],
        ),
        Mistake(
            "the powers are taken entry by entry",
            "That applies the polynomial to each entry, and we want it applied to each strength. "
            "Use `@` for every product of two matrices.",
            [
                "S @ S -> S * S",
                "(-4.775 * S + 2.0315 * S @ S) @ X -> (-4.775 * X**3 + 2.0315 * X**5)",
            ],
        ),
        Mistake(
            "`S` is worked out only once",
            "Each round has a new `X`, and so needs a new `S`.",
            ["S = X @ X.T if _ == 0 else S"],
        ),
        Mistake(
            "there are not five rounds",
            "A weak direction grows by a little over three times a round. Use `range(5)`.",
            ["range(5) -> range(1)", "range(5) -> range(4)"],
        ),
    ],
)

TRAIN_WITH_MUON = Exercise(
    train_with_muon,
    _trainings,
    use=_trained,
    returns=["losses", "weights"],
    hints=[
        "Start from lesson 24's `train_with_adam`. Before the loop, make two lists of zeros, with "
        "an array for each of the weights. Muon uses only one of them.",
        "In each step, `loss, found = gradients(batch)`. Then go through the weights by their "
        "index `i`, so that you can reach `found[i]`, `is_layer[i]` and their running averages.",
        "`W *= ...` and `W[:] = ...` both change the array that the model holds. Store the new "
        "running averages back in their lists. Adam's `t` is 1 at the first step.",
    ],
    mistakes=[
        Mistake(
            "the model's own arrays do not change",
            "`W = ...` only gives a name to a new array, and `weights[i] = ...` only changes the "
            "list. The model still holds the old one. Write `W[:] = ...`, and `W *= ...`.",
            [
                "W[:] -> _",
                "W[:] -> W && W *= -> W = W *",
                "W *= -> W = W *",
                "W[:] -> weights[i]",
                "W[:] -> weights[i] && W *= -> W = W *",
            ],
        ),
        Mistake(
            "the running averages are forgotten",
            "Each step returns new ones, which the next step needs. Store them back in their "
            "lists, and make those lists only once.",
            [
                "W[:], a[i], s[i] -> W[:], _, _ && W[:], a[i] -> W[:], _",
                "W[:], a[i], s[i] -> W[:], _, _",
                "W[:], a[i] = -> W[:], _ =",
            ],
        ),
        Mistake(
            "Adam's steps are counted from 0",
            "Its correction divides by `1 - 0.9**t`, which is 0 when `t` is. The first step is 1.",
            [", t, rate -> , t - 1, rate"],
        ),
        Mistake(
            "Adam is given the array's index for `t`",
            "`t` counts the steps, and is the same for every array.",
            [", t, rate -> , i + 1, rate"],
        ),
        Mistake(
            "every step has the same rate",
            "Each step has its own entry of `rates`.",
            ["rates[t - 1] -> rates[0]"],
        ),
        Mistake(
            "Muon is given the tables too",
            "The tables `W` and `P` have two axes, but they are not layers. Ask `is_layer`.",
            ["is_layer[i] -> W.ndim == 2"],
        ),
        Mistake(
            "the biases and the gains decay too",
            "Only arrays with two axes decay. Test `W.ndim == 2`.",
            ["W.ndim == 2 -> True"],
        ),
        Mistake(
            "the tables do not decay",
            "Every array with two axes decays, whichever step it then takes.",
            ["W.ndim == 2 -> is_layer[i]"],
        ),
        Mistake(
            "nothing decays",
            "Before its step, each array with two axes is multiplied by `1 - rate * decay`.",
            ["decay = 0"],
        ),
        Mistake(
            "the decay is not multiplied by the rate",
            "As in lesson 07b, the factor is `1 - rate * decay`.",
            ["rate * decay -> decay"],
        ),
    ],
)

LESSON = Lesson(
    "27b_training_gpt",
    title="Training your GPT",
    gist="the way back, and a race",
    writes="a norm's and a block's way back, Muon's step, the training loop",
    part=4,
    builds_on=[5, "07b", 24, 26, 27],
    minutes=75,
    optional_minutes=15,
    exercises=[LAYER_NORM_BACKWARD, BLOCK_BACKWARD, EVENED, TRAIN_WITH_MUON],
)
