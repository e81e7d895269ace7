"""Lesson 32: Fine-tuning."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.lessons.autograd import result_and_gradients
from helpers.lessons.spec import Case, Exercise, Function, Lesson, Mistake
from helpers.lessons.widening import larger, scattered
from helpers.maths import Array, Mask
from helpers.maths.autograd import Node
from helpers.maths.fine_tuning import answer_loss, low_rank_layer, merged, preference_loss
from helpers.maths.transformer import Part

_OUTSIDE = "some of the work is done outside the record"
_NO_MEAN = "a node has no `mean`"
_SUM_AND_DIVIDE = "Take its `.sum()`, and divide that by the number of terms."
_NO_RECORD = "`.value` is a plain array, which remembers nothing, so no gradient passes back. "


def _layers(rng: np.random.Generator) -> Iterator[Case]:
    W, b = np.array([[1.0, 0.0], [0.0, 1.0]]), np.array([10.0, 20.0])
    yield np.array([[1.0, 2.0]]), W, b, np.array([[1.0], [3.0]]), np.array([[2.0, -1.0]])
    for front, inputs, outputs, rank in [((3,), 4, 2, 2), ((2, 3), 3, 5, 1), ((2, 2), 4, 4, 3)]:
        shapes = [(*front, inputs), (inputs, outputs), (outputs,), (inputs, rank), (rank, outputs)]
        yield tuple(rng.normal(size=shape) for shape in shapes)


def _through_the_layer(layer: Function, X: Array, W: Array, b: Array, A: Array, B: Array) -> Any:
    nodes = [Node(X), Node(A), Node(B)]
    return result_and_gradients(layer(nodes[0], W, b, *nodes[1:]), nodes)


def _models(rng: np.random.Generator) -> Iterator[Case]:
    first: Part = {"tables": (np.ones((1, 2)), np.ones((1, 2)))}
    block: Part = {"down": (np.eye(2), np.array([10.0, 20.0]))}
    change: Part = {"down": (np.array([[1.0], [3.0]]), np.array([[2.0, -1.0]]))}
    yield [first, block], [change], 1.0
    yield [first, block], [change], 0.5

    def pair(*shapes: tuple[int, ...]) -> tuple[Array, ...]:
        return tuple(rng.normal(size=shape).round(1) for shape in shapes)

    blocks = [{name: pair((2, 3), (3,)) for name in ["qkv", "mix", "down"]} for _ in range(2)]
    changes = [{name: pair((2, 2), (2, 3)) for name in ["qkv", "down"]} for _ in range(2)]
    for strength in [0.0, -1.5]:
        yield [first, *blocks], changes, strength


def _a_large_model() -> Case:
    first: Part = {"tables": (np.ones((1, 2)), np.ones((1, 2)))}
    block: Part = {"down": (scattered(30, 25) / 700, scattered(25) / 700)}
    return [first, block], [{"down": (scattered(30, 2), scattered(2, 25) / 700)}], 1.0


def _answers(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[-1.0, -2.0, -4.0]]), np.array([[False, False, True, True]])
    is_answer = np.array([[False, True, True, True], [False, False, True, False]])
    yield np.array([[-1.0, -2.0, -4.0], [-8.0, -16.0, -32.0]]), is_answer
    yield -rng.exponential(size=(2, 4)), np.ones((2, 5), bool)
    is_answer = rng.random((3, 6)) < 0.4
    is_answer[:, 3] = True
    yield -rng.exponential(size=(3, 5)), is_answer


def _of_the_answers(loss_of: Function, log_p: Array, is_answer: Mask) -> Any:
    node = Node(log_p)
    return result_and_gradients(loss_of(node, is_answer), [node])


def _preferences(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([-2.0]), np.array([-3.0]), np.array([-4.0]), np.array([-2.0]), 0.5
    for B, beta in [(2, 1.0), (5, 0.1)]:
        yield *-rng.exponential(4, size=(4, B)), beta


def _of_the_pairs(loss_of: Function, chosen: Array, rejected: Array, *rest: Any) -> Any:
    nodes = [Node(chosen), Node(rejected)]
    return result_and_gradients(loss_of(*nodes, *rest), nodes)


LOW_RANK_LAYER = Exercise(
    low_rank_layer,
    _layers,
    use=_through_the_layer,
    returns=["Y", "X.grad", "A.grad", "B.grad"],
    hints=[
        "There are two routes from `X`, and their results add. The first is `frozen(X, W, b)`.",
        "The second goes through `A`, and then through `B`. `@` works from left to right.",
    ],
    mistakes=[
        Mistake(
            "the frozen layer is left out",
            "The change is added to what the layer did before. It does not replace it.",
            ["frozen(X, W, b) + ->"],
        ),
        Mistake(
            "the change is applied to the layer's result",
            "The two routes run side by side, and both start from `X`.",
            ["narrow = frozen(X, W, b) @ A"],
        ),
        Mistake(
            "the bias is left out",
            "The frozen layer keeps its bias, so pass it `b`.",
            ["W, b) -> W, 0)"],
        ),
        Mistake(
            _OUTSIDE,
            _NO_RECORD + "`A` and `B` need theirs, and `X` must get one by both routes, for the "
            "blocks below.",
            [
                "return frozen(X, W + A.value @ B.value, b)",
                "narrow = Node(X.value) @ A",
                "frozen(X, W, b) -> (X.value @ W + b)",
            ],
        ),
    ],
)

MERGED = Exercise(
    merged,
    _models,
    extremes=[_a_large_model()],
    hints=[
        "`model[0]` stays as it is. `zip(model[1:], changes)` pairs each block with its change.",
        "`dict(w)` is a new dict that holds the same pairs. Replace the pairs that "
        "`change.items()` names, each with a new matrix and the old bias.",
    ],
    mistakes=[
        Mistake(
            "the strength is not used",
            "Multiply the change by `strength` before you add it.",
            ["strength * ->"],
        ),
        Mistake(
            "the strength is applied twice",
            "The change is the product of `A` and `B`, so scaling both scales it by the square.",
            ["strength * -> strength**2 *"],
        ),
        Mistake(
            "the old matrix is scaled too",
            "Only the change is scaled. At a strength of 0 the model must be as it was, and at 1 "
            "it must still have all of `W`.",
            [
                "W + strength * A @ B -> strength * (W + A @ B)",
                "W + strength -> (1 - strength) * W + strength",
            ],
        ),
        Mistake(
            "the layers with no change are lost",
            "The new block needs every layer of the old one. Begin from `dict(w)`.",
            ["dict(w) -> {}"],
        ),
        Mistake(
            "the bias is lost",
            "A layer is a pair, so store the new matrix together with the old bias.",
            ["(W + strength * A @ B, b) -> W + strength * A @ B"],
        ),
        Mistake(
            "the first part is lost",
            "`model[0]` has the tables and the last norm. It has no change, but the new model "
            "needs it.",
            ["[model[0]] -> []"],
        ),
    ],
)

ANSWER_LOSS = Exercise(
    answer_loss,
    _answers,
    extremes=[larger(_answers)],
    use=_of_the_answers,
    returns=["loss", "log_p.grad"],
    hints=[
        "`log_p[b, t]` is about token `t + 1`, so the mask that lines up with it is "
        "`is_answer[:, 1:]`.",
        "Multiplying by a mask keeps some entries, and makes the rest 0. Add up what is left, and "
        "divide by the number that were kept.",
    ],
    mistakes=[
        Mistake(
            "the mask is one place out",
            "The first token is never guessed, so it is the first column of `is_answer` that must "
            "go, and not the last. Yours skips an answer's first token, which often matters most.",
            ["[:, 1:] -> [:, :-1]"],
        ),
        Mistake(
            "every token counts",
            "The questions and the padding must add nothing. Multiply by the mask before you sum.",
            ["counts = np.ones(log_p.shape)"],
        ),
        Mistake(
            "the sum is divided by the wrong number",
            "Divide by the number of answer tokens that were guessed, in the whole batch.",
            [
                "counts.sum() -> counts.size",
                "counts.sum() -> len(counts)",
                "counts.sum() -> is_answer.sum()",
                "/ counts.sum() ->",
            ],
        ),
        Mistake(
            "each answer counts alike, however long it is",
            "That is a sound choice too. Here each token counts alike, so take one mean over all "
            "the batch's answer tokens.",
            ["return -((log_p * counts).sum(axis=1) / counts.sum(axis=1)).sum() / len(counts)"],
        ),
        Mistake(
            "the loss has the wrong sign",
            "The logarithm of a probability is negative, and the loss is minus that.",
            ["-(log_p -> (log_p"],
        ),
        Mistake(_NO_MEAN, _SUM_AND_DIVIDE, ["return log_p.mean()"]),
        Mistake(_OUTSIDE, _NO_RECORD + "Keep to nodes.", ["(log_p * -> (log_p.value *"]),
    ],
)

PREFERENCE_LOSS = Exercise(
    preference_loss,
    _preferences,
    extremes=[larger(_preferences)],
    use=_of_the_pairs,
    returns=["loss", "chosen.grad", "rejected.grad"],
    hints=[
        "An answer's gain is its log probability now, less what it was before. The lead is the "
        "chosen answer's gain, less the rejected one's.",
        "Multiply the lead by `beta`, and then use `.log_sigmoid()`. A node has no `mean`, so "
        "divide its `.sum()` by the number of pairs.",
    ],
    mistakes=[
        Mistake(
            "the rejected answer is the one that is favoured",
            "The loss must fall as the chosen answer gains. Subtract the rejected one's gain from "
            "the chosen one's.",
            ["beta * lead -> -beta * lead"],
        ),
        Mistake(
            "the model as it was before is left out",
            "Each answer is measured from where it started. Otherwise a short answer, which is "
            "always likelier, would seem to lead before any training.",
            ["lead = chosen - rejected"],
        ),
        Mistake(
            "a bracket is missing from the rejected answer's gain",
            "Subtracting `rejected - rejected_before` *adds* `rejected_before`.",
            ["(rejected - rejected_before) -> rejected - rejected_before"],
        ),
        Mistake(
            "`beta` is not inside the sigmoid",
            "It scales the lead, and so sets how large a lead is enough.",
            ["beta * ->", "losses = -beta * lead.log_sigmoid()"],
        ),
        Mistake(_NO_MEAN, _SUM_AND_DIVIDE, ["return losses.mean()"]),
        Mistake(
            "the loss is a sum",
            "Take the mean over the pairs.",
            ["/ len(chosen_before) ->"],
        ),
        Mistake(
            "the loss has the wrong sign",
            "The logarithm of a probability is negative, and the loss is minus that.",
            ["-(beta -> (beta"],
        ),
    ],
)

LESSON = Lesson(
    "32_fine_tuning",
    title="Fine-tuning",
    gist="teach a real model",
    writes="LoRA, a loss on answers only, and a loss on preferences, to fine-tune DistilGPT2",
    part=5,
    builds_on=["27b", 29, 30],
    minutes=75,
    exercises=[LOW_RANK_LAYER, MERGED, ANSWER_LOSS, PREFERENCE_LOSS],
    is_optional=True,
)
