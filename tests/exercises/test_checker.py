"""The checker as a student meets it: cells run in IPython, and the notes that they show."""

import sys
import textwrap

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from helpers.exercises import in_notebook, running
from helpers.exercises.checker import check
from helpers.exercises.feedback import feedback
from helpers.kernel.answers import Answer, remember
from helpers.lessons import catalogue
from helpers.lessons.spec import Exercise, Mistake
from helpers.maths import activations
from helpers.notes import Note, Verbatim


@pytest.fixture
def lesson(monkeypatch):
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.run_cell("import numpy as np\nfrom helpers.exercises import exercise, hint, solution")
    notes = []
    monkeypatch.setattr(Note, "show", lambda note: notes.append(note))
    monkeypatch.setattr(in_notebook, "_hints_asked", in_notebook.Counter())

    class Lesson:
        names = shell.user_ns

        def run(source):
            notes.clear()
            shell.run_cell(source, store_history=True).raise_error()
            return "\n".join(note.text() for note in notes)

        def answer(body, head="relu(z)"):
            name = head.partition("(")[0]
            return Lesson.run(f'@exercise("{name}")\ndef {head}:\n{textwrap.indent(body, "    ")}')

    main = sys.modules["__main__"]
    yield Lesson
    InteractiveShell.clear_instance()
    sys.modules["__main__"] = main


@pytest.mark.parametrize("body", ["raise NotImplementedError", "pass", "...", '"""Words."""'])
def test_a_blank_answer_leaves_the_reference(lesson, body):
    assert "not attempted" in lesson.answer(body)
    assert lesson.names["relu"] is activations.relu


def test_a_wrong_answer_keeps_its_name_and_shows_the_smallest_input(lesson):
    text = lesson.answer("return z + 1")
    assert "Entry [0] of the result is -1, and should be 0." in text
    assert "z         [-2. ,  3.5]\n    yours     [-1. ,  4.5]\n    expected  [0. , 3.5]" in text
    assert lesson.names["relu"](1) == 2


def test_right_answers_pass_in_the_same_words(lesson):
    first = lesson.answer("return np.where(z > 0, z, 0)")
    assert "passed" in first
    assert lesson.answer("print(z)\nreturn np.clip(z, 0, None)") == first


def test_a_recursive_answer_passes(lesson):
    body = "return np.array([relu(row) for row in z]) if np.ndim(z) else max(z, 0)"
    assert "passed" in lesson.answer(body)


@pytest.mark.parametrize("call", ["relu(z)", "helper(z)"])
def test_calling_the_earlier_version_does_not_pass(lesson, call):
    lesson.answer("raise NotImplementedError")
    lesson.run("def helper(z):\n    return relu(z)")
    assert "calls itself without end" in lesson.answer(f"return {call}")


def test_a_right_answer_is_not_blamed_for_an_earlier_wrong_one(lesson):
    lesson.answer("return z", "softmax(z)")
    body = "return np.array([softmax(np.array([a, 0.0]))[0] for a in z.flat]).reshape(z.shape)"
    text = lesson.answer(body, "sigmoid(z)")
    assert "`sigmoid`: passed" in text
    assert "your `softmax`, which has not passed" in text


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("z[z < 0] = 0\nreturn z", "the input was changed in place"),
        ("h = z\nh[h < 0] = 0\nreturn h", "z afterwards  [0. , 3.5]"),
        ("print(np.maximum(z, 0))", "nothing is returned"),
        ("raise NotImplementedError\nreturn np.maximum(z, 0)", "the placeholder is still there"),
        ("h = np.maximum(z, 0)\nraise NotImplementedError", "the placeholder is still there"),
        ("if z < 0:\n    return 0\nreturn z", "one decision for the whole array"),
        ("return np.maximum(z, 0)[:, None]", "an array has the wrong shape"),
        ("return np.minimum(-z, 0)", "a sign is wrong"),
        ("return [max(a, 0) for a in z]", "is a `list`, and should be an array"),
        ("return np.array([0, 3.5])", "`z` is never used"),
        ("h = z\nreturn np.maximun(h, 0)", "line 4: return np.maximun(h, 0)"),
        ("print('seen', z)\nreturn z", "you printed  seen [-2.   3.5]"),
        ("raise SystemExit", "SystemExit"),
        ("raise KeyboardInterrupt", "You stopped the check"),
        ("yield z", "is a `generator`"),
        ("return 'zero'", "is a `str`"),
        ("return z * 1j", "an array of `complex128`"),
        ("return np.array([None, z], object)", "an array of `object`"),
        ("return z * np.nan", "overflow"),
        ("return np.zeros(10**6)", "has shape (1000000,)"),
        ("a = []\na.append(a)\nreturn a", "is a `list`"),
        ("class A:\n    __repr__ = None\nreturn A()", "is a `A`"),
        ("return np.ma.masked_less(z, 0)", "not yet"),
    ],
)
def test_whatever_is_typed_gets_a_short_note(lesson, body, said):
    text = lesson.answer(body)
    assert said in text
    assert len(text) < 700


