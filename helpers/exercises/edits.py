"""Small edits to an answer's source, each of which would undo one kind of slip."""

import ast
import copy
from collections.abc import Iterator
from itertools import combinations

from helpers.exercises.spec import Mistake

Edit = tuple[Mistake, ast.AST]


def _slip(name: str, why: str) -> Mistake:
    return Mistake(name, why, versions=())


STAR_FOR_AT = _slip(
    "`*` in place of `@`",
    "`*` multiplies entry by entry. A dot or matrix product also adds those up, and is `@`.",
)
AT_FOR_STAR = _slip(
    "`@` in place of `*`",
    "`@` is for a dot or matrix product of two arrays. To scale by a number, or to multiply entry "
    "by entry, use `*`.",
)
SIGN = _slip("a sign is wrong", "Compare each plus and minus with the formula.")
DIVISION = _slip(
    "multiplying and dividing are mixed up", "Compare each `*`, `/` and `**` with the formula."
)
BRACKETS = _slip(
    "brackets are missing or misplaced",
    "Python does `**` first, then `*`, `/` and `@`, then `+` and `-`, and comparisons last. Use "
    "brackets to say what goes together.",
)
LATE_BRACKET = _slip(
    "a bracket closes too late", "Check how much of that line the function should apply to."
)
COMPARISON = _slip(
    "a comparison is not quite right",
    "Check which way it points, and what should happen when its two sides are equal.",
)
FIXED = _slip(
    "a number is fixed that should come from the arguments",
    "It may suit the lesson's example, but the function must work for any input.",
)
RANGE = _slip(
    "a range or a slice is out by one",
    "Both start at 0 unless you say otherwise, and stop before their end.",
)
OUT_BY_ONE = _slip("a number is out by one", "Check each number there. Indices start at 0.")
FLAT = _slip(
    "a flat array is used where a column is needed",
    "Broadcasting treats a flat array as a row. `[:, None]` makes it a column.",
)
AXIS = _slip(
    "the wrong axis",
    "The axis that you name is the one that goes away: 0 runs down the columns, and 1 along the "
    "rows.",
)
VARIABLE = _slip(
    "one variable stands where another is needed",
    "Say to yourself what each name in that line holds, and compare it with the formula.",
)
ORDER = _slip(
    "two things are in the wrong order", "Check the order that the function or formula asks for."
)
TRANSPOSE = _slip(
    "a transpose is missing or extra", "Write down the shape of each array in that line."
)
EXTRA = _slip(
    "there is one step too many", "That line does something that the exercise does not ask for."
)
EARLY_RETURN = _slip(
    "the function returns inside the loop",
    "`return` ends the function at once, so the loop runs only one time. Indent it less.",
)
_SUM_OR_MEAN = _slip("a sum and a mean are mixed up", "A mean also divides by the number of items.")
_END = _slip("the smallest and the largest are mixed up", "Check which of the two you need.")
_MAXIMUM = _slip(
    "`max` in place of `maximum`, or `min` of `minimum`",
    "`np.max` finds the largest entry of one array, and takes its second argument for an axis. "
    "`np.maximum` compares two things, entry by entry.",
)
_LENGTH = _slip(
    "`len` is not a vector's length",
    "`len` counts the entries. The length of the arrow is `np.linalg.norm`.",
)

