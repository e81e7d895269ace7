"""The figures of lesson 27, on the transformer."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.drawing import diagram
from helpers.drawing.backdrop import backdrop
from helpers.drawing.bars import ranked_bars
from helpers.drawing.explorer import Explorer, slider, text_box
from helpers.drawing.picture import picture
from helpers.drawing.style import (
    ERROR,
    FAINT,
    GROUPS,
    HIDDEN,
    INK,
    INPUT,
    MUTED,
    OUTPUT,
    TARGET,
    label_powers_of_ten,
    new_figure,
)
from helpers.figures.attention import weight_table
from helpers.figures.written import typed_text
from helpers.language.byte_pairs import Tokeniser
from helpers.maths import Array, Indices
from helpers.maths.neighbours import unit_rows

_MOST_SHOWN, _MOST_READ = 24, 64  # of a typed text's last tokens


@picture(
    "The whole model, from left to right, with the shape at each stage. T tokens fetch their rows "
    "of W, and their places' rows of P are added. The T by N table goes through the blocks and a "
    "last norm. Times the transpose of W, it gives T by V scores, and a softmax gives chances."
)
def whole_model() -> Figure:
    """Draw a transformer's forward pass on three tokens, each of which keeps to its own row."""
    figure, ax = diagram.new_diagram(8, 2.5)
    levels = [1.65, 1.25, 0.85]
    for y, token, following in zip(
        levels, ["We", "must", "cut"], ["must", "cut", "taxes"], strict=True
    ):
        diagram.label(ax, (0.3, y), token, INPUT, weight="bold")
        diagram.label(ax, (7.62, y), f"{following}?", TARGET, weight="bold")
        diagram.arrow(ax, (0.58, y), (7.3, y), FAINT)

    stages = [
        (1.3, 1.0, "row of W\n+\nrow of P", INPUT, "look up", "(T, N)"),
        (2.6, 1.1, "", HIDDEN, "block 1", "(T, N)"),
        (3.9, 1.1, "", HIDDEN, "block 2, …", "(T, N)"),
        (4.95, 0.55, "norm", MUTED, "", "(T, N)"),
        (5.8, 0.75, "times\nWᵀ", OUTPUT, "scores", "(T, V)"),
        (6.72, 0.75, "softmax", OUTPUT, "chances", "(T, V)"),
    ]
    for x, width, text, colour, title, shape in stages:
        diagram.box(ax, (x, 1.25), (width, 1.3), text, colour, fontsize=9.5)
        diagram.label(ax, (x, 2.1), title, fontsize=9.5)
        diagram.label(ax, (x, 0.4), shape, MUTED, fontsize=9.5)
        if not text:  # a block, in which a token hears from itself and from those before it
            for row, y in enumerate(levels):
                for later in levels[row:]:
                    diagram.arrow(ax, (x - 0.45, y), (x + 0.45, later), INK)
    for x, title in [(0.3, "tokens"), (7.62, "next")]:
        diagram.label(ax, (x, 2.1), title, fontsize=9.5)
    diagram.label(ax, (0.3, 0.4), "(T,)", MUTED, fontsize=9.5)
    return figure


@picture(
    "A straight path runs from X through M to Y. Twice, a copy leaves it, is normalised, goes "
    "through a layer and is added back. The first layer is attention, the second a hidden layer."
)
def block() -> Figure:
    """Draw a transformer block as two layers that each add to a residual path."""
    figure, ax = diagram.new_diagram(8, 1.9)
    diagram.arrow(ax, (0.45, 1.4), (7.55, 1.4), INK)
    for x, name in [(0.25, "X"), (4, "M"), (7.75, "Y")]:
        diagram.label(ax, (x, 1.4), name, INPUT, weight="bold", size=12, backgroundcolor="white")
    for left, norm, layer, colour, job in [
        (0.5, "norm1", "attention", OUTPUT, "tokens look at each other"),
        (4.25, "norm2", "hidden layer", HIDDEN, "each token by itself"),
    ]:
        diagram.arrow(ax, (left + 0.5, 1.4), (left + 0.5, 0.85))
        diagram.box(ax, (left + 0.5, 0.62), (0.8, 0.42), norm, MUTED)
        diagram.arrow(ax, (left + 0.92, 0.62), (left + 1.68, 0.62))
        diagram.box(ax, (left + 2.35, 0.62), (1.3, 0.42), layer, colour)
        diagram.arrow(ax, (left + 2.35, 0.85), (left + 2.35, 1.26))
        diagram.neurons(ax, [(left + 2.35, 1.4)], MUTED)
        diagram.label(ax, (left + 2.35, 1.39), "+", size=12)
        diagram.label(ax, (left + 2.35, 0.22), job, MUTED, fontsize=9)
        diagram.label(ax, (left + 1.4, 1.57), "residual path", MUTED, fontsize=9)
    return figure


