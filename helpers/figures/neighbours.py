"""Figures that show what trained vectors hold."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from helpers.drawing import diagram
from helpers.drawing.backdrop import backdrop
from helpers.drawing.bars import ranked_bars, ranked_chart
from helpers.drawing.explorer import Explorer, checkbox, slider, text_box
from helpers.drawing.lettering import text_width
from helpers.drawing.picture import picture
from helpers.drawing.style import ERROR, FAINT, INK, INPUT, MUTED, SIGNED, new_figure, tint
from helpers.drawing.typed import as_spelt, place_in, row_of, typed_word, with_vector
from helpers.embeddings.vectors import WordVectors
from helpers.figures.plane import scatter_words
from helpers.maths import Array, Indices
from helpers.maths.neighbours import unit_rows
from helpers.maths.projection import project
from helpers.maths.words import cosine

Nearest = Callable[[Array, int, int], Indices]


def _neighbours(
    nearest: Nearest, words: list[str], W: Array, word: str, k: int
) -> dict[str, float]:
    """Return {neighbour: cosine}, in the order that `nearest` gives."""
    index = place_in(words, word)
    return {words[i]: cosine(W[i], W[index]) for i in nearest(W.copy(), index, k)}


@picture("A table of the nearest neighbours of each chosen word, best first, with their cosines.")
def neighbour_table(
    nearest: Nearest, words: list[str], W: Array, chosen: Sequence[str], title: str, k: int = 8
) -> Figure:
    """List the k neighbours that `nearest` finds in W (V, N) for each chosen word."""
    height = 0.24 * k + 0.9
    figure, ax = diagram.new_diagram(2.5 * len(chosen), height)
    diagram.label(ax, (1.25 * len(chosen), height - 0.17), title, fontsize=10.5)
    for column, word in enumerate(chosen):
        left, right = 2.5 * column + 0.15, 2.5 * column + 2.3
        diagram.label(ax, (left, height - 0.52), word, INPUT, ha="left", weight="bold")
        diagram.label(ax, (right, height - 0.52), "cosine", MUTED, ha="right", fontsize=9)
        ax.plot([left, right], [height - 0.66] * 2, color=MUTED, lw=0.8)
        for row, (other, likeness) in enumerate(_neighbours(nearest, words, W, word, k).items()):
            y = height - 0.83 - 0.24 * row
            ax.barh(y, (right - left) * max(likeness, 0), 0.2, left, color=tint(INPUT, 0.18))
            diagram.label(ax, (left + 0.04, y), other, ha="left")
            diagram.label(ax, (right, y), f"{likeness:.2f}", ha="right", fontsize=9.5)
    return figure


@picture("A table of the nearest neighbours of some words, with a row for each word.")
def neighbour_rows(found: Mapping[str, Sequence[str]], title: str) -> Figure:
    """List {what was asked: the words that came back, best first}."""
    height = 0.29 * len(found) + 0.5
    figure, ax = diagram.new_diagram(8, height)
    diagram.label(ax, (4, height - 0.2), title, fontsize=10.5)
    edge = 0.2 + max(text_width(asked, 10, bold=True) for asked in found)
    for row, (asked, words) in enumerate(found.items()):
        y = height - 0.58 - 0.29 * row
        if row % 2 == 0:
            ax.axhspan(y - 0.145, y + 0.145, color=tint(INPUT, 0.07), lw=0)
        diagram.label(ax, (edge, y), asked, INPUT, ha="right", weight="bold")
        diagram.label(ax, (edge + 0.2, y), ",  ".join(words), ha="left")
    return figure


def cosine_panels(
    index_of: Mapping[str, int], kinds: Mapping[str, list[str]], tables: Mapping[str, Array]
) -> Figure:
    """Shade the cosine of every two words of `kinds`, in a panel for each of {name: W (V, N)}."""
    words = [word for members in kinds.values() for word in members]
    figure = new_figure(8, 3.7)
    axes = figure.subplots(1, len(tables), squeeze=False)[0]
    for ax, (name, W) in zip(axes, tables.items(), strict=True):
        units = unit_rows(W[[index_of[word] for word in words]])
        image = ax.imshow(units @ units.T, cmap=SIGNED, vmin=-1, vmax=1)
        ax.set_xticks(range(len(words)), words, rotation=90)
        ax.set_yticks(range(len(words)), words)
        ax.tick_params(length=0, labelcolor=INK)
        ax.spines[:].set_visible(False)
        ax.set(title=name)
    figure.colorbar(image, ax=axes, label="cosine", ticks=[-1, 0, 1], shrink=0.7)
    return figure


def explore_neighbours(nearest: Nearest, vectors: WordVectors, W_random: Array) -> Explorer:
    """Type a word, and see what `nearest` finds in the trained vectors or in W_random (V, N)."""
    chart = backdrop(lambda: _chart("cosine"))

    def draw(text: str, k: int, untrained: bool) -> Figure:
        word = vectors.words[row_of(typed_word(text, vectors), vectors)]  # `nearest` needs a row
        W = W_random if untrained else vectors.matrix
        found = _neighbours(nearest, vectors.words, W, word, k)
        return _bars(chart(), word, found, vectors, tint(MUTED, 0.6) if untrained else INPUT)

    controls = {
        "text": text_box("word", "wheat", width=374),
        "k": slider("neighbours k", 10, 1, 15, 1),
        "untrained": checkbox("before training", False),
    }
    return Explorer(draw, controls, "Bars for the cosines of a typed word's nearest neighbours.")


def explore_words(vectors: WordVectors, word: str, measure: str = "likeness") -> Explorer:
    """Type a word, and see its ten nearest neighbours."""
    chart = backdrop(lambda: _chart(measure))

    def draw(text: str) -> Figure:
        typed = with_vector(typed_word(text, vectors), vectors)
        return _bars(chart(), typed, dict(vectors.nearest(typed, 10)), vectors, INPUT)

    alt = "Bars for the ten words that are most like a typed word."
    return Explorer(draw, {"text": text_box("word", word, width=374)}, alt)


def _chart(measure: str) -> Figure:
    figure = new_figure(7, 3.4, fixed=True)
    ranked_chart(figure, (0.24, 0.14, 0.72, 0.77), measure)
    return figure


def _bars(
    figure: Figure, word: str, found: dict[str, float], vectors: WordVectors, colour: str
) -> Figure:
    """Draw a word's {neighbour: cosine} on a figure from `_chart`."""
    title = f"nearest to {word}"
    if vectors.counts is not None and word in vectors:
        count = vectors.counts[vectors.words.index(word)]
        times = "once" if count == 1 else f"{count:,} times"
        title += f", which occurs {times}"
    (ax,) = figure.axes
    ranked_bars(ax, found, colour, rows=10)
    ax.set_title(title)
    return figure


