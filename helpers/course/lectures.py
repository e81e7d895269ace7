"""Giving a lecturer the decks' Markdown, and building slides from it, edited or not."""

from collections.abc import Sequence
from pathlib import Path

from helpers import outputs
from helpers.files import shipped


def deck_of(lesson: Path) -> Path:
    """Return the course's own deck for a lesson."""
    return shipped("decks") / f"{lesson.stem}.md"


def hand_over_decks(lessons: Sequence[Path], folder: Path) -> list[str]:
    """Put the lessons' decks in a folder, and build them. Return lines that say what was done."""
    folder.mkdir(parents=True, exist_ok=True)
    ours = [deck_of(lesson) for lesson in lessons if deck_of(lesson).exists()]
    contents = {folder / deck.name: deck.read_bytes() for deck in ours}
    decks = list(contents)
    report = [f"The lectures are in {folder}."]
    for path in outputs.edited(decks):
        if contents.pop(path) != path.read_bytes():
            report.append(f"Kept your {path}. The slides are built from it.")
    outputs.write(contents)
    built_before = [path for path in folder.glob("*.md") if path.with_suffix(".html").exists()]
    _, problems = _build(sorted({*decks, *built_before}))  # the lecturer's own decks too
    return report + problems


def build_slides(paths: Sequence[Path]) -> None:
    """Build the slides of Markdown files, or of those in folders. Then raise any problems."""
    decks = []
    for path in paths:
        found = sorted(path.glob("[!.]*.md")) if path.is_dir() else [path]
        if not found or not found[0].is_file() or found[0].suffix != ".md":
            raise ValueError(
                f"{path} is not a deck's .md file, or a folder that has one. "
                "To get the course's decks, run: word2vec-course export DIR"
            )
        decks += found
    built, problems = _build(decks)
    for path in built:
        print(f"Built {path}")
    if problems:
        raise ValueError("\n".join(problems))
    if not built:
        print("The slides are up to date.")


def _build(decks: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """Write each deck's HTML beside it. Return the files that changed, and what went wrong."""
    built, problems = [], []
    for deck in decks:
        target = deck.with_suffix(".html")
        try:
            from helpers.slides.page import page  # this and its formulas need the `lab` extra

            content = page(deck).encode()
            if not target.is_file() or target.read_bytes() != content:
                outputs.write({target: content})
                built.append(target)
        except ImportError:
            return built, ["No slides were built. Install the course with its `lab` extra."]
        except (OSError, ValueError) as error:  # one deck's fault does not hold up the others
            problems.append(f"Did not build {target.name}. {error}")
    return built, problems
