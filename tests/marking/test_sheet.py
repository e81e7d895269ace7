"""A second run: late work, regrades, and the teacher's own marks."""

import os
import shutil
from pathlib import Path

import filelock
import pytest
from sheets import edit, rows, save, sheet_rows
from submissions import hand_in

from helpers import outputs
from helpers.course.cli import main
from helpers.marking import command, marker

pytestmark = pytest.mark.thorough  # each marks a class, in a sandbox

SHEET = Path("marking/lessons_01.csv")
ANN, BO, CY = "ann (101)", "bo (102)", "cy (103)"
BOOK = "Student,ID,Lab (7)\nPoints Possible,,30\nAnn Lee,101,\nBo Ray,102,\nCy Wu,103,\n"
SOLVED = {"relu": None, "softmax": None, "sigmoid": None}


@pytest.fixture
def run(capsys):
    def run(path="class", *options, status=0):
        capsys.readouterr()
        views = ["--gradebook", "book.csv", "--totals", "totals.csv", "--feedback", "pages"]
        assert main(["check", path, *views, *options]) == status
        run.said = " ".join("".join(capsys.readouterr()).split())
        return {row["ID"]: row["Lab (7)"] for row in rows("book_marked.csv")[1:]}

    Path("book.csv").write_text(BOOK)
    hand_in(Path("class/ann_101_771101_lab.ipynb"), **SOLVED)
    hand_in(Path("class/bo_102_771102_lab.ipynb"), relu="return abs(z)", softmax=None)
    hand_in(Path("late/cy_LATE_103_771103_lab.ipynb"), relu=None, softmax=None)
    assert run() == {"101": "30.00", "102": "10.00"}
    return run


def test_a_late_student_joins_the_class_in_every_view(run):
    edit(SHEET, BO, "relu", override="0.5", comment="Nearly.")
    shutil.rmtree("pages")
    assert run("late") == {"101": "30.00", "102": "15.00", "103": "20.00"}
    assert [row["total"] for row in rows("totals.csv")] == ["3", "1.5", "2"]
    assert all(name in run.said for name in (ANN, BO, CY))
    assert BO in SHEET.with_suffix(".html").read_text("utf-8")
    bo = Path("pages/bo_102_771102_feedback.html").read_text("utf-8")
    assert all(shown in bo for shown in ("Bo Ray", "1.5 of 3", "Nearly.", "were flipped"))


def test_a_mark_that_is_changed_in_place_stands(run):
    edit(SHEET, BO, "relu", state="right", mark="1")
    for _ in range(2):
        assert run()["102"] == "20.00"
    assert sheet_rows(SHEET)[BO, "relu"]["override"] == "1"
    edit(SHEET, BO, "relu", mark="0.5")
    run(status=1)
    assert "row 6 has the override 1, and its `mark` has been changed to 0.5" in run.said
    edit(SHEET, BO, "relu", mark="1", override="")
    assert run()["102"] == "10.00"


def test_a_bonus_or_penalty_counts_and_a_total_stays_above_zero(run):
    edit(SHEET, ANN, "bonus or penalty", override="0.3")
    edit(SHEET, BO, "bonus or penalty", override="-2")
    assert run() == run() == {"101": "33.00", "102": "0.00"}
    assert sheet_rows(SHEET)[BO, "bonus or penalty"]["override"] == "-2"


def test_the_teachers_order_columns_rows_and_words_are_kept(run):
    words = '=A1, "quoted";\ntwo lines, é'
    edit(SHEET, BO, "relu", override="0,5", comment=words)
    table = [{"marker": f"TA {i}", **row} for i, row in enumerate(reversed(rows(SHEET)))]
    table.append(dict.fromkeys(table[0], "") | {"student": "Average", "mark": "0,7"})
    save(SHEET, table, separator=";")
    assert run("late")["102"] == "15.00"
    after = rows(SHEET, ";")
    for column in ("marker", "student", "exercise", "override", "comment"):
        assert [row[column] for row in after[: len(table)]] == [row[column] for row in table]
    assert sheet_rows(SHEET, ";")[BO, "relu"]["mark"] == "0,5"


def test_names_that_a_spreadsheet_turned_into_numbers_are_put_back(tmp_path):
    for name in ("007", "20261234567890"):
        hand_in(tmp_path / "class" / name / "lab.ipynb")
    assert main(["check", "class"]) == 0
    edit(SHEET, "007", "relu", override="1")
    table = rows(SHEET)
    save(SHEET, [row | {"student": f"{float(row['student']):g}"} for row in table])
    lines = SHEET.read_text("utf-8-sig").splitlines()
    SHEET.write_text("\n".join([*lines[1:], lines[0]]), "utf-8")  # the header was sorted too
    assert main(["check", "class"]) == 0
    assert [row["student"] for row in rows(SHEET)] == [row["student"] for row in table]
    assert sheet_rows(SHEET)["007", "relu"]["mark"] == "1"


