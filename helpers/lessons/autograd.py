"""Lesson 30: Autograd."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from helpers.lessons.spec import Case, Exercise, Formula, Function, Lesson, Mistake
from helpers.lessons.widening import larger, scattered
from helpers.maths import Array, Indices
from helpers.maths.autograd import (
    Node,
    Number,
    autograd_training,
    backward,
    backward_order,
    lookup_backward,
    matmul_backward,
    unbroadcast,
    word2vec_loss,
)

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_FORWARDS = "the list runs forwards"
_TOO_SOON = "a node comes before one of its users"
_FIRST_MET = (
    "finished.append(node) -> pass && in node.inputs -> in finished.append(node) or node.inputs"
    " && finished[::-1] -> finished"
)


class _Named(Number):
    """A number that feedback shows by its name."""

    name = ""

    def __repr__(self) -> str:
        return self.name


def _graph(lines: Sequence[str]) -> dict[str, Number]:
    """Carry out lines such as "x = 3" and "J = x * x", and return each number by its name."""
    nodes: dict[str, Number] = {}
    for line in lines:
        name, _, first, *rest = line.split()
        if rest:
            made = _OPERATIONS[rest[0]](nodes[first], nodes[rest[1]])
            node = _Named(made.value, made.inputs, made.rule)
        else:
            node = _Named(float(first))
        node.name = name
        nodes[name] = node
    return nodes


def _graphs(rng: np.random.Generator) -> Iterator[Case]:
    yield (["w = 2", "x = 5", "J = w * x"],)
    yield (["x = 3", "J = x * x"],)
    yield (["x = 2", "a = x * x", "b = a + x", "J = a * b"],)
    yield (["x = 2", "a = x * x", "b = x + a", "c = b * b", "J = c - a"],)
    yield (["x = 2", "y = 2", "a = x + y", "b = x * y", "J = a * b"],)  # equal values, two nodes
    for _ in range(3):
        lines = [f"{name} = {rng.uniform(-1.5, 1.5):.1f}" for name in "xy"]
        names = ["x", "y"]
        for name in "abcdeJ":
            first, second = rng.permutation([names[-1], rng.choice(names[:-1])])
            lines.append(f"{name} = {first} {rng.choice(list(_OPERATIONS))} {second}")
            names.append(name)
        yield (lines,)


def _listed(order: Function, lines: Sequence[str]) -> Any:
    """Return an answer's list, with names in place of its nodes."""
    found = order(_graph(lines)["J"])
    if not isinstance(found, list | tuple):
        return found
    return [getattr(node, "name", node) for node in found]


def _is_in_order(names: Sequence[str], lines: Sequence[str]) -> str | None:
    nodes = _graph(lines)
    if missing := [name for name in nodes if name not in names]:
        return f"`{missing[0]}` is not in the list."
    is_early = [
        names.index(repr(source)) < names.index(name)
        for name, node in nodes.items()
        for source in node.inputs
    ]
    if all(is_early):
        return _FORWARDS
    return _TOO_SOON if any(is_early) else None


def _breadth_first(loss: Number) -> list[Number]:
    order = [loss]
    for node in order:
        order += [source for source in dict.fromkeys(node.inputs) if source not in order]
    return order


def _with_gradients(rng: np.random.Generator) -> Iterator[Case]:
    for (lines,) in _graphs(rng):
        yield lines, {}
    yield ["w = 2", "x = 5", "J = w * x"], {"w": 100.0}
    yield ["w = 0.00003", "x = 2000", "J = w * x"], {}


def _gradients(run: Function, lines: Sequence[str], already: dict[str, float]) -> dict[str, Any]:
    """Return the `grad` of each node after an answer's backward pass."""
    nodes = _graph(lines)
    for name, grad in already.items():
        nodes[name].grad = grad
    run(nodes["J"])
    return {f"{name}.grad": node.grad for name, node in reversed(nodes.items())}


def _broadcasts(rng: np.random.Generator) -> Iterator[Case]:
    table = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
    for shape in [(3,), (2, 1), (1, 3), (2, 3), ()]:
        yield table, shape
    yield np.array(2.0), ()
    yield rng.normal(size=(3, 3)), (3,)
    yield rng.normal(size=(1, 3)), (3,)
    yield rng.normal(size=(3, 1)), (3, 1)
    for shape in [(4,), (3, 1), (2, 1, 4), (1, 3, 1)]:
        yield rng.normal(size=(2, 3, 4)), shape


