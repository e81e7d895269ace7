"""An exercise's answer key: its cases, their right results, and how to judge a call on one."""

from dataclasses import replace
from typing import Any

import numpy as np

from helpers.exercises.compare import Comparison, Difference, has_parts
from helpers.exercises.digests import Digest, digest
from helpers.exercises.running import Outcome, Seed, has_drawn, run
from helpers.lessons.spec import Case, Exercise

_SINGLE_TOLERANCE = 1e-4  # float32 keeps 7 digits, and a few steps of arithmetic lose some


class Key:
    """The first `ordinary` cases are the exercise's `cases`, and the rest its extremes.

    For an answer that works in float32, `single` widens the tolerance, and leaves out any case
    that the reference itself cannot do at that precision.
    """

    def __init__(self, spec: Exercise, seed: int, single: bool = False) -> None:
        self.spec, self.single = spec, single
        rng = np.random.default_rng(seed)
        ordinary = [as_floats(case) if spec.floats else case for case in spec.cases(rng)]
        self.cases: list[Case] = []
        self.expected: list[Outcome] = []
        self.ordinary = 0
        for position, given in enumerate([*ordinary, *spec.extremes]):
            case = tuple(
                Seed(int(rng.integers(2**32))) if isinstance(a, np.random.Generator) else a
                for a in given
            )
            expected = run(spec, spec.reference, case)
            if not single or self._can_be_done_in_singles(case, expected):
                self.cases.append(case)
                self.expected.append(expected)
                self.ordinary += position < len(ordinary)

    @property
    def result_names(self) -> list[str]:
        return list(self.spec.in_place if len(self.spec.in_place) > 1 else self.spec.returns)

    def tolerance(self, expected: Digest) -> tuple[float, float]:
        if not self.single:
            return self.spec.rtol, self.spec.atol
        size = max([1, *(abs(x) for x in expected.numbers if abs(x) < np.inf)])
        return max(self.spec.rtol, _SINGLE_TOLERANCE), max(self.spec.atol, size * 1e-5)

    def are_alike(self, one: Digest, other: Digest) -> bool:
        return one.form == other.form and one.is_close(other, *self.tolerance(other))

    def difference(self, result: Any, i: int) -> Difference | None:
        """Say how a result for case i is wrong."""
        spec, expected = self.spec, self.expected[i].result
        tolerance = self.tolerance(self.expected[i].digest)
        verified = spec.verify is not None
        comparison = Comparison(
            *tolerance, values=not verified, integers=verified or spec.indices, pairs=spec.pairs
        )
        try:
            difference = comparison.difference(result, expected, self.result_names)
            if spec.verify is None:
                return difference
            if difference:
                return replace(difference, expected=None)  # the reference's result is one of many
            sentence = spec.verify(result, *self.cases[i])
        except Exception:  # an answer may return any object at all
            return Difference("The result is not of the form asked for.", result, expected)
        return Difference(sentence, result, None) if sentence else None

    def has_right_values(self, outcome: Outcome, i: int) -> bool:
        """Judge quickly, and let a list stand for an array."""
        if outcome.error:
            return False
        if self.spec.verify is None:
            return self.are_alike(outcome.digest, self.expected[i].digest)
        return not self.difference(self.with_arrays(outcome.result, i), i)

    def with_arrays(self, result: Any, i: int) -> Any:
        """Return the result with an array wherever it has a list and should have an array."""

        def part(yours: Any, expected: Any) -> Any:
            fits = isinstance(yours, list | tuple) and digest(yours).form == digest(expected).form
            return np.array(yours) if fits and isinstance(expected, np.ndarray) else yours

        expected = self.expected[i].result
        if self.result_names and has_parts(result, self.result_names):
            return tuple(map(part, result, expected))
        return part(result, expected)

    def changed(self, outcome: Outcome, i: int) -> str:
        """Return the first argument that a call changed, and should have left alone. Else ""."""
        for (name, after), before in zip(outcome.arguments.items(), self.cases[i], strict=True):
            is_data = isinstance(before, np.ndarray | list | tuple | dict | set)
            # Nudging an entry and then taking the nudge away may leave a rounding error.
            must_stay = is_data and name not in self.spec.in_place
            if must_stay and not digest(after).is_close(digest(before), 1e-13, 1e-15):
                return name
        return ""

    def ignore_the_generator(self, outcomes: list[Outcome]) -> bool:
        """Say whether these calls, one for each case, never drew where the reference does."""
        drew = [any(map(has_drawn, calls, self.cases)) for calls in (self.expected, outcomes)]
        return drew == [True, False]

    def _can_be_done_in_singles(self, case: Case, expected: Outcome) -> bool:
        singles = tuple(np.float32(a) if _holds_floats(a) else a for a in case)
        found = run(self.spec, self.spec.reference, singles)
        return bool(self.spec.verify) or self.are_alike(found.digest, expected.digest)


def as_floats(case: Case) -> Case:
    return tuple(a.astype(float) if isinstance(a, np.ndarray) else a for a in case)


def _holds_floats(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")
