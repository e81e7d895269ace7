"""Reading a deck's Markdown file into slides. docs/slides.md describes the format."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

from helpers.slides.references import SavedLesson, Shown

_HEADLINE = re.compile(r"(#{1,2}) +(.+)")
_COMMAND = re.compile(r"@(\w+)(?: +(.*))?")
_NOTES = re.compile(r"Notes: *(?:(\d+(?:\.\d+)?) min\b\.? *)?(.*)")
_PAUSE = ". . ."
_COMMANDS = "@lesson, @picture, @explore, @code, @output, @ask and @beside"


@dataclass
class SlidePart:
    """Something on a slide, with its line in the file and the key press at which it appears."""

    shown: Shown
    line: int
    step: int


@dataclass
class Slide:
    """One slide. It has one column of parts, or several side by side."""

    headline: str
    line: int
    is_cover: bool = False
    is_question: bool = False
    in_notebook: str = ""  # where to find its interactive figure
    columns: list[list[SlidePart]] = field(default_factory=lambda: [[]])
    steps: int = 0
    notes: str | None = None
    minutes: float = 0

    @property
    def parts(self) -> list[SlidePart]:
        """The parts of all its columns."""
        return [part for column in self.columns for part in column]


def read_deck(path: Path) -> list[Slide]:
    """Return the slides of a Markdown file. An error gives the line that is at fault."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not in UTF-8. Save it as UTF-8, and try again.") from None
    reader = _Reader()
    fenced = _fenced_lines(text)
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if number in fenced:
                reader.add_text(line, number)
            else:
                reader.read(line, number)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    if not reader.slides:
        raise ValueError(f"{path} has no slides. Begin each with a line such as: ## Its headline")
    return reader.slides


def _fenced_lines(text: str) -> set[int]:
    """Return the numbers of the lines in blocks of code, where `#` and `@` are Python's."""
    numbers: set[int] = set()
    for token in MarkdownIt().parse(text):
        if token.type == "fence" and token.map:
            numbers.update(range(token.map[0] + 1, token.map[1] + 1))
    return numbers


class _Reader:
    """Builds slides from a file's lines, taken in order."""

    def __init__(self) -> None:
        self.slides: list[Slide] = []
        self._lesson: SavedLesson | None = None

    def read(self, line: str, number: int) -> None:
        """Take one line, which may begin a slide, a step or the notes, or be a command."""
        if headline := _HEADLINE.fullmatch(line.rstrip()):
            self.slides.append(Slide(headline[2], number, is_cover=headline[1] == "#"))
        elif command := _COMMAND.fullmatch(line.rstrip()):
            self._obey(command[1], command[2] or "", number)
        elif notes := _NOTES.fullmatch(line):
            self._slide.minutes += float(notes[1] or 0)
            self._slide.notes = f"{self._slide.notes or ''}\n{notes[2]}"
        elif line.strip() == _PAUSE:
            self._slide.steps += 1
        elif line.strip() or self.slides:
            self.add_text(line, number)

    def add_text(self, line: str, number: int) -> None:
        """Add a line of Markdown to the notes if they have begun, and otherwise to the slide."""
        slide = self._slide
        column = slide.columns[-1]
        if slide.notes is not None:
            slide.notes += f"\n{line}"
        elif column and column[-1].shown.kind == "text" and column[-1].step == slide.steps:
            column[-1].shown = Shown("text", f"{column[-1].shown.content}\n{line}")
        elif line.strip():
            self._add(Shown("text", line), number)

    def _obey(self, command: str, reference: str, number: int) -> None:
        match command:
            case "lesson":
                self._lesson = SavedLesson(reference)
            case "picture":
                self._add(self._saved.picture(reference), number)
            case "explore":
                self._add(self._saved.picture(reference), number)
                heading = self._saved.heading_above(reference)
                self._slide.in_notebook = f"lesson {self._saved.number}, {heading}"
            case "code":
                self._add(self._saved.code(reference), number)
            case "output":
                self._add(self._saved.output(reference), number)
            case "ask":
                self._slide.is_question = True
            case "beside":
                self._slide.columns.append([])
            case _:
                raise ValueError(f"There is no @{command}. The commands are {_COMMANDS}.")

    def _add(self, shown: Shown, number: int) -> None:
        if self._slide.notes is not None:
            raise ValueError("This comes after the slide's notes. Move it above `Notes:`.")
        self._slide.columns[-1].append(SlidePart(shown, number, self._slide.steps))

    @property
    def _slide(self) -> Slide:
        if not self.slides:
            raise ValueError("This is on no slide. Put a headline above it, such as: # A title")
        return self.slides[-1]

    @property
    def _saved(self) -> SavedLesson:
        if self._lesson is None:
            raise ValueError("Say which lesson this comes from, with a line above: @lesson 03")
        return self._lesson
