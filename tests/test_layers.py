"""Imports run one way, and a name means one thing."""

import ast
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import helpers

PACKAGE = Path(helpers.__file__).parent
MAY_IMPORT = {
    "maths": set(),
    "formats": {"maths", "files"},
    "cells": {"lessons"},
    "kernel": {"cells", "notes", "files", "tensors"},
    "embeddings": {"maths", "formats", "files"},
    "language": {"maths", "formats", "downloads", "files"},
    "trainer": {"maths", "embeddings", "cores", "memory"},
    "drawing": {"maths", "formats", "embeddings", "kernel", "notes", "files"},
    "figures": {"maths", "formats", "embeddings", "language", "drawing", "lessons", "kernel"}
    | {"notes", "files"},
    "lessons": {"maths"},
    "exercises": {"maths", "cells", "lessons", "kernel", "notes", "memory", "tensors"},
    "slides": {"files", "formulas", "colouring"},
    "homework": {"exercises", "lessons", "cells", "maths", "tensors"},
    "marking": {"formats", "homework", "exercises", "lessons", "kernel", "cores", "notes", "files"}
    | {"cells", "outputs", "maths", "formulas", "colouring"},
    "course": {"slides", "marking", "homework", "exercises", "lessons", "language", "kernel"}
    | {"cells", "notes", "files", "outputs"},
}


def imports(paths):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below(layer):
    used = {name[1] for name in imports((PACKAGE / layer).rglob("*.py")) if name[0] == "helpers"}
    assert used - {layer} <= MAY_IMPORT[layer]


@pytest.mark.parametrize(
    ("pattern", "allowed"), [("maths/*.py", {"numpy", "helpers"}), ("course/launcher.py", set())]
)
def test_libraries(pattern, allowed):
    assert {name[0] for name in imports(PACKAGE.glob(pattern))} - sys.stdlib_module_names == allowed


def test_the_checker_loads_no_heavy_library():
    code = (
        "import sys, helpers.exercises; helpers.lessons.catalogue.by_name()\n"
        "print({'scipy', 'pandas', 'matplotlib', 'torch'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_no_two_modules_have_one_name():
    """But a lesson's short name is used wherever that lesson has a file of its own."""
    places = defaultdict(set)
    for path in PACKAGE.rglob("[!_]*.py"):
        is_a_lessons = path.parent.name in ("maths", "figures", "lessons")
        places[path.stem].add("a lesson" if is_a_lessons else path.parent.name)
    assert {name: found for name, found in places.items() if len(found) > 1} == {}


def test_no_two_classes_have_one_name():
    names = Counter()
    for path in PACKAGE.rglob("*.py"):
        body = ast.parse(path.read_text(encoding="utf-8")).body
        names.update(node.name for node in body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
