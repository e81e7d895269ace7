"""A deck's Markdown as HTML, with its formulas drawn and its own pictures inside it."""

import base64
import mimetypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from helpers.colouring import coloured_if_python
from helpers.formulas import Formulas

# How MathJax marks LaTeX that it cannot read, and a command that it does not know.
_FAULTS = ("data-mjx-error", 'data-mml-node="mtext" fill="red"')


class Markup:
    """Renders the Markdown of one deck, whose own pictures are named from `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._formulas = Formulas()
        # HTML in the file is shown as text. As in pandoc, "$5 or $6" is no formula.
        self._markdown = MarkdownIt("commonmark", {"html": False, "highlight": coloured_if_python})
        self._markdown.enable("table")
        self._markdown.use(
            dollarmath_plugin,
            allow_labels=False,
            allow_space=False,
            allow_digits=False,
            double_inline=True,
            renderer=self._formula,
        )

    def blocks(self, text: str) -> str:
        """Return paragraphs, lists and tables as HTML."""
        return self._render(self._markdown.parse(text))

    def line(self, text: str) -> str:
        """Return one line, such as a headline, as HTML with no paragraph round it."""
        return self._render(self._markdown.parseInline(text))

    def _render(self, tokens: Sequence[Token]) -> str:
        for token in tokens:
            for child in token.children or []:
                if child.type == "image":
                    child.attrs["src"] = self._embedded(unquote(str(child.attrs["src"])))
        return str(self._markdown.renderer.render(tokens, self._markdown.options, {}))

    def _embedded(self, name: str) -> str:
        """Return an address that holds a picture itself, so that the deck stays one file."""
        path = self._folder / name
        kind = mimetypes.guess_type(path.name)[0] or ""
        if not (path.is_file() and kind.startswith("image/")):
            raise ValueError(
                f"There is no picture {name} in {self._folder}. A deck opens offline, so save the "
                "picture there as PNG, JPEG or SVG, and give its file's name."
            )
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"

    def _formula(self, tex: str, options: dict[str, Any]) -> str:
        svg = self._formulas.svg(tex, options["display_mode"])
        if svg is None or any(fault in svg for fault in _FAULTS):
            raise ValueError(f"MathJax cannot draw `{tex}`. Check its braces and its commands.")
        return svg
