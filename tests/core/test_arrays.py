"""Large arrays are read as bytes. Whatever their layout, the result is that of their lists."""

import random
from operator import ne

import pytest

import refmlc
from refmlc.core import inputs
from refmlc.core.inputs import arrays, sequences

np = pytest.importorskip("numpy")

ROWS = 600
DTYPES = [
    "i1",
    "u1",
    "<i2",
    ">i2",
    "<u4",
    ">i4",
    "<i8",
    ">i8",
    "<u8",
    "f2",
    "<f4",
    ">f4",
    "<f8",
    ">f8",
]


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK_CELLS", 64)


def drawn(alphabet, seed=0, count=ROWS):
    return random.Random(seed).choices(alphabet, k=count)


def assert_read_as_its_list(array, listed, *, packed):
    labels = inputs.read_labels(array, "y")
    assert bool(labels.codes) == packed
    assert (len(labels), labels.classes) == (len(listed), sorted({*listed}))
    assert repr(labels.values) == repr(listed)


@pytest.mark.parametrize("dtype", [*DTYPES, "?"])
def test_labels_of_every_width_byte_order_and_stride(dtype):
    alphabet = [0, 1, 2, 3, 9] + [-1] * ("u" not in dtype)
    array = np.array(drawn(alphabet, count=3 * ROWS)).astype(dtype)
    for view in (
        array,
        array[::-1],
        array[1::3],
        array.reshape(-1, 3)[:, 2],
        array.reshape(3, -1)[1],
    ):
        assert_read_as_its_list(view, view.tolist(), packed=True)


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        (0, 256),
        (255, -1),
        (1, 2**32 + 1),
        (0, -(2**63)),
        (2.0**20, 2.0**20 + 1),
        (2.0**53, 2.0**53 + 2),
    ],
)
@pytest.mark.parametrize("place", [0, 1, ROWS - 1])
def test_one_label_that_shares_a_byte_with_the_rest_is_not_lost(common, rare, place):
    listed = [common] * ROWS
    listed[place] = rare
    assert_read_as_its_list(np.array(listed), listed, packed=False)


def test_large_labels_and_all_256_bytes():
    for listed in (drawn([2020, 2021, -(2**40) + 7]), 2 * list(range(-128, 128))):
        assert_read_as_its_list(np.array(listed), listed, packed=True)


def test_a_long_list_of_small_numbers_is_read_as_bytes_too():
    for alphabet, packed in (
        ([3, 0, 255], True),
        ([False, True], True),
        ([0, 256], False),
        ([-1, 1], False),
    ):
        assert_read_as_its_list(listed := drawn(alphabet), listed, packed=packed)
    assert_read_as_its_list(list(np.array(listed := drawn([1, 2]))), listed, packed=False)


def test_the_two_zeros_are_one_label():
    array = np.array(drawn([0.0, -0.0, 1.0]))
    assert inputs.read_labels(array, "y").classes == [0, 1]
    assert refmlc.accuracy(array, abs(array)) == 1
    for first in (0.0, -0.0):
        array[0] = first
        assert repr(inputs.read_labels(array, "y").classes) == repr([first, 1.0])


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [(np.nan, "missing"), (0.5, "a score"), (1 + 2**-52, "a score"), (np.inf, "a score")],
)
def test_one_bad_cell_is_refused_by_its_place(spoiled, words):
    array = np.array(drawn([0.0, 1.0]))
    array[-1] = spoiled
    with pytest.raises(refmlc.InputError, match=rf"y\[599\] .*{words}"):
        inputs.read_labels(array, "y")
    with pytest.raises(refmlc.InputError, match=rf"Y\[199\]\[2\] .*{words}"):
        inputs.read_indicators(array.reshape(-1, 3), "Y")


def test_what_is_masked_or_null_is_missing():
    pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
    holed = [*drawn([0, 1]), None]
    for held in (
        np.ma.array([*holed[:-1], 1], mask=[False] * ROWS + [True]),
        pd.Series(holed, dtype="Int64"),
        pd.Series(holed, dtype="boolean"),
        pd.Series(holed, dtype="category"),
        pl.Series(holed),
        pa.array(holed),
    ):
        with pytest.raises(refmlc.InputError, match=r"y\[600\] is missing"):
            inputs.read_labels(held, "y")


