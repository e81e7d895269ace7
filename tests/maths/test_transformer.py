import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from helpers.maths import transformer as tr
from helpers.maths.activations import relu
from helpers.maths.attention import causal_mask
from helpers.maths.differences import numerical_gradient


@pytest.fixture
def model():
    rng = np.random.default_rng(0)
    model = tr.new_transformer(V=5, T=4, N=4, blocks=2, rng=rng, kind=float)
    for W in tr.arrays_of(model):
        W += rng.normal(0, 0.3, W.shape)
    return model


def test_layer_norm_against_scipy():
    X = np.random.default_rng(0).normal(2, 3, (2, 3, 5))
    assert_allclose(tr.layer_norm(X, 2, 1, eps=0), 2 * stats.zscore(X, axis=-1) + 1)


def test_heads_are_slices_of_each_row():
    X = np.arange(48).reshape(2, 4, 6)
    split = tr.split_heads(X, 3)
    assert np.array_equal(split, np.stack(np.split(X, 3, axis=-1), axis=1))
    assert np.array_equal(tr.join_heads(split), X)


def test_every_weight_s_gradient(model):
    runs = np.array([[3, 1, 4, 1], [0, 2, 2, 3]])  # shorter than T, with repeats

    def loss_with(W, changed):
        start, W[:] = W.copy(), changed
        Z = tr.next_scores(tr.transformer_layers(runs[:, :-1], model, 2)[-1], model)
        W[:] = start
        return -np.take_along_axis(special.log_softmax(Z, -1), runs[:, 1:, None], -1).mean()

    loss, gradients = tr.transformer_gradients(runs, model, 2)
    for W, dW in zip(tr.arrays_of(model), gradients, strict=True):
        assert loss == pytest.approx(loss_with(W, W))
        assert_allclose(dW, numerical_gradient(lambda x, W=W: loss_with(W, x), W), atol=1e-7)


def test_the_recorded_run_without_residual_paths_has_the_right_gradient(model):
    run = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/transformer.py"))
    (X, dY), w = np.random.default_rng(1).normal(size=(2, 3, 4)), model[1]

    def loss(X):
        return (dY * run["without_residuals"](X, w, 2, causal_mask(3), relu)).sum()

    dX, _ = run["back_without_residuals"](dY, X, w, 2)
    assert_allclose(dX, numerical_gradient(loss, X), atol=1e-7)


@pytest.mark.parametrize("n", [2, 5, 6, 39])
def test_a_token_s_probability_comes_from_its_own_run_alone(model, n):
    tokens = np.random.default_rng(n).integers(5, size=n)
    for i, p in zip(range(n - 1), tr.transformer_probabilities(tokens, model, 2), strict=True):
        X = tr.transformer_layers(tokens[i // 4 * 4 : i + 1], model, 2)[-1]
        assert p == pytest.approx(special.softmax(tr.next_scores(X, model)[-1])[tokens[i + 1]])


def test_training_stays_in_float32():
    model = tr.new_transformer(5, 4, 4, 1, np.random.default_rng(0))
    _, gradients = tr.transformer_gradients(np.array([[3, 1, 4]]), model, 2)
    assert {dW.dtype for dW in gradients} == {np.dtype("float32")}


def test_generate_by_hand():
    def totals(tokens):
        return np.eye(20)[np.cumsum(tokens)]

    assert tr.generate([1, 1], 5, 2, totals, np.argmax) == [1, 1, 2, 3, 5, 8, 13]