@pytest.mark.skipif(sys.gettrace() is not None, reason="the limit gives way to a debugger")
def test_an_endless_loop_is_stopped(lesson, monkeypatch):
    monkeypatch.setattr(running, "SECONDS_ALLOWED", 0.05)
    assert "a loop that never ends" in lesson.answer("while True:\n    z = z + 0")


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ('@exercise("relu")\ndef relu():\n    return 0', "Keep the line `def relu(z):`"),
        ('@exercise("rleu")\ndef relu(z):\n    return z', 'Did you mean `"relu"`?'),
        ('@exercise("relu")\ndef mine(z):\n    return z * (z > 0)', "give it that name again"),
        ("@exercise\ndef relu(z):\n    return z * (z > 0)", "passed"),
        ('@exercise("relu")\nclass relu:\n    x = 1', "not yet"),
        ('@exercise("relu")\n@np.vectorize\ndef relu(z):\n    return max(z, 0.0)', "passed"),
        ('exercise("relu")(7)', "not yet"),
        ("hint(None)", "There is no exercise"),
        ('solution("")', "There is no exercise"),
    ],
)
def test_a_changed_frame_gets_a_note(lesson, cell, said):
    assert said in lesson.run(cell)


def test_failing_only_on_integers_is_named(lesson):
    body = "s = z.copy()\ns[...] = 1 / (1 + np.exp(-z))\nreturn s"
    assert "cannot hold fractions" in lesson.answer(body, "sigmoid(z)")


def test_weights_may_be_assumed_to_be_floats(lesson):
    body = "Z = W1 @ X\nZ += b1\nH = Z.clip(0)\nreturn Z, H, W2 @ H + b2"
    assert "passed" in lesson.answer(body, "mlp_forward(X, W1, b1, W2, b2)")


def test_no_single_result_is_expected_of_a_sampler(lesson):
    text = lesson.answer("return np.zeros(k + 1, int)", "draw_negatives(noise, target, k, rng)")
    assert "not yet" in text
    assert "expected" not in text


def test_several_results_match_a_mistake_whatever_holds_them():
    doubled = Mistake("doubled", "Why.", [lambda a: np.array([2 * a, a])])
    spec = Exercise(lambda a: (a, a), lambda rng: [(1.0,)], [], [doubled], returns=["p", "q"])
    assert check(spec, lambda a: (2 * a, a)).names == ["doubled"]


def test_hints_come_one_at_a_time(lesson):
    hints = catalogue.by_name()["relu"].hints
    for asked in range(1, len(hints) + 2):
        text = lesson.run('hint("relu")')
        assert [hint in text for hint in hints] == [i < asked for i in range(len(hints))]
    assert 'solution("relu")' in text


def test_a_solution_can_be_pasted(lesson):
    shown = textwrap.dedent(lesson.run('solution("softmax")').partition("\n")[2])
    assert "Array" not in shown
    assert "passed" in lesson.run(shown)
    assert lesson.names["softmax"](np.zeros(4)).tolist() == [0.25] * 4


def test_a_student_s_text_stays_text():
    note = Note("wrong", "`<b>`", ("<script> $x$", Verbatim("<img> $y$", folded="<i>")))
    for markup in ("<b>", "<script>", "<img>", "<i>", "$x$", "$y$"):
        assert markup in note.text() or markup == "<i>"
        assert markup not in note.html()


def test_a_missing_method_is_traced_to_the_reference_that_stood_in():
    notebook = {"__name__": "__main__", "np": np}
    exec(
        "def merge_pair(symbols, pair): ...\n"
        "def encode_word(word, merges):\n"
        "    return merge_pair(list(word), merges[0]).tolist()",
        notebook,
    )
    specs = catalogue.by_name()
    remember(notebook["merge_pair"], Answer(specs["merge_pair"].reference, "passed"))
    spec, answer = specs["encode_word"], notebook["encode_word"]
    said = feedback(spec, answer, check(spec, answer)).bundle()["text/plain"]
    assert "used the course's `merge_pair`, and not yours" in " ".join(said.split())