def test_a_resubmission_reopens_a_decision_and_the_old_download_does_not_undo_it(run):
    edit(SHEET, BO, "relu", override="0.5", comment="About the first try.")
    hand_in(Path("again/bo_102_779999_lab.ipynb"), relu=None, softmax=None)
    assert "102" not in run("again")
    assert (
        "You gave 0.5 when it was out of 1, and the answer" in sheet_rows(SHEET)[BO, "relu"]["note"]
    )
    (page,) = Path("pages").glob("bo_*")
    assert "provisional" in page.read_text("utf-8")
    assert "first try" not in page.read_text("utf-8")
    edit(SHEET, BO, "relu", override="")
    assert run("class")["102"] == "20.00"
    assert "the work from again still counts" in run.said


def test_with_no_order_of_attempts_the_last_new_one_counts():
    def relu_after(path):
        assert main(["check", path]) == 0
        return sheet_rows(SHEET)["ann", "relu"]["mark"]

    hand_in(Path("first/ann.ipynb"), relu="return z")
    hand_in(Path("second/ann.ipynb"), relu=None)
    assert [relu_after(path) for path in ("first", "second", "first")] == ["0", "1", "1"]
    hand_in(Path("second/ann.ipynb"), relu="return z")
    assert relu_after("second") == "0"


def test_a_late_student_with_fewer_lessons_joins_the_same_sheet(capsys):
    hand_in(Path("class/ann/lab 1.ipynb"), relu=None)
    hand_in(Path("class/ann/lab 2.ipynb"), 2, as_column=None)
    hand_in(Path("late/bo.ipynb"), relu=None)
    hand_in(Path("again/ann.ipynb"), **SOLVED)
    hand_in(Path("more/cy/lab 1.ipynb"), 2)
    hand_in(Path("more/cy/lab 2.ipynb"), 3)
    assert main(["check", "class"]) == 0
    assert main(["check", "late"]) == 1
    assert "not clear whether it belongs" in capsys.readouterr().err
    for path in ("late", "again"):
        assert main(["check", path, "--lessons", "01", "02", "--totals", "totals.csv"]) == 0
    assert [(row["total"], row["out of"]) for row in rows("totals.csv")] == [("4", "7"), ("1", "7")]
    assert main(["check", "more", "--lessons", "03", "--csv", "marking/lessons_01_02.csv"]) == 1
    assert "the sheet of another assignment" in capsys.readouterr().err


def test_a_sheet_belongs_to_its_column_of_the_gradebook(capsys):
    def grades(path, column, *options, status=0):
        assert (
            main(["check", path, "--gradebook", "book.csv", "--column", column, *options]) == status
        )
        return status or [list(row.values())[1:] for row in rows("book_marked.csv")[1:]]

    book = "Student,ID,Lab (7),Quiz (8),Test (9)\nPoints Possible,,7,4,3\nAnn,101,,,\nBo,102,,,\n"
    Path("book.csv").write_text(book)
    hand_in(Path("lab/ann_101_771101_a.ipynb"), relu=None)
    hand_in(Path("lab/ann_101_771102_b.ipynb"), 2, as_column=None)
    hand_in(Path("second/bo_102_771103_b.ipynb"), 2, as_column=None)
    assert grades("lab", "Lab") == [["101", "2.00"]]
    assert grades("second", "Quiz") == [["102", "1.00"]]
    assert grades("second", "Lab") == [["101", "2.00"], ["102", "1.00"]]  # as late work
    grades("second", "Test", "--csv", "marking/lessons_02.csv", status=1)
    assert "has been entered in another column" in capsys.readouterr().err
    assert grades("second", "Test") == [["102", "0.75"]]
    assert Path("marking/lessons_02_Test.csv").exists()
    hand_in(Path("third/bo_102_771104_c.ipynb"), 3)
    grades("third", "Quiz", status=1)
    assert "the sheet of another assignment" in capsys.readouterr().err


def test_work_that_is_sent_again_as_a_pdf_is_undecided(run):
    Path("again").mkdir()
    Path("again/bo_LATE_102_779999_corrected.pdf").touch()
    for path in ("again", "again", "class"):
        assert run(path) == {"101": "30.00"}
    assert "corrected.pdf is not a notebook" in sheet_rows(SHEET)[BO, "softmax"]["note"]


def test_deleting_all_of_a_students_rows_removes_them_and_deleting_some_does_not(run):
    run("late")
    kept = [r for r in rows(SHEET) if r["student"] != BO and r["exercise"] != "softmax"]
    save(SHEET, kept)
    assert run("late") == {"101": "30.00", "103": "20.00"}
    assert f"so they are left out {BO}" in run.said
    assert not list(Path("pages").glob("bo_*"))


