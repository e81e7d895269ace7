"""Finding the picture, code or output that a deck refers to, in a saved lesson.

A reference names a cell by any piece of its code. It lasts while cells are added and moved.
"""

import re
from dataclasses import dataclass
from typing import Any

import nbformat

from helpers.files import lesson_number, lesson_path


@dataclass(frozen=True)
class Shown:
    """Something that a slide shows: Markdown `text`, a `picture`, `code` or an `output`."""

    kind: str
    content: str  # a picture's is its PNG, in base 64
    description: str = ""


class SavedLesson:
    """One of the course's lessons, with the outputs that it was saved with."""

    def __init__(self, number: str) -> None:
        path = lesson_path(number)
        self.number = lesson_number(path.name)
        self._cells = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4).cells

    def picture(self, piece: str) -> Shown:
        """Return the picture of the cell whose code has this piece."""
        cell = self._cell(piece, "draws a picture", [c for c in self._cells if _pictures(c)])
        pictures = _pictures(cell)
        if len(pictures) > 1:
            raise ValueError(f"The cell with `{piece}` draws several pictures. Choose another.")
        return Shown("picture", pictures[0]["image/png"], pictures[0]["text/plain"])

    def code(self, reference: str) -> Shown:
        """Return a cell's code. The reference is `PIECE`, or `PIECE :: FIRST ... LAST`."""
        piece, _, span = reference.partition(" :: ")
        cell = self._cell(piece, "holds code", [c for c in self._cells if c.cell_type == "code"])
        return Shown("code", lines_between(cell.source, span))

    def output(self, reference: str) -> Shown:
        """Return what a cell printed. The reference is as for `code`."""
        piece, _, span = reference.partition(" :: ")
        cell = self._cell(piece, "prints", [c for c in self._cells if _printed(c)])
        return Shown("output", lines_between(_printed(cell), span))

    def heading_above(self, piece: str) -> str:
        """Return the heading of the section in which a picture is drawn."""
        cell = self._cell(piece, "draws a picture", [c for c in self._cells if _pictures(c)])
        above = self._cells[: self._cells.index(cell)]
        prose = "\n".join(c.source for c in above if c.cell_type == "markdown")
        return str(re.findall(r"^#+ (.+)", prose, re.MULTILINE)[-1])

    def _cell(self, piece: str, does: str, among: list[Any]) -> Any:
        found = [cell for cell in among if piece.strip() in cell.source]
        if not found:
            raise ValueError(
                f"In lesson {self.number}, no cell that {does} has `{piece}` in its code. "
                "Open the lesson, and copy a piece of the cell that you want."
            )
        if len(found) > 1:
            raise ValueError(
                f"In lesson {self.number}, {len(found)} cells have `{piece}` in their code. "
                "Give a piece that only one of them has."
            )
        return found[0]


def lines_between(text: str, span: str) -> str:
    r"""Return the lines of a text that a span, `FIRST ... LAST`, names by a piece of each.

    One piece names one line, and an empty span names them all.

    >>> lines_between("a = 1\nb = 2\nc = 3\nd = 4", "b = ... c =")
    'b = 2\nc = 3'
    """
    if not span:
        return text.strip("\n")
    lines = text.split("\n")
    first, _, last = span.partition(" ... ")
    start = _line_with(first, lines, 0)
    end = _line_with(last, lines, start + 1) if last else start
    return "\n".join(lines[start : end + 1])


def _line_with(piece: str, lines: list[str], start: int) -> int:
    """Return the index of the first line, from `start` on, that has a piece."""
    for index in range(start, len(lines)):
        if piece.strip() in lines[index]:
            return index
    there = "\n".join(lines[start:])
    raise ValueError(f"No line has `{piece}`. Give a piece of one of these:\n{there}")


def _pictures(cell: Any) -> list[Any]:
    bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
    return [bundle for bundle in bundles if "image/png" in bundle]


def _printed(cell: Any) -> str:
    printed = ""
    for output in cell.get("outputs", []):
        if output.output_type == "stream":
            printed += output.text
        elif output.output_type == "execute_result" and "image/png" not in output.data:
            printed += output.data["text/plain"] + "\n"
    return printed
