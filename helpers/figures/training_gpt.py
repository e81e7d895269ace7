"""The figures of lesson 27b, on training a transformer."""

import copy
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from helpers.drawing import diagram
from helpers.drawing.explorer import Explorer, steps, text_box
from helpers.drawing.lettering import Lettering
from helpers.drawing.picture import picture
from helpers.drawing.style import ERROR, GROUPS, HIDDEN, INK, INPUT, MUTED, OUTPUT, new_figure
from helpers.figures.losses import loss_curve
from helpers.figures.written import lines_of, typed_text
from helpers.maths import Array
from helpers.maths.transformer import Part

_FIRST_FRAMES = (0, 10, 30, 100, 300, 1000)


@picture(
    "Three routes lead from one entry of a row to the normalised row: straight to its own entry, "
    "through the mean, and through the spread. The last two reach every entry."
)
def three_routes() -> Figure:
    """Draw the ways in which one entry of x reaches the entries of x hat."""
    figure, ax = diagram.new_diagram(6.5, 2.5)
    levels = [2.2, 1.6, 1.0, 0.4]
    for y, number in zip(levels, "₀₁₂₃", strict=True):
        is_nudged = y == levels[0]
        diagram.box(ax, (0.6, y), (0.6, 0.42), f"x{number}", ERROR if is_nudged else MUTED)
        diagram.box(ax, (5.9, y), (0.6, 0.42), f"x̂{number}", INPUT)
    diagram.arrow(ax, (0.92, 2.28), (5.58, 2.28), INK)
    diagram.label(ax, (3.1, 2.4), "itself", fontsize=9.5)
    for y, name, colour in [(1.55, "the mean μ", HIDDEN), (0.75, "the spread s", OUTPUT)]:
        diagram.box(ax, (3.1, y), (1.25, 0.42), name, colour)
        diagram.arrow(ax, (0.92, 2.12), (2.45, y), colour)
        for level in levels:
            diagram.arrow(ax, (3.75, y), (5.58, level + (y - 1.4) / 6), colour)
    return figure


@picture(
    "A block, with the name of the value that is kept between each two of its steps. Under each "
    "step is the function that goes back through it. Arrows run from dY on the right to dX."
)
def block_backwards() -> Figure:
    """Draw each half of a block as a row of steps, with the way back beneath them."""
    figure, ax = diagram.new_diagram(8, 3.5)
    halves = [
        (2.65, "X", "M", ["norm1", "qkv", "heads", "mix"], ["X_normed", "Q K V", "found"]),
        (0.9, "M", "Y", ["norm2", "up", "ReLU", "down"], ["M_normed", "", "H"]),
    ]
    backwards = {"norm": "layer_norm_\nbackward", "head": "heads_\nbackward", "ReLU": "H > 0"}
    for y, first, last, names, between in halves:
        places = [1.25, 2.95, 4.55, 6.15]
        diagram.arrow(ax, (7.5, y), (0.5, y), ERROR)
        diagram.label(ax, (0.27, y), f"d{first}", ERROR, weight="bold")
        diagram.label(ax, (7.73, y), f"d{last}", ERROR, weight="bold")
        ax.plot([7.1, 7.1, 0.7], [y, y + 0.62, y + 0.62], color=ERROR, lw=1.2)
        diagram.arrow(ax, (0.7, y + 0.62), (0.7, y + 0.02), ERROR)
        diagram.label(ax, (3.9, y + 0.73), "the residual path", MUTED, fontsize=9)
        for x, name in zip(places, names, strict=True):
            diagram.box(ax, (x, y), (0.75, 0.4), name, MUTED)
            ax.patches[-1].set_zorder(2.5)
            back = backwards.get(name[:4], "dense_\nbackward")
            diagram.label(ax, (x, y - 0.28), back, fontsize=8.5, va="top")
        for left, right, name in zip(places, places[1:], between, strict=False):
            diagram.label(ax, ((left + right) / 2, y + 0.17), name, INPUT, fontsize=9)
    return figure


@picture(
    "The strengths of a matrix's directions, strongest first, on a logarithmic axis. A gradient's "
    "fall away steeply. After evening, nearly all of them are close to 1."
)
def strengths(matrices: Mapping[str, Array]) -> Figure:
    """Plot the singular values of {name: matrix}, as shares of the largest."""
    figure = new_figure(6.5, 2.7)
    ax = figure.subplots()
    for (name, matrix), colour in zip(matrices.items(), GROUPS, strict=False):
        found = np.linalg.svd(matrix, compute_uv=False)
        ax.plot(np.arange(1, len(found) + 1), found / found[0], "o", ms=3, c=colour, label=name)
    ax.set(xlabel="direction, strongest first", ylabel="share of the strongest")
    ax.set(yscale="log", ylim=(0.003, 1.5))
    ax.set_yticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    ax.legend(loc="lower left", frameon=True)  # or its dots would look like data
    ax.grid()
    return figure


@picture(
    "What becomes of a strength after one, three and five rounds, on a logarithmic axis from a "
    "thousandth to 1. After five, all but the very weakest are between about 0.7 and 1.2."
)
def rounds(f: Callable[[Array], Array]) -> Figure:
    """Plot the result of applying f again and again."""
    figure = new_figure(6.5, 2.6)
    ax = figure.subplots()
    start = np.geomspace(0.001, 1, 600)
    now: Array = start
    for count in range(1, 6):
        now = f(now)
        if count % 2:
            width = 2 if count == 5 else 1
            ax.plot(start, now, color=GROUPS[count // 2], lw=width, label=f"after {count}")
    ax.set(xscale="log", xlabel="strength at the start", ylabel="strength after some rounds")
    ax.set_xticks([0.001, 0.01, 0.1, 1], ["0.001", "0.01", "0.1", "1"])
    figure.legend(loc="outside right center")
    ax.grid()
    return figure


class Snapshots:
    """Keeps copies of a model from the early steps of its training, where most changes."""

    def __init__(self) -> None:
        self.models: dict[int, Sequence[Part]] = {}
        self._steps = 0

    def watch(self, model: Sequence[Part]) -> None:
        """Call this before every step."""
        if self._steps in _FIRST_FRAMES:
            self.models[self._steps] = copy.deepcopy(model)
        self._steps += 1


def explore_writing(
    write: Callable[[str, Sequence[Part]], str],
    models: Mapping[int, Sequence[Part]],
    losses: Sequence[float],
) -> Explorer:
    """Choose one of {steps taken: the model then}, and see what it writes."""

    @lru_cache(maxsize=32)
    def written(beginning: str, step: int) -> str:
        return write(typed_text(beginning) if beginning.strip() else "", models[step])

    def draw(beginning: str, step: int) -> Figure:
        figure = new_figure(8, 2.6, fixed=True)
        curve = figure.add_axes((0.075, 0.2, 0.28, 0.68), title=f"after {step:,} steps")
        loss_curve(curve, losses, "", ERROR)
        curve.axvline(step, color=INK, lw=1.2, ls="--")
        page = figure.add_axes((0.39, 0, 0.61, 1), xlim=(0, 4.88), ylim=(0, 2.6))
        page.set_axis_off()
        letters = Lettering()
        for row, line in enumerate(lines_of(written(beginning, step), 62, 11)):
            letters.write((0, 2.35 - 0.21 * row), line, size=9.5, ha="left", room=4.8)
        letters.add_to(page)
        return figure

    controls = {
        "step": steps("steps", max(models), sorted(models)),
        "beginning": text_box("beginning", "I ask the", width=374),
    }
    return Explorer(draw, controls, "The loss during training, and a text from one of its steps.")
