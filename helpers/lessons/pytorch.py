"""Lesson 31: PyTorch. The cases are arrays, which each exercise's `use` turns into tensors."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from helpers.lessons.autograd import large_scores, pair_batches
from helpers.lessons.spec import Case, Exercise, Function, Lesson, Mistake
from helpers.lessons.widening import scattered
from helpers.maths import Array, Indices
from helpers.maths.optional_torch import torch
from helpers.maths.pytorch import SkipGram, linear_from, torch_attention, training_step

Cases = Callable[[np.random.Generator], Iterator[Case]]


def _after_loading(cases: Cases) -> Cases:
    """Load PyTorch as the cases are made, so that this is not counted in an answer's time."""

    def loaded(rng: np.random.Generator) -> Iterator[Case]:
        torch.zeros(1)  # its first use imports it
        return cases(rng)

    return loaded


def _back_from(total: Any) -> None:
    """Go back from a single number, if it has a record. If not, every gradient stays None."""
    if torch.is_tensor(total) and total.requires_grad and total.ndim == 0:
        total.backward()


def _as_module(kind: Function, W: Array, W_out: Array, *batch: Indices) -> dict[str, Any]:
    """Make an answer's module, give it these tables, and go forwards and back on a batch."""
    model = kind(*W.shape).double()
    tables = list(model.parameters())
    found: dict[str, Any] = {"parameters' shapes": [str(tuple(table.shape)) for table in tables]}
    if [table.shape for table in tables] != [W.shape, W_out.shape]:
        return found
    with torch.no_grad():
        tables[0][:], tables[1][:] = torch.tensor(W), torch.tensor(W_out)
    loss = model(*map(torch.tensor, batch))
    _back_from(loss)
    return found | {"loss": loss, "inputs' grad": tables[0].grad, "outputs' grad": tables[1].grad}


def _classifications(rng: np.random.Generator) -> Iterator[Case]:
    W = np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 2.0]])
    yield W, np.array([[1.0, 2.0]]), np.array([0]), 1
    yield W, np.array([[1.0, 2.0], [0.0, -1.0]]), np.array([0, 2]), 1
    yield W, np.array([[1.0, 2.0]]), np.array([0]), 2
    yield rng.normal(size=(4, 3)), rng.normal(size=(5, 3)), rng.integers(4, size=5), 3


def _stepped(step: Function, W: Array, X: Array, targets: Indices, steps: int) -> tuple[Any, Any]:
    """Let an answer train one layer with plain descent. Return its losses and the new weight."""
    model = torch.nn.Linear(W.shape[1], len(W), bias=False, dtype=torch.float64)
    with torch.no_grad():
        model.weight[:] = torch.tensor(W)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.5)
    batch = torch.tensor(X, dtype=torch.float64), torch.tensor(targets)
    losses = [step(model, optimiser, *batch) for _ in range(steps)]
    if any(getattr(loss, "requires_grad", False) for loss in losses):
        return "tensors that keep their records", model.weight
    return losses, model.weight


def _layers(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[1, 2], [3, 4]], np.float32), np.array([10, 20], np.float32)
    for inputs, outputs in [(3, 2), (1, 4), (4, 4)]:
        W, b = rng.normal(size=(inputs, outputs)), rng.normal(size=outputs)
        yield np.float32(W), np.float32(b)


def _looked_over(make: Function, W: Array, b: Array) -> Any:
    """Return the parameters of an answer's layer that can learn, after a step has moved them."""
    layer = make(W, b)
    if not isinstance(layer, torch.nn.Linear):
        return layer
    learning = {name: p for name, p in layer.named_parameters() if p.requires_grad}
    found = {f"layer.{name}": p.detach().double().clone() for name, p in learning.items()}
    with torch.no_grad():
        for parameter in learning.values():
            parameter += 1  # which must not reach the caller's arrays
    return found


def _texts(rng: np.random.Generator) -> Iterator[Case]:
    Q, K = np.array([[1.0, 0.0], [0.0, 2.0]]), np.array([[1.0, 1.0], [2.0, -1.0]])
    yield Q, K, np.array([[10.0], [20.0]])
    for shape in [(3, 4), (2, 3, 2), (2, 3, 4, 5)]:
        yield *rng.normal(size=(2, *shape)), rng.normal(size=(*shape[:-1], 3))


def _with_gradients(attend: Function, *arrays: Array) -> tuple[Any, ...]:
    """Return an answer's result, and the gradients of the sum of its squares."""
    given = [torch.tensor(array, requires_grad=True) for array in arrays]
    Y = attend(*given)
    if torch.is_tensor(Y):
        _back_from((Y**2).sum())
    return Y, *(tensor.grad for tensor in given)


