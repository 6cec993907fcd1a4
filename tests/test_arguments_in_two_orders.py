"""Two pandas arguments with the same names in two orders are refused, and both are named."""

from itertools import combinations

import pytest

import refmlc
from tests.calls import USES, each, example
from tests.test_names_everywhere import axes_of

pd = pytest.importorskip("pandas")


def by_row(use):
    return [name for name, axes in axes_of(use).items() if axes[:1] == ("rows",)]


def indexed(values, index):
    return (pd.DataFrame if isinstance(values[0], list) else pd.Series)(values, index=index)


@each([use for use in USES if len(by_row(use)) > 1])
def test_any_two_arguments_with_a_row_each(use):
    inputs = example(use)
    for one, other in combinations(by_row(use), 2):
        index = range(len(inputs[one]))
        changed = {one: indexed(inputs[one], index), other: indexed(inputs[other], index[::-1])}
        either = f"^({other} has the index of {one}|{one} has the index of {other}) in another"
        with pytest.raises(refmlc.InputError, match=either):
            use.result(inputs | changed)


def series(names, values=(0.5, 0.5)):
    return pd.Series(values, index=list(names))


def table(names, index=None, rows=((0.5, 0.5), (0.5, 0.5))):
    return pd.DataFrame(rows, columns=names and list(names), index=index)


PUBLIC = {name: getattr(refmlc, name) for name in [*refmlc.__all__, "exact"]}
BY_GROUP = "y_true", "y_pred", "groups", "sample_weight"
CLASSES, COLUMNS = "the order of the classes", "the order of the columns"
Y, Z, BITS = [0, 1], [[0, 1], [1, 0]], ((0, 1), (1, 0))


@pytest.mark.parametrize(
    ("call", "first", "second"),
    [
        ("logistic_gradient(table('ab'), Y, series('ba'))", "X", "weights"),
        ("softmax_gradient(table('ab'), Y, table('ba'))", "X", "weights"),
        ("softmax_gradient(Z, Y, table('ab', [1, 0]))", CLASSES, "weights"),
        ("cross_entropy(0, series([1, 0]))", CLASSES, "scores"),
        ("kl_divergence(table('ab'), table('ba'))", "p", "q"),
        ("mean_cross_entropy(table('ab'), table('ba'))", "y", "scores"),
        ("mean_cross_entropy(Y, table([1, 0]))", CLASSES, "scores"),
        ("mean_cross_entropy(Y, Z, class_weight=series([1, 0]))", COLUMNS, "class_weight"),
        ("mean_cross_entropy(Y, table('ab'), class_weight=series('ba'))", COLUMNS, "class_weight"),
        ("mean_cross_entropy(table('ab'), Z, class_weight=series('ba'))", COLUMNS, "class_weight"),
        ("mean_logistic_loss(Z, table('ab'), pos_weight=series('ba'))", COLUMNS, "pos_weight"),
        ("mean_logistic_loss(table('ab'), Z, pos_weight=series('ba'))", COLUMNS, "pos_weight"),
        ("focal_loss(Y, table('ab'), class_weight=series('ba'))", COLUMNS, "class_weight"),
        ("apply_label_thresholds(table('ab'), series('ba'))", "y_score", "thresholds"),
        ("hamming_loss(table('ab', rows=BITS), table('ba', rows=BITS))", "y_true", "y_pred"),
        ("coverage_error(table('ab', rows=BITS), table('ba'))", "y_true", "y_score"),
        ("ndcg(table('ab', rows=((2, 0), (0, 1))), table('ba'))", "y_true", "y_score"),
        (
            "fit_output_code(Z, ['a', 'b'], code=table('c', ['b', 'a'], [[1], [-1]]))",
            "the list of classes in y",
            "code",
        ),
    ],
)
def test_names_of_columns_and_classes(call, first, second):
    with pytest.raises(refmlc.InputError, match=f"^{second} has the names .*, but {first} has "):
        eval(call, PUBLIC | globals())


@pytest.mark.parametrize(
    ("call", "first", "second"),
    [
        ("linear_score(series('ab'), series('ba'))", "weights", "x"),
        ("softmax_gradient(Z, Y, table('cd', ['a', 'b']), series('ba'))", "weights", "intercept"),
        ("independent_joint(series('ab'), series('ba', Y))", "marginals", "y"),
        ("flip_labels(series('ab', Y), series('ba', [1, 1]))", "y", "noise"),
        ("importance_weights(series('ab'), series('ba'))", "p_train", "p_test"),
        ("exact.formula(lambda u, v: 1)(series('ab'), series('ba'))", "u", "v"),
    ],
)
def test_other_indexes(call, first, second):
    with pytest.raises(refmlc.InputError, match=f"^{second} has the index of {first} in another"):
        eval(call, PUBLIC | globals())


@pytest.mark.parametrize("names", [*combinations(BY_GROUP, 2)])
def test_the_arguments_of_by_group(names):
    inputs = dict.fromkeys(BY_GROUP, (1, 1))
    inputs |= {name: series(index, (1, 1)) for name, index in zip(names, ["ab", "ba"])}
    with pytest.raises(refmlc.InputError, match="^{1} has the index of {0} in".format(*names)):
        refmlc.by_group(lambda *_, **__: 0, **inputs)
