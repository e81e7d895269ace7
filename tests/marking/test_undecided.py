"""A 0 is sure only if the answer ran and was wrong, or if nothing was attempted anywhere."""

import json
from pathlib import Path

import pytest
from submissions import answer, hand_in

pytestmark = pytest.mark.thorough  # each marks a class, in a sandbox

BLANK = "raise NotImplementedError"
# For each: relu's body, cells after the imports, cells at the end, and the mark.
NOTEBOOKS = {
    "another name": (BLANK, [], ["def rectify(z):\n    return z.clip(0)"], ""),
    "a lambda": (BLANK, [], ["rectify = lambda z: z.clip(0)"], ""),
    "commented out": ("# return z.clip(0)\npass", [], [], ""),
    "in a cell that cannot run": (BLANK, [], ["def rectify(z)\n    return z.clip(0)"], ""),
    "beside another answer": (BLANK, [], [f"def f(z):\n    return z\n{answer('softmax')}"], ""),
    "a helper that cannot run": ("return low(z)", ["def low(z):\n    return z.clip(0"], [], ""),
    "input in a cell above": ("return z.clip(debug)", ["debug = input()"], [], ""),
    "input in the answer": ("return z.clip(int(input()))", [], [], ""),
    "a name of the lesson reused": ("return np.maximum(z, 0)", ["np = 3"], [], ""),
    "scratch work": (BLANK, ["x = np.ones(3)\nprint(relu)", 'hint("relu")'], [], "0"),
    "the course's, imported": (BLANK, [], ["from helpers.maths.activations import relu"], "0"),
    "only pass": ("pass", [], [], "0"),
    "another answer's helper": (
        BLANK,
        ["def e(z):\n    return np.exp(z - z.max())"],
        [answer("softmax", "return e(z) / e(z).sum()")],
        "0",
    ),
    "a name that is nowhere": ("return maximum(z, 0)", [], [], "0"),
    "wrong before it hangs": ("while z.size > 5:\n    pass\nreturn z + 1", [], [], "0"),
}


def test_each_notebook_is_sure_or_undecided(check):
    for number, (body, before, after, _) in enumerate(NOTEBOOKS.values()):
        hand_in(Path(f"class/s{number}x.ipynb"), before=before, after=after, relu=body)
    check("class")
    marks = {row["student"]: row["mark"] for row in check.rows if row["exercise"] == "relu"}
    found = {name: marks[f"s{number}x"] for number, name in enumerate(NOTEBOOKS)}
    assert found == {name: notebook[-1] for name, notebook in NOTEBOOKS.items()}


def test_a_statement_in_the_answers_own_cell_is_like_one_in_any_other(check):
    cell = "debug = input()\n" + answer("relu", "if debug:\n    print(z)\nreturn z.clip(0)")
    assert check(hand_in(Path("ann.ipynb"), after=[cell]))["ann", "relu"] == "needs a look"
    assert "`debug = input()` failed" in check.rows[0]["note"]


def test_lines_that_were_never_indented_are_shown_to_the_teacher(check):
    path = hand_in(Path("ann.ipynb"), relu=f"{BLANK}\nout = np.maximum(z, 0)")
    path.write_text(path.read_text().replace("    out = ", "out = "))
    assert check(path)["ann", "relu"] == "needs a look"
    assert "maximum" in Path("marks.html").read_text("utf-8")


def test_a_blank_is_sure_only_if_no_other_file_could_hold_the_work(check):
    for student in ("ann", "bob", "cy"):
        hand_in(Path(f"class/{student}/a.ipynb"), relu=None)
    Path("class/bob/answers.pdf").touch()
    Path("class/cy/data.txt").touch()
    hand_in(Path("class/dee/a.ipynb"), 3)
    check("class", "--lessons", "01", "02")
    marks = {(row["student"], row["exercise"]): row["mark"] for row in check.rows}
    for exercise in ("softmax", "as_column"):
        assert [marks[who, exercise] for who in ("ann", "bob", "cy", "dee")] == ["0", "", "0", ""]
    assert marks["bob", "relu"] == "1"


def test_a_damaged_output_costs_no_answer(check):
    path = hand_in(Path("ann.ipynb"), relu="return z.clip(0)  # \ud83d")
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["outputs"] = [3, {"data": {"text/plain": 4}}]
    path.write_text(json.dumps(notebook))
    assert check(path, "--feedback", "pages")["ann", "relu"] == "right"
