"""Where the course keeps its files, and how it writes one without risking the old one."""

import contextlib
import hashlib
import json
import os
import shutil
import stat
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

PathLike = str | os.PathLike[str]

# The file in which `copy` records the SHA-256 of each lesson, as it was last handed out.
RECORD = ".word2vec-course.json"
STAMP = "this folder"  # the record's key for `stamp_of` its folder


def shipped(folder: Literal["data", "decks", "notebooks"]) -> Path:
    """Return a folder that ships with the course: inside the wheel, or at a checkout's top."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def lesson_paths() -> list[Path]:
    """Return the original lessons, in order."""
    return sorted(shipped("notebooks").glob("[0-9][0-9]*_*.ipynb"))


def lesson_number(name: str) -> str:
    """Return the number in a lesson's name. A lesson that goes between two others has a letter.

    >>> lesson_number("07_backpropagation"), lesson_number("07b_a_whole_network.ipynb")
    ('07', '07b')
    """
    return name.partition("_")[0]


def lesson_name(number: int | str, names: Sequence[str]) -> str:
    """Return the one of the lessons' names that has a number, such as 7, "07" or "7b".

    >>> lesson_name(7, ["06_hidden_layers", "07_backpropagation"])
    '07_backpropagation'
    """
    for name in names:
        if lesson_number(name) in (str(number), f"0{number}"):
            return name
    last = lesson_number(names[-1])
    raise ValueError(f"there is no lesson {number!r}. Give a number from 00 to {last}")


def lesson_path(number: int | str) -> Path:
    """Return the original of the lesson that has a number."""
    return shipped("notebooks") / lesson_name(number, [path.name for path in lesson_paths()])


def glossary_path() -> Path:
    """Return the glossary, which goes wherever the lessons go, since they link to it."""
    return shipped("notebooks") / "glossary.md"


def user_path(path: PathLike) -> Path:
    """Return a path that a reader gave, with `~` for their home folder."""
    if not isinstance(path, str | os.PathLike) or path == "":
        raise ValueError(f"Give the name of a file or folder, in quotes. This is {path!r:.60}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on a name like ~$a.doc)


def is_protected(path: Path) -> bool:
    """Say whether a file is there and is write-protected. That counts for root too."""
    return path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def check_writable(path: Path) -> None:
    """Raise an error if a path is a folder or a write-protected file, or its folder is missing."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: make the folder {path.parent} first.")
    if path.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder. Give a file's name.")
    # Renaming over such a file would succeed, since that needs only the folder's permission.
    if is_protected(path):
        cure = "Make it writable, or give another name."
        raise PermissionError(f"Cannot write {path}: it is write-protected. {cure}")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write to. It becomes `path` only if the block finishes.

    A file that is there keeps its permissions, and a link stays a link.
    """
    check_writable(path)
    path = path.resolve()
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}{path.suffix}")
    try:
        if path.exists():
            scratch.touch(0o600)  # the old file may be private
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def stamp_of(folder: Path) -> str:
    """Return a digest that identifies a folder. A copy of it, on any computer, has another."""
    return hashlib.sha256(b"%d %s" % (folder.stat().st_ino, bytes(folder.resolve()))).hexdigest()


def was_copied_here(folder: Path) -> bool:
    """Say whether a folder is the reader's own: start.py's, or one that `copy` filled here."""
    try:
        if folder.resolve() == Path(__file__).resolve().parents[1] / "work":
            return True
        record = json.loads((folder / RECORD).read_bytes())
        return bool(record[STAMP] == stamp_of(folder))
    except (OSError, ValueError, LookupError, TypeError):  # the record is missing or damaged
        return False
