"""What each release promised. The files in its folder were written by it, and never change.

documented.txt       the signatures in its docs
used_by_lessons.txt  every name that its lessons use, called as they call it
answers.json         its solution to each exercise

0.1.0 also has
record.json          the .word2vec-course.json that its `copy` wrote
10_*.ipynb.json      its lesson 10, answered and run, without the pictures

test_homework.py opens the homework of 0.2.0, and tests/formats/test_npz.py a vector file.
"""

import ast
import inspect
import json
import pkgutil
import shutil
from pathlib import Path

import pytest
from lesson_tools import code_cells, text_of

import helpers
from helpers.course.cli import main
from helpers.course.refresh import execute, read_notebook
from helpers.files import lesson_paths
from helpers.lessons import catalogue

RELEASES = [Path(__file__).with_name(version) for version in ("0.1.0", "0.2.0")]
FIRST = RELEASES[0]
ANSWERED = FIRST / "10_cbow_backprop.ipynb.json"


def lines(name):
    texts = [(release / name).read_text(encoding="utf-8") for release in RELEASES]
    return sorted(set("".join(texts).splitlines()))


@pytest.mark.parametrize("line", lines("documented.txt"), ids=lambda line: line.split("(")[0])
def test_a_documented_function_keeps_its_arguments_and_defaults(line):
    name, _, parameters = line.partition("(")
    then = inspect.signature(eval(f"lambda {parameters[:-1]}: None"))
    now = inspect.signature(pkgutil.resolve_name(name))
    for place, old in enumerate(then.parameters.values()):
        new = now.parameters[old.name]
        assert new.kind == old.kind
        assert old.default in (old.empty, new.default)  # a needed argument may become optional
        is_by_name = old.kind in (old.KEYWORD_ONLY, old.VAR_KEYWORD)
        assert is_by_name or list(now.parameters)[place] == old.name
    now.bind(**{n: p for n, p in then.parameters.items() if p.kind != p.VAR_KEYWORD})


def test_whatever_its_lessons_use_can_still_be_called_as_they_call_it():
    for line in lines("used_by_lessons.txt"):
        used = pkgutil.resolve_name(line.partition("(")[0])
        if isinstance(call := ast.parse(line, mode="eval").body, ast.Call):
            inspect.signature(used).bind(*call.args, **{k.arg: None for k in call.keywords})


def test_results_keep_their_fields():
    corpus = helpers.Corpus.from_sentences(helpers.datasets.toy_sentences(), 1)
    vectors = helpers.train(corpus, dim=4, epochs=1, subwords=(3, 4), progress=False)
    ready = helpers.datasets.wikipedia_vectors()
    for result, fields in [
        (corpus, "words counts tokens"),
        (vectors, "words matrix counts settings losses subwords"),
        (vectors.settings, "model dim window negatives subsample epochs subwords seed threads"),
        (vectors.subwords, "matrix"),
        (helpers.score_similarity(ready), "spearman asked total pairs cosines"),
        (
            helpers.score_analogies(ready, top=2000),
            "correct asked total accuracy sections semantic syntactic questions right",
        ),
    ]:
        assert set(fields.split()) <= set(dir(result))


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
@pytest.mark.thorough
def test_its_answers_still_earn_their_marks(tmp_path, release):
    solutions = json.loads((release / "answers.json").read_bytes())
    for lesson, answers in solutions.items():
        assert set(answers) <= {spec.name for spec in catalogue.by_lesson()[lesson]}
        cells = json.loads(next(p for p in lesson_paths() if p.stem == lesson).read_bytes())[
            "cells"
        ]
        cells += [{"cell_type": "code", "source": source} for source in answers.values()]
        (tmp_path / f"{lesson}.ipynb").write_text(json.dumps({"cells": cells}), encoding="utf-8")
    marks = tmp_path / "marks.csv"
    assert main(["check", str(tmp_path), "--csv", str(marks)]) == 0
    table = marks.read_text(encoding="utf-8-sig")
    names = [name for answers in solutions.values() for name in answers]
    assert [name for name in names if f",{name},right,1" not in table] == []


def test_an_answered_notebook_runs_as_it_did(tmp_path):
    saved, notebook = read_notebook(ANSWERED), read_notebook(ANSWERED)
    execute(notebook, tmp_path)
    assert list(map(text_of, code_cells(notebook))) == list(map(text_of, code_cells(saved)))


def test_a_folder_that_it_handed_out_keeps_its_answers_and_its_record(tmp_path):
    shutil.copy(FIRST / "record.json", tmp_path / ".word2vec-course.json")
    answered = shutil.copy(ANSWERED, tmp_path / "10_cbow_backprop.ipynb")
    record = json.loads((FIRST / "record.json").read_bytes())
    assert main(["copy", str(tmp_path)]) == 0
    assert Path(answered).read_bytes() == ANSWERED.read_bytes()
    assert (tmp_path / "10_cbow_backprop_new.ipynb").exists()
    assert not (tmp_path / "01_activations.ipynb").exists()  # the record shows that it was deleted
    assert main(["copy", str(tmp_path), "--lessons", "all"]) == 0
    assert Path(answered).read_bytes() == ANSWERED.read_bytes()
    assert record.keys() <= {path.name for path in tmp_path.iterdir()}
    assert main(["check", str(answered), "--lessons", "10"]) == 0
    assert main(["export", str(tmp_path / "editions"), "--lessons", "01"]) == 0
