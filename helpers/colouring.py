"""Python code as coloured HTML, for slides and for pages of students' work."""

from functools import lru_cache

import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

_PYTHON, _COLOURS = PythonLexer(), HtmlFormatter(nowrap=True, noclasses=True)


@lru_cache(maxsize=2000)  # a student's cell is on the reading page and on their own
def coloured(code: str) -> str:
    """Return code as escaped HTML, to go inside a <pre>. It needs no style sheet."""
    return pygments.highlight(code, _PYTHON, _COLOURS)


def coloured_if_python(code: str, language: str, _: str) -> str:
    """Colour a fenced block for markdown-it, which escapes it itself if this returns nothing."""
    return coloured(code) if language in ("python", "py") else ""
