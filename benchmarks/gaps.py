"""Look for wrong answers that an exercise's cases would pass.

Each reference is edited in many small ways. An edited one that passes the cases is then tried on
the calls that its lesson really makes, and on wider random inputs. If it differs from the reference
there, it is printed: either the exercise needs another case, or the input is one that it rules out.
"""

import argparse
import ast
import contextlib
import copy
import io
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from helpers.course.refresh import read_notebook
from helpers.exercises.checker import judge
from helpers.exercises.digests import digest
from helpers.exercises.key import Key, cases_of
from helpers.exercises.mistakes import slips
from helpers.exercises.mistakes.edits import Edit, Slip, edits_of
from helpers.exercises.mistakes.edits.patterns import Subject
from helpers.exercises.mistakes.edits.programs import Program
from helpers.exercises.mistakes.patches import model_namespace, model_text
from helpers.exercises.running import Outcome, TooSlow, run
from helpers.exercises.showing import on_one_line
from helpers.files import shipped
from helpers.kernel.threads import use_one_thread
from helpers.lessons import catalogue
from helpers.lessons.spec import Case, Exercise, Function, Lesson
from helpers.tensors import as_arrays

_CALLS_KEPT = 12
_MOST_STEPS = 200_000
_SEEDS = range(1, 30)
# Edits that no slip makes: limits, and assumptions that a tidy case would not show.
_LIMITS = Slip(
    "a limit",
    "",
    makes=[
        *(f"value -> np.clip(value, -{most}, {most})" for most in (50, 1000)),
        *("value -> np.abs(value)", "value -> np.round(value, 4)", "value -> np.sort(value)"),
        *("value -> value[:20]", "value -> np.squeeze(value)", "value -> np.unique(value)"),
        *("value -> value.lower()", "value -> value.strip()"),
        "value -> [part for part in value if str(part).strip()]",
        "value -> list(dict.fromkeys(value))",
    ],
)
_WIDENINGS: dict[str, Callable[[Any], Any]] = {
    "as drawn": lambda array: array,
    "rounded": np.round,
    "times 30": lambda array: array * 30,
    "times 3000": lambda array: array * 3000,
}


def calls_in(lesson: Lesson) -> dict[str, list[Case]]:
    """Run a lesson, and return the first few calls that it makes of each exercise."""
    calls: dict[str, list[Case]] = defaultdict(list)

    def exercise(name: str) -> Callable[[Function], Function]:
        def recorded(*arguments: Any, **keywords: Any) -> Any:
            if len(calls[name]) < _CALLS_KEPT and not keywords:
                calls[name].append(copy.deepcopy(as_arrays(arguments)))
            return catalogue.by_name()[name].reference(*arguments, **keywords)

        return lambda _: recorded

    names: dict[str, Any] = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        for cell in read_notebook(shipped("notebooks") / f"{lesson.stem}.ipynb").cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
                names["exercise"] = exercise
    return calls


def edits_that_pass(spec: Exercise) -> Iterator[Edit]:
    key, program = Key(spec, 0), Program.read(model_text(spec), model_namespace(spec))
    assert program
    subject = Subject(program, run(spec, program.function(), key.cases[0]).variables)
    seen = {program.text}
    for slip in [*slips.OMISSIONS, *slips.POSSIBLE, _LIMITS]:
        for edit in edits_of(slip, [*slip.makes, *slip.mends], subject):
            if edit.program.text not in seen:
                seen.add(edit.program.text)
                with contextlib.suppress(Exception):  # an edit may make nonsense
                    if _passes(key, edit.program.function()):
                        yield edit


def _passes(key: Key, function: Function) -> bool:
    def outcome_at(i: int) -> Outcome:
        return replace(run(key.spec, function, key.cases[i], _MOST_STEPS), borrowed=False)

    return judge(key, outcome_at).state == "right"


def wider_cases(spec: Exercise) -> Iterator[tuple[str, Case]]:
    for seed in _SEEDS:
        for case in cases_of(replace(spec, extremes=()), seed):
            for name, widen in _WIDENINGS.items() if seed < 4 else [("as drawn", np.copy)]:
                yield name, tuple(widen(a) if _is_free(a) else a for a in case)


def _is_free(value: Any) -> bool:
    """Say whether it is an array of any floats, and not of probabilities or of unit vectors."""
    if not (isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size):
        return False
    are_shares = value.ndim > 0 and value.min() >= 0 and value.max() <= 1
    return not (are_shares or np.allclose(np.sum(value**2, axis=-1 if value.ndim else None), 1))


def _in_doubles(case: Case) -> Case:
    """In float32, merely regrouping a sum would count as a difference."""
    return tuple(a.astype(float) if getattr(a, "dtype", None) == np.float32 else a for a in case)


def gaps(spec: Exercise, calls: list[Case]) -> Iterator[str]:
    tried = [*(("the lesson's", _in_doubles(case)) for case in calls), *wider_cases(spec)]
    key = Key(replace(spec, cases=lambda _: [case for _, case in tried], extremes=()), 0)
    # An input on which the reference fails, or gives another result each time, shows nothing.
    allowed = [
        i
        for i, outcome in enumerate(key.expected)
        if not outcome.error
        and np.isfinite(digest(outcome.result).numbers).all()
        and not key.difference(run(spec, spec.reference, key.cases[i]).result, i)
    ]
    unedited = [line.strip() for line in ast.unparse(ast.parse(model_text(spec))).split("\n")]
    for edit in edits_that_pass(spec):
        function = edit.program.function()
        for i in allowed:
            outcome = run(spec, function, key.cases[i])
            if isinstance(outcome.error, TooSlow):
                continue
            if outcome.error or key.difference(outcome.result, i):
                lines = [line.text.strip() for line in edit.program.lines]
                new = " | ".join(line for line in lines if line not in unedited) or "(lines moved)"
                given = ", ".join(on_one_line(argument, 25) for argument in key.cases[i])
                yield f"{spec.name} [{tried[i][0]}] {new}    on {given}"
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", metavar="NN", help="only these")
    chosen = parser.parse_args().lessons
    use_one_thread()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for lesson in catalogue.lessons():
            if lesson.number in chosen or not chosen:
                calls = calls_in(lesson)
                for spec in lesson.exercises:
                    # A whole program has no one right result, and a class cannot be edited.
                    if spec.examine or isinstance(spec.reference, type):
                        continue
                    for gap in gaps(spec, calls[spec.name]):
                        print(gap, flush=True)


if __name__ == "__main__":
    main()
