"""Mistakes compose, a name is true, and following the advice ends."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from checking import told, verdict_of

from helpers.exercises.checker import check
from helpers.exercises.feedback import feedback
from helpers.exercises.mistakes import trials
from helpers.exercises.mistakes.edits.programs import compiled
from helpers.exercises.mistakes.patches import DoesNotApply, model_namespace, model_text, patched
from helpers.lessons import catalogue

LOOP = "total = 0\nfor i in range(len(x)):\n    total += (y[i] - w * x[i] - b) ** 2\nreturn total"
PRODUCT = """out = np.zeros((len(P), Q.shape[1]))
for i in range(len(P)):
    for j in range(Q.shape[1]):
        out[i, j] = (P[i] * Q[:, j]).sum()
return out"""
PAIRS = """pairs = []
for context, centre in windows(tokens, m):
    for word in context:
        pairs.append((centre, word))
return pairs"""
WORDS = """seen = []
for token in tokens:
    if token not in seen:
        seen.append(token)
return {word: i for i, word in enumerate(seen)}"""
SHARED = """kept = list(vocabularies[0])
for word in list(kept):
    if not all(word in other for other in vocabularies):
        kept.remove(word)
return kept"""
PATH = "dz = sigmoid(U @ v) - turns\nreturn dz @ U, np.outer(dz, v)"
LAYER = "return dZ @ X.T, dZ.sum(axis=1, keepdims=True), W.T @ dZ"
STEP = """v = W[centre].copy()
e, errors = sigmoid(W_out[target] @ v) - 1, sigmoid(W_out[negatives] @ v)
W[centre] -= rate * (e * W_out[target] + errors @ W_out[negatives])
W_out[target] -= rate * e * v
update_rows(W_out, negatives, np.outer(errors, v), rate)"""
BATCH = """dZ = (softmax_along(X @ W_out.T + b, 1) - np.eye(len(b))[labels]) / len(X)
return dZ.T @ X, dZ.sum(axis=0)"""
BLOCKS = """dZ = A * (sigmoid(H @ U.mT) - (np.arange(A.shape[1]) < len(A)))
return dZ @ U, dZ.mT @ H"""
BINARY = "Y * np.log(Y_hat) + (1 - Y) * np.log(1 - Y_hat)"
JACOBIAN = "(np.diag(a) - np.outer(a, a)) @ g for a, g in zip(A, dA)"
JOINED = """X = np.zeros((V, V))
for i, centre in enumerate(tokens):
    near = tokens[max(i - m, 0) : i].copy()
    near += tokens[i + 1 : i + m + 1]
    np.add.at(X[centre], near, 1)
