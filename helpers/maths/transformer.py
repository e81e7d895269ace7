"""A transformer arranged as GPT-2 is, from tokens to gradients (lesson 27).

X is (..., T, N): a row of N numbers for each of T tokens. A model is a list of parts, and a part
maps each of its layers' names to a pair of arrays. The first part has "tables", which are W (V, N)
for the tokens and P (places, N), and the last "norm". Each of the others is a block.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from helpers.maths import Array, Indices, Mask
from helpers.maths.activations import relu, softmax_along
from helpers.maths.attention import attention_gradients, attention_weights, causal_mask
from helpers.maths.language_models import loss_and_errors

Part = dict[str, tuple[Any, ...]]
Activation = Callable[[Array], Array]


def as_rows(X: Array) -> Array:
    """Lay the tokens of all a batch's texts in one table."""
    return X.reshape(-1, X.shape[-1])


def dense(X: Array, W: Array, b: Array | float) -> Array:
    """Return X @ W + b. One tall product is quicker than a stack of short ones."""
    rows = as_rows(X).astype(W.dtype, copy=False)  # or a stray float64 would slow all that follows
    return (rows @ W + b).reshape(*X.shape[:-1], -1)


def layer_norm(X: Array, gain: Array, bias: Array, eps: float = 1e-5) -> Array:
    """Give each row of X (..., N) mean 0 and variance 1, and then its gain (N,) and bias (N,)."""
    centred = X - X.mean(axis=-1, keepdims=True)
    variance = (centred**2).mean(axis=-1, keepdims=True)
    X_hat: Array = centred / np.sqrt(variance + eps)
    return X_hat * gain + bias


def split_heads(X: Array, heads: int) -> Array:
    """Turn X (..., T, N) into (..., heads, T, N / heads). Head 0 gets each row's first numbers."""
    cut = X.reshape(*X.shape[:-1], heads, -1)
    return cut.swapaxes(-2, -3)


def join_heads(X: Array) -> Array:
    """Undo split_heads."""
    by_token = X.swapaxes(-2, -3)
    return by_token.reshape(*by_token.shape[:-2], -1)


def queries_keys_values(X: Array, w: Part, heads: int) -> list[Array]:
    """Return Q, K and V, each (..., heads, T, N / heads)."""
    return [split_heads(third, heads) for third in np.split(dense(X, *w["qkv"]), 3, axis=-1)]


def multi_head(X: Array, w: Part, heads: int, mask: Mask) -> Array:
    """Let every head look, and mix what they found. The result has X's shape."""
    Q, K, V = queries_keys_values(X, w, heads)
    return dense(join_heads(attention_weights(Q, K, mask) @ V), *w["mix"])


def feed_forward(X: Array, w: Part, activation: Activation) -> Array:
    """Pass each token through a hidden layer. The result has X's shape."""
    return dense(activation(dense(X, *w["up"])), *w["down"])


def transformer_block(X: Array, w: Part, heads: int, mask: Mask, activation: Activation) -> Array:
    """Add to X (..., T, N) what attention finds, and then what the hidden layer makes of that."""
    M = X + multi_head(layer_norm(X, *w["norm1"]), w, heads, mask)
    Y = M + feed_forward(layer_norm(M, *w["norm2"]), w, activation)
    return Y


def transformer_layers(
    tokens: Indices, model: Sequence[Part], heads: int, activation: Activation = relu
) -> list[Array]:
    """Return the vectors (..., T, N) of tokens (..., T) at the start, and after each block."""
    (W, P), T = model[0]["tables"], tokens.shape[-1]
    layers = [W[tokens] + P[:T]]
    for w in model[1:]:
        layers.append(transformer_block(layers[-1], w, heads, causal_mask(T), activation))
    return layers


def next_scores(X: Array, model: Sequence[Part]) -> Array:
    """Score every token (..., V) as the one to follow each of the last vectors X (..., N)."""
    W, _ = model[0]["tables"]
    return dense(layer_norm(X, *model[0]["norm"]), W.T, 0)


def dense_backward(dY: Array, X: Array, W: Array) -> tuple[Array, tuple[Array, Array]]:
    """Return dX, and the pair dW, db."""
    return dense(dY, W.T, 0), (as_rows(X).T @ as_rows(dY), as_rows(dY).sum(axis=0))


def layer_norm_backward(dY: Array, X: Array, gain: Array) -> tuple[Array, tuple[Array, Array]]:
    """Return dX, and the gradients of the gain and the bias."""
    spread = np.sqrt(X.var(axis=-1, keepdims=True) + 1e-5)
    X_hat, g = (X - X.mean(axis=-1, keepdims=True)) / spread, dY * gain
    dX = g - g.mean(axis=-1, keepdims=True) - X_hat * (g * X_hat).mean(axis=-1, keepdims=True)
    return dX / spread, (as_rows(dY * X_hat).sum(axis=0), as_rows(dY).sum(axis=0))


def feed_forward_backward(dY: Array, M: Array, w: Part, dw: Part) -> Array:
    """Go back through the hidden layer and its norm. Fill in their part of dw, and return dM."""
    normed = layer_norm(M, *w["norm2"])
    H = relu(dense(normed, *w["up"]))
    dH, dw["down"] = dense_backward(dY, H, w["down"][0])
    d_normed, dw["up"] = dense_backward(dH * (H > 0), normed, w["up"][0])
    dM, dw["norm2"] = layer_norm_backward(d_normed, M, w["norm2"][0])
    return dM


