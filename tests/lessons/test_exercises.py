"""Every exercise: its reference, its cases and its named mistakes."""

import re

import numpy as np
import pytest

from helpers.exercises.checker import check
from helpers.exercises.feedback import feedback
from helpers.exercises.mistakes.edits.programs import compiled
from helpers.exercises.mistakes.patches import model_namespace, model_text, patched
from helpers.lessons import catalogue

SEEDS = [0, 1, 2]
EXERCISES, MISTAKES = [], []
for lesson in catalogue.lessons():
    marks = [pytest.mark.pytorch] if lesson.needs_pytorch else []
    for spec in lesson.exercises:
        name = f"{lesson.number}-{spec.name}"
        EXERCISES.append(pytest.param(spec, id=name, marks=marks))
        for mistake in spec.mistakes:
            MISTAKES.append(pytest.param(spec, mistake, id=f"{name}-{mistake.name}", marks=marks))


def test_names_are_unique_across_the_course():
    assert len(catalogue.by_name()) == len(EXERCISES)


@pytest.mark.parametrize("spec", EXERCISES)
def test_exercise_is_complete(spec):
    assert spec.reference.__module__.startswith("helpers.maths.")
    assert len(spec.hints) >= 2
    assert spec.mistakes
    assert all(mistake.versions for mistake in spec.mistakes)


@pytest.mark.thorough
@pytest.mark.parametrize("spec", EXERCISES)
def test_the_reference_gives_right_results_and_is_no_answer(spec):
    assert {check(spec, spec.reference, seed).state for seed in SEEDS} == {"calls the reference"}


@pytest.mark.parametrize("spec", EXERCISES)
def test_a_fresh_seed_gives_fresh_cases(spec):
    first, second = (repr(list(spec.cases(np.random.default_rng(seed)))) for seed in (0, 1))
    assert re.sub("0x[0-9A-Fa-f]+", "", first) != re.sub("0x[0-9A-Fa-f]+", "", second)


@pytest.mark.parametrize(("spec", "mistake"), MISTAKES)
@pytest.mark.thorough
def test_a_known_mistake_gets_its_own_message(spec, mistake):
    for version in mistake.versions:
        answer = version
        if isinstance(version, str):
            answer = compiled(patched(model_text(spec), version), model_namespace(spec))
        for seed in SEEDS:
            verdict = check(spec, answer, seed)
            assert verdict.names[:1] == [mistake.name], version
            assert mistake.why in feedback(spec, answer, verdict).text()
