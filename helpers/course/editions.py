"""The `export` command: the lessons solved, for nbgrader, for Colab, and as slides."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import nbformat

from helpers import outputs
from helpers.course.colab import Colab
from helpers.course.copying import with_links_to
from helpers.course.handing_out import editions_of
from helpers.course.lectures import hand_over_decks
from helpers.course.refresh import normalise
from helpers.exercises.checker import Verdict
from helpers.exercises.feedback import feedback
from helpers.exercises.source import solution_source
from helpers.files import glossary_path, lesson_paths
from helpers.homework.loading import load
from helpers.lessons import catalogue
from helpers.lessons.spec import Exercise

_SIGNATURE_AND_DOCSTRING = re.compile(r'\A.*?:\n(    """.*?"""\n)?', re.DOTALL)
_NBGRADER_CONFIG = """\
c = get_config()  # noqa: F821

# Some cells train for longer than nbgrader's usual 30 seconds.
c.Execute.timeout = 300
"""


def export(
    lessons: Sequence[Path], folder: Path, colab: Colab | None = None, homework: Sequence[Path] = ()
) -> list[str]:
    """Write each edition, never over a file that has been edited, and return lines that say so."""
    if homework and not colab:
        raise ValueError("Here --homework needs --colab. For JupyterLab, use the homework command.")
    files = {folder / "nbgrader" / "nbgrader_config.py": _NBGRADER_CONFIG}
    glossary = glossary_path().read_text(encoding="utf-8")
    files[folder / "solved" / glossary_path().name] = glossary
    for lesson in lessons:
        source = folder / "nbgrader" / "source" / lesson.stem / lesson.name
        files[folder / "solved" / lesson.name] = nbformat.writes(solved(lesson, lessons)) + "\n"
        files[source] = nbformat.writes(for_nbgrader(lesson, lessons)) + "\n"
    report = [
        f"The solved edition is in {folder / 'solved'}.",
        f"The nbgrader course is in {folder / 'nbgrader'}.",
    ]
    data: dict[Path, bytes] = {}  # what the homeworks hand out
    if colab:
        notebooks = {lesson.name: _read(lesson, lessons) for lesson in lessons}
        for file in homework:
            loaded = load(file)
            notebooks[f"{file.stem}.ipynb"] = editions_of(loaded, file)[0]
            data |= {folder / "colab" / name: content for name, content in loaded.files.items()}
        files |= {folder / "colab" / name: text for name, text in _for_colab(notebooks, colab)}
        report += [f"The Colab edition is in {folder / 'colab'}.", colab.advice()]
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
    for with_solutions in ("solved", "nbgrader"):
        outputs.keep_out_of_git(folder / with_solutions, ["*"])
    contents = {path: text.encode() for path, text in files.items()} | data
    for path in outputs.edited(list(contents)):
        new = contents.pop(path)
        if new != path.read_bytes():
            report.append(f"Kept {path}, which differs. Delete it to get a new one.")
    outputs.write(contents)
    return report + hand_over_decks(lessons, folder / "slides")


def _for_colab(notebooks: dict[str, Any], colab: Colab) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each file of the Colab edition."""
    titles = {}
    for name, notebook in notebooks.items():
        heading = notebook.cells[0].source.split("\n")[0]
        titles[name] = heading.lstrip("# ")
        yield name, nbformat.writes(colab.edition(notebook, name)) + "\n"
    if colab.folder:
        yield "README.md", colab.index(titles)
        yield glossary_path().name, glossary_path().read_text(encoding="utf-8")


def solved(lesson: Path, among: Sequence[Path] = ()) -> Any:
    """Return a lesson as it is once every solution has been pasted in and run."""
    notebook = _read(lesson, among or lesson_paths())
    for cell, spec in _exercise_cells(notebook):
        cell.source = solution_source(spec)
        passed = feedback(spec, spec.reference, Verdict("right"))
        cell.outputs = [nbformat.v4.new_output("display_data", passed.bundle())]
    normalise(notebook)
    return notebook


def for_nbgrader(lesson: Path, among: Sequence[Path]) -> Any:
    """Return a lesson as an assignment's source, with a test worth one point for each answer.

    The tests come last, so that they find an answer in any cell, as `check` does.
    """
    notebook = _read(lesson, among)
    graded = []
    notebook.cells.append(
        nbformat.v4.new_markdown_cell(
            "## Your marks\n\nEach cell below stops if its answer is not right."
        )
    )
    for cell, spec in list(_exercise_cells(notebook)):
        cell.source = _with_solution_marked(cell.source, spec)
        test = nbformat.v4.new_code_cell(
            f'from helpers.exercises import require\n\nrequire("{spec.name}")'
        )
        notebook.cells.append(test)
        graded.append((spec.name, cell, test))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        else:  # each assignment is fetched into a folder of its own
            cell.source = cell.source.replace("[glossary](glossary.md)", "course's glossary")
            cell.source = re.sub(r"\]\((\d\d\w+)\.ipynb", r"](../\1/\1.ipynb", cell.source)
    normalise(notebook)
    for name, cell, test in graded:
        cell.metadata.nbgrader = _roles(name, is_test=False)
        test.metadata.nbgrader = {**_roles(f"{name}_test", is_test=True), "points": 1}
    return notebook


def _with_solution_marked(blank: str, spec: Exercise) -> str:
    """Return an exercise's cell, solved, with nbgrader's marks round what it is to take out."""
    solution = solution_source(spec)
    if not isinstance(spec.reference, type):
        given = blank.removesuffix("    raise NotImplementedError")
        body = _SIGNATURE_AND_DOCSTRING.sub("", solution)
        return f"{given}    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    lines = solution.split("\n")
    methods = [node for node in ast.walk(ast.parse(solution)) if isinstance(node, ast.FunctionDef)]
    for method in reversed(methods):  # so that the earlier ones keep their line numbers
        first = method.body[1 if ast.get_docstring(method) else 0]
        lines.insert(method.end_lineno or 0, "        ### END SOLUTION")
        lines.insert(first.lineno - 1, "        ### BEGIN SOLUTION")
    return "\n".join(lines)


def _read(lesson: Path, among: Sequence[Path]) -> Any:
    """Read a lesson, keeping its links only to the lessons that it is `among`."""
    return nbformat.reads(with_links_to(lesson.read_bytes(), among).decode(), as_version=4)


def _exercise_cells(notebook: Any) -> Iterator[tuple[Any, Exercise]]:
    for cell in notebook.cells:
        if cell.cell_type == "code" and (found := re.match(r'@exercise\("(\w+)"\)', cell.source)):
            yield cell, catalogue.by_name()[found[1]]


def _roles(name: str, is_test: bool) -> dict[str, Any]:
    """Return nbgrader's metadata for an answer's cell, or for its test's."""
    return {
        "schema_version": 3,
        "grade_id": name,
        "solution": not is_test,
        "grade": is_test,
        "locked": is_test,
        "task": False,
    }