@picture(
    "A table of three tokens by four numbers, with its left and right halves in two colours. Split "
    "rightly, each head has one colour. After a plain reshape, each has a mixture."
)
def heads(X: Array, split: Array) -> Figure:
    """Draw X (3, 4), its two heads (2, 3, 2), and what a plain reshape gives."""
    figure, ax = diagram.new_diagram(8, 1.85)

    def table(left: float, values: Array) -> None:
        for (row, column), value in np.ndenumerate(values):
            colour = INPUT if value in X[:, :2] else ERROR
            at = (left + 0.4 * column, 1.2 - 0.34 * row)
            diagram.grid(ax, at, [value], colour, cell=(0.4, 0.34), strong=True)

    table(0.8, X)
    diagram.label(ax, (1.6, 1.65), "X", fontsize=10.5)
    for row in range(3):
        diagram.label(ax, (0.72, 1.03 - 0.34 * row), f"token {row}", MUTED, ha="right", size=9)
    for left, both, title in [
        (3.1, split, "split_heads"),
        (5.8, X.reshape(2, 3, 2), "reshape alone"),
    ]:
        diagram.label(ax, (left + 0.95, 1.65), title, fontsize=10.5)
        for i, one in enumerate(both):
            table(left + 1.1 * i, one)
            diagram.label(ax, (left + 1.1 * i + 0.4, 1.33), f"head {i}", MUTED, size=9)
    return figure


@picture(
    "The numbers of three tokens as dots. Before normalising, the rows lie in different places and "
    "have different spreads. Afterwards each is centred on 0, with the same spread."
)
def normalising(X: Array, normed: Array) -> Figure:
    """Draw each row of X (T, N) and of the normalised table."""
    figure = new_figure(8, 2.1)
    axes = figure.subplots(1, 2, sharex=True, sharey=True)
    for ax, table, title in zip(axes, [X, normed], ["before", "after"], strict=True):
        for row, values in enumerate(table):
            ax.plot(values, np.full(len(values), row), "o", color=GROUPS[row], alpha=0.6, ms=5)
        ax.axvline(0, color=MUTED, lw=1, ls=":")
        ax.set_yticks(range(len(X)), [f"token {row}" for row in range(len(X))])
        ax.set(title=title, xlabel="the numbers in its row", ylim=(len(X) - 0.5, -0.5))
    return figure


def _plot_runs(ax: Axes, runs: pd.DataFrame, names: Mapping[str, str]) -> None:
    """Plot bits per byte during training for {run: its label}, with a line for each seed."""
    for (run, name), colour, marker in zip(names.items(), GROUPS, "os^D", strict=False):
        for seed, rows in runs[runs.run == run].groupby("seed"):
            label = name if seed == 0 else None
            millions = rows.tokens / 1e6
            ax.plot(
                millions, rows.bits_per_byte, c=colour, marker=marker, ms=4, lw=1.4, label=label
            )
    ax.set(xlabel="millions of tokens read in training", ylabel="validation bits per byte")
    ax.grid()


@picture(
    "Bits per byte against the tokens read, for a transformer and lesson 24's network, "
    "with a level line for Kneser–Ney."
)
def long_run(runs: pd.DataFrame, counting: float) -> Figure:
    """Plot the recorded runs, and the bits per byte of counting all the training text."""
    figure = new_figure(7.5, 3.1)
    ax = figure.subplots()
    _plot_runs(ax, runs, {"long": "transformer", "network": "lesson 24's network"})
    ax.axhline(counting, color=INK, lw=1.2, ls="--", label="Kneser–Ney")
    ax.set_xscale("log")
    label_powers_of_ten(ax.xaxis)
    ax.legend()
    return figure


@picture(
    "Bits per byte during training. On the left are the model of one block, and those without "
    "positions, residual paths or Muon, with two seeds each. On the right are models of four "
    "blocks, with residual paths and without."
)
def parts_removed(runs: pd.DataFrame) -> Figure:
    """Plot the recorded runs of the whole model, and of those that each lack a part."""
    figure = new_figure(8, 3.3)
    small, deep = figure.subplots(1, 2, sharey=True)
    names = ["whole", "no residuals", "no positions", "no Muon"]
    _plot_runs(small, runs, {name: name for name in names})
    _plot_runs(deep, runs, {"deep": "whole", "deep with no residuals": "no residuals"})
    small.set(title="one block")
    deep.set(title="four blocks", ylabel="")
    small.legend()
    return figure


@picture(
    "The mean loss of a token against the number of tokens that the model has read before it. It "
    "falls steeply over the first few, and then slowly."
)
def by_context(losses: Array) -> Figure:
    """Plot the losses (count, T) of some windows' tokens, as means for groups of places."""
    figure = new_figure(6.5, 2.6)
    ax = figure.subplots()
    # Later places are pooled, more and more widely, since one place alone is mostly noise.
    T = losses.shape[1]
    groups = np.split(np.arange(T), 2 ** np.arange(int(np.log2(T))))
    read = [places.mean() + 1 for places in groups]
    ax.plot(read, [losses[:, places].mean() for places in groups], "o-", color=ERROR, ms=4)
    ax.set(xlabel="tokens read before the guess", ylabel="mean loss")
    ax.grid()
    return figure


