"""Every function in the catalog, on data as users hold it and on data that is ambiguous."""

import inspect
import math
from decimal import Decimal
from fractions import Fraction

import pytest

import refmlc
from refmlc.core.inputs import arrays, indicators, weights
from refmlc.oracle.reference import Holds
from refmlc.oracle.reference.values import leaves
from tests.calls import USES, each, example, flatten

LABELS = Holds.TRUTH, Holds.PREDICTIONS


def kinds_of(use):
    return dict(zip(use.reference.argument_names, use.reference.arguments))


def arguments_holding(use, *holds):
    return [name for name, kind in kinds_of(use).items() if kind.holds in holds]


def deep(convert, value):
    return [deep(convert, item) for item in value] if isinstance(value, list) else convert(value)


def nested(container):
    def hold(value):
        return container(map(hold, value)) if isinstance(value, list) else value

    return hold


def is_binary(value):
    return isinstance(value, list) and all(
        type(leaf) is int and leaf in (0, 1) for leaf in leaves(value)
    )


def is_matrix(value):
    return isinstance(value, list) and isinstance(value[0], list)


def comparable(result):
    """A result that equals itself. A report has NaN in undefined cells, and shows the labels."""
    if not isinstance(result, refmlc.ClassificationReport):
        return result
    return [None if leaf != leaf else leaf for leaf in flatten(result[1:])]


def assert_same(use, hold):
    inputs = example(use)
    held = comparable(use.result({name: hold(value) for name, value in inputs.items()}))
    assert held == comparable(use.result(inputs))
    assert set(map(type, flatten(held))) <= {bool, int, float}


STANDARD_FORMS = [
    nested(tuple),
    nested(iter),
    lambda value: deep(bool, value) if is_binary(value) else value,
    lambda value: deep(float, value),
    lambda value: deep(Fraction, value),
    lambda value: deep(Decimal, value),
]


# Every strategy reads its arguments in one place, so the quick tests take one of each kind.
QUICK_FITS = {
    "fit_logistic",
    "fit_softmax",
    "fit_one_vs_rest",
    "fit_binary_relevance",
    "fit_ml_knn",
}


def is_slow(use):
    return use.is_fit and use.reference.name not in QUICK_FITS


@each(USES, slow=is_slow)
def test_the_standard_librarys_containers_and_numbers(use):
    for hold in STANDARD_FORMS:
        assert_same(use, hold)


@pytest.mark.slow
@each(USES)
def test_numpy_arrays_and_scalars_of_every_width(use):
    np = pytest.importorskip("numpy")

    def array(whole, real):
        def hold(value):
            wanted = whole if np.asarray(value).dtype.kind == "i" else real
            fits = np.dtype(wanted).kind != "u" or min(leaves(value)) >= 0
            return np.asarray(value, dtype=wanted if fits else None)

        return hold

    for hold in [
        array(np.int8, np.float16),
        array(np.uint64, np.float32),
        array(np.float32, np.longdouble),
        array(object, object),
        lambda value: np.array(value, dtype=bool if is_binary(value) else None, order="F"),
        lambda value: deep(
            lambda leaf: (np.int16 if type(leaf) is int else np.float32)(leaf), value
        ),
        lambda value: list(np.array(value)) if isinstance(value, list) else value,
        np.ma.array,
    ]:
        assert_same(use, hold)


@pytest.mark.slow
@each(USES)
def test_pandas_by_position_with_any_index_and_dtype(use):
    pd = pytest.importorskip("pandas")

    def table(adjust):
        def hold(value):
            if not isinstance(value, list):
                return value
            return adjust(
                (pd.DataFrame if is_matrix(value) else pd.Series)(
                    value, index=range(100 + len(value), 100, -1)
                )
            )

        return hold

    def with_odd_names(data):
        names = ["tolist", "shape", "rows", "itertuples"] * data.shape[-1]
        return data.set_axis(names[: data.shape[1]], axis=1) if data.ndim == 2 else data

    for adjust in (
        with_odd_names,
        lambda data: data.astype("category"),
        lambda data: data.convert_dtypes(),
    ):
        assert_same(use, table(adjust))


@pytest.mark.slow
@each(USES)
def test_polars_and_pyarrow_series_and_tables(use):
    pl, pa = pytest.importorskip("polars"), pytest.importorskip("pyarrow")

    def table(value):
        if not isinstance(value, list):
            return value
        if is_matrix(value):
            return pl.DataFrame(value, orient="row", strict=False)
        return pl.Series(value, strict=False)

    def arrow_table(value):
        return table(value).to_arrow() if isinstance(value, list) else pa.scalar(value)

    def arrow_array(value):
        return pa.array(value) if isinstance(value, list) else value

    for hold in (table, arrow_table, arrow_array):
        assert_same(use, hold)


@pytest.mark.slow
@each(USES)
def test_arrays_read_as_bytes(use, monkeypatch):
    np = pytest.importorskip("numpy")
    inputs = example(use)
    if "sample_weight" in inspect.signature(use.reference.function).parameters:
        rows = next(len(value) for value in inputs.values() if isinstance(value, list))
        inputs = {"sample_weight": [1.0 + row % 3 for row in range(rows)]} | inputs
    expected = comparable(use.result(inputs))
    for module, least in [
        (arrays, "LEAST_PACKED"),
        (indicators, "LEAST_PACKED_CELLS"),
        (weights, "LEAST_SLICED"),
    ]:
        monkeypatch.setattr(module, least, 1)
    for hold in (np.array, lambda value: np.array(value, dtype=">f8", order="F")):
        assert comparable(use.result({name: hold(inputs[name]) for name in inputs})) == expected


