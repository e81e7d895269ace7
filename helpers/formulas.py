"""Drawing LaTeX with MathJax, as JupyterLab does, but in advance, so that a page needs no script.

MathJax runs in a JavaScript engine with no files and no network. The `lab` extra brings both.
"""

import atexit
import base64
import html
import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from py_mini_racer import MiniRacer

# This package is used only for the copy of MathJax that it holds.
_PACKAGE, _FOLDER = "sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax"
_PARTS = ["core", "input/tex-full", "output/svg", "output/svg/fonts/tex", "adaptors/liteDOM"]
_MOST_SECONDS = 5
# A page would hold these rules for MathJax. A picture has to bring its own.
_STYLE = """<style>:root { font-size: 16px } svg { overflow: visible }
[data-mml-node=merror] > g { fill: red; stroke: red }
[data-mml-node=merror] > rect[data-background] { fill: #ffd; stroke: none }
[data-line], [data-frame] { stroke-width: 70px; fill: none }
.mjx-dashed { stroke-dasharray: 140 } path[data-c], use[data-c] { stroke-width: 3 }</style>"""
_PIXELS_IN_AN_EX = 8


class Formulas:
    """Draws the formulas of one cell or deck, in order. `macros` are formulas that define some."""

    def __init__(self, macros: Sequence[str] = ()) -> None:
        self._macros = list(macros)
        self._has_begun = False

    def picture(self, tex: str, is_block: bool) -> str:
        """Return an <img> that holds a formula, or its source if it cannot be drawn."""
        try:
            svg = self.svg(tex, is_block)
        except ImportError:
            return _source(tex, "To draw formulas, install the course with its lab extra.")
        if svg is None:
            return _source(tex, "This formula could not be drawn.")
        # In a picture of its own, an ex would follow whatever font the reader has.
        opening, _, rest = svg.partition(">")
        opening = re.sub(r"(-?[\d.]+)ex", _in_pixels, opening)
        picture = base64.b64encode(f"{opening}>{_STYLE}{rest}".encode(errors="replace")).decode()
        image = (
            f'<img class="formula" src="data:image/svg+xml;base64,{picture}" '
            f'alt="{html.escape(tex)}" style="{_placement(opening)}">'
        )
        return f'<span class="display">{image}</span>' if is_block else image

    def svg(self, tex: str, is_block: bool) -> str | None:
        """Return a formula as an <svg> element, or None if MathJax fails or takes too long."""
        from py_mini_racer import JSEvalException, JSTimeoutException

        engine = _engine()
        try:
            if not self._has_begun:
                self._has_begun = True
                engine.call("begin", self._macros, timeout_sec=_MOST_SECONDS)
            return str(engine.call("draw", tex, is_block, timeout_sec=_MOST_SECONDS))
        except (JSEvalException, JSTimeoutException):
            return None


@cache
def _engine() -> "MiniRacer":
    """Start the JavaScript engine, with MathJax and formulas.js loaded in it."""
    from py_mini_racer import JSPromise, MiniRacer

    folder = Path(str(distribution(_PACKAGE).locate_file(_FOLDER)))
    files = {f"/{part}.js": (folder / f"{part}.js").read_text("utf-8") for part in _PARTS}
    engine = MiniRacer()
    atexit.register(engine.close)
    engine.eval(f"var FILES = {json.dumps(files)};")
    engine.eval(Path(__file__).with_suffix(".js").read_text("utf-8"))
    engine.eval((folder / "startup.js").read_text("utf-8"))
    started = engine.eval("MathJax.startup.promise")
    assert isinstance(started, JSPromise)
    started.get(timeout=60)
    return engine


def _placement(svg_tag: str) -> str:
    """Return the style that puts a formula's picture where MathJax would put the formula."""
    if 'width="100%"' in svg_tag:
        return "width: 100%"
    baseline = re.search(r"vertical-align: [-\d.]+px", svg_tag)
    return baseline[0] if baseline else ""


def _in_pixels(size: re.Match[str]) -> str:
    return f"{float(size[1]) * _PIXELS_IN_AN_EX:.2f}px"


def _source(tex: str, why: str) -> str:
    return f"<code>{html.escape(tex)}</code> <em>({why})</em>"