@picture(
    "A text as a strip of tokens, with three windows beneath it. Each starts half a window after "
    "the last. The first half of each is only read, and the second half is marked."
)
def overlapping() -> Figure:
    """Draw windows of eight tokens, each four on from the one before."""
    figure, ax = diagram.new_diagram(8, 1.85)
    sentence = "we must cut the tax on tea , and then we must mend all the roads"
    text = sentence.split()
    diagram.grid(ax, (0.08, 1.75), text, MUTED, cell=(0.49, 0.32), fontsize=8.5)
    for row in range(3):
        left, top = 0.08 + 0.49 * 4 * row, 1.25 - 0.4 * row
        diagram.grid(ax, (left, top), ["only read"], INPUT, cell=(4 * 0.49, 0.32))
        diagram.grid(
            ax, (left + 4 * 0.49, top), ["marked"], TARGET, cell=(4 * 0.49, 0.32), strong=True
        )
    return figure


@picture(
    "Tables of the cosines between one word's vectors in four sentences. In the table of tokens "
    "they are all 1. After the blocks they differ, and each sentence's nearest is shaded."
)
def senses(sentences: Sequence[str], vectors: Mapping[str, Array]) -> Figure:
    """Draw {stage: the word's vector in each of the sentences (n, N)} as tables of cosines."""
    n = len(sentences)
    figure, ax = diagram.new_diagram(8, 0.32 * n + 0.7)
    top = 0.32 * n + 0.08
    for row, sentence in enumerate(sentences):
        diagram.label(
            ax, (0.05, top - 0.32 * row - 0.16), f"{row + 1}  {sentence}", ha="left", size=9
        )
    for i, (title, X) in enumerate(vectors.items()):
        left, cosines = 3.9 + 2.1 * i, unit_rows(X) @ unit_rows(X).T
        others = np.where(np.eye(n), -1, cosines)
        nearest = (others == others.max(axis=1, keepdims=True)) & (others < 0.999)
        diagram.grid(ax, (left, top), cosines, INPUT, cell=(0.47, 0.32), strong=nearest, fontsize=9)
        diagram.label(ax, (left + 0.235 * n, top + 0.42), title)
        for j in range(n):
            diagram.label(ax, (left + 0.47 * j + 0.235, top + 0.13), str(j + 1), MUTED, size=9)
    return figure


def _heads_chart(tokens: Sequence[str], likeliest: Mapping[str, float]) -> Figure:
    title = "where each row's token looks"
    if len(tokens) > _MOST_SHOWN:
        title += f" (the last {_MOST_SHOWN})"
        tokens = tokens[-_MOST_SHOWN:]
    figure = new_figure(8, 4.6, fixed=True)
    table = figure.add_axes((0.14, 0.2, 0.44, 0.73), title=title)
    weight_table(table, tokens, np.zeros((len(tokens), len(tokens))), 8.5)
    table.images[0].set_animated(True)  # the sliders change nothing else
    table.spines[:].set(visible=True, edgecolor=FAINT)
    bars = figure.add_axes((0.74, 0.35, 0.24, 0.58), yticks=[], title="the next token")
    bars.set_xlabel("probability")
    ranked_bars(bars, likeliest, OUTPUT, rows=8)
    return figure


def explore_heads(tokeniser: Tokeniser, look: Callable[[Indices], tuple[Array, Array]]) -> Explorer:
    """Type a text, and see where each attention head looks.

    `look` turns the tokens (T,) into the weights (blocks, heads, T, T) and the next token's chances
    (V,).
    """

    @lru_cache(maxsize=1)
    def read(text: str) -> tuple[Callable[[], Figure], Array]:
        tokens = tokeniser.encode(typed_text(text))[-_MOST_READ:]
        A, chances = look(tokens)
        best = np.argsort(-chances)[:8]
        likeliest = dict(zip(tokeniser.labels(best), chances[best], strict=True))
        return backdrop(lambda: _heads_chart(tokeniser.labels(tokens), likeliest)), A

    def draw(text: str, block: int, head: int) -> Figure:
        chart, A = read(text)
        figure = chart()
        figure.axes[0].images[0].set_data(A[block - 1, head - 1, -_MOST_SHOWN:, -_MOST_SHOWN:])
        return figure

    first = "We will not rest until the people of the United"
    blocks, count = read(first)[1].shape[:2]
    controls = {
        "text": text_box("text", first),
        "block": slider("block", 2, 1, blocks, 1),
        "head": slider("head", 1, 1, count, 1),
    }
    alt = "One head's weights for a typed text, beside bars for the likeliest next tokens."
    return Explorer(draw, controls, alt)
