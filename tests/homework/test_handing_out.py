"""`word2vec-course homework`, and the notebook that a student works in."""

import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from homework_tools import RIGHT, SOURCE, answered
from lesson_tools import code_cells, exercise_cells, text_of

from helpers.course.cli import main
from helpers.course.refresh import execute, read_notebook
from helpers.exercises.checker import check
from helpers.exercises.mistakes.wrong_versions import function_of
from helpers.homework.loading import load
from helpers.homework.recordings import open_homework, recorded, replayed
from helpers.homework.values import decoded, encoded

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("homework_*.py"))


def test_the_students_edition_holds_no_secret(edition):
    text = edition.read_text(encoding="utf-8")
    for secret in [
        "secret_e",
        "private_total",
        "SECRET",
        "cooled",
        "7171",
        "z * T",
        "A MODEL",
        "maths",
    ]:
        assert secret not in text
    assert not re.search("pickle|base64|marshal", text)


def test_the_solved_edition_passes_and_has_the_model_answer(edition):
    solved = read_notebook(edition.parents[1] / "teacher" / edition.name)
    assert all("passed" in text_of(cell) for cell in exercise_cells(solved).values())
    assert "A MODEL ANSWER" in [cell.source for cell in solved.cells]


def test_a_student_is_told_their_mistakes_and_never_shown_a_solution(edition, tmp_path):
    tries = {
        "e = np.exp(z * T)\nreturn e / e.sum()": "not yet, T multiplies.",
        "return np.exp(z * T - (z * T).max())": "not yet, T multiplies; and no sum.",
        "e = np.exp(z / T)\nreturn e / e.sum": "a method needs its brackets",
        "from scipy.special import softmax as s\nreturn s(z / T)": "may not be used",
        RIGHT["softmax"]: "passed.\nThat is on the visible cases",
    }
    notebook = read_notebook(answered(edition, tmp_path / "a.ipynb", nudge=RIGHT["nudge"]))
    head = '@exercise("softmax")\ndef softmax(z, T):\n    '
    more = {head + body.replace("\n", "\n    "): said for body, said in tries.items()}
    more |= {
        "mean_square(np.ones(2))": "",
        '@exercise("mean_square")\ndef mean_square(v):\n    return v @ v': "a division is missing",
        'from helpers.exercises import solution\nsolution("softmax")': "only your teacher",
        '@exercise("mean_square")\ndef mean_square(v):\n    u = v + 1\n    return u': (
            "line 3: u = v + 1\n        u  (2,)  [4., 5.]"
        ),
        '@exercise("mean_square")\ndef mean_square(v):\n    return len(Counter(v))': (
            "an import is missing"
        ),
        'hint("softmax")': "Divide first.\nThat was the last hint.",
        'hint("nudge")': "has no hints",
    }
    blank = code_cells(notebook)[0]
    cells = [type(blank)(blank, source=source, id=f"m{i}") for i, source in enumerate(more)]
    notebook.cells += cells
    execute(notebook, tmp_path, allow_errors=True)
    for cell, said in zip(cells, more.values(), strict=True):
        assert said in text_of(cell), cell.source
        assert "ours would" not in text_of(cell)
    assert "not answered yet" in cells[len(tries)].outputs[0].evalue
    assert "passed" in text_of(exercise_cells(notebook)["nudge"])


