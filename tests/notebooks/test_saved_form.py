"""The form in which every lesson is committed."""

import ast
import copy
import importlib
import inspect
import re

from lesson_tools import code_cells, every_lesson, exercise_cells, is_compared, text_of

from helpers.course import lists
from helpers.course.refresh import normalise, read_notebook
from helpers.exercises.definitions import outline
from helpers.exercises.source import def_line, solution_source
from helpers.files import lesson_paths
from helpers.lessons import catalogue


def prose(path):
    cells = read_notebook(path).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


@every_lesson
def test_saved_as_refresh_leaves_it(path):
    notebook = read_notebook(path)
    normalised = copy.deepcopy(notebook)
    lists.link(normalised, next(one for one in catalogue.lessons() if one.stem == path.stem))
    normalise(normalised)
    assert notebook == normalised
    cells = code_cells(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for output in (output for cell in cells for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"


@every_lesson
def test_exercises_are_the_catalogue_s_and_are_blank(path):
    specs = catalogue.by_lesson()[path.stem]
    cells = exercise_cells(read_notebook(path))
    assert list(cells) == [spec.name for spec in specs]
    for spec in specs:
        given = def_line(spec)
        if isinstance(spec.reference, type):
            given = outline(solution_source(spec))
        assert given in ast.unparse(ast.parse(cells[spec.name].source))  # on one line
        assert ast.get_docstring(ast.parse(cells[spec.name].source).body[0])
        assert "not attempted" in text_of(cells[spec.name])


@every_lesson
def test_an_exercise_stands_under_its_own_heading(path):
    notebook = read_notebook(path)
    for name, cell in exercise_cells(notebook).items():
        above = notebook.cells[: notebook.cells.index(cell)]
        text = "\n".join(one.source for one in above if one.cell_type == "markdown")
        assert f"`{name}`" in re.findall(r"(?m)^#+ .*", text)[-1]


@every_lesson
def test_nbval_compares_nine_cells_in_ten(path):
    cells = code_cells(read_notebook(path))
    assert sum(map(is_compared, cells)) >= 0.9 * len(cells)


@every_lesson
def test_no_output_shows_a_negative_zero(path):
    """Its sign can differ between processors."""
    for cell in filter(is_compared, code_cells(read_notebook(path))):
        assert not re.search(r"-0\.0*(?!\d)", text_of(cell)), cell.source


@every_lesson
def test_pictures_are_saved_with_alt_text(path):
    outputs = [output for cell in code_cells(read_notebook(path)) for output in cell.outputs]
    alts = [o.metadata["image/png"]["alt"] for o in outputs if "image/png" in o.get("data", {})]
    assert all(len(alt) > 30 for alt in alts)
    if not path.stem.startswith("00"):
        interactive = sum(alt.startswith("Interactive figure") for alt in alts)
        assert interactive >= 1
        assert len(alts) - interactive >= 3


@every_lesson
def test_links_lead_to_lessons_and_to_both_neighbours(path):
    names = [lesson.name for lesson in lesson_paths()]
    linked = set(re.findall(r"\]\((?!https://)([^)#]+)", prose(path))) - {"glossary.md"}
    position = names.index(path.name)
    assert set(names[max(position - 1, 0) : position + 2]) - {path.name} <= linked <= set(names)


@every_lesson
def test_no_note_to_the_author_is_left_in(path):
    assert not re.findall(r"\b(?:PLACEHOLDER|TODO|TBD|XXX)\b", prose(path))


@every_lesson
def test_every_saved_verdict_holds(path):
    for cell in code_cells(read_notebook(path)):
        if path.name >= "08":  # the first lessons also print comparisons that are meant to fail
            assert not re.search(r": False$", text_of(cell), re.MULTILINE), cell.source


@every_lesson
def test_maths_avoids_macros_that_github_refuses(path):
    assert not re.findall(r"\\(?:operatorname|newcommand|mbox|phantom|def)\b", prose(path))


@every_lesson
def test_a_formula_that_parts_4_and_5_show_is_the_one_that_is_tested(path):
    """Those lessons print whole models, and later lessons import them from helpers/maths."""
    stems = [one.stem.partition("_")[2] for one in catalogue.lessons() if one.part >= 4]
    modules = [importlib.import_module(f"helpers.maths.{stem}") for stem in stems]
    tested = {name: value for module in modules for name, value in vars(module).items()}
    for cell in code_cells(read_notebook(path)) if path.stem.partition("_")[2] in stems else []:
        for node in ast.parse(cell.source).body:
            if (
                isinstance(node, ast.FunctionDef | ast.ClassDef)
                and node.name in tested
                and not node.decorator_list
            ):
                assert ast.unparse(node) == unannotated(tested[node.name])


def unannotated(function):
    tree = ast.parse(re.sub(r"(?m)^( +[\w.]+): [\w\[\]]+ =", r"\1 =", inspect.getsource(function)))
    for node in ast.walk(tree):
        node.annotation = node.returns = None
    return ast.unparse(tree)
