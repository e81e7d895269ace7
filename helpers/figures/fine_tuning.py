"""The figures of lesson 32, on fine-tuning."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from helpers.drawing import diagram
from helpers.drawing.backdrop import backdrop
from helpers.drawing.bars import ranked_bars, ranked_chart
from helpers.drawing.explorer import Explorer, slider, text_box
from helpers.drawing.lettering import Lettering
from helpers.drawing.picture import picture
from helpers.drawing.style import (
    ERROR,
    INK,
    INPUT,
    MUTED,
    OUTPUT,
    TARGET,
    WEIGHT,
    new_figure,
    tint,
)
from helpers.figures.scores import name_rows
from helpers.figures.written import typed_text
from helpers.maths import Array, Mask
from helpers.maths.resampling import bootstrap, middle_95

_TOKENS_SHOWN = 8


@picture(
    "A layer with two routes. One goes through the large frozen matrix W. The other goes through "
    "a tall thin matrix A and a wide flat one, B. Their results are added."
)
def two_routes(inputs: int, outputs: int, rank: int) -> Figure:
    """Draw a layer with a low-rank change, and count the weights of each route."""
    figure, ax = diagram.new_diagram(7.4, 2.9)
    diagram.box(ax, (0.4, 1.45), (0.5, 0.42), "X", INPUT)
    diagram.box(ax, (3.6, 2.25), (2.9, 1.0), f"W, frozen\n{inputs:,} × {outputs:,}", MUTED)
    diagram.box(ax, (1.75, 0.85), (0.1, 1.0), "", WEIGHT)
    diagram.box(ax, (3.9, 0.85), (2.9, 0.1), "", WEIGHT)
    diagram.label(ax, (1.75, 0.17), f"A, {inputs:,} × {rank}")
    diagram.label(ax, (3.9, 0.6), f"B, {rank} × {outputs:,}")
    diagram.box(ax, (6.1, 1.45), (0.4, 0.4), "+", MUTED)
    diagram.box(ax, (7.0, 1.45), (0.5, 0.42), "Y", OUTPUT)
    routes = [
        [(0.67, 1.55), (2.12, 2.25)],
        [(5.08, 2.25), (5.9, 1.6)],
        [(0.67, 1.35), (1.67, 0.85)],
        [(1.83, 0.85), (2.42, 0.85)],
        [(5.38, 0.85), (5.9, 1.3)],
        [(6.32, 1.45), (6.73, 1.45)],
    ]
    for start, end in routes:
        diagram.arrow(ax, start, end)
    return figure


@picture(
    "The tokens of a question and its answer, and beneath them the targets, which are the same "
    "tokens one place on. Only the answer's targets are marked as counting."
)
def counted_tokens(labels: Sequence[str], is_answer: Mask) -> Figure:
    """Draw one example's tokens (T + 1,), with each target beneath the token before it."""
    width = min(7.1 / (len(labels) - 1), 0.7)
    figure, ax = diagram.new_diagram(8, 1.2)
    letters = Lettering()
    for y, name, shift in [(0.85, "reads", 0), (0.35, "guesses", 1)]:
        letters.write((0.75, y), name, MUTED, 9.5, ha="right")
        for place in range(len(labels) - 1):
            x, counts = 0.85 + width * (place + 0.5), shift and is_answer[place + 1]
            diagram.box(ax, (x, y), (width - 0.04, 0.36), "", TARGET if counts else MUTED)
            letters.write((x, y), labels[place + shift], size=8.5, room=width - 0.06)
    letters.add_to(ax)
    return figure


@picture(
    "The preference loss against the lead, for three values of beta. All pass through log 2 at a "
    "lead of 0. With a larger beta the loss falls to nothing sooner."
)
def lead_and_loss(loss_at: Callable[[float, float], float]) -> Figure:
    """Plot `loss_at(lead, beta)`."""
    figure = new_figure(6, 2.5)
    ax = figure.subplots()
    leads = np.linspace(-3, 12, 61)
    for beta, colour in [(0.1, INPUT), (0.3, TARGET), (1.0, ERROR)]:
        ax.plot(leads, [loss_at(lead, beta) for lead in leads], c=colour, label=f"β = {beta:g}")
    ax.set(xlabel="the chosen answer's lead", ylabel="loss", ylim=(0, 2))
    ax.legend()
    ax.grid()
    return figure


