"""The command line. Each command is imported when it is run, since `copy` runs at every start."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers.files import lesson_number, lesson_path, lesson_paths


def _lessons(text: str) -> list[Path]:
    """Return the lessons that one word after `--lessons` names."""
    if text == "all":
        return lesson_paths()
    try:
        return [lesson_path(lesson_number(text))]
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{error}, or all") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="word2vec-course", description="Manage the lessons.")
    commands = parser.add_subparsers(dest="command", required=True)
    copy = commands.add_parser("copy", help="copy the lessons to a folder, keeping your changes")
    copy.add_argument("folder", type=Path, metavar="DIR")
    check = commands.add_parser(
        "check",
        help="mark a notebook, a student's folder, or a class's folder or ZIP",
        description="Mark answers by running each one, in a sandbox.",
    )
    _add_check_options(check)
    homework = commands.add_parser("homework", help="write a homework's two notebooks")
    homework.add_argument("file", type=Path, metavar="FILE")
    homework.add_argument("folder", type=Path, metavar="DIR")
    export = commands.add_parser("export", help="write a solved edition, slides, and more")
    export.add_argument("folder", type=Path, metavar="DIR")
    export.add_argument(
        "--colab", metavar="ADDRESS", help="add an edition that installs from this git URL or wheel"
    )
    export.add_argument("--colab-folder", metavar="URL", help="where that will be, on GitHub")
    export.add_argument(
        "--homework", type=Path, nargs="+", default=[], metavar="FILE", help="add these to it"
    )
    for command in (copy, check, export):
        command.add_argument(
            "--lessons", type=_lessons, nargs="+", default=[], metavar="NN", help="only these"
        )
    slides = commands.add_parser("slides", help="build slides again from a deck's Markdown")
    slides.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="a deck, or a folder")
    example = commands.add_parser("example", help="write a made-up class, to try marking on")
    example.add_argument("folder", type=Path, metavar="DIR")
    commands.add_parser("download", help="fetch the models of lessons 29 and 32, 450 MB in all")
    refresh = commands.add_parser("refresh", help="rewrite the lists, and run these lessons again")
    refresh.add_argument("notebooks", type=Path, nargs="*", metavar="NOTEBOOK")
    return parser


def _add_check_options(check: argparse.ArgumentParser) -> None:
    check.add_argument("path", type=Path, metavar="PATH")
    check.add_argument("--homework", type=Path, metavar="FILE", help="mark this, and no lesson")
    check.add_argument(
        "--written", type=Path, metavar="FILE", help="take marks from this sheet of version 0.2.0"
    )
    check.add_argument(
        "--csv", type=Path, metavar="FILE", help="the sheet: by default, one in marking/"
    )
    check.add_argument("--totals", type=Path, metavar="FILE", help="write a row for each student")
    check.add_argument(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help="fill a platform's export, as FILE_marked.csv",
    )
    check.add_argument("--column", metavar="NAME", help="the first words of the column's name")
    check.add_argument("--feedback", type=Path, metavar="DIR", help="write a page for each student")
    check.add_argument(
        "--unconfined",
        action="store_true",
        help="let students' code do whatever you can, where this computer has no sandbox",
    )


def _run(arguments: argparse.Namespace) -> None:
    chosen = sorted({path for found in getattr(arguments, "lessons", []) for path in found})
    match arguments.command:
        case "copy":
            from helpers.course.copying import copy_lessons

            print("\n".join(copy_lessons(lesson_paths(), arguments.folder, chosen)))
        case "check":
            from helpers.marking.command import Options, check

            arguments.lessons = [path.stem for path in chosen]
            check(Options(**{k: v for k, v in vars(arguments).items() if k != "command"}))
        case "homework":
            from helpers.course.handing_out import hand_out

            print("\n".join(hand_out(arguments.file, arguments.folder)))
        case "export":
            from helpers.course.colab import Colab
            from helpers.course.editions import export

            if arguments.colab_folder and not arguments.colab:
                raise ValueError("--colab-folder is for the edition of --colab. Give that too.")
            colab = Colab.of(arguments.colab, arguments.colab_folder) if arguments.colab else None
            said = export(chosen or lesson_paths(), arguments.folder, colab, arguments.homework)
            print("\n".join(said))
        case "slides":
            from helpers.course.lectures import build_slides

            build_slides(arguments.paths)
        case "example":
            from helpers.course.example_class import write_example

            print("\n".join(write_example(arguments.folder)))
        case "download":
            from helpers.language import published

            for source in published.SOURCES:
                print(f"{source.name} is in {source.fetch()}")
        case "refresh":
            from helpers.course.refresh import refresh, refresh_lists

            for path in refresh_lists():
                print(f"Rewrote the list or the links in {path}")
            for path in arguments.notebooks:
                refresh(path)
                print(f"Refreshed {path}")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and return its exit status."""
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path may not fit the console
    try:
        _run(arguments)
    except (OSError, ValueError) as error:
        print(f"word2vec-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
    return 0