return X"""
SKIP = "return -np.log(softmax(W_out @ W[centre])[context]).sum()"


@pytest.mark.parametrize(
    ("name", "right", "old", "new", "words"),
    [
        ("cost", LOOP, "** 2", "^ 2", "`^` in place"),
        ("cost", "return ((y - w * x - b) ** 2).sum()", "sum()", "sum", "needs its brackets"),
        ("cost", LOOP, "+=", "=+", "`=+` in place"),
        ("cost", LOOP, "+=", "=", "`=` in place of `+=`"),
        ("cost", LOOP, "\nreturn", "\n    return", "returns inside the loop"),
        (
            "mse",
            LOOP.replace("return", "total /= len(x)\nreturn"),
            "\ntotal /",
            "\n    total /",
            "belongs after it",
        ),
        ("vocabulary", WORDS, ".append(token)", " += token", "spreads out"),
        (
            "relu",
            "return np.where(z < 0, 0, z)",
            "np.where(z < 0, 0, z)",
            "0 if z < 0 else z",
            "one d",
        ),
        ("skipgram_pairs", PAIRS, "((centre, word))", "(centre, word)", "`append` takes one"),
        ("shared_vocabulary", SHARED, "in list(kept)", "in kept", "while it is looped over"),
        ("as_column", "v = v.reshape(-1, 1)\nreturn v", "v = ", "", "thrown away"),
        ("linear_backward", LAYER, "X.T", "X.reshape(X.shape[1], -1)", "`reshape` in place"),
        ("path_gradients", PATH, "np.outer(dz, v)", "dz @ v.T", "outer product"),
        ("negative_sampling_step", STEP, ".copy()", "", "after a row has moved"),
        ("skipgram_loss", SKIP, "@ W[centre]", "@ centre", "an index is used"),
        ("block_gradients", BLOCKS, "U.mT", "U[0].T", "only the first example"),
        ("classifier_gradients", BATCH, "len(b)", "3", "a number is fixed"),
        ("mse", "return cost(x, y, w, b) / len(x)", "x, y", "y, x", "wrong order"),
        ("classifier_gradients", BATCH, "dZ.T @ X", "dZ.T @ W_out", "one variable stands"),
        ("matrix_product", PRODUCT, "range(Q.shape[1])", "range(len(Q))", "the wrong size"),
        ("relu", "return np.maximum(z, 0)", ", 0", "", "too few or too many"),
        ("linear", "Z = W @ X\nZ = Z + as_column(b)\nreturn Z", "= Z +", "+=", "integers"),
    ],
)
def test_one_mistake_gets_one_true_name(name, right, old, new, words):
    assert verdict_of(name, right).state == "right"
    wrong = right.replace(old, new)
    [found] = verdict_of(name, wrong).names
    assert words in found
    assert "`def` line" not in told(name, wrong)


@pytest.mark.parametrize(
    ("name", "body", "both"),
    [
        ("cross_entropy", "return np.log((Y * Y_hat).sum(0)).sum()", ["minus sign", "a sum over"]),
        ("cost", LOOP.replace("+=", "=+").replace("- b", "+ b"), ["`=+`", "needs brackets"]),
        ("mse", "return cost(y, x, w, b) / len[x]", ["square brackets", "wrong order"]),
        (
            "softmax_along",
            "E = np.exp(Z)\nreturn E / E.sum(axis, keepdim=True)",
            ["Torch", "shift"],
        ),
        ("capped", "z[z > limit] = 0\nreturn z", ["became 0", "changed in place"]),
        ("softmax", "e = np.exp(z)\nreturn e / e.sum", ["needs its brackets", "no shift"]),
    ],
)
def test_two_mistakes_are_both_told(name, body, both):
    title, first, second, *_ = told(name, body).splitlines()
    assert [words for words in both if words not in title] == []
    assert (first[:2], second[:2]) == ("1.", "2.")


def test_a_mistake_with_no_name_behind_one_with_a_name():
    said = told("cost", "r = np.tanh(y) - np.sin(w * x + b)\nreturn (r ^ 2).sum()")
    assert "`^` in place of `**`; and there is more" in said
    assert "Look at line 3" in said
    assert "Something else is wrong too." in said


def test_every_way_to_get_lesson_13_s_signs_wrong_is_named():
    for signs in list(product("-+", "+-", "-+", "-+"))[1:]:
        body = "return {}log_sigmoid({}u @ v) {} log_sigmoid({}U @ v).sum()".format(*signs)
        names = verdict_of("negative_sampling_loss", body).names
        assert names, body
        assert all("sign" in name for name in names), body


def test_a_pair_of_lesson_10_s_mistakes_gets_both_names_or_one_and_a_warning():
    spec = catalogue.by_name()["network_backward"]
    both = 0
    for one, other in combinations([spec.mistakes[i] for i in (0, 3, 6, 8, 10, 11)], 2):
        text = patched(model_text(spec), f"{one.versions[0]} && {other.versions[0]}")
        verdict = check(spec, compiled(text, model_namespace(spec)))
        if sorted(verdict.names) == sorted([one.name, other.name]):
            both += 1
        else:
            assert verdict.names in ([one.name], [other.name])
            assert verdict.diagnosis.may_be_more
    assert both >= 14  # of 15


def test_an_exercise_with_no_mistakes_of_its_own_gets_the_general_ones():
    spec = replace(catalogue.by_name()["effect_size"], mistakes=())
    text = patched(model_text(spec), "gap / spread -> gap")
    assert check(spec, compiled(text, model_namespace(spec))).names == ["a division is missing"]


def test_a_mistake_in_the_student_s_own_helper_is_found():
    helper = "def length(a):\n    return np.sqrt((a * 2).sum())\n"
    said = told("cosine", "return u @ v / (length(u) * length(v))", above=helper)
    assert "Look at line 2, `return np.sqrt((a * 2).sum())`" in said


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        ("cosine", "return sum(u @ v / np.linalg.norm(u) / np.linalg.norm(v))", "a single number"),
        ("attention_weights", "return softmax_along(SCORES + mask, -1)", "mask is added"),
        ("cross_entropy", f"return -np.sum({BINARY}) / Y.shape[1]", "binary cross-entropy"),
        ("softmax_along", "return Z.exp() / Z.exp().sum(dim=axis)", "PyTorch's spelling"),
        ("split_heads", "return X.reshape(len(X), heads, -1).transpose(0, 1)", "every axis"),
        ("softmax_backward", f"return np.array([{JACOBIAN}])", "number of axes"),
        ("relu", "return np.vectorize(lambda a: a if a > 0 else 0)(z)", "`np.vectorize`"),
        ("relu", "return np.maximum(z, 0).astype(int)", "step too many"),
        ("softmax", "e = np.exp(z - z.max())\nreturn e / (e.sum() + 1e-4)", "a small guard"),
        ("sigmoid", "return 1 / (1 + np.exp(-np.clip(z, -15, 15)))", "clipped"),
        ("relu", "return z.clip(0, 1000)", "clipped"),
        ("relu", "return np.max(0, z)", "`max` in place of `maximum`"),
        ("relu", "h = z * (z > 0)\nreturn 0", "a number is returned in its place"),
        ("one_hot", "return np.zeros(V, 1)", "brackets of its own"),
        ("split_heads", "B, T, N = X.shape\nreturn X", "number of axes"),
        ("analogy_accuracy", "return 0.5", "only one result"),
        ("predict", "return np.tanh(x) + b", "`w` is never used"),
        ("causal_mask", "return np.triu(np.ones((1, T, T))) == 0", "an extra axis"),
        ("matrix_product", "return np.tanh(P + Q.T + Q)", "are square"),
        ("cooccurrences", JOINED, "does not join"),
        ("pair_counts", "return defaultdict(int)", "an import is missing"),
    ],
)
def test_a_habit_from_elsewhere_gets_its_own_name(name, body, words):
    body = body.replace("SCORES", "Q @ K.mT / np.sqrt(Q.shape[-1])")
    assert words in verdict_of(name, body).names[0]


def test_no_second_mistake_is_invented_behind_a_missing_import():
    body = """found = defaultdict(int)
