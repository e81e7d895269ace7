"""What two published models need beyond lesson 27's transformer (lesson 29)."""

from collections.abc import Sequence

import numpy as np

from helpers.maths import Array, Indices, Mask
from helpers.maths.attention import attention_weights
from helpers.maths.transformer import (
    Part,
    dense,
    feed_forward,
    join_heads,
    layer_norm,
    multi_head,
    next_scores,
    queries_keys_values,
)


def gelu(z: Array) -> Array:
    """Return GPT-2's smooth ReLU of every entry of z, of any shape."""
    inside = (2 / np.pi) ** 0.5 * (z + 0.044715 * z * z * z)
    smoothed: Array = 0.5 * z * (1 + np.tanh(inside))
    return smoothed


def cached_attention(
    q: Array, k: Array, v: Array, K: Array, V: Array
) -> tuple[Array, Array, Array]:
    """Add a token's k and v (heads, 1, d) to the cache K and V (heads, t, d). Return y, K and V."""
    K_new = np.concatenate([K, k], axis=1)
    V_new = np.concatenate([V, v], axis=1)
    A = attention_weights(q, K_new, np.array(True))  # the newest token may look at them all
    y = A @ V_new
    return y, K_new, V_new


def cached_scores(
    token: int, cache: list[tuple[Array, Array]], model: Sequence[Part], heads: int
) -> Array:
    """Read one more token, and score the next (V,). `cache` has each block's K and V, and grows."""
    W, P = model[0]["tables"]
    x = W[[token]] + P[cache[0][0].shape[1]]  # its place is the number of tokens already read
    for i, w in enumerate(model[1:]):
        q, k, v = queries_keys_values(layer_norm(x, *w["norm1"]), w, heads)
        y, K, V = cached_attention(q, k, v, *cache[i])
        cache[i] = K, V
        x = x + dense(join_heads(y), *w["mix"])
        x = x + feed_forward(layer_norm(x, *w["norm2"]), w, gelu)
    return next_scores(x, model).ravel()


def encoder_layers(tokens: Indices, real: Mask, model: Sequence[Part], heads: int) -> list[Array]:
    """Return the vectors (B, T, N) at the start and after each block. `real` (B, T) is the mask."""
    (W, P), mask = model[0]["tables"], real[:, None, None, :]  # the same for every head and query
    layers = [layer_norm(W[tokens] + P[: tokens.shape[1]], *model[0]["norm"])]
    for w in model[1:]:
        M = layer_norm(layers[-1] + multi_head(layers[-1], w, heads, mask), *w["norm1"])
        layers.append(layer_norm(M + feed_forward(M, w, gelu), *w["norm2"]))
    return layers


def masked_mean(X: Array, real: Mask) -> Array:
    """Return the mean (B, N) of each text's vectors in X (B, T, N), where `real` (B, T) is True."""
    total = (X * real[:, :, None]).sum(axis=1)
    means: Array = total / real.sum(axis=1, keepdims=True)
    return means