@picture("For each thing that was measured, an arrow from its value before training to that after.")
def before_and_after(values: Mapping[str, Sequence[float]], measure: str) -> Figure:
    """Draw {name: (before, after)}."""
    figure = new_figure(6.5, 0.75 + 0.5 * len(values))
    ax = figure.subplots()
    for row, (before, after) in enumerate(values.values()):
        diagram.arrow(ax, (before, row), (after, row), INK)
        ax.plot(before, row, "o", color=MUTED)
        ax.plot(after, row, "o", color=OUTPUT, zorder=0)
        for value, other, when in [(before, after, "before"), (after, before, "after")]:
            side, shift = ("right", -7) if value < other else ("left", 7)
            text = f"{when} {value:.2f}"
            ax.annotate(text, (value, row), (shift, -3), textcoords="offset points", ha=side)
    ax.margins(x=0.3)
    # The margin is only for the labels. A tick out there could show a share above 1.
    left, right = ax.get_xlim()
    last = min(right, 1.1 * max(max(pair) for pair in values.values()))
    ax.set_xticks([tick for tick in ax.get_xticks() if left <= tick <= last])
    ax.set(xlabel=measure)
    name_rows(ax, list(values))
    return figure


def explore_blend(chances: Callable[[str, float], Array], labels: Sequence[str]) -> Explorer:
    """Show the likeliest next tokens of `chances(text, strength)` (V,), beside those at 0."""
    remembered = lru_cache(maxsize=64)(chances)

    def empty_charts() -> Figure:
        figure = new_figure(8, 2.8, fixed=True)
        for left in (0.16, 0.66):
            ranked_chart(figure, (left, 0.17, 0.32, 0.72), "probability")
        return figure

    charts = backdrop(empty_charts)

    def draw(beginning: str, strength: float) -> Figure:
        figure, text = charts(), typed_text(beginning).rstrip()
        panels = [(0.0, "as published", MUTED), (strength, f"strength {strength:.1f}", OUTPUT)]
        most = max(remembered(text, round(amount, 1)).max() for amount, _, _ in panels)
        for ax, (amount, title, colour) in zip(figure.axes, panels, strict=True):
            y_hat = remembered(text, round(amount, 1))
            best = np.argsort(-y_hat)[:_TOKENS_SHOWN]
            found = {labels[i]: float(y_hat[i]) for i in best}
            ranked_bars(ax, found, tint(colour, 0.7), _TOKENS_SHOWN)
            ax.set_xticks(MaxNLocator(3).tick_values(0, most)[:-1])
            ax.set(title=title, xlim=(0, 1.25 * most))
        return figure

    controls = {
        "beginning": text_box("beginning", "I am going to ask the", width=374),
        "strength": slider("strength", 1, -1, 3, 0.1),
    }
    return Explorer(draw, controls, "The likeliest next tokens, without the change and with it.")


@picture(
    "A row for each of the course's language models, with its bits per byte on the test speeches "
    "and an interval. Beside that is its gain over the model in the row above, with an interval."
)
def every_model(recorded: pd.DataFrame) -> Figure:
    """Draw a table with the columns model, speech, bytes and bits, from the worst model down."""
    bits = recorded.pivot(index="speech", columns="model", values="bits")
    sizes = recorded.groupby("speech")["bytes"].first().to_numpy()
    names = list(bits.sum().sort_values(ascending=False).index)
    figure = new_figure(8, 0.8 + 0.33 * len(names))
    left, right = figure.subplots(1, 2, sharey=True)
    for row, name in enumerate(names):
        own = bits[name].to_numpy()
        panels = [(left, own, INPUT)]
        if row:
            panels.append((right, bits[names[row - 1]].to_numpy() - own, ERROR))
        for ax, values, colour in panels:
            middle, (low, high) = values.sum() / sizes.sum(), _interval(values, sizes)
            ax.plot([low, high], [row, row], color=INK, lw=1.3, marker="|", ms=7)
            ax.plot(middle, row, "o", color=colour, ms=4)
            ax.annotate(f"{middle:.3f}", (high, row), (5, -3), textcoords="offset points", size=9)
    right.axvline(0, color=MUTED, lw=1, ls=":")
    left.set(xlabel="bits per byte")
    right.set(xlabel="gain over the row above")
    right.tick_params(axis="y", length=0)
    for ax in (left, right):
        ax.margins(x=0.17)
        ax.grid(axis="y")
    name_rows(left, names)
    return figure


def _interval(bits: Array, sizes: Array) -> Array:
    """Return the middle 95% of the bits per byte, when whole speeches are drawn again."""
    rng = np.random.default_rng(0)
    drawn = bootstrap(lambda some: bits[some].sum() / sizes[some].sum(), len(bits), 1000, rng)
    return middle_95(drawn)
