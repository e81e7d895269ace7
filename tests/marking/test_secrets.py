"""`git add .` stages no solution, name or grade."""

import shutil
import subprocess
from pathlib import Path

import pytest
from homework_tools import RIGHT, SOURCE, answered

from helpers.course.cli import main


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("git"), reason="this needs git on PATH")
@pytest.mark.parametrize("is_a_repository_first", [True, False])
def test_git_stages_only_what_may_be_public(is_a_repository_first):
    def git(*arguments):
        return subprocess.check_output(["git", *arguments], text=True).splitlines()

    if is_a_repository_first:
        git("init", "-q")
    Path(".gitignore").write_text("/class")
    Path("week3.py").write_text(SOURCE)
    Path("book.csv").write_text("Student,ID,Lab (7),Quiz (8)\nPoints Possible,,3,3\nAnn,101,,\n")
    assert main(["homework", "week3.py", "out"]) == 0
    assert main(["export", "out", "--lessons", "01"]) == 0
    assert not Path("out/solved/week3.ipynb").exists()
    answered(Path("out/student/week3.ipynb"), Path("class/ann_101_771101_a.ipynb"), **RIGHT)
    check = ["check", "class", "--homework", "week3.py", "--feedback", "pages"]
    assert main([*check, "--gradebook", "book.csv", "--column", "Lab"]) == 0
    assert main([*check, "--csv", "my [own] marks.csv", "--totals", "out/totals.csv"]) == 0

    git("init", "-q")
    git("add", ".")
    staged = {name for name in git("ls-files") if not name.endswith("course-marks.json")}
    public = {
        "out/student/week3.ipynb",
        *(f"out/slides/01_activations.{x}" for x in ("md", "html")),
    }
    assert staged - public == {".gitignore", "week3.py", "book.csv"}  # the teacher's own files
    assert not any(b"ann" in Path(name).read_bytes() for name in git("ls-files", "*marks.json"))
    assert Path(".gitignore").read_text().startswith("/class")
    assert (Path(".gitignore").read_text() == "/class") == is_a_repository_first
