"""A number that a lesson's prose quotes is one that its run shows."""

import re

import numpy as np
import pytest
from drift import parsed, pictures
from lesson_tools import code_cells, every_lesson, text_of

from helpers.course.refresh import read_notebook
from helpers.files import lesson_path

# Those that no cell shows, for each lesson.
OTHERS = {
    "01": "0.02 0.98 1.5",  # worked by hand
    "04": "0.039975",  # worked by hand
    "05": "0.01554 0.0161 0.03",  # limits of the rate, which follow from the data by algebra
    "06": "9.9",  # a setting
    "07": "0.001 0.03 0.05",  # a nudge, and a made-up example
    "11": "0.23 0.34 0.78",  # the inspector's losses, which test_claims_00_13.py checks
    "13": "1.5",  # a setting
    "14": "0.00001",  # a setting
    "15": "0.881",  # worked in lesson 13
    "16": "0.02 0.06 90% 24% 55% 59%",  # two gaps in a printed table, a round figure, and a paper's
    "18": "0.75",  # a setting
    "22": "95%",  # a setting
    "26": "1.39",  # log 4
    "28": "95%",  # a setting
    "31": "0.58",  # worked by hand
    "32": "95%",  # a setting
}

_NOT_PROSE = re.compile(r"\$\$.*?\$\$|\$.*?\$|```.*?```|`.*?`|\(http.*?\)", re.DOTALL)
_QUOTED = re.compile(r"(?<![\w.])\d+\.\d+%?|(?<![\w.])\d+%")


def shown_numbers(notebook):
    """Return every number that a lesson prints, draws or has in its code."""
    text = " ".join(f"{cell.source} {text_of(cell)}" for cell in code_cells(notebook))
    found = [float(number) for number in re.findall(r"\d+\.?\d*(?:e-?\d+)?", text)]
    for _, plotted in pictures(notebook):
        for series in plotted.values():
            found.extend(parsed(series)[1])
    return np.abs(found)


def unbacked(notebook):
    """Return the decimals and percentages, before the closing questions, that are not shown."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    prose = _NOT_PROSE.sub("", prose.split("## Check your understanding")[0])
    shown = shown_numbers(notebook)
    missing = set()
    for quoted in _QUOTED.findall(prose):
        digits = quoted.removesuffix("%")
        half_a_place = 0.501 * 10.0 ** -len(digits.partition(".")[2])
        candidates = np.concatenate([shown, 100 * shown]) if quoted.endswith("%") else shown
        if np.abs(candidates - float(digits)).min() > half_a_place:
            missing.add(quoted)
    return missing


@every_lesson
def test_each_quoted_number_is_printed_or_drawn(path):
    assert unbacked(read_notebook(path)) == set(OTHERS.get(path.stem.split("_")[0], "").split())


@pytest.mark.parametrize(("old", "new"), [("1.582", "1.437"), ("0.448", "93.7%")])
def test_a_stale_number_is_noticed(old, new):
    notebook = read_notebook(lesson_path(11))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace(old, new)
    assert new in unbacked(notebook)