_OPERATORS: dict[type[ast.operator], list[tuple[Mistake, ast.operator]]] = {
    ast.Mult: [(STAR_FOR_AT, ast.MatMult()), (DIVISION, ast.Div()), (DIVISION, ast.Pow())],
    ast.MatMult: [(AT_FOR_STAR, ast.Mult())],
    ast.Div: [(DIVISION, ast.Mult())],
    ast.Add: [(SIGN, ast.Sub())],
    ast.Sub: [(SIGN, ast.Add())],
}
_CALLS = {
    "sum": [(_SUM_OR_MEAN, "mean")],
    "mean": [(_SUM_OR_MEAN, "sum")],
    "max": [(_END, "min"), (_MAXIMUM, "maximum")],
    "min": [(_END, "max"), (_MAXIMUM, "minimum")],
    "maximum": [(_END, "minimum")],
    "minimum": [(_END, "maximum")],
    "argmax": [(_END, "argmin")],
    "argmin": [(_END, "argmax")],
}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def edits(definition: ast.FunctionDef) -> list[tuple[Mistake, dict[ast.AST, ast.AST]]]:
    """Return (slip, {node: what to put in its place}), with the most telling kinds first."""
    parameters = [argument.arg for argument in definition.args.args]
    nodes = [node for statement in definition.body for node in ast.walk(statement)]
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    variables = list(dict.fromkeys([*parameters, *stored]))
    found = [
        (slip, {node: new})
        for node in nodes
        for slip, new in (
            *_operators(node),
            *_brackets(node),
            *_numbers(node, variables),
            *_calls(node),
            *_names(node, variables),
            *_loops(node),
        )
    ]
    # A slip is often made twice: the same thing in several places, or the same kind of thing.
    repeated: dict[tuple[object, ...], tuple[Mistake, dict[ast.AST, ast.AST]]] = {}
    for slip, change in found:
        [(node, new)] = change.items()
        alike = () if slip in (STAR_FOR_AT, _SUM_OR_MEAN, AXIS) else (ast.dump(node), ast.dump(new))
        repeated.setdefault((slip, *alike), (slip, {}))[1][node] = new
    found += [(slip, changes) for slip, changes in repeated.values() if len(changes) > 1]
    vague = [SIGN, TRANSPOSE, ORDER, EXTRA, LATE_BRACKET, FIXED, OUT_BY_ONE, FLAT, VARIABLE]
    return sorted(found, key=lambda edit: vague.index(edit[0]) if edit[0] in vague else -1)


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _operators(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for slip, other in _OPERATORS.get(type(node.op), []):
            yield slip, _with(node, op=other)
    match node:
        case ast.BinOp(left, op, right):
            if not isinstance(op, ast.Add | ast.Mult):
                yield SIGN if isinstance(op, ast.Sub) else ORDER, ast.BinOp(right, op, left)
            yield EXTRA, left
            yield EXTRA, right
        case ast.UnaryOp(ast.USub(), operand):
            yield SIGN, operand
        case ast.Compare(ops=[op]) if isinstance(op, _ORDERINGS):
            for other_kind in _ORDERINGS:
                yield COMPARISON, _with(node, ops=[other_kind()])


def _brackets(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Compare(ast.BinOp(a, op, b)):
            yield BRACKETS, _with(node.left, left=a, op=op, right=_with(node, left=b))
        case ast.BinOp(left, op, right):
            if isinstance(right, ast.BinOp):
                yield BRACKETS, ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
            if isinstance(left, ast.BinOp):
                yield BRACKETS, ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
            if isinstance(left, ast.Call) and len(left.args) == 1:
                yield BRACKETS, _with(left, args=[ast.BinOp(left.args[0], op, right)])
            if isinstance(right, ast.Call) and isinstance(right.func, ast.Attribute):
                whole = ast.BinOp(left, op, right.func.value)
                yield BRACKETS, _with(right, func=_with(right.func, value=whole))
        case ast.Call(args=[ast.BinOp(left, op, right)]):
            yield LATE_BRACKET, _with(node.args[0], left=_with(node, args=[left]))


def _numbers(node: ast.AST, variables: list[str]) -> Iterator[Edit]:
    match node:
        case ast.keyword("axis", ast.Constant(0 | 1 as axis)):
            yield AXIS, ast.keyword("axis", ast.Constant(1 - axis))
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            for name in variables:
                for form in ("{}", "len({})", "{}.shape[-1]"):
                    yield FIXED, _expression(form.format(name))
            if isinstance(number, int):
                yield OUT_BY_ONE, ast.Constant(number + 1)
                yield OUT_BY_ONE, ast.Constant(number - 1)
        case ast.Call(ast.Name("range"), [*first, stop]):
            for op in (ast.Add(), ast.Sub()):
                for start in [first] if first else [[], [ast.Constant(1)]]:
                    yield RANGE, _with(node, args=[*start, ast.BinOp(stop, op, ast.Constant(1))])
            yield RANGE, _with(node, args=[ast.Constant(0 if first else 1), stop])
        case ast.Slice(upper=ast.expr() as stop):
            yield RANGE, _with(node, upper=ast.BinOp(stop, ast.Add(), ast.Constant(1)))


def _calls(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.Call | ast.Tuple):
        field, items = ("args", node.args) if isinstance(node, ast.Call) else ("elts", node.elts)
        for i, j in combinations(range(min(len(items), 6)), 2):
            swapped = items.copy()
            swapped[i], swapped[j] = items[j], items[i]
            yield ORDER, _with(node, **{field: swapped})
    if not isinstance(node, ast.Call):
        return
    if isinstance(node.func, ast.Attribute | ast.Name):
        field = "attr" if isinstance(node.func, ast.Attribute) else "id"
        for slip, other in _CALLS.get(getattr(node.func, field), []):
            yield slip, _with(node, func=_with(node.func, **{field: other}))
    if ast.unparse(node.func) == "len":
        yield _LENGTH, _with(node, func=_expression("np.linalg.norm"))
    if node.args:
        yield EXTRA, node.args[0]
    if isinstance(node.func, ast.Attribute):
        yield EXTRA, node.func.value


def _names(node: ast.AST, variables: list[str]) -> Iterator[Edit]:
    match node:
        case ast.Attribute(array, "T"):
            yield TRANSPOSE, array
        case ast.Name(name, ast.Load()) if name in variables:
            yield TRANSPOSE, _expression(f"{name}.T")
            yield FLAT, _expression(f"{name}[:, None]")
            yield from ((VARIABLE, _expression(other)) for other in variables if other != name)


def _loops(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.For(body=[*rest, ast.Return() as last]) if rest:
            yield EARLY_RETURN, _with(node, body=rest, orelse=[last])