SKIP_GRAM = Exercise(
    SkipGram,
    _after_loading(pair_batches),
    extremes=[large_scores()],
    use=_as_module,
    case_names=["W", "W_out", "centres", "targets", "negatives"],
    hints=[
        "`__init__` has three lines: `super().__init__()`, and then an `nn.Embedding(V, N)` for "
        "each table, stored in `self`.",
        "`forward` is your `word2vec_loss`. Call a table to look up its rows, write `dim` for "
        "`axis`, and use `F.logsigmoid(z)`. Here `v[:, None]` works.",
    ],
    mistakes=[
        Mistake(
            "a table is not registered",
            "`parameters()` finds only an `nn.Parameter` or a module that is stored in `self`. A "
            "plain tensor is not found, even with `requires_grad=True`, and nor is what a Python "
            "list holds. No optimiser would ever move it. Give each table an attribute of its own.",
            [
                "nn.Embedding(V, N) -> torch.randn(V, N, requires_grad=True)",
                "self.outputs = nn.Embedding(V, N) -> self.outputs = torch.zeros(V, N)",
            ],
        ),
        Mistake(
            "`super().__init__()` is missing",
            "It sets up the module's list of parameters, so it must come before you store any.",
            ["super().__init__() -> pass"],
        ),
        Mistake(
            "a table is indexed",
            "An `nn.Embedding` is a module. Call it, with round brackets, to look up rows.",
            ["self.inputs(centres) -> self.inputs[centres]"],
        ),
        Mistake(
            "the tables are the other way round",
            "Make the input table first, and look the centres up in that one.",
            ["self.inputs( -> self.OUT( && self.outputs( -> self.inputs( && OUT -> outputs"],
        ),
        Mistake(
            "an output vector comes from the input table",
            "Only the centres are input vectors. The targets and the negatives are output vectors.",
            ["self.outputs( -> self.inputs(", "self.outputs(negatives) -> self.inputs(negatives)"],
        ),
        Mistake(
            'the negatives are scored for "yes"',
            'A negative\'s right answer is "no", whose probability is the sigmoid of minus the '
            "score.",
            ["(-z_negatives) -> (z_negatives)"],
        ),
        Mistake(
            "the loss is a mean",
            "That is usual in PyTorch, but here we add up the pairs' losses, as in lesson 30.",
            [
                "return -F.logsigmoid(z).mean() - F.logsigmoid(-z_negatives).sum(dim=1).mean()",
                ".sum() -> .mean()",
            ],
        ),
        Mistake(
            "the logarithm is taken after the sigmoid",
            "The sigmoid of a very negative score rounds to 0, whose logarithm is infinite. "
            "`F.logsigmoid` does both steps safely.",
            ["F.logsigmoid( -> (lambda x: x.sigmoid().log())("],
        ),
    ],
)

TRAINING_STEP = Exercise(
    training_step,
    _after_loading(_classifications),
    extremes=[(scattered(3, 2) * 2000, scattered(4, 2, seed=1), np.array([0, 1, 2, 0]), 1)],
    use=_stepped,
    case_names=["the model's weight", "X", "targets", "steps"],
    returns=["losses", "weight"],
    hints=[
        "It has the same parts as a step of your `autograd_training`: clear, work out the loss, go "
        "back, and move.",
        "Those are `optimiser.zero_grad()`, `F.cross_entropy(model(X), targets)`, "
        "`loss.backward()` and `optimiser.step()`. Return `loss.item()`.",
    ],
    mistakes=[
        Mistake(
            "there is no `zero_grad`",
            "`backward` adds to what is there, so the second step follows the sum of two "
            "gradients. Call `optimiser.zero_grad()`, with its brackets, once in each step.",
            ["optimiser.zero_grad() -> pass"],
        ),
        Mistake(
            "there is a softmax before `cross_entropy`",
            "`F.cross_entropy` takes scores, and does the softmax itself. Given probabilities, it "
            "raises no error, but takes a second softmax, which flattens them. Pass `model(X)` as "
            "it is.",
            ["Z = model(X).softmax(dim=1)"],
        ),
        Mistake(
            "the weights never move",
            "A step needs `loss.backward()` and then `optimiser.step()`, each with its brackets, "
            "and no `zero_grad` between the two.",
            ["optimiser.step() -> pass"],
        ),
        Mistake(
            "the loss is returned with its record",
            "A list of such tensors keeps all their graphs, and NumPy cannot plot it. "
            "`loss.item()` is the plain number.",
            ["return loss"],
        ),
        Mistake(
            "the loss is a sum",
            "Here it is the mean over the examples, which is what `F.cross_entropy` gives unless "
            "you ask for something else.",
            ['targets) -> targets, reduction="sum")'],
        ),
        Mistake(
            "`nll_loss` is given scores",
            "That function expects the logarithms of probabilities. `F.cross_entropy` is the one "
            "that takes scores.",
            ["cross_entropy -> nll_loss"],
        ),
        Mistake(
            "the loss is measured after the step",
            "Return the loss that you went back from.",
            ["return F.cross_entropy(model(X), targets).item()"],
        ),
    ],
)

