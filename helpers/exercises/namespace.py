"""What an answer may see and touch, while it is checked and for as long as it has not passed."""

import builtins
import functools
from types import FunctionType
from typing import Any

import numpy as np

from helpers.cells.names import globals_read
from helpers.kernel.answers import Answer, answer_of
from helpers.lessons.spec import Exercise, Function

_MOST_BYTES_COPIED = 1 << 20  # a lesson may pass a table of vectors thousands of times


def answers_used_by(function: Function) -> dict[str, Answer]:
    """Return the other answers that a function calls, by name."""
    if not isinstance(function, FunctionType):
        return {}
    used = sorted(globals_read(function.__code__) - {function.__name__})
    found = {name: answer_of(function.__globals__.get(name)) for name in used}
    return {name: answer for name, answer in found.items() if answer}


def unpassed_used_by(function: Function) -> list[str]:
    """Return the other failed answers that a function calls."""
    return [name for name, answer in answers_used_by(function).items() if answer.state == "failed"]


def isolated(function: Function, spec: Exercise) -> Function:
    """Copy a function so that its own name means itself, and other answers mean their references.

    A decorator runs before the name is bound. Without this, `return relu(z)` would call the
    previous `relu` and pass, and a right answer would be blamed for an earlier wrong one.
    """
    if (answer := answer_of(function)) and answer.state != "passed":
        function = vars(function).get("__wrapped__", function)  # what `guarded` was given
    if not isinstance(function, FunctionType) or str(function.__module__).startswith("helpers."):
        return function
    itself = _on_copies(function)
    namespace = itself.__globals__
    for name, value in function.__globals__.items():
        if (answer := answer_of(value)) and answer.reference:
            namespace[name] = answer.reference
    namespace[function.__name__] = namespace[spec.name] = itself
    return itself


def completed(function: Function, notebook: dict[str, Any]) -> Function:
    """Give an isolated function the names that its notebook has gained since, but for built-ins."""
    if isinstance(function, FunctionType) and function.__globals__.get("__name__") == "__main__":
        known = function.__globals__.keys() | vars(builtins).keys()
        function.__globals__.update({name: notebook[name] for name in notebook.keys() - known})
    return function


def guarded(function: Function, spec: Exercise) -> Function:
    """Wrap an answer that has not passed, so that it can change only what it is meant to."""
    if isinstance(function, type):  # which must stay a class
        return function

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        def given(name: str, value: Any) -> Any:
            return value if name in spec.in_place else _safe(value)

        names = dict(enumerate(spec.parameters))  # the call may have too many arguments
        copies = [given(names.get(place, ""), value) for place, value in enumerate(arguments)]
        keyword_copies = {name: given(name, value) for name, value in keywords.items()}
        safe = _on_copies(function) if isinstance(function, FunctionType) else function
        return safe(*copies, **keyword_copies)

    return call


def _on_copies(function: FunctionType) -> FunctionType:
    """Move a function, and those that it calls, to a copy of the notebook's names and data."""
    notebook = function.__globals__
    namespace, seen = dict(notebook), set[str]()

    def moved(original: FunctionType) -> FunctionType:
        for name in globals_read(original.__code__) & notebook.keys():
            if name not in seen:
                seen.add(name)
                value = notebook[name]
                is_own = isinstance(value, FunctionType) and value.__globals__ is notebook
                namespace[name] = moved(value) if is_own else _safe(value)
        copy = FunctionType(
            original.__code__, namespace, None, original.__defaults__, original.__closure__
        )
        copy.__kwdefaults__ = original.__kwdefaults__
        return copy

    return moved(function)


def _safe(value: Any, depth: int = 3) -> Any:
    """Return data in a form through which the original cannot be changed."""
    if isinstance(value, np.ndarray):
        if value.nbytes <= _MOST_BYTES_COPIED:
            return value.copy()
        view = value.view()
        view.flags.writeable = False
        return view
    if type(value) in (list, tuple) and depth and _holds_data(value):
        return type(value)(_safe(item, depth - 1) for item in value)
    if type(value) is dict and depth and _holds_data(value.values()):
        return {key: _safe(item, depth - 1) for key, item in value.items()}
    return value.copy() if isinstance(value, list | dict | set) else value


def _holds_data(items: Any) -> bool:
    return isinstance(next(iter(items), None), np.ndarray | list | tuple | dict | set)
