"""A finished figure, as a PNG with a description."""

import base64
import functools
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ParamSpec

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from helpers.figures.style import DPI, course_style

P = ParamSpec("P")

_SCREEN_DPI = 96


@dataclass(frozen=True)
class Picture:
    """What a lesson's cell shows. The alt text is its plain-text form, which nbval compares."""

    png: bytes = field(repr=False)
    width: int
    alt: str

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png).decode(), "text/plain": self.alt}
        return data, {"image/png": {"width": self.width, "alt": self.alt}}


def paint(draw: Callable[[], Figure]) -> Image.Image:
    """Draw a figure in the course's style, and return its pixels."""
    with course_style():
        canvas: Any = draw().canvas
        canvas.draw()  # savefig would draw a backdrop again
        return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def as_picture(pixels: Image.Image, alt: str) -> Picture:
    file = io.BytesIO()
    pixels.save(file, "png")
    return Picture(file.getvalue(), round(pixels.width * _SCREEN_DPI / DPI), alt)


def render(draw: Callable[[], Figure], alt: str) -> Picture:
    return as_picture(paint(draw), alt)


def picture(alt: str) -> Callable[[Callable[P, Figure]], Callable[P, Picture]]:
    """Turn a function that draws a figure into one that a lesson can call."""

    def decorate(draw: Callable[P, Figure]) -> Callable[P, Picture]:
        @functools.wraps(draw)
        def drawn(*arguments: P.args, **keywords: P.kwargs) -> Picture:
            return render(lambda: draw(*arguments, **keywords), alt)

        return drawn

    return decorate