@pytest.mark.thorough
def test_an_edition_is_replaced_only_if_it_is_unchanged(edition, tmp_path, capsys):
    file, copy = tmp_path / "week3.py", tmp_path / "student" / "week3.ipynb"
    file.write_text(SOURCE)
    assert main(["homework", str(file), str(tmp_path)]) == 0
    file.write_text(SOURCE.replace("Week 3", "Week three"))
    answered(edition, copy, softmax="return 'mine'")
    assert main(["homework", str(file), str(tmp_path)]) == 1
    assert "is kept" in capsys.readouterr().err
    assert "mine" in copy.read_text()
    copy.write_bytes(edition.read_bytes())
    assert main(["homework", str(file), str(tmp_path)]) == 0
    assert "Week three" in copy.read_text()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("cooled = z / T", "cooled = z / t", "`softmax`: the reference fails on visible case 1"),
        ("cooled = z / T", "cooled = z / ", "`softmax`: SyntaxError"),
        ("np.ones(7)]", "np.one(7)]", "`mean_square`: AttributeError"),
        ("hidden=[np.ones(7)]", "", "`mean_square`: all of its cases are visible"),
        ("np.ones(7)]", "np.zeros(0)]", "`mean_square`: the reference gives nan on hidden case 1"),
        ("np.ones(7)]", "np.ones(10**5)]", "`mean_square`: hidden case 1 has over 10,000"),
        ("(np.array([1.0, 2.0]), 2.0)", "[1.0, 2.0]", "`softmax`: visible case 1 does not fit"),
        ("rng.normal(size=4)", "rng.norm()", "`softmax`: `fresh` raised AttributeError"),
        ("z / T -> z * T", "z / t -> z", "`softmax`: the mistake 'T multiplies'"),
        ("z / T -> z * T", "z / T -> z / T", "passes every case"),
        ("z / T -> z * T", "z / T -> y", "cannot run. NameError"),
        ("points=3", "points=-1", "`softmax`: `points` has -1"),
        ("points=3", "point=3", "`softmax`: there is no option `point`"),
        ("special.softmax", "special.sofmax", "`softmax`: the forbidden name"),
        ("scipy.special.softmax", "np.exp", "`softmax`: the reference uses `np.exp`"),
        ('formula("np.exp")', "np.exp", "`nudge`: hidden case 1 holds a `ufunc`"),
        ('    in_place="w",\n', "", "`nudge`: the reference returns nothing"),
        ("/ len(v)", "* np.random.rand()", "another result each time"),
        ("def mean_square", "def softmax", "`softmax`: that name is used twice"),
        ("Cool the", "$\\nabla J$", "Put `r` before"),
        ('@homework.exercise(\n    "Cool', 'homework.exercise(\n    "Cool', "needs an `@`"),
        ("points=3", "returns=['a', 'b', 'c', 'd']", "`softmax`: `returns` has 4"),
        ("Cool the", "$\\frac{1}{2}$", "Put `r` before"),
        ("homework = Homework", "other = Homework('B')\nhomework = Homework", "and sets 2"),
    ],
)
def test_a_fault_names_its_exercise_and_its_cause(tmp_path, capsys, old, new, said):
    assert SOURCE.count(old) == 1
    (tmp_path / "week3.py").write_text(SOURCE.replace(old, new))
    assert main(["homework", str(tmp_path / "week3.py"), str(tmp_path / "out")]) == 1
    assert said in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_mistakes_that_the_visible_cases_cannot_tell_apart_are_named_together(tmp_path):
    twin = 'Mistake("twin", "Too.", ["z / T -> z * T + (z > 99) * z"]), Mistake("no sum"'
    (tmp_path / "a.py").write_text(SOURCE.replace('Mistake("no sum"', twin))
    spec = load(tmp_path / "a.py").tasks["softmax"].spec
    verdict = check(replayed(recorded(spec)), function_of(spec, "z / T -> T * z"))
    assert verdict.names == ["T multiplies, or else twin"]


def test_values_come_back_as_they_were():
    value = [np.eye(2, dtype=int), (1, 2.5, "a'''"), {("a", "b"): -np.inf}, {3}, None, True]
    assert repr(decoded(json.loads(json.dumps(encoded(value))))) == repr(value)
    assert type(decoded({"formula": "1 / 0"}, trusted=False)) is object


def test_an_answers_results_keep_their_precision_and_their_kind():
    value = [np.float32(0.1), np.ones(2, np.float32), np.array(["a", 1], dtype=object)]
    assert repr(decoded(json.loads(json.dumps(encoded(value, strict=False))))) == repr(value)
    assert type(decoded(encoded(range(3), strict=False))).__name__ == "range"


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize("where", ["the reference", "the notebook"])
def test_ctrl_c_says_only_that_it_stopped(tmp_path, where):
    wait = f"import time; open({str(tmp_path / 'begun')!r}, 'w').close(); time.sleep(60)"
    source = f"{SOURCE}homework.code({wait!r})"
    if where == "the reference":
        source = SOURCE.replace("    cooled = z / T", f"    {wait}\n    cooled = z / T")
    (tmp_path / "week3.py").write_text(source)
    command = [sys.executable, "-m", "helpers.course", "homework", "week3.py", "out"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "begun").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1].strip() == "Stopped."
    assert not (tmp_path / "out").exists()


def test_homework_2_tells_a_slope_at_the_corner_from_none():
    task = load(EXAMPLES[1]).tasks["margin_gradients"]
    assert check(task.spec, function_of(task.spec, "> 0 -> >= 0")).state == "known mistake"


@pytest.mark.parametrize(("text", "said"), [("{", "changed"), ('{"version": 99}', "newer")])
def test_a_damaged_cell_of_checks_says_what_to_do(text, said):
    with pytest.raises(ValueError, match=said):
        open_homework(text)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_names_its_mistakes_from_the_record_alone(path):
    homework = load(path)
    assert 4 <= len(homework.tasks) <= 6
    assert sum(bool(question.answer) for question in homework.questions.values()) >= 2
    with homework.among_its_files():
        for task in homework.tasks.values():
            secret = replayed(json.loads(json.dumps(recorded(task.spec))))
            assert check(secret, task.spec.reference).state == "right"

            # A mistake that only a group's hidden cases show is named in marking.
            spec = task.on([*task.cases("visible"), *_of_the_groups(task)])
            secret = replayed(json.loads(json.dumps(recorded(spec))))
            for mistake in spec.mistakes:
                for version in mistake.versions:
                    assert check(secret, function_of(spec, version)).names == [mistake.name]


def _of_the_groups(task):
    unseen = [case for case in task.all_cases() if case.kind != "visible"]
    return [case for case in unseen if case.group != task.groups[0].name][:3]


@pytest.mark.thorough
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_runs_and_its_solved_edition_earns_the_points(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["homework", str(path), "."]) == 0
    solved = f"teacher/{path.stem}.ipynb"
    assert main(["check", solved, "--homework", str(path), "--csv", "marks.csv"]) == 0
    assert Path("marks.csv").read_text(encoding="utf-8").count(",right,") == len(load(path).tasks)