def test_series_are_read_as_their_arrays():
    pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
    listed = drawn([-1, 4, 7])
    for held in (
        pd.Series(listed, index=range(ROWS, 0, -1)),
        pd.Series(listed, dtype="category"),
        pl.Series(listed),
        pa.chunked_array([listed[:7], listed[7:]]),
    ):
        assert_read_as_its_list(held, listed, packed=True)
    assert_read_as_its_list(np.array(words := drawn("ab")), words, packed=False)


def test_a_series_that_refuses_to_become_an_array_is_read_as_its_list():
    pl = pytest.importorskip("polars")
    series = pl.Series(listed := drawn([1, 2**70]), dtype=pl.Int128)
    assert_read_as_its_list(series, listed, packed=False)
    assert inputs.read_numbers(series, "x") == listed


@pytest.mark.slow
def test_tensors_with_and_without_an_array():
    torch = pytest.importorskip("torch")
    listed = drawn([0.0, 1.0, 2.0])
    assert_read_as_its_list(torch.tensor(listed), listed, packed=True)
    assert_read_as_its_list(torch.tensor(listed, requires_grad=True), listed, packed=False)
    assert_read_as_its_list(torch.tensor(listed, dtype=torch.bfloat16), listed, packed=False)


@pytest.mark.parametrize("dtype", ["<f4", ">f4", "<f8", ">f8"])
@pytest.mark.parametrize("largest", [1, 2, 31, 32, 127])
def test_whole_floats_up_to_127_get_a_byte_each(dtype, largest):
    listed = [0.0] * ROWS + [float(label) for label in range(-1, largest + 1)]
    assert_read_as_its_list(np.array(listed, dtype), listed, packed=True)


@pytest.mark.parametrize("dtype", ["<i2", ">u2", "<i4", ">i8", "<u8"])
@pytest.mark.parametrize(
    "alphabet", [range(1000), [1, 257, 513, 514], range(0, 32_000, 7), [256, 512]]
)
def test_class_numbers_of_two_bytes(dtype, alphabet, monkeypatch):
    monkeypatch.setattr(arrays, "LEAST_LONG", ROWS)
    listed, other = drawn(alphabet), drawn(alphabet, 1)
    array = np.array(listed[::-1], dtype)[::-1]
    assert arrays.two_bytes(array)
    assert_read_as_its_list(array, listed, packed=False)
    for held in (np.array(other), other):
        differences = inputs.read_labels(array, "y").differences(inputs.read_labels(held, "y"))
        assert list(differences) == list(map(ne, listed, other))


@pytest.mark.parametrize(("dtype", "rare"), [("i2", -1), (">i4", -256), ("i8", 2**16), ("f8", 7)])
def test_one_class_number_past_two_bytes_is_not_lost(dtype, rare, monkeypatch):
    monkeypatch.setattr(arrays, "LEAST_LONG", ROWS)
    array = np.array([*range(ROWS), rare], dtype)
    assert_read_as_its_list(array, array.tolist(), packed=False)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    "alphabet", [["a"], ["", "a", "a ", "é", "ǩ", "猫"], [f"class {k}" for k in range(25)]]
)
def test_text_is_read_as_bytes(alphabet, order, monkeypatch):
    monkeypatch.setattr(arrays, "LEAST_LONG", ROWS)
    listed = drawn(alphabet)
    assert_read_as_its_list(np.array(listed[::-1], f"{order}U9")[::-1], listed, packed=True)


def test_a_rare_text_outside_the_sample_is_not_lost(monkeypatch):
    monkeypatch.setattr(arrays, "LEAST_LONG", ROWS)
    monkeypatch.setattr(arrays, "TEXT_SAMPLE", 10)
    for rare, packed in (("cats", False), ("ship", True)):
        listed = [*drawn(["cat", "dog"]), rare]
        assert_read_as_its_list(np.array(listed), listed, packed=packed)


def test_a_series_of_text_is_read_as_its_list_and_a_hole_in_it_is_missing():
    pd, pl = map(pytest.importorskip, ("pandas", "polars"))
    listed = drawn(["cat", "dog", "cat\0"])
    for hold in (pd.Series, pd.Categorical, pl.Series):
        assert_read_as_its_list(hold(listed), listed, packed=False)
        with pytest.raises(refmlc.InputError, match=r"y\[600\] is missing"):
            inputs.read_labels(hold([*listed, None]), "y")


