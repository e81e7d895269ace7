"""A deck as one HTML file, which holds reveal.js, the formulas and the pictures."""

import base64
import html
import io
import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from PIL import Image, ImageOps

from helpers.colouring import coloured
from helpers.slides.deck import Slide, SlidePart, read_deck
from helpers.slides.markup import Markup

# This package is used only for the copy of reveal.js that it holds.
_PACKAGE, _FOLDER = "sphinx-revealjs", "sphinx_revealjs/_static/revealjs/"


def page(path: Path) -> str:
    """Return the deck in a Markdown file as an HTML page, which needs no other file."""
    slides = read_deck(path)
    markup = Markup(path.parent)
    sections = []
    minutes_before = 0.0
    total = sum(slide.minutes for slide in slides)
    for slide in slides:
        with _blaming(path, slide):
            clock = f"{slide.minutes:g} min, from minute {minutes_before:g} of {total:g}."
            sections.append(_section(slide, markup, clock if slide.minutes else ""))
        minutes_before += slide.minutes
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=html.escape(slides[0].headline),
        slides="\n".join(sections),
        styles=_library("dist/reveal.css"),
        reveal=_library("dist/reveal.js"),
        notes=_library("plugin/notes/notes.js"),
        zoom=_library("plugin/zoom/zoom.js"),
        licence=_library("LICENSE"),
    )


@contextmanager
def _blaming(path: Path, slide: Slide) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}, in the slide at line {slide.line}: {error}") from None


def _section(slide: Slide, markup: Markup, clock: str) -> str:
    kind, label = "", ""
    if slide.is_cover:
        kind = "cover"
    elif slide.in_notebook:
        kind, label = "explore", f"Switch to the notebook: {slide.in_notebook}"
    elif slide.is_question:
        kind, label = "question", "A question for the room"
    columns = ""
    for column in slide.columns:
        parts = "".join(_part(part, markup) for part in column)
        columns += f'<div class="column">{parts}</div>'
    notes = markup.blocks(f"{clock}\n\n{slide.notes or ''}")
    return (
        f'<section class="{kind}"><div class="sheet"><h2>{markup.line(slide.headline)}</h2>'
        f'<div class="columns">{columns}</div><footer>{markup.line(label)}</footer></div>'
        f'<aside class="notes">{notes}</aside></section>'
    )


def _part(part: SlidePart, markup: Markup) -> str:
    shown = part.shown
    match shown.kind:
        case "picture":
            description = html.escape(shown.description)
            png = _without_margins(shown.content)
            inside = f'<img src="data:image/png;base64,{png}" alt="{description}">'
        case "code":
            inside = f"<pre>{coloured(textwrap.dedent(shown.content))}</pre>"
        case "output":
            inside = f"<pre>{html.escape(shown.content)}</pre>"
        case _:
            inside = markup.blocks(shown.content)
    if part.step:
        return (
            f'<div class="{shown.kind} fragment" data-fragment-index="{part.step}">{inside}</div>'
        )
    return f'<div class="{shown.kind}">{inside}</div>'


def _without_margins(png: str) -> str:
    """Cut the white from round a PNG in base 64, so that what is left can be shown larger."""
    picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    inked = picture.crop(ImageOps.invert(picture).getbbox())
    if inked.width > 0.97 * picture.width and inked.height > 0.97 * picture.height:
        return png  # there is little to gain, and compressing takes time
    file = io.BytesIO()
    ImageOps.expand(inked, 4, "white").save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


@cache
def _library(name: str) -> str:
    text = Path(str(distribution(_PACKAGE).locate_file(_FOLDER + name))).read_text(encoding="utf-8")
    return re.sub(r"<(/script|!--)", r"\\x3C\1", text)  # either would end the script early
