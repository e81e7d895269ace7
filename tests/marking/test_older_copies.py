"""A lesson that has gained an exercise marks older copies as it did before."""

import json
from pathlib import Path

import pytest
from sheets import rows
from submissions import hand_in

from helpers.course.cli import main
from helpers.course.progress import progress

pytestmark = pytest.mark.thorough  # each marks a class, in a sandbox

OLD_ANSWERS = dict.fromkeys(["cbow_forward", "cbow_gradients", "update_rows"])


def older_copy(path):
    """Save lesson 11, fully answered, as it was before it had `cbow_training`."""
    notebook = json.loads(hand_in(path, 11, **OLD_ANSWERS).read_bytes())
    cells = notebook["cells"]
    notebook["cells"] = [cell for cell in cells if "cbow_training" not in "".join(cell["source"])]
    assert len(notebook["cells"]) < len(cells)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def test_a_class_with_older_copies_keeps_full_marks(check):
    older_copy(Path("class/ann/11.ipynb"))
    older_copy(Path("class/bob/11.ipynb"))
    states = check("class")
    assert len(states) == 6
    assert set(states.values()) == {"right"}
    assert "cbow_training" in check.said.out.partition("Not counted")[2]


def test_in_a_mixed_class_the_teacher_decides(check):
    older_copy(Path("class/ann/11.ipynb"))
    hand_in(Path("class/bob/11.ipynb"), 11, **OLD_ANSWERS)
    hand_in(Path("class/cy/11.ipynb"), 11, cbow_training=None)
    states = check("class")
    found = [states[student, "cbow_training"] for student in ("ann", "bob", "cy")]
    assert found == ["needs a look", "not attempted", "right"]


def exercises_of(student):
    return {row["exercise"] for row in rows(Path("marks.csv")) if row["student"] == student}


def test_a_late_newer_copy_does_not_add_the_exercise_to_a_sheet():
    older_copy(Path("class/ann/11.ipynb"))
    assert main(["check", "class", "--csv", "marks.csv"]) == 0
    before = exercises_of("ann")
    hand_in(Path("class/bob/11.ipynb"), 11, cbow_training=None, **OLD_ANSWERS)
    assert main(["check", "class", "--csv", "marks.csv"]) == 0
    assert exercises_of("ann") == exercises_of("bob") == before


def test_a_late_older_copy_does_not_take_the_exercise_out_of_a_sheet():
    hand_in(Path("first/ann.ipynb"), 11, cbow_training=None)
    older_copy(Path("late/bob.ipynb"))
    for download in ("first", "late"):
        assert main(["check", download, "--csv", "marks.csv"]) == 0
    found = [row for row in rows(Path("marks.csv")) if row["exercise"] == "cbow_training"]
    assert [(row["student"], row["mark"]) for row in found] == [("ann", "1"), ("bob", "")]


def test_a_reader_s_progress_counts_what_their_copy_has(capsys):
    older_copy(Path("mine/11_word2vec_cbow.ipynb"))
    progress("mine")
    assert "3 of 3 exercises have passed" in capsys.readouterr().out
