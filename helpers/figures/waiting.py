"""What a reader sees while a long cell runs. It vanishes when the work is done.

Nothing is shown where no one is watching, as under nbval, so saved outputs never depend on a clock.
"""

import contextlib
import html
import operator
import threading
import time
import uuid
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from IPython.display import publish_display_data

from helpers.drawing.style import ERROR
from helpers.kernel.front_end import IS_COLAB
from helpers.kernel.watcher import watcher

Item = TypeVar("Item")

_SECONDS_BETWEEN_UPDATES = 0.3
_POINTS = 60  # on the curve of the loss
_WIDTH, _HEIGHT = 420, 90  # of that curve, in pixels


class _Status:
    """One output of the running cell, which is rewritten as the work goes on."""

    def __init__(self) -> None:
        kernel = watcher()
        self._is_watched = IS_COLAB or (kernel is not None and kernel.has_browser)
        self._id = uuid.uuid4().hex
        self._began = time.monotonic()
        self._shown_at: float | None = None

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def is_due(self) -> bool:
        """Say whether it is time to show something new."""
        if not self._is_watched:
            return False
        return self._shown_at is None or self.seconds - self._shown_at > _SECONDS_BETWEEN_UPDATES

    def show(self, markup: str) -> None:
        is_update = self._shown_at is not None
        bundle = {"text/html": markup, "text/plain": ""}
        publish_display_data(bundle, transient={"display_id": self._id}, update=is_update)
        self._shown_at = self.seconds

    def bar(self, doing: str, done: int, total: int) -> str:
        """Return a bar, with how much is done and about how long the rest will take."""
        said = f"{html.escape(doing)}: {done:,} of {total:,}"
        if done and self.seconds > 1:
            said += f", about {self.seconds * (total - done) / done:.0f} seconds left"
        return f'<progress value="{done}" max="{total}"></progress> {said}'

    def clear(self) -> None:
        if self._shown_at is not None:
            self.show("")


def counted(items: Collection[Item], doing: str) -> Iterator[Item]:
    """Yield the items, with a bar that shows how many have been dealt with."""
    status = _Status()
    try:
        for done, item in enumerate(items):
            if status.is_due():
                status.show(status.bar(doing, done, len(items)))
            yield item
    finally:
        status.clear()


def showing_loss(
    step: Callable[..., Item], steps: int, loss_in: Callable[[Any], Any] = operator.itemgetter(0)
) -> Callable[..., Item]:
    """Return `step`, which now also draws the losses that it gives, for so many calls.

    `loss_in` finds the loss in what it returns. By default that is a loss and its gradients.
    """
    status = _Status()
    losses: list[float] = []

    def shown(*arguments: Any) -> Item:
        result = step(*arguments)
        losses.append(float(loss_in(result)))
        if len(losses) == steps:
            status.clear()
        elif len(losses) < steps and status.is_due():
            bar = status.bar("Training steps", len(losses), steps)
            status.show(f"{bar}<br>{_curve(losses, steps)} loss {np.mean(losses[-20:]):.2f}")
        return result

    return shown


def _curve(losses: Sequence[float], steps: int) -> str:
    """Return an SVG of the losses so far, whose width is that of the whole run."""
    size = max(steps // _POINTS, 1)
    starts = np.arange(0, len(losses), size)
    means = np.array([np.mean(losses[start : start + size]) for start in starts.tolist()])
    points = ""
    if np.isfinite(means).all():
        across = _WIDTH * starts / steps
        down = 2 + (_HEIGHT - 4) * (means.max() - means) / (np.ptp(means) or 1)
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True))
    line = f'<polyline points="{points}" fill="none" stroke="{ERROR}" stroke-width="2"/>'
    return f'<svg width="{_WIDTH}" height="{_HEIGHT}" aria-hidden="true">{line}</svg>'


def showing_text(
    choose: Callable[[Any], int],
    decode: Callable[[list[int]], str],
    beginning: Sequence[int],
    count: int,
) -> Callable[[Any], int]:
    """Return `choose`, which now also shows the text as it grows by `count` tokens."""
    status = _Status()
    tokens = list(beginning)
    whole = len(tokens) + count  # counted now, since the caller may add to `beginning`

    def shown(scores: Any) -> int:
        tokens.append(choose(scores))
        if len(tokens) == whole:
            status.clear()
        elif status.is_due():
            # Jupyter looks for no maths in a <pre>, so a dollar sign stays as it is.
            status.show(f'<pre style="white-space: pre-wrap">{html.escape(decode(tokens))}</pre>')
        return tokens[-1]

    return shown


@contextlib.contextmanager
def clock(doing: str, expected: float = 0) -> Iterator[None]:
    """Count the seconds, during work that cannot say how far it has got."""
    status, is_over = _Status(), threading.Event()
    of = f", of about {expected:.0f}" if expected else ""

    def show() -> None:
        if status.is_due():
            status.show(f"{html.escape(doing)}: {status.seconds:.0f} seconds so far{of}")

    def tick() -> None:
        while not is_over.wait(1):
            show()

    show()  # from this thread, so that the output belongs to the running cell
    ticking = threading.Thread(target=tick, daemon=True)
    ticking.start()
    try:
        yield
    finally:
        is_over.set()
        ticking.join()
        status.clear()
