"""Putting a verdict into words."""

import re
import traceback

from helpers.exercises import running
from helpers.exercises.checker import Verdict
from helpers.exercises.credit import breakdown
from helpers.exercises.key import Key
from helpers.exercises.mistakes.trials import Finding
from helpers.exercises.namespace import answers_used_by, unpassed_used_by
from helpers.exercises.showing import cut, on_one_line, shown, shown_apart, table
from helpers.exercises.source import definition_of, unused_parameters
from helpers.lessons.spec import Exercise, Function
from helpers.notes import Note, Verbatim

_LINES_SHOWN = 8  # inputs or results that need more lines than this are folded away
_AGAIN = "Mend this first."
_SINGLE = (
    "It works in float32, which keeps about seven digits. Some numbers below may differ in their "
    "last places, and a check by finite differences may disagree for that reason alone."
)


def feedback(spec: Exercise, answer: Function, verdict: Verdict) -> Note:
    """Return the note that a student sees under their answer's cell."""
    name = spec.name
    nudge = [f'For a nudge, run `hint("{name}")`.'] if spec.hints else []
    if verdict.state == "not attempted":
        advice = []
        if not spec.is_secret:
            advice.append("The lesson goes on with the reference version.")
        advice += nudge
        parts = (" ".join(advice),) if advice else ()
        return Note("calm", f"`{name}`: not attempted yet.", parts)
    if verdict.state == "right":
        return Note("right", f"`{name}`: passed.", _after_a_pass(spec, answer, verdict))
    if spec.is_secret and (earlier := unpassed_used_by(answer)):
        cause = f"It calls your `{earlier[0]}`, which has not passed yet. Mend that first."
        parts_so_far = _parts_so_far(spec, verdict)
        return Note(
            "wrong", f"`{name}`: not yet.", (*parts_so_far, cause, *evidence(spec, verdict))
        )
    why = (*_parts_so_far(spec, verdict), *explanation(spec, answer, verdict))
    if verdict.names:
        return Note("wrong", f"`{name}`: not yet, {named(verdict)}.", why)
    return Note("wrong", f"`{name}`: not yet.", (*why, *nudge))


def _parts_so_far(spec: Exercise, verdict: Verdict) -> list[str]:
    """Return a sentence on each part's points, if the exercise gives partial credit."""
    if not spec.shares:
        return []
    tried = {share.name: share.points for share in spec.shares if share.cases}
    said = f"On the visible cases, {breakdown(tried, verdict.earned)}."
    if untried := [share.name for share in spec.shares if not share.cases]:
        said += f" Only marking tries {' and '.join(untried)}."
    return [said]


def explanation(spec: Exercise, answer: Function, verdict: Verdict) -> tuple[str | Verbatim, ...]:
    """Say why an answer failed, in words that hold in a notebook and on a page of feedback."""
    parts: list[str | Verbatim] = []
    if verdict.names:
        parts += _explained(verdict)
        is_partial = verdict.diagnosis.more or verdict.diagnosis.may_be_more
        difference = verdict.difference
        if is_partial and difference and difference.sentence not in verdict.names:
            parts += [difference.sentence, *verdict.symptoms]  # the names may not explain it all
    else:
        parts += [what_happened(spec, verdict), *verdict.symptoms]
        definition = definition_of(answer)
        if definition and (unused := unused_parameters(definition)):
            parts.append(f"Your function never uses `{'` or `'.join(unused)}`.")
    if verdict.outcome and isinstance(verdict.outcome.error, AttributeError):
        parts += _stand_ins(answer)
    parts += evidence(spec, verdict)
    if verdict.walk_through:
        subject = "program on our first input" if spec.is_a_program else "function on this input"
        parts.append(Verbatim(verdict.walk_through, folded=f"Your {subject}, line by line"))
    return tuple(parts)


def _stand_ins(answer: Function) -> list[str]:
    """Say whose functions ran, since a method may be missing only from what ours return."""
    ours = [name for name, used in answers_used_by(answer).items() if used.reference]
    if not ours:
        return []
    return [
        f"This check used the course's `{'` and `'.join(ours)}`, and not yours. If yours returns "
        "another kind of value, such as a list where ours has an array, convert the result first."
    ]


def named(verdict: Verdict) -> str:
    """List a verdict's mistakes, as in "a sign is wrong; and there is more", for a title."""
    names = list(verdict.names)
    if verdict.diagnosis.more:
        names.append("there is more")
    return "; and ".join(names)


def _explained(verdict: Verdict) -> list[str]:
    """Return a paragraph for each named mistake, and a warning if there may be others."""
    diagnosis = verdict.diagnosis
    said = [_said([f for f in diagnosis.findings if f.name == name]) for name in verdict.names]
    if len(said) > 1:
        said = [f"{number}. {text}" for number, text in enumerate(said, start=1)]
    if diagnosis.more:
        said.append(f"Something else is wrong too. {_AGAIN}")
    elif diagnosis.may_be_more:
        said.append(f"There may be more behind this. {_AGAIN}")
    return said


