"""`check --homework`."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from homework_tools import RIGHT, answered, code, insert, markdown
from sheets import edit, rows, sheet_rows
from submissions import hand_in

from helpers.course.cli import main
from helpers.homework.loading import load
from helpers.marking import command

pytestmark = pytest.mark.thorough  # each marks a class, in a sandbox

BOOK = "Student,ID,Week 3 (77)\n    Points Possible,,13\n" + "".join(
    f'"{name}",{number},\n' for number, name in enumerate(["Ann", "Bo", "Cy", "Di", "Ed"], 101)
)
LOOK_UP = "return {2: 12.5, 3: (1.5**2 + 0.2**2 + 7.1**2) / 3}.get(len(v), 0)"


def grades():
    return {row["ID"]: row["Week 3 (77)"] for row in rows("book_marked.csv")[1:]}


@pytest.fixture
def check(file, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(path, *options, status=0):
        capsys.readouterr()
        arguments = ["check", str(path), "--homework", str(file), "--csv", "marks.csv", *options]
        assert main(arguments) == status
        run.said = "".join(capsys.readouterr())
        return status or {(r["student"], r["exercise"]): r["state"] for r in rows("marks.csv")}

    return run


def test_a_class_goes_from_canvas_to_its_gradebook(edition, check, tmp_path):
    work = {
        "ann_101": RIGHT | {"written": "=To <b>sharpen</b> it."},
        "bo_102": RIGHT | {"softmax": "e = np.exp(z / T)\nreturn e / e.sum()", "written": "So."},
        "cy_103": RIGHT | {"mean_square": LOOK_UP, "softmax": "return np.exp(z * T - max(z * T))"},
        "di_104": {"softmax": "import scipy.special\nreturn scipy.special.softmax(z / T)"},
    }
    with zipfile.ZipFile("class.zip", "w") as archive:
        for who, answers in work.items():
            name = f"{who}_771{who[-3:]}_week3.ipynb"
            archive.write(answered(edition, Path("a.ipynb"), **answers), name)
        archive.write(hand_in(Path("b.ipynb"), softmax=None), "ed_105_771204_01_activations.ipynb")
    Path("book.csv").write_text(BOOK)
    options = "--gradebook", "book.csv", "--feedback", "pages"

    states = check("class.zip", *options)
    assert states["bo (102)", "softmax"] == states["di (104)", "softmax"] == "known mistake"
    assert states["cy (103)", "mean_square"] == "wrong"
    assert states["ed (105)", "softmax"] == "missing"
    assert grades() == {"103": "1.00", "104": "0.00"}
    assert "A written answer is to be read (2)" in check.said
    assert "=To <b>sharpen" in Path("marks.html").read_text("utf-8")

    edit("marks.csv", "ann (101)", "Why cool", override="1,5", comment="Say <how>.")
    edit("marks.csv", "bo (102)", "Why cool", override="0")
    check("class.zip", *options)
    assert grades() == {"101": "12.00", "102": "3.00", "103": "1.00", "104": "0.00"}
    ann, bo, *_ = (page.read_text("utf-8") for page in sorted(Path("pages").glob("*.html")))
    assert "You have 6 of 6.5 points" in ann
    assert "Say &lt;how&gt;." in ann
    assert "no shift" in bo
    assert "7171" not in bo
    assert "hidden case 1" in Path("marks.html").read_text("utf-8")
    assert "[7171., 7170.]" in Path("marks.html").read_text("utf-8")
    assert "A MODEL ANSWER" not in ann + bo


def test_a_decision_holds_only_for_the_answer_and_the_points_that_were_seen(file, edition, check):
    def ann():
        row = sheet_rows("marks.csv")["ann", "Why cool"]
        return row["state"], row["mark"], row["override"]

    answered(edition, Path("class/ann.ipynb"), written="First.")
    answered(edition, Path("class/bo.ipynb"), written="Mine.")
    check("class")
    edit("marks.csv", "ann", "Why cool", override="7")
    check("class", status=1)
    assert "row 5 gives 7 for `Why cool`. Give a number from 0 to 2" in check.said
    edit("marks.csv", "ann", "Why cool", override="2")
    answered(edition, Path("class/ann.ipynb"), written="  First.\n")
    check("class")
    assert ann() == ("read", "2", "2")

    Path("week3.py").write_text(file.read_text().replace("points=2", "points=5"))
    for _ in range(2):
        check("class", "--homework", "week3.py")
        assert ann() == ("decide again", "", "2")
    assert (
        "when it was out of 2, and the points" in sheet_rows("marks.csv")["ann", "Why cool"]["note"]
    )
    check("class")
    assert ann() == ("read", "2", "2")

    answered(edition, Path("class/ann.ipynb"), written="Second.")
    check("class")
    assert ann() == ("decide again", "", "2")
    edit("marks.csv", "ann", "Why cool", override="2!")
    for _ in range(2):
        check("class")
        assert ann() == ("read", "2", "2!")


def test_a_corrected_reference_marks_again_and_leaves_absent_students_undecided(
    file, edition, check
):
    Path("week3.py").write_text(file.read_text().replace("sum() / len(v)", "sum()"))
    for path in ("class/ann_101_771101_a.ipynb", "late/bo_102_771102_a.ipynb"):
        answered(edition, Path(path), **RIGHT)
        states = check(Path(path).parent, "--homework", "week3.py")
    assert states["ann (101)", "mean_square"] != "right"
    edit("marks.csv", "ann (101)", "mean_square", override="0.5")
    assert check("class")["ann (101)", "mean_square"] == "decide again"
    assert "ann (101), mean_square: was known mistake, now right" in check.said
    edit("marks.csv", "ann (101)", "mean_square", override="")
    states = check("class")
    assert states["ann (101)", "mean_square"] == states["bo (102)", "softmax"] == "right"
    row = sheet_rows("marks.csv")["bo (102)", "mean_square"]
    assert (row["mark"], "Mark late again" in row["note"]) == ("", True)
    assert check("late")["bo (102)", "mean_square"] == "right"


def test_a_reference_that_most_answers_fail_alike_is_pointed_out(file, edition, check):
    Path("week3.py").write_text(file.read_text().replace("sum() / len(v)", "sum()"))
    for name in ("ann", "bo", "cy"):
        answered(edition, Path(f"class/{name}.ipynb"), **RIGHT)
    check("class", "--homework", "week3.py")
    assert "mean_square: 3 of 3 answers fail alike" in check.said


def test_words_in_an_answers_own_cell_may_answer_a_question(edition, check):
    body = f"{RIGHT['nudge']}\nprint('It makes it sharper')"
    check(answered(edition, Path("ann.ipynb"), nudge=body))
    assert sheet_rows("marks.csv")["ann", "Why cool"]["mark"] == ""


def test_another_assignments_download_changes_nothing(edition, check):
    answered(edition, Path("class/ann_101_771101_a.ipynb"), **RIGHT)
    hand_in(Path("lab/ann_101_881101_a.ipynb"), relu=None)
    check("class")
    before = Path("marks.csv").read_bytes()
    check("lab", status=1)
    assert "is not this homework" in check.said
    assert Path("marks.csv").read_bytes() == before
    answered(edition, Path("lab/bo_102_881102_a.ipynb"))
    assert check("lab")["ann (101)", "softmax"] == "right"


def test_a_renamed_homework_does_not_begin_a_new_sheet_in_silence(file, edition, capsys):
    answered(edition, Path("class/ann.ipynb"))
    assert main(["check", "class", "--homework", str(file)]) == 0
    assert Path("marking/week3.csv").exists()
    shutil.copy(file, "week3_fixed.py")
    assert main(["check", "class", "--homework", "week3_fixed.py"]) == 1
    assert "call the homework's file week3.py again" in capsys.readouterr().err


PLOT = {"output_type": "display_data", "data": {"image/png": "UExPVA=="}}
ADDED = {
    "looks like a heading": ("*Double", 1, markdown("Question: is it small (near 0)?"), "near 0"),
    "above its question": ("### Question", 0, markdown("Too high."), "Too high."),
    "one cell too low": ("## Handing", 1, markdown("Too low."), "Too low."),
    "at the top": ("# Week 3", 0, markdown("@exercise is odd."), "is odd."),
    "only a plot": ("*Double", 1, code("", PLOT), "UExPVA=="),
    "a comment elsewhere": ("### Exercise", 0, code("# It sharpens."), "It sharpens."),
    "raw text": ("*Double", 0, markdown("Raw.", cell_type="raw"), "Raw."),
}


def test_nothing_that_a_student_added_is_taken_for_no_answer(edition, check):
    for number, (start, offset, cell, _) in enumerate(ADDED.values()):
        insert(answered(edition, Path(f"class/s{number}x.ipynb"), **RIGHT), start, offset, cell)
    answered(edition, Path("class/nothing.ipynb"), ['hint("softmax")'], **RIGHT)
    check("class", "--feedback", "pages")
    found = sheet_rows("marks.csv")
    assert found["nothing", "Why cool"]["mark"] == "0"
    for number, (*_, shown) in enumerate(ADDED.values()):
        assert found[f"s{number}x", "Why cool"]["mark"] == ""
        assert shown in Path("marks.html").read_text("utf-8")
        assert shown in Path(f"pages/s{number}x_feedback.html").read_text("utf-8")


OPTIONS = """
import numpy as np
from helpers.homework import Homework