for word, count in zip(words, counts):
    for pair in zip(word, word[1:]):
        found[pair] += count
return dict(found)"""
    verdict = verdict_of("pair_counts", body)
    assert verdict.names == ["an import is missing"]
    assert not verdict.diagnosis.more


def test_an_array_in_the_place_of_an_axis_is_not_called_the_wrong_axis():
    body = "E = np.exp(Z - Z.max(axis=axis))\nreturn E / E.sum(E, axis=axis)"
    assert "the wrong axis" not in verdict_of("softmax_along", body).names


def test_numpy_itself_is_not_taken_for_an_array():
    body = "return np.transpose(X.reshape(*X.shape[:-1], heads, -1), [1, 0, 2])"
    assert verdict_of("split_heads", body).names == ["the number of axes is taken for granted"]


def test_an_unused_argument_does_not_hide_an_error():
    assert verdict_of("relu", "raise ValueError('mine')").names == []


def test_a_step_too_many_is_shown_taken_out():
    assert "Try it as `return np.maximum(z, 0)`." in told("relu", "return np.maximum(z, 0) + 7")


def test_a_harmless_guard_passes():
    assert "passed" in told("softmax", "e = np.exp(z - z.max())\nreturn e / (e.sum() + 1e-10)")


def test_a_small_result_does_not_pass_for_being_near_zero():
    body = "return np.where(z < -20, 0, 1 / (1 + np.exp(-np.maximum(z, -20))))"
    assert verdict_of("sigmoid", body).state != "right"


def test_a_slow_machine_gives_the_same_diagnosis(monkeypatch):
    body = LOOP.replace("+=", "=").replace("- b", "+ b")
    quick, ticks = told("cost", body), iter(range(10**9))
    monkeypatch.setattr("time.monotonic", lambda: next(ticks) / 300)
    assert told("cost", body) == quick


def test_a_search_that_runs_out_of_work_still_gives_a_verdict(monkeypatch):
    monkeypatch.setattr(trials, "_MOST_WORK", 0)
    assert verdict_of("cost", LOOP.replace("+=", "=")).state == "wrong"


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("softmax", "e = np.exp((z - z.max()).astype(np.float32))\nreturn e / e.sum()"),
        ("cost", "return float(((y - w * x - b).astype('float32') ** 2).sum())"),
        ("skipgram_loss", "W, W_out = np.float32(W), np.float32(W_out)\n" + SKIP),
    ],
)
def test_a_right_answer_passes_at_the_precision_that_it_chose(name, body):
    assert "passed" in told(name, body)


def test_a_result_in_float32_gets_a_word_on_its_digits():
    assert "It works in float32" in told("relu", "return np.maximum(z, 0).astype(np.float32)")
    assert "float32" not in told("relu", "return np.maximum(z, 0)")


@pytest.mark.parametrize("word", ["", '"""Safe in float32."""\n', "small = np.float32(0)\n"])
def test_only_the_results_say_what_precision_an_answer_has(word):
    assert (
        verdict_of("sigmoid", f"{word}return 1 / (1 + np.exp(-z.clip(-15, 15)))").state != "right"
    )


def test_float32_does_not_excuse_a_mistake():
    body = "e = np.exp(z.astype(np.float32))\nreturn e / e.sum()"
    assert verdict_of("softmax", body).names == ["no shift"]


@pytest.mark.parametrize(
    "body",
    ["return P @ Q", "return np.einsum('ik,kj', P, Q)", "for _ in P:\n    pass\nreturn P.dot(Q)"],
)
def test_the_exercise_that_asks_for_loops_needs_them(body):
    assert verdict_of("matrix_product", body).names == ["NumPy does the loops for you"]


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ("a -> c", "def f(a):\n    ba = g(c, h(1))\n    return ba"),
        ("g(...) -> 0", "def f(a):\n    ba = 0\n    return ba"),
        ("ba = 2 && return 3", "def f(a):\n    ba = 2\n    return 3"),
        ("a = -a", "def f(a):\n    a = -a\n    ba = g(a, h(1))\n    return ba"),
    ],
)
def test_the_notation_of_patches(patch, expected):
    assert patched("def f(a):\n    ba = g(a, h(1))\n    return ba", patch) == expected


def test_a_patch_that_does_not_fit_says_so():
    with pytest.raises(DoesNotApply, match="has no `q`"):
        patched("def f(a):\n    return a", "q -> a")


def test_a_size_made_with_one_slash_is_not_blamed_on_its_brackets():
    def split_heads(X, heads):
        return X.reshape(*X.shape[:-1], heads, X.shape[-1] / heads).swapaxes(-2, -3)

    verdict = check(catalogue.by_name()["split_heads"], split_heads)
    assert verdict.names == ["`//` and `/` are mixed up"]


def test_right_numbers_of_the_wrong_type_get_no_false_name():
    def left_contexts(tokens, m):
        contexts, targets = np.zeros((len(tokens) - m, m)), np.zeros(len(tokens) - m)
        for i in range(len(targets)):
            contexts[i], targets[i] = tokens[i : i + m], tokens[i + m]
        return contexts, targets

    spec = catalogue.by_name()["left_contexts"]
    verdict = check(spec, left_contexts)
    assert (verdict.state, verdict.names) == ("wrong", [])
    assert "should hold integers" in feedback(spec, left_contexts, verdict).text()


@pytest.mark.parametrize(
    "name",
    ["vocabulary", "nearest_neighbours", "sum_repeats", "analogy", "left_contexts", "generate"],
)
def test_floats_do_not_pass_for_indices(name):
    spec = catalogue.by_name()[name]

    def as_floats(found):
        if isinstance(found, dict):
            return {word: float(index) for word, index in found.items()}
        return type(found)(map(as_floats, found)) if type(found) in (list, tuple) else 1.0 * found

    def answer(*given):
        return as_floats(spec.reference(*given))

    assert "should hold integers" in check(spec, answer).difference.sentence


def test_an_error_at_the_end_of_a_loop_is_named_though_edits_make_the_loop_endless():
    body = """out, i = [], 0
while i < len(symbols):
    if (symbols[i], symbols[i + 1]) == pair:
        out.append(pair[0] + pair[1])
        i += 2
    else:
        out.append(symbols[i])
        i += 1
return out"""
    assert verdict_of("merge_pair", body).names == ["there is no symbol after the last"]
