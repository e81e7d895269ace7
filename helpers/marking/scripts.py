"""Running one answer, after what it depends on, and judging it. This runs a student's code."""

import __future__

import ast
import linecache
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from helpers.exercises.checker import Verdict, check
from helpers.exercises.feedback import feedback, named, what_happened
from helpers.exercises.forbidden import forbidden_used, ruled_out
from helpers.exercises.namespace import isolated
from helpers.exercises.running import TooSlow, run
from helpers.exercises.source import takes_the_shortcut, works_in_singles
from helpers.homework.records import Record, replayed
from helpers.homework.values import encoded
from helpers.kernel.names import root_name
from helpers.lessons import catalogue
from helpers.lessons.spec import Exercise, Function
from helpers.marking.marks import Mark

# These tell of the place where the code is running, and may not have happened in the notebook.
_OF_THE_PLACE = (ImportError, OSError)
_ONLY_IN_A_KERNEL = {"get_ipython", "In", "Out", "_", "__"}


@dataclass(frozen=True)
class Step:
    """A cell's statement. For another answer, `reference` names the exercise to use instead."""

    cell: str
    index: int
    reference: str = ""


@dataclass(frozen=True)
class Script:
    """Steps to take in order, after which `function` names the answer, whose cell is `code`.

    set_somewhere: names that the notebook seems to set, in a way that no step could be made of.
    said_to_pass: the notebook's saved output says so. That earns no mark, only a second look.
    """

    exercise: str
    function: str
    steps: list[Step]
    code: str
    lazy_annotations: bool = False
    set_somewhere: list[str] | None = None
    said_to_pass: bool = False
    is_decorated: bool = True


def without_exercise(node: ast.stmt) -> ast.stmt:
    if isinstance(node, ast.FunctionDef):
        node.decorator_list = [d for d in node.decorator_list if root_name(d) != "exercise"]
    return node


def mark_script(
    script: Script,
    so_far: Callable[[Mark | None], None],
    *,
    seed: int = 0,
    records: Sequence[Record] = (),
    questions: Record | None = None,
) -> Mark:
    """`so_far` is told what to give if this never returns: None if the answer is to blame.

    A lesson's fresh cases come from `seed`. A homework has `records`, without fresh cases and with
    them, or else `questions`, which the answer is only run on.
    """
    names: dict[str, Any] = {"__name__": "__main__", "display": lambda *_, **__: None}
    for number, step in enumerate(script.steps):
        node = without_exercise(ast.parse(step.cell).body[step.index])
        line = step.cell.split("\n")[node.lineno - 1].strip()[:80]
        so_far(Mark("needs a look", f"It depends on `{line}`, which did not finish."))
        if getattr(names.get("exercise"), "__module__", "").startswith("helpers."):
            names["exercise"] = lambda given: given if callable(given) else lambda answer: answer
        try:
            take_step(step, node, f"cell {number}", names, script.lazy_annotations)
        except (Exception, SystemExit) as error:
            said = f"`{line}` failed. {type(error).__name__}: {error}"
            if step.cell == script.code and not _is_of_the_place(error, script):
                return Mark("wrong", said)
            # A faulty line that only shows something leaves the notebook's values as they were.
            if _is_of_the_place(error, script) or not isinstance(node, ast.Expr):
                return Mark("needs a look", f"It depends on another cell, where {said}")
    so_far(None)
    answer = names.get(script.function)
    if not callable(answer):
        state = "wrong" if script.is_decorated else "not attempted"
        return Mark(state, f"`{script.function}` is not a function.")

    if questions:
        return _tried(replayed(questions), answer)

    spec, fresh = map(replayed, records) if records else [catalogue.by_name()[script.exercise]] * 2
    verdict = check(spec, answer)
    if verdict.state != "right":
        return _doubt(script, verdict) or _from_verdict(spec, answer, verdict)
    mark = _from_verdict(fresh, answer, check(fresh, answer, seed))
    shown = "visible" if records else "lesson's"
    said = f"It passes the {shown} cases, but not fresh ones."
    if mark.state == "known mistake" and records:
        return replace(mark, parts=(said, *mark.parts))
    if mark.state in ("wrong", "known mistake"):
        parts = (said, *mark.parts)
        return replace(mark, state="wrong", detail=f"{said} {mark.detail}", parts=parts)
    return mark


def _tried(spec: Exercise, answer: Function) -> Mark:
    """Return an answer's results on the cases, unless it breaks one of the exercise's rules."""
    function, calls = isolated(answer, spec), []
    if forbidden_used(function, ruled_out(spec)) or (spec.loops and takes_the_shortcut(function)):
        return Mark("wrong")
    for case in spec.cases(np.random.default_rng(0)):
        outcome = run(spec, function, case)
        if isinstance(outcome.error, TooSlow):
            return Mark("timed out")
        error = outcome.error and [type(outcome.error).__name__, str(outcome.error)]
        after = {name: encoded(value, strict=False) for name, value in outcome.arguments.items()}
        calls.append([error, encoded(outcome.result, strict=False), after])
    return Mark("wrong", results=[works_in_singles(function), calls])


def take_step(step: Step, node: ast.stmt, file: str, names: dict[str, Any], lazy: bool) -> None:
    if step.reference and isinstance(node, ast.FunctionDef):
        names[node.name] = catalogue.by_name()[step.reference].reference
        return
    # The checker reads an answer's source from linecache.
    linecache.cache[file] = (len(step.cell), None, step.cell.splitlines(keepends=True), file)
    flags = __future__.annotations.compiler_flag if lazy else 0
    exec(compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True), names)


def _is_of_the_place(error: BaseException | None, script: Script) -> bool:
    if type(error) is NameError:
        return script.said_to_pass or error.name in {
            *_ONLY_IN_A_KERNEL,
            *(script.set_somewhere or ()),
        }
    return isinstance(error, _OF_THE_PLACE)


def _doubt(script: Script, verdict: Verdict) -> Mark | None:
    """Say why a failure here may not have been one in the notebook."""
    error = verdict.outcome.error if verdict.outcome else None
    if _is_of_the_place(error, script):
        said = f"{type(error).__name__}: {error}"
        return Mark("needs a look", f"It needs something that marking does not have. {said}")
    nodes = [ast.parse(step.cell).body[step.index] for step in script.steps]
    has_data = any(not isinstance(n, ast.Import | ast.ImportFrom | ast.FunctionDef) for n in nodes)
    if script.said_to_pass and has_data and verdict.state != "calls the reference":
        said = "It passed in the notebook, but not with the values that the cells above it give."
        return Mark("needs a look", said)
    return None


def _from_verdict(spec: Exercise, answer: Function, verdict: Verdict) -> Mark:
    if verdict.state in ("right", "not attempted"):
        return Mark(verdict.state)
    error, parts = verdict.outcome and verdict.outcome.error, feedback(spec, answer, verdict).parts
    if isinstance(error, TooSlow):
        return Mark("timed out", what_happened(verdict), parts)
    if verdict.names:
        return Mark(verdict.state, named(verdict), parts)
    if error:
        return Mark("wrong", f"{type(error).__name__}: {error}", parts)
    return Mark(verdict.state, what_happened(verdict), parts)