def _products(rng: np.random.Generator) -> Iterator[Case]:
    A, B = np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([[0.0, 1.0], [2.0, 5.0]])
    yield np.array([[1.0, 0.0], [2.0, -1.0]]), A, B
    shapes = [
        ((2, 3), (3, 4)),
        ((2, 2, 2), (2, 2, 2)),
        ((4, 2, 3), (3, 5)),
        ((2, 3), (4, 3, 2)),
        ((2, 1, 2, 3), (4, 3, 2)),
    ]
    for left, right in shapes:
        A, B = rng.normal(size=left), rng.normal(size=right)
        yield rng.normal(size=(A @ B).shape), A, B


def _lookups(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([2, 0]), 4
    yield np.array([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]), np.array([2, 0, 2]), 3
    for shape in [(7,), (3, 2), (2, 3, 2)]:
        yield rng.normal(size=(*shape, 3)), rng.integers(4, size=shape), 5


def pair_batches(rng: np.random.Generator) -> Iterator[Case]:
    W, W_out = rng.normal(size=(2, 3, 2)).round(1)
    yield W, W_out, np.array([0]), np.array([1]), np.array([[2]])
    for B, k, N in [(2, 2, 2), (4, 3, 5), (3, 1, 2)]:
        W, W_out = rng.normal(size=(2, 6, N))
        centres, targets = rng.integers(6, size=(2, B))
        yield W, W_out, centres, targets, rng.integers(6, size=(B, k))


def large_scores() -> Case:
    """Return tables and a batch on which `exp` of a score would overflow."""
    W, W_out = scattered(4, 3) * 60, scattered(4, 3, seed=1) * 60
    return (
        W,
        W_out,
        np.arange(4),
        np.array([1, 2, 3, 0]),
        np.array([[2, 3], [0, 3], [0, 1], [1, 2]]),
    )


def result_and_gradients(result: Any, leaves: Sequence[Node]) -> tuple[Any, ...]:
    """Return the value of an answer's result, and the gradient that then reaches each leaf.

    The way back starts from the result if that is one number, and else from its squares' sum.
    """
    if hasattr(result, "rule"):
        backward((result * result).sum() if result.shape else result)
    gradients = [leaf.grad + np.zeros(leaf.shape) for leaf in leaves]
    return getattr(result, "value", result), *gradients


def _loss_and_slopes(loss_of: Function, W: Array, W_out: Array, *batch: Indices) -> tuple[Any, ...]:
    tables = [Node(W), Node(W_out)]
    return result_and_gradients(loss_of(*tables, *batch), tables)


def _pulled_towards(batch: float, weights: Sequence[Node]) -> Any:
    return sum(((W - batch) ** 2).sum() for W in weights)


def _trainings(rng: np.random.Generator) -> Iterator[Case]:
    loss_of = Formula("the sum of (W - batch) ** 2", _pulled_towards)
    yield [np.array([1.0, -2.0])], loss_of, [5.0], [0.1]
    yield [np.array([1.0, -2.0])], loss_of, [5.0, -3.0], [0.1, 0.3]
    weights = [rng.normal(size=shape) for shape in [(3, 2), (2,), (1, 2)]]
    yield weights, loss_of, rng.normal(size=5).tolist(), rng.uniform(0.05, 0.3, 5).tolist()


def _trained(train: Function, weights: list[Array], loss_of: Function, *rest: Any) -> Any:
    """Return the losses and the weights. Like a model, `loss_of` holds the nodes themselves."""
    nodes = [Node(W.copy()) for W in weights]
    losses = train(list(nodes), lambda batch: loss_of(batch, nodes), *rest)
    return losses, [node.value for node in nodes]


BACKWARD_ORDER = Exercise(
    backward_order,
    _graphs,
    use=_listed,
    case_names=["the graph"],
    verify=_is_in_order,
    hints=[
        "It is easier to list every node *after* its inputs, and then turn the list round.",
        "Make an empty list, and inside your function define `visit(node)`, which adds to that "
        "list. Like `written`, it calls itself on each of `node.inputs`.",
        "`visit` does nothing if the node is in the list already. Otherwise it visits the inputs "
        "first, and appends the node last. Visit the loss, and return the list with `[::-1]`.",
    ],
    mistakes=[
        Mistake(
            _FORWARDS,
            "Every node is after its inputs, which is the order of the way forward. Turn the "
            "list round, with `[::-1]`.",
            ["finished[::-1] -> finished"],
        ),
        Mistake(
            _TOO_SOON,
            "That happens if a node is listed when it is first met, since another of its users "
            "may not have been met yet. List each node only after all of its inputs, and then "
            "turn the list round.",
            [_breadth_first, _FIRST_MET],
        ),
        Mistake(
            "a node that is used twice is listed twice",
            "It would hand its gradient on twice. Pass over a node that is in the list already.",
            ["node not in finished -> True"],
        ),
        Mistake(
            "the leaves are left out",
            "A node with no inputs belongs in the list too.",
            ["node not in finished -> node not in finished and node.inputs"],
        ),
        Mistake(
            "the loss is left out",
            "The way back begins with the loss, so it comes first in the list.",
            ["finished[::-1] -> finished[-2::-1]"],
        ),
        Mistake(
            "nodes with equal values are taken for one",
            "Two nodes may hold the same number. Remember the nodes themselves, and not their "
            "values.",
            ["node not in finished -> node.value not in [one.value for one in finished]"],
        ),
    ],
)

BACKWARD = Exercise(
    backward,
    _with_gradients,
    use=_gradients,
    case_names=["the graph", "grad beforehand"],
    hints=[
        "The loss's slope in itself is 1, so begin with `loss.grad = 1.0`. Then loop over "
        "`backward_order(loss)`.",
        "`node.rule(node.grad)` is a list of shares. `zip` pairs it with `node.inputs`. Add each "
        "share to that input's `grad`.",
    ],
    mistakes=[
        Mistake(
            "a share replaces the gradient",
            "A value that is used twice gets a share from each use, and the second has wiped out "
            "the first. Write `+=`, and not `=`.",
            ["source.grad + share -> share"],
        ),
        Mistake(
            "the loss's own gradient is not set",
            "Every share is a multiple of the loss's `grad`, which starts at 0. Set it to 1 first.",
            ["loss.grad = 1.0 -> pass"],
        ),
        Mistake(
            "the way back starts from the loss's value",
            "It starts from the loss's slope in itself, which is 1 whatever the loss is.",
            ["loss.grad = loss.value"],
        ),
        Mistake(
            "a rule is not given its own node's gradient",
            "The chain rule multiplies by the slope that has arrived, so pass `node.grad`.",
            ["rule(node.grad) -> rule(node.value)", "rule(node.grad) -> rule(1.0)"],
        ),
        Mistake(
            "the nodes take their turns forwards",
            "`backward_order` has the loss first already. Do not turn it round again.",
            ["backward_order(loss) -> backward_order(loss)[::-1]"],
        ),
        Mistake(
            "the shares are multiplied by the gradient again",
            "The rule has done that already. Add each share as it is.",
            ["+ share -> + share * node.grad"],
        ),
        Mistake(
            "the old gradients are wiped",
            "That is a sound design, but this engine leaves clearing to its caller, as PyTorch "
            "does. Set only the loss's `grad`, and add to all the others.",
            [
                "loss.grad = 1.0 -> loss.grad = [setattr(one, 'grad', 0) for one in "
                "backward_order(loss)] and 1.0"
            ],
        ),
    ],
)

UNBROADCAST = Exercise(
    unbroadcast,
    _broadcasts,
    extremes=[(scattered(2, 3, 2, 5, 4) * 1e4, (5, 1))],
    hints=[
        "There are two jobs. First sum away the axes in front, until the gradient has as many "
        "axes as `shape` has entries.",
        "Then go through `enumerate(shape)`. Wherever the size is 1, sum over that axis with "
        "`keepdims=True`.",
    ],
    mistakes=[
        Mistake(
            "the copies' slopes are averaged",
            "A nudge to the original moves every copy by the whole amount, so their slopes add.",
            [".sum( -> .mean(", "sum(axis=0) -> mean(axis=0)", "sum(axis=axis -> mean(axis=axis"],
        ),
        Mistake(
            "the axes in front are left",
            "Broadcasting lines shapes up from the right, and adds the missing axes in front. "
            "Sum those away first.",
            ["total.ndim > len(shape) -> False"],
        ),
        Mistake(
            "only one axis in front is summed",
            "Broadcasting may have added several. Use `while`, and not `if`.",
            ["while -> if"],
        ),
        Mistake(
            "the extra axes are taken from the end",
            "Broadcasting adds its axes in front, so it is axis 0 that must go.",
            ["axis=0 -> axis=-1"],
        ),
        Mistake(
            "a stretched axis is not summed",
            "Where `shape` has a 1, that one entry was copied along the whole axis. Sum over it.",
            ["size == 1 -> False"],
        ),
        Mistake(
            "a stretched axis is lost",
            "The gradient must have exactly the original's shape, 1s included. Use "
            "`keepdims=True` when you sum over such an axis.",
            [", keepdims=True ->"],
        ),
    ],
)

MATMUL_BACKWARD = Exercise(
    matmul_backward,
    _products,
    extremes=[larger(_products)],
    returns=["dA", "dB"],
    hints=[
        "Begin with two plain matrices. Each gradient is `dY` times the other factor, transposed, "
        "and that factor stays on its own side.",
        "`.mT` swaps only the last two axes. Pass each product through `unbroadcast`, with its own "
        "factor's shape.",
    ],
    mistakes=[
        Mistake(
            "a factor that was broadcast keeps the batch's axes",
            "If one matrix served the whole batch, its gradient is the sum over the batch. Pass "
            "both gradients through `unbroadcast`.",
            [
                "return dA, dB",
                "unbroadcast(dA, A.shape) -> dA",
                "unbroadcast(dB, B.shape) -> dB",
            ],
        ),
        Mistake(
            "`.T` turns the batch's axes round too",
            "`.T` reverses all the axes. `.mT` swaps only the last two, in each matrix of a stack.",
            [".mT -> .T"],
        ),
        Mistake(
            "a transpose is missing",
            "`dY` is (n, m). To get the shape of `A`, multiply by something (m, k), which is "
            "`B.mT`. `dB` needs `A.mT` in the same way.",
            [".mT ->", "B.mT -> B", "A.mT -> A"],
        ),
        Mistake(
            "a factor has changed sides",
            "`A` stood on the left, and stays there: `A.mT @ dY`. `B` stays on the right.",
            ["dA = B.mT @ dY", "dB = dY @ A.mT", "dA = B.mT @ dY && dB = dY @ A.mT"],
        ),
    ],
)

LOOKUP_BACKWARD = Exercise(
    lookup_backward,
    _lookups,
    extremes=[(scattered(400, 30) * 1e4, np.arange(400) ** 2 % 290, 300)],
    hints=[
        "Start from a table of zeros with `V` rows. `dY.shape[-1]` is the length of a row.",
        "`np.add.at(table, rows, dY)` adds each row of `dY` to its row of the table, in place, "
        "however often an index repeats.",
    ],
    mistakes=[
        Mistake(
            "a repeated row is counted once",
            "`dW[rows] += dY` reads the rows, adds, and writes them back, so only the last use of "
            "a row is kept. `np.add.at(dW, rows, dY)` adds every use.",
            ["np.add.at(dW, rows, dY) -> dW[rows] += dY"],
        ),
        Mistake(
            "the table stops at the last row that was used",
            "The gradient has a row for every row of `W`, used or not. There are `V` of them.",
            ["(V, -> (rows.max() + 1,"],
        ),
        Mistake(
            "`rows` is taken to have one axis",
            "The negatives are (B, k), and their `dY` is (B, k, N). So the length of a row is "
            "`dY.shape[-1]`.",
            ["shape[-1] -> shape[1]"],
        ),
        Mistake(
            "the result of `np.add.at` is returned",
            "It changes its first argument, and returns `None`. Return the table.",
            ["return None"],
        ),
    ],
)

WORD2VEC_LOSS = Exercise(
    word2vec_loss,
    pair_batches,
    extremes=[large_scores()],
    use=_loss_and_slopes,
    returns=["loss", "W.grad", "W_out.grad"],
    hints=[
        "Look up `v`, `u` and `U`, as in `batch_step`. They are nodes of shapes (B, N), (B, N) and "
        "(B, k, N).",
        "A batch of dot products is a `*` and then a `.sum(axis=...)`. For the negatives, "
        "`v.reshape(B, 1, N)` takes the place of `v[:, None]`.",
        "`z.log_sigmoid().sum()` is the targets' part, but for its sign. The negatives' scores "
        "need a minus inside as well: `(-z_negatives).log_sigmoid()`.",
    ],
    mistakes=[
        Mistake(
            "some of the work is done outside the record",
            "`.value` is a plain array, which remembers nothing, so no gradient passes back "
            "through it. Keep to nodes from the lookups to the result.",
            [
                "return (of_targets + of_negatives).value",
                "v.reshape( -> v.value.reshape(",
                "W[centres] -> W.value[centres]",
                "W_out[negatives] -> W_out.value[negatives]",
            ],
        ),
        Mistake(
            "a node is given to a function for arrays",
            "NumPy's functions, and our `log_sigmoid`, know nothing of nodes. Use the node's own "
            "methods, as in `z.log_sigmoid()` and `z.sum()`.",
            ["z.log_sigmoid() -> log_sigmoid(z)", "(u * v).sum(axis=1) -> np.sum(u * v, axis=1)"],
        ),
        Mistake(
            "a node is indexed with `None`",
            "Our nodes can only look up rows. `v.reshape(B, 1, N)` adds the axis.",
            ["v.reshape(B, 1, N) -> v[:, None]"],
        ),
        Mistake(
            'the negatives are scored for "yes"',
            'A negative\'s right answer is "no", whose probability is the sigmoid of minus the '
            "score. Write `(-z).log_sigmoid()`, with the brackets: a method binds more tightly "
            "than a minus.",
            ["(-z_negatives) -> z_negatives", "-(-z_negatives) -> z_negatives"],
        ),
        Mistake(
            "the loss has the wrong sign",
            "The logarithm of a probability is negative, and the loss is minus that.",
            ["return -of_targets - of_negatives"],
        ),
        Mistake(
            "the negatives' products are summed along the wrong axis",
            "They have the shape (B, k, N), and a dot product adds up N numbers: `axis=2`.",
            ["axis=2 -> axis=1"],
        ),
        Mistake(
            "the loss is a mean",
            "As in `batch_step`, we add up the pairs' losses, so that each pair's step is as long "
            "as it would be alone.",
            ["return (of_targets + of_negatives) / B"],
        ),
        Mistake(
            "an output vector comes from `W`",
            "Only the centres are rows of `W`. The targets and the negatives are rows of `W_out`.",
            ["W_out[ -> W[", "W_out[targets] -> W[targets]", "W_out[negatives] -> W[negatives]"],
        ),
        Mistake(
            "a large score overflows",
            "`exp` of a large score is infinite. The method `log_sigmoid` is safe for any score.",
            [
                "-z.log_sigmoid() -> (1 + (-z).exp()).log() && "
                "-(-z_negatives).log_sigmoid() -> (1 + z_negatives.exp()).log()"
            ],
        ),
    ],
)

AUTOGRAD_TRAINING = Exercise(
    autograd_training,
    _trainings,
    use=_trained,
    returns=["losses", "weights"],
    hints=[
        "Each step has four parts: clear the weights' gradients, work out the loss, call "
        "`backward`, and move each weight.",
        "To clear a gradient, set `W.grad = 0.0`. To move a weight, change `W.value`, by "
        "`rate * W.grad`. The number in the loss is `loss.value`.",
    ],
    mistakes=[
        Mistake(
            "the gradients are not cleared between steps",
            "`backward` adds to what is there, so each step follows the sum of all the gradients "
            "so far. Set every weight's `grad` to 0 once in each step.",
            ["W.grad = 0.0 -> pass"],
        ),
        Mistake(
            "the weights never move",
            "A step needs all three of these: `backward(loss)`, no clearing between that and the "
            "move, and a change to `W.value`. `W = W - ...` only makes a new node, which the model "
            "does not hold.",
            ["backward(loss) -> pass"],
        ),
        Mistake(
            "the steps go uphill",
            "The gradient points the way that the loss rises, so subtract it.",
            ["- rate -> + rate"],
        ),
        Mistake(
            "every step has the same rate",
            "Each step has its own entry of `rates`.",
            ["rate * -> rates[0] *"],
        ),
        Mistake(
            "the list holds nodes",
            "A loss's node keeps its whole graph alive, so such a list soon fills the memory. "
            "Append `loss.value`.",
            ["loss.value -> loss"],
        ),
        Mistake(
            "the loss is measured after the step",
            "Keep the loss that you went back from. There is no need to work it out again.",
            ["loss.value -> loss_of(batch).value"],
        ),
    ],
)

LESSON = Lesson(
    "30_autograd",
    title="Autograd",
    gist="gradients by program",
    writes="an engine that finds any gradient, and word2vec from its loss alone",
    part=5,
    builds_on=[7, 10, "14b"],
    minutes=75,
    optional_minutes=10,
    exercises=[
        BACKWARD_ORDER,
        BACKWARD,
        UNBROADCAST,
        MATMUL_BACKWARD,
        LOOKUP_BACKWARD,
        WORD2VEC_LOSS,
        AUTOGRAD_TRAINING,
    ],
)