@picture(
    "Four points above a floor, each joined to its shadow, and the same floor seen from above. A "
    "and B are close in both views. C is far above D, yet their shadows almost coincide."
)
def shadows() -> Figure:
    """Draw what a projection from three dimensions to two keeps and loses."""
    points = {"A": (0.6, 0.6, 0.55), "B": (0.8, 0.72, 0.6), "C": (2.3, 1.3, 1.6)}
    points["D"] = (2.5, 1.15, 0.3)
    oblique = np.array([[1, 0], [0.5, 0.42], [0, 1]])
    from_above = np.array([[0.9, 0], [0, 0.9], [0, 0]])
    floor = np.array([(0, 0, 0), (3, 0, 0), (3, 2, 0), (0, 2, 0)])
    figure, ax = diagram.new_diagram(7.8, 2.95)
    for view, origin, title, middle in [
        (oblique, np.array([0.2, 0.2]), "points in three dimensions", 2.2),
        (from_above, np.array([4.85, 0.35]), "their shadows: the map", 6.2),
    ]:
        diagram.label(ax, (middle, 2.75), title, fontsize=10.5)
        ax.fill(*(floor @ view + origin).T, fc=tint(FAINT, 0.5), ec=tint(MUTED, 0.5), lw=1)
        for name, (x, y, z) in points.items():
            colour = INPUT if name in "AB" else ERROR
            ends = np.array([(x, y, z), (x, y, 0)]) @ view + origin
            ax.plot(*ends.T, color=colour, lw=1, ls=":")
            ax.scatter(ends[1, 0], ends[1, 1], s=45, color=tint(colour, 0.45), lw=0, zorder=3)
            if view is oblique:
                ax.scatter(ends[0, 0], ends[0, 1], s=60, color=colour, lw=0, zorder=4)
            side = -0.17 if name in "AC" else 0.17
            diagram.label(ax, (ends[0, 0] + side, ends[0, 1]), name, colour, weight="bold")
    return figure


@picture("A map of word vectors projected onto a plane, with a colour and marker for each topic.")
def word_map(vectors: WordVectors, topics: Mapping[str, Sequence[str]]) -> Figure:
    """Project the directions of the topics' words. Words with no vector are named beneath."""
    topics = {name: [as_spelt(w, vectors) for w in words] for name, words in topics.items()}
    wanted = dict.fromkeys(word for words in topics.values() for word in words)
    words = [word for word in wanted if word in vectors]
    if not words:
        raise ValueError("None of these words is in the vocabulary. Choose commoner ones.")
    points, share = project(unit_rows(np.array([vectors[word] for word in words])))
    figure = new_figure(8, 4.4)
    ax = figure.subplots()
    scatter_words(ax, words, points, topics)
    ax.set(xlabel="direction of greatest spread", ylabel="direction of next greatest spread")
    ax.set_title(f"{vectors.matrix.shape[1]} dimensions in 2, keeping {share:.0%} of the variance")
    ax.set_aspect(1, adjustable="datalim")
    figure.legend(loc="outside right center")
    if missing := [word for word in wanted if word not in vectors]:
        figure.supxlabel(f"not in the vocabulary: {', '.join(missing)}", color=MUTED, fontsize=9)
    return figure