@pytest.mark.slow
@each(
    [use for use in USES if any(len(kind.axes(use.task)) == 2 for kind in use.reference.arguments)]
)
def test_sparse_matrices(use):
    sparse = pytest.importorskip("scipy.sparse")
    for kind in (sparse.csr_matrix, sparse.coo_array, sparse.lil_matrix, sparse.dok_array):
        assert_same(
            use, lambda value, kind=kind: kind(_array(value)) if is_matrix(value) else value
        )


def _array(value):
    return pytest.importorskip("numpy").array(value)


@pytest.mark.slow
@each(USES)
def test_torch_tensors_and_lists_of_them(use):
    torch = pytest.importorskip("torch")

    def learning(value):
        tensor = torch.tensor(value)
        return tensor.requires_grad_(tensor.is_floating_point())

    for hold in [
        learning,
        lambda value: list(learning(value)) if isinstance(value, list) else value,
        lambda value: deep(torch.tensor, value),
        lambda value: torch.tensor(value, dtype=torch.bool if is_binary(value) else torch.half),
        lambda value: torch.tensor(value).to_sparse() if is_matrix(value) else value,
    ]:
        assert_same(use, hold)


def relabelled(use, rename):
    return {
        name: deep(rename, value) if name in arguments_holding(use, *LABELS) else value
        for name, value in example(use).items()
    }


WITH_TRUTH = [
    use
    for use in USES
    if any(kind.holds is Holds.TRUTH and kind.axes(use.task) for kind in use.reference.arguments)
    and use.reference.function is not refmlc.mean_logistic_loss  # Its targets run from 0 to 1.
]
LABELLED = [use for use in WITH_TRUTH if not any(kind.is_index for kind in use.reference.arguments)]
# These return labels, and so answer in the caller's own.
ECHOING = {"flip_labels", "classification_report"}


def has_two_labels(use):
    return (
        use.task != "multiclass" and use.reference.function is not refmlc.ndcg
    )  # It takes grades.


@each([use for use in LABELLED if has_two_labels(use) and use.reference.name not in ECHOING])
def test_minus_one_for_zero(use):
    def signed(label):
        return 2 * label - 1

    expected = use.result(example(use))
    if use.is_fit:
        expected[0] = deep(signed, expected[0])
    assert use.result(relabelled(use, signed)) == expected


def text(label):
    return f"é{label:03}名"


TEXTUAL = [
    use
    for use in LABELLED
    if use.task == "multiclass" and use.reference.name not in {*ECHOING, "fit_nested_dichotomy"}
]


def on_text_labels():
    return [use.result(relabelled(use, text)) for use in TEXTUAL]


@each(TEXTUAL)
def test_text_for_numbers(use):
    expected = use.result(example(use))
    if use.is_fit:
        expected[0] = deep(text, expected[0])
    assert use.result(relabelled(use, text)) == expected


def with_last(value, replacement):
    return (
        [*value[:-1], with_last(value[-1], replacement)] if isinstance(value, list) else replacement
    )


def assert_refused(use, name, spoiled):
    # A model calls its own argument X, and the cost matrix and thresholds are named as such.
    with pytest.raises(refmlc.InputError, match="X" if name == "X_new" else name):
        use.result(example(use) | {name: spoiled})


@each(USES, slow=is_slow)
def test_what_is_missing_or_has_no_order_is_refused_by_name(use):
    for name, value in example(use).items():
        spoiled = [with_last(value, math.nan), with_last(value, "1"), "10", {0: 1}, {1}]
        if isinstance(value, list):
            spoiled += [with_last(value, None)] + [[]] * (name != "X_new")
        if isinstance(value, list) and name != "groups":  # Groups may come as a table.
            spoiled += [deep(lambda leaf: [leaf], value)]
        if is_matrix(value):
            spoiled += [[*value[:-1], value[-1] * 2], [set(row) for row in value]]
        for each_one in spoiled:
            assert_refused(use, name, each_one)


@each(WITH_TRUTH)
def test_scores_where_labels_belong_and_unequal_lengths_are_refused(use):
    for name in arguments_holding(use, *LABELS):
        graded = use.reference.function is refmlc.ndcg
        assert_refused(use, name, with_last(example(use)[name], -0.75 if graded else 0.75))
        assert_refused(use, name, example(use)[name] * 2)


@pytest.mark.slow
@each([use for use in USES if use.weighted])
def test_the_missing_values_of_numpy_and_pandas_are_refused(use):
    np, pd = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    for name, value in example(use).items():
        for missing in (pd.NA, pd.NaT, np.float32("nan"), np.ma.masked, np.datetime64("NaT", "s")):
            assert_refused(use, name, with_last(value, missing))


def test_a_fitted_model_serves_as_a_classifier():
    model = refmlc.fit_logistic([[-1], [1]], ["no", "yes"])
    distribution = [([-2], "no", 0.5), ([2], "no", 0.125), ([2], "yes", 0.375)]
    assert refmlc.generalization_error(model, distribution) == 0.125


def test_the_functions_that_take_a_function_read_held_data_too():
    np, pd = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {"x": [-1, 1, 1], "y": [0, 1, 0], "p": [0.5, 0.375, 0.125]}, index=[2, 0, 1]
    )
    assert refmlc.generalization_error(lambda x: np.bool_(x > 0), frame) == 0.125
    assert refmlc.chain_rule_joint(lambda _: np.float32(0.25), frame.y) == 0.75 * 0.25 * 0.75
    found = refmlc.by_group(refmlc.accuracy, frame.y, np.ones(3), frame.x, sample_weight=frame.p)
    assert found == {-1: 0, 1: 0.75}