LINEAR_FROM = Exercise(
    linear_from,
    _after_loading(_layers),
    extremes=[(np.float32(scattered(60, 70) * 2000), np.float32(scattered(70) * 2000))],
    use=_looked_over,
    hints=[
        "`nn.Linear(inputs, outputs)` makes the layer, and its `weight` is (outputs, inputs). So "
        "what goes into it is `W.T`.",
        "Inside `with torch.no_grad():`, write `layer.weight[:] = torch.tensor(...)`, and likewise "
        "for `layer.bias`.",
    ],
    mistakes=[
        Mistake(
            "the matrix is not transposed",
            "`nn.Linear` keeps a row for each output, and works out `X @ weight.T`. Our `W` has a "
            "row for each input, so copy in `W.T`. With a square matrix, nothing warns you.",
            [
                "W.T -> W",
                "layer.weight[:] = torch.tensor(W.T) -> layer.weight.data = torch.tensor(W)",
            ],
        ),
        Mistake(
            "the layer's sizes are the other way round",
            "`nn.Linear` takes the number of inputs first, although its `weight` has them second.",
            ["Linear(inputs, outputs) -> Linear(outputs, inputs)"],
        ),
        Mistake(
            "the copying is recorded",
            "A parameter is a leaf, and may be changed in place only inside "
            "`with torch.no_grad():`.",
            ["torch.no_grad() -> torch.enable_grad()"],
        ),
        Mistake(
            "a plain tensor takes a parameter's place",
            "`layer.weight = ...` accepts only an `nn.Parameter`. Fill the one that is there, with "
            "`layer.weight[:] = ...`.",
            ["[:] ->"],
        ),
    ],
)

TORCH_ATTENTION = Exercise(
    torch_attention,
    _after_loading(_texts),
    extremes=[
        (scattered(6, 4) * 300, scattered(6, 4, seed=1) * 300, scattered(6, 2, seed=2)),
        (scattered(52, 2), scattered(52, 2, seed=1), scattered(52, 1, seed=2)),
    ],
    use=_with_gradients,
    returns=["Y", "Q.grad", "K.grad", "V.grad"],
    atol=1e-9,
    forbidden=["torch.nn.functional.scaled_dot_product_attention"],
    hints=[
        "It is lesson 26's, line by line: the scaled scores, the mask, a softmax along the last "
        "axis, and `A @ V`. `torch.arange(T)` does the work of `np.arange(T)` in the mask.",
        "`Z.masked_fill(where, -torch.inf)` returns new scores, with minus infinity where its "
        "first argument is `True`. So give it the places that are *not* allowed.",
    ],
    mistakes=[
        Mistake(
            "the mask is the wrong way round",
            "`masked_fill` fills where it is given `True`. Our mask is `True` where a token may "
            "look, so pass `~mask`.",
            ["~mask -> mask"],
        ),
        Mistake(
            "the tokens can look ahead",
            "The mask has had no effect. `masked_fill` returns a new tensor, and leaves `Z` as it "
            "was, so go on with what it returns.",
            ["allowed = Z"],
        ),
        Mistake(
            "the hidden scores are set to 0",
            "A score of 0 still gets a weight from the softmax. Use `-torch.inf`.",
            ["-torch.inf -> 0"],
        ),
        Mistake(
            "the softmax runs along the wrong axis",
            "Each query's weights add up to 1, and they lie along the last axis: `dim=-1`. "
            "`dim=1` is that axis only when there is no batch.",
            ["dim=-1 -> dim=0", "dim=-1 -> dim=1", "dim=-1 -> dim=-2"],
        ),
        Mistake(
            "the scores are not divided by the root of d",
            "As in lesson 26, divide by `d**0.5`, where `d` is the length of a query.",
            ["/ d**0.5 ->", "d**0.5 -> d", "d**0.5 -> T**0.5"],
        ),
        Mistake(
            "the transpose suits only one number of axes",
            "`.T` reverses all the axes, and `transpose(1, 2)` counts them from the front. `.mT` "
            "swaps the last two, however many there are.",
            [".mT -> .T", ".mT -> .transpose(1, 2)"],
        ),
        Mistake(
            "some of the work is done outside the record",
            "The result is right, but no gradient passes back through `detach`, `numpy` or "
            "`torch.tensor(...)`. Keep to tensors from start to finish.",
            ["return (A @ V).detach()", "return A.detach() @ V"],
        ),
    ],
)

LESSON = Lesson(
    "31_pytorch",
    title="PyTorch",
    gist="the usual tool",
    writes="word2vec as a module, a training step, and attention, to run your GPT in PyTorch",
    part=5,
    builds_on=[27, "27b", 30],
    minutes=60,
    exercises=[SKIP_GRAM, TRAINING_STEP, LINEAR_FROM, TORCH_ATTENTION],
    is_optional=True,
    needs_pytorch=True,
)