def test_saving_an_older_copy_over_the_sheet_loses_no_late_student(run):
    still_open = SHEET.read_bytes()
    run("late")
    SHEET.write_bytes(still_open)
    edit(SHEET, BO, "relu", override="0.5")
    assert run("class") == {"101": "30.00", "102": "15.00", "103": "20.00"}


def test_a_sheet_without_its_record_keeps_every_mark_and_decision(run):
    edit(SHEET, BO, "relu", override="0.5")
    run()
    shutil.copy(SHEET, "copy.csv")
    for path in ("late", "class"):
        assert run(path, "--csv", "copy.csv") == {"101": "30.00", "102": "15.00", "103": "20.00"}


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"override": "half"}, "row 6 has the override 'half'"),
        ({"override": "-1"}, "from 0 to 1"),
        ({"mark": "01-May"}, "row 6 has the mark '01-May'"),
        ({"id": "x"}, "row 6 has an `id`"),
    ],
)
def test_a_cell_that_cannot_be_understood_stops_the_run_first(run, monkeypatch, cells, said):
    edit(SHEET, BO, "relu", **cells)
    before = SHEET.read_bytes()
    monkeypatch.setattr(command, "mark_students", lambda *_: pytest.fail("marking began"))
    run(status=1)
    assert said in run.said
    assert SHEET.read_bytes() == before


@pytest.mark.parametrize("stopped_at", range(7))
def test_a_run_that_is_stopped_at_any_file_loses_nothing(run, monkeypatch, stopped_at):
    edit(SHEET, BO, "relu", override="0.5")
    real, saved = outputs.save, []

    def save_or_stop(*arguments):
        if len(saved) == stopped_at:
            raise KeyboardInterrupt
        saved.append(real(*arguments))

    with monkeypatch.context() as patch:
        patch.setattr(outputs, "save", save_or_stop)
        run("late", status=130)
    assert run("late") == {"101": "30.00", "102": "15.00", "103": "20.00"}


def test_what_the_teacher_saves_during_a_run_is_kept(run, monkeypatch):
    def meanwhile(*arguments):
        edit(SHEET, BO, "relu", override="1")
        return marker.mark_students(*arguments)

    monkeypatch.setattr(command, "mark_students", meanwhile)
    assert run("late")["102"] == "20.00"


def test_a_second_run_at_the_same_time_is_refused(run):
    with filelock.FileLock(SHEET.with_name(f".{SHEET.name}.lock")):
        run(status=1)
    assert "Another run of `check`" in run.said


def test_only_answers_that_changed_are_run_again(run, monkeypatch):
    real, tried = marker.mark_answer, []

    def mark_answer(exam, script, *rest):
        tried.append(script.exercise)
        return real(exam, script, *rest)

    monkeypatch.setattr(marker, "mark_answer", mark_answer)
    hand_in(Path("class/bo_102_771102_lab.ipynb"), relu="return z * (z > 0)", softmax=None)
    assert run()["102"] == "20.00"
    assert tried == ["relu"]


def test_the_report_opens_with_what_is_undecided_and_stays_short(capsys):
    bodies = ["return (", "return abs(z)", "return open('mine.txt')", None]
    book = ["Student,ID,Lab (7)", "Points Possible,,3"]
    for n in range(200):
        hand_in(Path(f"class/student_{1000 + n}_{770000 + n}_lab.ipynb"), relu=bodies[n % 4])
        Path(f"class/student_{1000 + n}_{880000 + n}_notes.txt").touch()
        book.append(f"Student,{1030 + n},2")
    Path("book.csv").write_text("\n".join(book))
    assert main(["check", "class", "--gradebook", "book.csv"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("Undecided: 100 rows, for 100 of 200 students")
    assert lines[2] == "The answer's cell is not valid Python (50)"
    assert len(lines) < 80
    assert "student (1199): student_1199" in SHEET.with_suffix(".html").read_text("utf-8")


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
def test_no_output_is_more_readable_than_its_source(run):
    written = [SHEET, SHEET.with_suffix(".html"), Path("book_marked.csv"), Path("totals.csv")]
    written += [*Path("pages").glob("*.html"), *Path("marking").glob("*.json")]
    assert {path.stat().st_mode & 0o777 for path in written} == {0o600}
    for source in ("book.csv", "class"):
        Path(source).chmod(0o755)
    Path("book_marked.csv").chmod(0o644)
    run()
    assert Path("book_marked.csv").stat().st_mode & 0o777 == 0o644
    Path("book.csv").chmod(0o600)
    run()
    assert Path("book_marked.csv").stat().st_mode & 0o777 == 0o600
