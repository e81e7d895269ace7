"""A student's cells as HTML that looks as it did in JupyterLab, and runs and fetches nothing.

markdown-it renders the Markdown, MathJax the formulas and Pygments the code. Whatever comes of a
student's text then passes through the sanitiser nh3, and the page's own policy forbids the rest.
"""

import base64
import html
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt

from helpers.colouring import coloured, coloured_if_python
from helpers.formulas import Formulas
from helpers.marking.saved_notebooks import Bundle, SavedCell
from helpers.marking.terminal import printable

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<style>
body { font: 16px/1.5 system-ui, sans-serif; margin: 2em auto; max-width: 52em; padding: 0 1em;
  color: #1a1a1a; background: white; overflow-wrap: anywhere }
h2 { margin-top: 2em; border-bottom: 1px solid #ccc }
h3, h4 { margin: 1.4em 0 0.4em }
section { margin: 1.5em 0 }
summary { cursor: pointer; color: #555 }
pre { background: #f4f4f4; font-size: 0.85em; padding: 0.6em 0.8em; overflow-x: auto;
  margin: 0.4em 0 }
table { border-collapse: collapse; margin: 0.6em 0; overflow-wrap: normal }
th, td { padding: 0.2em 0.7em; border-bottom: 1px solid #ddd; text-align: left }
img { max-width: 100% }
.wide { overflow-x: auto }
.cell { border: 1px solid #ddd; border-radius: 4px; margin: 0.5em 0; padding: 0.2em 0.8em;
  overflow-x: auto; contain: paint }
.cell h1, .cell h2, .cell h3 { margin: 0.6em 0; border: none; font-size: 1.15em }
.cell > details { font-size: 0.85em }
.output pre { background: none }
.aside { color: #555; margin: 0.4em 0 }
.display { display: block; margin: 0.7em 0; text-align: center }
</style>
"""
# As JupyterLab does, find the formulas first, so that Markdown never reads a * or a _ in one.
_CODE_OR_FORMULA = re.compile(
    r"^ {0,3}(?P<fence>```+|~~~+).*?(?:^ {0,3}(?P=fence)|\Z)"  # a block of code
    r"|(?P<ticks>`+)[^\n]{1,2000}?(?P=ticks)"  # `code`
    r"|\\\$"  # \$, which is only a dollar sign
    r"|\$\$(?P<block>.{1,5000}?)\$\$"  # $$x$$
    r"|\\\\\[(?P<brackets>.{1,5000}?)\\\\\]"  # \\[x\\]
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.{1,5000}?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|(?!\n *\n)[^$\\]){1,5000}?)\$"  # $x$, within one paragraph
    r"|\\\\\((?P<round>.{1,5000}?)\\\\\)",  # \\(x\\)
    re.DOTALL | re.MULTILINE,
)
_STAND_IN = "\ue000"  # a character for private use, around a formula's number
_DEFINES_A_MACRO = re.compile(r"\\((re)?newcommand|def|let|DeclareMathOperator)\b")
_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
_NO_PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="330" height="30"><rect width="330" height="30" '
    'fill="#eee"/><text x="8" y="20" font-family="sans-serif" font-size="14">This picture is not '
    "in the notebook.</text></svg>"
)
_STYLES = """color background-color font-weight font-style text-decoration text-align width
vertical-align"""


def page(title: str, parts: Iterable[str]) -> bytes:
    """Return a whole page, which needs no other file."""
    top = f"{_PAGE}<title>{escaped(title)}</title>\n<h1>{escaped(title)}</h1>"
    return "\n".join([top, *parts, ""]).encode(errors="replace")


def escaped(text: str) -> str:
    """Return a line of text as HTML."""
    return html.escape(printable(text))


def isolated(name: str) -> str:
    """Keep a name that is written from right to left from reordering the text around it."""
    return f"\u2068{name}\u2069" if not name.isascii() else name


def folded(summary: str, content: str, *, is_open: bool = False) -> str:
    """Return some HTML inside a section that a reader can open and close.

    >>> folded("a < b", "<p>Why</p>")
    '<details><summary>a &lt; b</summary><p>Why</p></details>'
    """
    opening = "<details open>" if is_open else "<details>"
    return f"{opening}<summary>{escaped(summary)}</summary>{content}</details>"


def cells(saved: Iterable[SavedCell], same_notebook: Iterable[SavedCell] = ()) -> str:
    """Render some cells. Their formulas may use macros that other cells of the notebook define."""
    macros = _macros_in(same_notebook)
    return "".join(f'<div class="cell">{_cell(cell, macros)}</div>' for cell in saved)


def _macros_in(saved: Iterable[SavedCell]) -> tuple[str, ...]:
    """Return the formulas in some cells that define a macro."""
    formulas = []
    for cell in saved:
        if cell.kind == "markdown" and _DEFINES_A_MACRO.search(cell.source):
            formulas += [_tex_in(match) for match in _CODE_OR_FORMULA.finditer(cell.source)]
    return tuple(tex for tex in formulas if _DEFINES_A_MACRO.search(tex))


def markdown(text: str, macros: tuple[str, ...] = ()) -> str:
    """Return Markdown as safe HTML, with its formulas drawn."""
    return _sanitised(_unsanitised(text, macros), {})


@lru_cache(maxsize=5000)  # formulas are slow, and a cell is on two pages
def _unsanitised(text: str, macros: tuple[str, ...]) -> str:
    """Render Markdown, with each formula set aside until its picture can take its place."""
    formulas = Formulas(macros)
    pictures: dict[str, str] = {}

    def set_aside(match: re.Match[str]) -> str:
        tex = _tex_in(match)
        if not tex:
            return match[0]
        number = str(len(pictures))
        pictures[number] = formulas.picture(tex, is_block=not (match["inline"] or match["round"]))
        return f"{_STAND_IN}{number}{_STAND_IN}"

    without_formulas = _CODE_OR_FORMULA.sub(set_aside, text.replace(_STAND_IN, ""))
    markup = _MARKDOWN.render(without_formulas)
    return re.sub(rf"{_STAND_IN}(\d+){_STAND_IN}", lambda found: pictures.get(found[1], ""), markup)


def _tex_in(match: re.Match[str]) -> str:
    """Return the formula that `_CODE_OR_FORMULA` found, or "" if it found code."""
    forms = match.group("block", "brackets", "environment", "inline", "round")
    return next(filter(None, forms), "")


def _cell(cell: SavedCell, macros: tuple[str, ...]) -> str:
    if cell.kind == "code":
        outputs = "".join(_output(output, macros) for output in cell.outputs)
        return f'<pre>{coloured(cell.source)}</pre><div class="output">{outputs}</div>'
    if cell.kind == "raw":
        return _verbatim(cell.source)
    markup = _sanitised(_unsanitised(cell.source, macros), cell.attachments)
    # Markdown may hide something, such as <UNK>, a picture's address or the stars in 2*3*x.
    source = re.sub(r"(?<=;base64,)[\w+/=]{100,}", "...", cell.source)  # Colab pastes pictures so
    return markup + folded("As it was typed", _verbatim(source))


def _output(bundle: Bundle, macros: tuple[str, ...]) -> str:
    """Show the richest form of an output that needs no script."""
    if address := _picture(bundle):
        return f'<img src="{html.escape(address)}" alt="A picture from this cell">'
    markup = _sanitised(bundle.get("text/html", ""), {})
    if "<img" in markup or nh3.clean(markup, tags=set()).strip():  # it was not all a script
        return markup
    if text := bundle.get("text/markdown") or bundle.get("text/latex"):
        return markdown(text, macros)
    plain = bundle.get("text/plain", "(This output needs a running notebook.)")
    return _verbatim(re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", plain))


def _picture(bundle: Bundle) -> str:
    """Return an address that holds the picture itself. In an <img>, even an SVG runs no script."""
    for form in _PICTURES:
        if data := bundle.get(form):
            if data.lstrip().startswith("<"):
                data = base64.b64encode(data.encode()).decode()
            return f"data:{form};base64,{''.join(data.split())}"
    return ""


def _sanitised(markup: str, attachments: Mapping[str, Bundle]) -> str:
    """Return HTML with nothing that runs or fetches. Its pictures come from `attachments`."""

    def checked(tag: str, attribute: str, value: str) -> str | None:
        if (tag, attribute) == ("img", "src") and not value.startswith("data:image/"):
            own = attachments.get(unquote(value).removeprefix("./"), {})
            return _picture(own) or _picture({"image/svg+xml": _NO_PICTURE})
        if attribute == "href" and not value.startswith(("https://", "http://")):
            return None
        return value

    return nh3.clean(
        markup,
        attributes=nh3.ALLOWED_ATTRIBUTES | {"*": {"style", "title"}},
        allowed_classes={"img": {"formula"}, "span": {"display"}},
        attribute_filter=checked,
        url_schemes={"attachment", "data", "http", "https"},
        filter_style_properties=set(_STYLES.split()),
    )


def _verbatim(text: str) -> str:
    return f"<pre>{html.escape(text.strip(chr(10)))}</pre>"


_MARKDOWN = MarkdownIt("commonmark", {"highlight": coloured_if_python}).enable(
    ["table", "strikethrough"]
)