def _said(findings: list[Finding]) -> str:
    """Explain one mistake, which may have been made in several places."""
    lines = dict.fromkeys(f"line {f.line.number}, `{f.line.written}`" for f in findings if f.line)
    where = f"Look at {', and '.join(lines)}. " if lines else ""
    like = next((finding.like for finding in findings if finding.like), "")
    return f"{where}{like} {findings[0].why}".replace("  ", " ").strip()


def _after_a_pass(spec: Exercise, answer: Function, verdict: Verdict) -> tuple[str, ...]:
    """Return what there is to say about an answer that has passed."""
    if getattr(answer, "__name__", spec.name) not in (spec.name, "<lambda>"):
        return (f"The lesson calls it `{spec.name}`, so give it that name again to use it below.",)
    if spec.is_secret:
        return ("That is on the visible cases. Marking also tries others.",)
    said = ["The rest of the lesson now runs on your function."]
    if verdict.gives_float32 and not spec.examine:
        said.append(_SINGLE)
    for earlier in unpassed_used_by(answer):
        said.append(
            f"It calls your `{earlier}`, which has not passed yet. This check used the reference "
            f"`{earlier}`, but the cells below will use yours."
        )
    return tuple(said)


def what_happened(spec: Exercise, verdict: Verdict) -> str:
    """Say in a sentence how an answer failed: what differs, or what stopped it."""
    if verdict.difference:
        return verdict.difference.sentence
    match verdict.outcome and verdict.outcome.error:
        case running.TooSlow():
            return (
                f"Your function was still running after {running.seconds_allowed(spec):g} seconds "
                "on a small input. Look for a loop that never ends."
            )
        case KeyboardInterrupt():
            return "You stopped the check. If it seemed stuck, look for a loop that never ends."
        case RecursionError():
            return "Your function calls itself without end."
        case BaseException():
            return "Your function stopped with an error."
    return verdict.problem


def evidence(spec: Exercise, verdict: Verdict, whose: str = "your") -> list[str | Verbatim]:
    """Show the smallest failing input, and what came of it."""
    if verdict.outcome is None:
        return []
    inputs = [(n, shown(v)) for n, v in zip(spec.parameters, verdict.case, strict=False)]
    results = _what_came_of_it(spec, verdict, verdict.outcome, whose)
    if spec.examine:  # a symptom is told in words, and its long input is seldom needed
        folded = Verbatim(table(inputs), folded="The input that shows it")
        return [Verbatim(table(results)), folded] if results else [folded]
    if _is_short(inputs) and _is_short(results):
        return [Verbatim(table(inputs + results))]
    return [
        Verbatim(table(inputs), folded="" if _is_short(inputs) else "The input that shows it"),
        Verbatim(table(results), folded="" if _is_short(results) else "What came of it"),
    ]


def _what_came_of_it(
    spec: Exercise, verdict: Verdict, outcome: running.Outcome, whose: str
) -> list[tuple[str, str]]:
    """Return labelled rows: the error, or the two results, or the argument that was changed."""
    rows = []
    if outcome.error:
        if outcome.line:
            rows.append(("at", f"line {outcome.line}: {outcome.code}"))
        if isinstance(outcome.error, Exception | SystemExit):
            rows.append(("error", cut("".join(traceback.format_exception_only(outcome.error)))))
        if spec.is_a_program:  # the walk-through is of another input, and may not get so far
            rows += _values_in_its_line(outcome)
    elif spec.examine:
        return []
    elif difference := verdict.difference:
        part = _part_named(spec, difference.sentence)
        yours, expected = shown_apart(difference.yours, difference.expected)
        rows.append((f"{whose} {part}" if part else f"{whose}s", yours))
        if difference.expected is not None:
            rows.append(("expected", expected))
        if yours == expected and verdict.names:  # they differ in a part that is not shown
            rows.append(("but", difference.sentence))
    elif verdict.changed:
        rows.append((f"{verdict.changed} afterwards", shown(outcome.arguments[verdict.changed])))
    if outcome.printed:
        rows.append(("you printed", cut(outcome.printed)))
    return rows


def _values_in_its_line(outcome: running.Outcome) -> list[tuple[str, str]]:
    """Return a row for each of the function's own variables in the line that raised an error."""
    names = dict.fromkeys(re.findall(r"\b(?<!\.)\w+", outcome.code))
    values = {name: outcome.variables[name] for name in names if name in outcome.variables}
    return [(name, on_one_line(value)) for name, value in values.items() if not callable(value)]


def example(spec: Exercise) -> str:
    """Return the first case and its result as a table, or "" if that would be long."""
    key = Key(spec, 0)
    rows = list(zip(spec.parameters, map(shown, key.cases[0]), strict=False))
    result, names = key.expected[0].result, key.result_names
    changed = [f"{name} afterwards" for name in spec.in_place]
    labels = changed or [f"gives {name}" for name in names] or ["gives"]
    rows += zip(labels, map(shown, result if names else [result]), strict=True)
    return table(rows) if table(rows).count("\n") < 2 * _LINES_SHOWN else ""


def _is_short(rows: list[tuple[str, str]]) -> bool:
    return table(rows).count("\n") < _LINES_SHOWN


def _part_named(spec: Exercise, sentence: str) -> str:
    if len(spec.in_place) == 1:
        return spec.in_place[0]
    return next((name for name in (*spec.returns, *spec.in_place) if f"`{name}`" in sentence), "")
