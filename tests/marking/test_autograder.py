"""Gradescope's autograder. `.ci/gradescope` runs its two scripts, on a system of their own."""

import io
import json
import os
import zipfile
from pathlib import Path

import pytest
import six_students

from helpers.course.autograder_zip import autograder_zip
from helpers.course.cli import main
from helpers.homework.loading import load
from helpers.marking import autograder
from helpers.marking.processes import Workers

pytestmark = pytest.mark.thorough  # each marks a class, in a sandbox


@pytest.fixture(scope="module")
def content():
    return autograder_zip(load(six_students.FILE), six_students.FILE)


@pytest.fixture
def top(content, tmp_path):
    """Gradescope's `/autograder`, with nothing submitted yet."""
    top = tmp_path / "autograder"
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        wanted = [name for name in archive.namelist() if name.startswith("homework/")]
        archive.extractall(top / "source", wanted)
    (top / "results").mkdir()
    return top


@pytest.fixture
def as_check_does(monkeypatch):
    """Confine answers by Landlock alone, since a test may not be root."""
    monkeypatch.setattr(autograder, "Workers", lambda sandboxed, as_strangers: Workers(sandboxed))


def results_of(top):
    autograder.mark_submission(top)
    return json.loads((top / "results" / "results.json").read_bytes())


def test_the_zip_has_what_the_specification_asks_for(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
        assert {"helpers/marking/autograder.py", "homework/market_town.txt"} <= {
            *archive.namelist()
        }
        assert b"numpy" in archive.read("requirements.txt")
        assert b"jupyterlab" not in archive.read("requirements.txt")


@pytest.mark.usefixtures("as_check_does")
def test_six_students_get_what_check_gives_them(top, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    six_students.write_class(Path("class"), autograder=top)
    assert main(["check", "class", "--homework", str(six_students.FILE), "--csv", "m.csv"]) == 0
    Path("results").mkdir()
    seen_at_once = {}
    for student in six_students.SCORES:
        Path("class", student).rename(top / "submission")
        results = results_of(top)
        (top / "submission").rename(Path("class", student))
        Path("results", f"{student}.json").write_text(json.dumps(results))
        visible = [test for test in results["tests"] if test["visibility"] == "visible"]
        seen_at_once[student] = json.dumps([results["output"], visible])
    six_students.compare(Path("results"), "m.csv")

    assert "the strengths are left out" in seen_at_once["bo"]
    assert "the exponentials overflow" in seen_at_once["cy"]
    assert "1800" not in seen_at_once["cy"]  # of a hidden case
    assert "1800" in Path("results/cy.json").read_text()
    assert "of the 12 nouns are nearest their kind" in seen_at_once["di"]
    assert "cooccurrence_matrix: left to the staff" in seen_at_once["ed"]
    assert "A map: left to the staff" in seen_at_once["ann"]


@pytest.mark.usefixtures("as_check_does")
def test_a_pdf_is_left_to_the_staff(top):
    (top / "submission").mkdir()
    (top / "submission" / "answers.pdf").write_bytes(b"%PDF")
    results = results_of(top)
    assert results["score"] == 0
    assert "answers.pdf" in results["output"]
    assert all("left to the staff" in t["name"] or "status" in t for t in results["tests"])


@pytest.mark.skipif(os.name != "posix", reason="Gradescope runs Linux")
def test_with_no_guard_there_is_no_score(top, monkeypatch):
    monkeypatch.setattr(autograder, "Workers", lambda sandboxed, as_strangers: Workers(False))
    (top / "results" / "results.json").write_text('{"score": 26}')
    with pytest.raises(OSError, match=r"Nothing was marked.*read .*homework_5.*write in .*results"):
        autograder.mark_submission(top)
    assert not (top / "results" / "results.json").exists()