def outcome(read, *arguments):
    try:
        return repr(read(*arguments))
    except refmlc.InputError as error:
        return str(error)


@pytest.mark.parametrize("dtype", ["?", "u1", ">i4", "f2", ">f4", "f8"])
@pytest.mark.parametrize("domain", [inputs.PROBABILITY, inputs.SCORE, inputs.NON_NEGATIVE])
def test_numbers_are_read_and_refused_as_their_lists_are(dtype, domain):
    def rows(values):
        matrix = inputs.read_matrix(values, "X", domain)
        return [*map(list, matrix.each_row())], matrix.rows

    for rare in [1, -1, 2] + [-0.0, np.nan, np.inf, -np.inf] * ("f" in dtype):
        common = [0, 0.25, 1] if "f" in dtype else [0, 1]
        array = np.array([*drawn(common, count=ROWS - 1), rare]).astype(dtype)
        for view in (array, array[::-50]):
            listed = outcome(inputs.read_numbers, view.tolist(), "x", domain)
            assert outcome(inputs.read_numbers, view, "x", domain) == listed
            matrix = view.reshape(3, -1).T
            assert outcome(rows, matrix) == outcome(rows, matrix.tolist())


def test_a_long_table_keeps_the_ints_that_a_float_would_round():
    for library in map(pytest.importorskip, ("pandas", "polars")):
        for first in (2**53 + 1, 0.25):
            table = library.DataFrame({"a": [first] * ROWS, "b": [0.5] * ROWS})
            matrix = inputs.read_matrix(table, "X")
            assert (matrix.rows, matrix.names) == ([[first, 0.5]] * ROWS, ("a", "b"))


@pytest.mark.parametrize("dtype", ["?", "i1", ">i4", "i8", "f2", "f4", "f8"])
@pytest.mark.parametrize("alphabet", [(0, 1), (-1, 1), (1,), (0,)])
def test_label_sets_of_every_layout(dtype, alphabet):
    array = np.array(drawn(alphabet, count=2 * ROWS)).reshape(-1, 6).astype(dtype)
    for view in (array, np.asfortranarray(array), array[::-1, ::2], array.T):
        assert arrays.pack(view, 2)
        assert inputs.read_indicators(view, "Y") == inputs.read_indicators(view.tolist(), "Y")


def test_a_sparse_matrix_adds_its_repeated_entries_and_is_not_changed():
    sparse = pytest.importorskip("scipy.sparse")
    matrix = sparse.coo_array(([0.5, 0.5, 0, 1], ([0, 0, 5, 99], [1, 1, 2, 0])), shape=(100, 3))
    for held in (
        matrix,
        matrix.tocsc(),
        matrix.copy().todok(),
        sparse.csr_array(-np.ones((100, 3))),
    ):
        assert inputs.read_indicators(held, "Y") == inputs.read_indicators(
            held.toarray().tolist(), "Y"
        )
    assert matrix.nnz == 4
    for spoiled, words in ((matrix * 2, "is 2.0, not 0 or 1"), (matrix * np.nan, "is missing")):
        with pytest.raises(refmlc.InputError, match=rf"Y\[0\]\[1\] {words}"):
            inputs.read_indicators(spoiled, "Y")


def test_a_vast_sparse_matrix_is_counted_as_labels_and_refused_as_scores():
    sparse = pytest.importorskip("scipy.sparse")
    matrix = sparse.eye_array(100_000, 1_000, format="csr")
    assert inputs.read_indicators(matrix, "Y").cells.count(1) == 1_000
    with pytest.raises(refmlc.InputError, match="X is too large"):
        inputs.read_matrix(matrix, "X")


def test_a_list_of_arrays_has_the_limit_of_one_array(monkeypatch):
    monkeypatch.setattr(sequences, "MOST_VALUES", 5)
    with pytest.raises(refmlc.InputError, match="X is too large: its rows hold over 5 values"):
        inputs.read_matrix([np.ones(3)] * 2, "X")


def test_anything_that_can_become_an_array_is_read():
    class Foreign:
        def __array__(self):
            return np.array([0.5, 2])

    assert inputs.read_numbers(Foreign(), "z") == [0.5, 2]