def multi_head_backward(dM: Array, X: Array, w: Part, heads: int, dw: Part) -> Array:
    """Go back through attention and its norm. Fill in their part of dw, and return dX."""
    normed = layer_norm(X, *w["norm1"])
    Q, K, V = queries_keys_values(normed, w, heads)
    A = attention_weights(Q, K, causal_mask(X.shape[-2]))
    d_found, dw["mix"] = dense_backward(dM, join_heads(A @ V), w["mix"][0])
    thirds = attention_gradients(split_heads(d_found, heads), Q, K, V, A)
    d_qkv = np.concatenate([join_heads(third) for third in thirds], axis=-1)
    d_normed, dw["qkv"] = dense_backward(d_qkv, normed, w["qkv"][0])
    dX, dw["norm1"] = layer_norm_backward(d_normed, X, w["norm1"][0])
    return dX


def block_backward(dY: Array, X: Array, w: Part, heads: int) -> tuple[Array, Part]:
    """Return dX (..., T, N), and the gradients dw of the block's weights."""
    M = X + multi_head(layer_norm(X, *w["norm1"]), w, heads, causal_mask(X.shape[-2]))
    dw: Part = {}
    dM = dY + feed_forward_backward(dY, M, w, dw)
    dX = dM + multi_head_backward(dM, X, w, heads, dw)
    return dX, dw


def arrays_of(model: Sequence[Part]) -> list[Array]:
    """List all of a model's arrays, or all of its gradients, in a fixed order."""
    return [array for part in model for name in sorted(part) for array in part[name]]


def transformer_gradients(
    runs: Indices, model: Sequence[Part], heads: int
) -> tuple[float, list[Array]]:
    """Guess each token of runs (B, T + 1) but the first. Return the mean loss and its gradients."""
    tokens, (W, P), norm = runs[:, :-1], model[0]["tables"], model[0]["norm"]
    layers = transformer_layers(tokens, model, heads)
    Y_hat = softmax_along(as_rows(next_scores(layers[-1], model)), axis=1)
    loss, dZ = loss_and_errors(Y_hat, runs[:, 1:].ravel())

    dW = dZ.T @ as_rows(layer_norm(layers[-1], *norm))  # as the output vectors
    dX, d_norm = layer_norm_backward((dZ @ W).reshape(layers[-1].shape), layers[-1], norm[0])
    blocks: list[Part] = []
    for X, w in zip(layers[-2::-1], model[:0:-1], strict=True):  # from the last block to the first
        dX, dw = block_backward(dX, X, w, heads)
        blocks.insert(0, dw)
    np.add.at(dW, tokens, dX)  # and as the input vectors
    dP = np.zeros_like(P)
    dP[: tokens.shape[1]] = dX.sum(axis=0)
    return loss, arrays_of([{"tables": (dW, dP), "norm": d_norm}, *blocks])


def new_transformer(
    V: int, T: int, N: int, blocks: int, rng: np.random.Generator, kind: type = np.float32
) -> list[Part]:
    """Return an untrained model for V different tokens, T at a time."""

    def random(size: float, *shape: int) -> Array:
        return rng.normal(0, size, shape).astype(kind)

    def layer(inputs: int, outputs: int) -> tuple[Array, Array]:
        return random(0.5 / inputs**0.5, inputs, outputs), np.zeros(outputs, kind)

    def norm() -> tuple[Array, Array]:
        return np.ones(N, kind), np.zeros(N, kind)

    model: list[Part] = [{"tables": (random(0.1, V, N), random(0.1, T, N)), "norm": norm()}]
    for _ in range(blocks):
        model.append({"norm1": norm(), "qkv": layer(N, 3 * N), "mix": layer(N, N)})
        model[-1] |= {"norm2": norm(), "up": layer(N, 4 * N), "down": layer(4 * N, N)}
    return model


def transformer_probabilities(tokens: Indices, model: Sequence[Part], heads: int) -> Array:
    """Return the probability (n - 1,) of each token but the first, reading T at a time."""
    T, p = len(model[0]["tables"][1]), []
    padded = np.pad(tokens, (0, -(len(tokens) - 1) % T))
    inputs, targets = padded[:-1].reshape(-1, T), padded[1:].reshape(-1, T, 1)
    for i in range(0, len(inputs), 8):
        Z = next_scores(transformer_layers(inputs[i : i + 8], model, heads)[-1], model)
        p.append(np.take_along_axis(softmax_along(Z, axis=-1), targets[i : i + 8], axis=-1))
    return np.concatenate(p).ravel()[: len(tokens) - 1]


def generate(
    tokens: list[int],
    count: int,
    T: int,
    scores_of: Callable[[list[int]], Array],
    choose: Callable[[Array], int],
) -> list[int]:
    """Return a new list: the tokens, and `count` more. The model can read T tokens at most."""
    text = list(tokens)
    for _ in range(count):
        Z = scores_of(text[-T:])
        text.append(choose(Z[-1]))
    return text