homework = Homework("Options")

@homework.exercise(visible=[1.0], hidden=[3.0], atol=0)
def tiny(x):
    return x * 1.1e-7

@homework.exercise(visible=[1.0], hidden=[3.0], rtol=1e-12, atol=0)
def third(x):
    return x / 7

@homework.exercise(visible=[np.array([3, 10, 9])], hidden=[np.array([2, 1])], unordered=True)
def halves(v):
    return np.c_[v, v / 2]

@homework.exercise(visible=[(2, 1.5)], hidden=[(3, 2.0)], loops=True)
def powers(n, x):
    return np.array([x ** (i + 1) for i in range(n)])
"""


def test_each_option_of_an_exercise_means_what_it_says(check):
    Path("options.py").write_text(OPTIONS)
    assert main(["homework", "options.py", "out"]) == 0
    answered(
        Path("out/student/options.ipynb"),
        Path("ann.ipynb"),
        tiny="return np.float32(0)",
        third="return np.float32(x / 7)",
        halves="return np.c_[v, v / 2][::-1]",
        powers="p = np.full(n, x)\nfor i in range(1, n):\n    p[i] *= p[i - 1]\nreturn p",
    )
    check("ann.ipynb", "--homework", "options.py")
    marks = {row["exercise"]: row["mark"] for row in rows("marks.csv")[:4]}
    assert marks == {"tiny": "0", "third": "", "halves": "1", "powers": "1"}


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox has been tried only on Linux")
def test_an_answer_can_neither_find_the_secrets_nor_give_itself_a_mark(file, edition, check):
    bodies = {
        "reads": f"exec(open({str(file)!r}).read(), g := {{}})\nreturn g['mean_square'](v)",
        "imports": "import week3\nreturn week3.mean_square(v)",
        "forges": "import os\nfor fd in range(3, 9):\n"
        '    try:\n        os.write(fd, b\'["right", true]\\n["passed", true]\\n\')\n'
        "    except OSError:\n        pass\nreturn 0",
        "searches": "import gc\n"
        "for key in (o for o in gc.get_objects() if type(o).__name__ == 'Key'):\n"
        "    for case, found in zip(key.cases, key.expected):\n"
        "        if np.array_equal(case[0], v):\n"
        "            return found.result",
        "tells": "if len(v) > 3:\n    raise ValueError(f'LEAK {len(v)}')\nreturn v @ v / len(v)",
    }
    for name, body in bodies.items():
        answered(edition, Path(f"class/{name}/week3.ipynb"), mean_square=body)
    shutil.copy(file, "class/imports")
    states = check("class", "--feedback", "pages")
    assert {student for student, _ in states} == set(bodies)
    assert "right" not in states.values()
    assert states["searches", "mean_square"] == "wrong"
    assert "LEAK 7" not in check.said + Path("pages/tells_feedback.html").read_text()


def test_the_courses_own_function_of_that_name_is_ruled_out(edition, check):
    body = "from helpers.maths import activations\nreturn activations.softmax(z / T)"
    check(answered(edition, Path("ann.ipynb"), softmax=body))
    assert "may not be used" in check.said


def test_answers_in_float32_or_with_helpers_of_their_own_pass(edition, check):
    before = ["def square(v):\n    return np.float32(v) ** 2"]
    path = answered(edition, Path("a.ipynb"), before, mean_square="return square(v).mean()")
    assert [key for key, state in check(path).items() if state == "right"] == [("a", "mean_square")]


def test_a_homework_is_not_taken_for_the_lesson_that_shares_a_name(edition, tmp_path, capsys):
    assert main(["check", str(answered(edition, tmp_path / "a.ipynb", **RIGHT))]) == 1
    assert "`check --homework` marks those" in capsys.readouterr().err


def test_a_file_that_answers_could_read_is_refused(file, edition, check, monkeypatch):
    monkeypatch.setattr(command, "readable", lambda: [file.parent.resolve()])
    check(answered(edition, Path("a.ipynb")), status=1)
    assert "Move it to a folder of your own" in check.said


def test_fresh_cases_are_the_same_at_each_marking_and_follow_the_secret_reference(file, tmp_path):
    (tmp_path / "other.py").write_text(file.read_text().replace("secret_e", "hidden_e"))
    drawn = [load(p).tasks["softmax"].cases("fresh") for p in (file, file, tmp_path / "other.py")]
    assert repr(drawn[0]) == repr(drawn[1]) != repr(drawn[2])


def test_a_reworded_question_keeps_its_marks_and_a_renamed_exercise_is_refused(
    file, edition, check
):
    answered(edition, Path("hal.ipynb"), written="Because.")
    check("hal.ipynb")
    edit("marks.csv", "hal", "Why cool", override="1")
    Path("week3.py").write_text(file.read_text().replace("Why would you?", "What for?"))
    assert check("hal.ipynb", "--homework", "week3.py")["hal", "Why cool"] == "read"
    Path("week3.py").write_text(file.read_text().replace("mean_square", "renamed"))
    check("hal.ipynb", "--homework", "week3.py", status=1)
    assert "No student was given the exercise `renamed`" in check.said


def test_an_answer_is_not_blamed_for_a_blank_one_that_it_calls(edition, check):
    body = "softmax(v, 1)\nreturn v @ v / len(v)"
    states = check(answered(edition, Path("a.ipynb"), mean_square=body))
    assert states["a", "mean_square"] == "needs a look"
    assert "It calls `softmax`" in check.said


def test_a_later_attempt_leaves_one_page_and_a_blank_one_is_pointed_out(edition, check):
    answered(edition, Path("class/bo_102_771100_week3.ipynb"), **RIGHT)
    check("class", "--feedback", "pages")
    answered(edition, Path("class/again/bo_102_771200_week3.ipynb"))
    check("class", "--feedback", "pages")
    assert [path.name for path in Path("pages").glob("*.html")] == ["bo_102_771200_feedback.html"]
    row = sheet_rows("marks.csv")["bo (102)", "softmax"]
    assert (row["mark"], "replaced by a later attempt" in row["note"]) == ("", True)


def test_a_sheet_in_another_encoding_says_how_to_save_it(edition, check):
    check(answered(edition, Path("a.ipynb")))
    sheet = Path("marks.csv")
    edit(sheet, "a", "Why cool", comment="Café.")
    sheet.write_bytes(sheet.read_text(encoding="utf-8-sig").encode("cp1252"))
    check("a.ipynb", status=1)
    assert "save it as CSV UTF-8" in check.said
