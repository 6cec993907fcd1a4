"""The input boundary: what it accepts, and what its errors say."""

import array
import collections
import datetime
import enum
import itertools
import math
import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refmlc
from refmlc import InputError
from refmlc.core import inputs
from refmlc.core.inputs import numbers, sequences
from refmlc.core.number import real

NAN, INF = math.nan, math.inf


class Size(enum.Enum):
    LARGE = 2
    SMALL = 1


class Unhashable:
    __hash__ = None


class Vast:
    shape = (51_000, 1000)


class Tall:
    shape = (10_000_001,)

    def __iter__(self):
        return itertools.repeat(0)


class Precise(float):
    pass


def accuracy(y_true, y_pred=(0, 1), **options):
    return lambda: refmlc.accuracy(y_true, y_pred, **options)


def call(function, *arguments, **options):
    return lambda: function(*arguments, **options)


REFUSALS = [
    (accuracy([]), "y_true is empty"),
    (accuracy([0, 1], iter([])), "y_pred is empty"),
    (accuracy([0, 1, 1]), "y_true has length 3 but y_pred has length 2"),
    (accuracy({0, 1}), "y_true is a set, which has no positions"),
    (accuracy({"a": 0, "b": 1}), "y_true is a dict, which has no positions"),
    (accuracy("01"), "y_true must be a sequence, not the str '01'"),
    (accuracy(b"01"), "y_true must be a sequence, not the bytes b'01'"),
    (accuracy(range(10**12)), "y_true is too large: it is past the limit of 10,000,000"),
    (call(refmlc.argmax, range(10**30)), "scores is too large: it is past the limit"),
    (accuracy([Decimal("1e999999")], [1]), "y_true[0] has an exponent beyond ±10,000"),
    (accuracy([Decimal("1e-999999")], [1]), "y_true[0] has an exponent beyond ±10,000"),
    (
        accuracy([0], [1], sample_weight=[Decimal("0." + "1" * 10**6)]),
        "sample_weight[0] has an exponent",
    ),
    (
        accuracy([0], [1], sample_weight=[-(10**9999)]),
        "sample_weight[0] is <a negative int of 33,216 bits>",
    ),
    (accuracy([10**9999], ["1"]), "the int <an int of 33,216 bits>"),
    (
        accuracy(Tall()),
        "y_true is too large: an array of shape (10000001,) is past the limit of 10,000,000 rows",
    ),
    (call(refmlc.auroc, [0, 1], [0, real(1)]), "y_score[1] is a formula's exact number"),
    (accuracy(None), "y_true must be a sequence, not the NoneType None"),
    (
        accuracy(Vast(), Vast()),
        "shape (51000, 1000) is past the limit",
    ),
    (accuracy([0, None]), "y_true[1] is missing (None)"),
    (accuracy([0, NAN]), "y_true[1] is missing (NaN)"),
    (accuracy([0, 1], [Decimal("NaN"), 1]), "y_pred[0] is missing (Decimal('NaN'))"),
    (accuracy([0, Decimal("sNaN")]), "y_true[1] is missing"),
    (accuracy([0, 1], [1, 0.75]), "y_pred[1] is 0.75, which looks like a score"),
    (accuracy([0, Fraction(1, 2)]), "y_true[1] is Fraction(1, 2), which looks like a score"),
    (accuracy([0, INF]), "y_true[1] is inf, which looks like a score"),
    (accuracy([0, -INF]), "y_true[1] is -inf, which looks like a score"),
    (accuracy([0, 2j]), "y_true[1] is 2j, which looks like a score"),
    (accuracy([0, [1]]), "y_true[1] is the list [1] where one label belongs"),
    (accuracy([0, Unhashable()]), "y_true[1] is the Unhashable"),
    (
        accuracy([1, "1"]),
        "the labels in y_true cannot be compared: they mix the str '1' and the int 1",
    ),
    (accuracy(["1", "1"], [1, 1]), "the labels in y_true and y_pred cannot be compared"),
    (accuracy([0, 1], [-1, 1]), "y_true has the labels [0, 1] but y_pred has [-1, 1]: 0/1 against"),
    (accuracy([-1, -1], [0, 0]), "y_true has the labels [-1] but y_pred has [0]: 0/1 against"),
    (accuracy([[0], [1]]), "y_true has rows but y_pred is a flat list"),
    (accuracy([0, 1], [[0], [1]]), "y_pred has rows but y_true is a flat list"),
    (
        accuracy([[0, 1], [1]], [[0, 1], [1, 0]]),
        "y_true is ragged: y_true[1] has length 1 but y_true[0] has length 2; a multi-label row",
    ),
    (accuracy([[0, 1], 1], [[0, 1], [1, 0]]), "y_true[1] must be a sequence, not the int 1"),
    (
        accuracy([[0, 1], [1, 0]], [[0, 1], [2, 0]]),
        "y_pred[1][0] is 2, not 0 or 1; a multi-label row",
    ),
    (accuracy([[0, 1, 300]], [[0, 1, 1]]), "y_true[0][2] is 300, not 0 or 1"),
    (accuracy([[0, 1]], [[0, 0.5]]), "y_pred[0][1] is 0.5, which looks like a score"),
    (accuracy([[0, 1]], [[0, None]]), "y_pred[0][1] is missing"),
    (accuracy([[0, 1]], [[0, [1]]]), "y_pred[0][1] is the list [1] where one label belongs"),
    (accuracy([[0, 1]], [["0", "1"]]), "y_pred[0][0] is '0', not 0 or 1"),
    (accuracy([{0, 1}], [[0, 1]]), "y_true[0] is a set"),
    (accuracy([[0, 1, -1]], [[0, 1, 1]]), "y_true[0][2] is -1, so y_true mixes 0/1 with -1/+1"),
    (accuracy([[0, 1]], [[-1, 1]]), "y_true and y_pred set 0/1 against -1/+1"),
    (accuracy([[], []], [[], []]), "y_true has no columns"),
    (accuracy([(), ()], [(), ()]), "y_true has no columns"),
    (accuracy([[0, 1]], [[0, 1], [0, 1]]), "y_true has length 1 but y_pred has length 2"),
    (accuracy([[0, 1]], [[0, 1, 1]]), "y_true[0] has length 2 but y_pred[0] has length 3"),
    (accuracy([0, 1], sample_weight=[1]), "y_true has length 2 but sample_weight has length 1"),
    (
        accuracy([0, 1], sample_weight=[1, -0.5]),
        "sample_weight[1] is -0.5, but must be a finite number that is not negative",
    ),
    (accuracy([0, 1], sample_weight=[1, INF]), "sample_weight[1] is inf"),
    (accuracy([0, 1], sample_weight=[NAN, 1]), "sample_weight[0] is missing (NaN)"),
    (accuracy([0, 1], sample_weight=[0, 0.0]), "sample_weight is 0 everywhere"),
    (
        accuracy([0, 1], sample_weight=["1", 1]),
        "sample_weight[0] is the str '1', not a real number",
    ),
    (accuracy([0, 1], sample_weight=[1j, 1]), "sample_weight[0] is the complex 1j, not a real"),
    (
        accuracy([0, 1], sample_weight=[[1], [1]]),
        "sample_weight[0] is the list [1] where one number belongs; if this is a column",
    ),
    (
        accuracy([0, 1], sample_weight=[1, Decimal("1e-10001")]),
        "sample_weight[1] has an exponent beyond ±10,000",
    ),
    (call(refmlc.auroc, [0, 1], [0, INF]), "y_score[1] is inf, but must be a score"),
    (call(refmlc.auroc, [0, 1], [-INF, Decimal("inf")]), "y_score[1] is inf"),
    (call(refmlc.auroc, [0, 1], [-INF, NAN]), "y_score[1] is missing"),
    (
        call(refmlc.auroc, [0, 1, 2], [1, 2, 3]),
        "two classes, but y_true (with y_pred, if any) has 3 labels: [0, 1, 2]",
    ),
    (call(refmlc.log_loss, [0, 1], [0.5, 1.5]), "y_prob[1] is 1.5, but must be a probability"),
    (call(refmlc.log_loss, [0, 1], [-0.5, 1]), "y_prob[0] is -0.5, but must be a probability"),
    (call(refmlc.log_loss, [0, 1], [[0.5, 0.5], [0.5, 0.25]]), "y_prob[1] sums to 0.75, not 1"),
    (call(refmlc.log_loss, [0, 1], [[0.5, 0.75], [0.5, 0.5]]), "y_prob[0] sums to 1.25, not 1"),
    (call(refmlc.log_loss, [0, 1], [[0.5, 0.5], [NAN, 0.5]]), "y_prob[1][0] is missing"),
    (call(refmlc.log_loss, [0, 1], [[], []]), "y_prob has no columns"),
    (
        call(refmlc.log_loss, [0, 1], [[0.5, 0.25, 0.25]] * 2),
        "y_prob has 3 columns, but the data has 2 labels, [0, 1]; say which",
    ),
    (call(refmlc.log_loss, [2], [[0.5, 0.5]]), "y_prob has 2 columns, but the data has 1 labels"),
    (
        call(refmlc.log_loss, [0, 2], [[0.5, 0.5]] * 2, labels=[0, 1]),
        "labels lacks [2], which the data has",
    ),
    (
        call(refmlc.log_loss, [0, 1], [[0.5, 0.5]] * 2, labels=[0, 1, 2]),
        "labels has length 3 but y_prob[0] has length 2",
    ),
    (
        call(refmlc.top_k_accuracy, [0, 1], [0.5, 0.5]),
        "y_score must be a matrix, a list of rows, but y_score[0] is the float 0.5",
    ),
    (
        call(refmlc.recall, [1, 2], [1, 2]),
        "the labels are [1, 2], not 0/1 or -1/+1; name the positive one",
    ),
    (call(refmlc.recall, [1, 2], [1, 2], pos_label=3), "pos_label is 3, but the labels are [1, 2]"),
    (
        call(refmlc.recall, [1, 1], [1, 1], pos_label="1"),
        "the labels in pos_label and the data cannot be compared",
    ),
    (call(refmlc.recall, [1], [1], pos_label=0.5), "pos_label is 0.5, which looks like a score"),
    (
        call(refmlc.recall, [1], [1], average=None, labels=[1, 1]),
        "labels names a label twice: [1, 1]",
    ),
    (
        call(refmlc.recall, [1], [1], average=None, labels=["1"]),
        "the labels in labels and the data cannot be compared",
    ),
    (
        call(refmlc.recall, [1], [1], average="mean"),
        "average is 'mean', but must be one of 'binary', 'micro'",
    ),
    (call(refmlc.recall, [1], [1], average=["macro"]), "average is ['macro'], but must be one of"),
    (
        call(refmlc.recall, [1], [1], zero_division="warn"),
        "zero_division is 'warn', but must be 0, 1",
    ),
    (call(refmlc.recall, [1], [1], zero_division=0.5), "zero_division is 0.5, but must be 0, 1"),
    (
        call(refmlc.balanced_accuracy, [1], [1], adjusted="no"),
        "adjusted is 'no', but must be True or False",
    ),
    (call(refmlc.powerset_size, 2, -1), "n_rows is -1, but must be a whole number of at least 0"),
    (
        call(refmlc.powerset_size, 2.5),
        "n_labels is 2.5, but must be a whole number from 0 to 1,000,000",
    ),
    (call(refmlc.chain_rule_joint, {}, [1]), "conditional must be a function, not the dict {}"),
    (call(refmlc.independent_joint, [1, 1], [0, -1]), "y must hold 0/1 or -1/+1, but has [-1, 0]"),
    (call(refmlc.bayes_threshold, cost_fp=-1), "cost_fp is -1, but must be a finite number"),
    (call(refmlc.bayes_threshold, cost_fn=None), "cost_fn is missing"),
    (
        call(refmlc.worst_group_error, [1], [1], [1, 2]),
        "y_true has length 1 but groups has length 2",
    ),
    (call(refmlc.worst_group_error, [1], [1], [None]), "groups[0] is missing"),
    (call(refmlc.worst_group_error, [1], [1], [()]), "groups has no columns"),
    (call(refmlc.worst_group_error, [1], [1], [("a", None)]), "groups[0][1] is missing"),
    (call(refmlc.worst_group_error, [1, 1], [1, 1], [("a",), ()]), "groups is ragged"),
    (call(refmlc.worst_group_error, [1, 1], [1, 1], [("1",), (1,)]), "the labels in groups cannot"),
]


@pytest.mark.parametrize(("attempt", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_bad_input_is_refused_with_its_place_and_cause(attempt, message):
    with pytest.raises(InputError, match=re.escape(message)):
        attempt()


def test_every_error_is_a_value_error():
    errors = [getattr(refmlc, name) for name in refmlc.__all__ if name.endswith("Error")]
    assert {"InputError", "UndefinedError"} <= {error.__name__ for error in errors}
    assert all(issubclass(error, ValueError) for error in errors)


@pytest.mark.parametrize(
    "held",
    [
        (0, 1, 2),
        range(3),
        array.array("b", [0, 1, 2]),
        collections.deque([0, 1, 2]),
        {"a": 0, "b": 1, "c": 2}.values(),
        [False, True, Fraction(2)],
        [0.0, Precise(1), Decimal(2)],
    ],
    ids=repr,
)
def test_any_ordered_collection_of_numbers_is_read(held):
    assert inputs.read_labels(held, "y").values == [0, 1, 2]
    assert inputs.read_numbers(held, "y") == [0, 1, 2]
    assert {type(label) for label in inputs.read_labels(held, "y").values} <= {int, bool, float}
    assert {type(number) for number in inputs.read_numbers(held, "y")} <= {int, float, Fraction}


def test_labels_of_any_ordered_kind_are_sorted_by_value():
    days = [datetime.date(2020, 1, 2), datetime.date(2020, 1, 1)]
    for labels in ([10, 9], ["é", "z"], [b"b", b"a"], [Size.LARGE, Size.SMALL], days):
        assert inputs.read_labels(labels, "y").classes == labels[::-1]


def test_numbers_are_taken_exactly():
    given = [Decimal("0.1"), 10**400, 0.5, Decimal("-inf"), Decimal("1e10000")]
    assert inputs.read_numbers(given, "z", inputs.SCORE) == [
        Fraction(1, 10),
        10**400,
        0.5,
        -INF,
        10**10000,
    ]
    assert inputs.read_numbers([10**400, 0.5], "z") == [10**400, 0.5]
    assert inputs.read_numbers([1e308, 1e308], "z") == [1e308, 1e308]
    assert inputs.read_numbers([], "z", inputs.PROBABILITY, allow_empty=True) == []
    assert inputs.read_matrix([(Decimal(1), 2), iter([3, 4])], "X").rows == [[1, 2], [3, 4]]
    assert repr(inputs.read_matrix([[True, 0.5]], "X").cells) == "[1, 0.5]"


@pytest.mark.parametrize("off", [0, 0.0, False, -1, -1.0, Decimal(-1)], ids=repr)
def test_a_matrix_of_any_two_valued_coding_is_read(off):
    assert inputs.read_indicators([[1, off, off], (off, 1.0, True)], "Y") == (
        b"\1\0\0\0\1\1",
        2,
        3,
        off,
        None,
    )


def test_a_matrix_of_ones_goes_with_either_coding():
    assert (
        refmlc.hamming_loss([[1, 1]], [[-1, 1]]) == refmlc.hamming_loss([[-1, 1]], [[1, 1]]) == 0.5
    )


def test_three_classes_around_zero_are_not_two_codings():
    assert refmlc.accuracy([0, -1, 1], [-1, -1, 1]) == 2 / 3
    assert refmlc.confusion_matrix([0, 1], [-1, 1], labels=[-1, 0, 1])[1] == [1, 0, 0]


@pytest.mark.parametrize(("label", "own"), [(-1, 0.25), (0, 0.25), (False, 0.25), (True, 0.75)])
def test_one_label_that_has_only_one_usual_place_tells_two_columns_apart(label, own):
    assert refmlc.log_loss([label], [[0.25, 0.75]]) == pytest.approx(-math.log(own))


def test_several_columns_of_groups_are_their_intersections():
    groups = [("m", 1), ("f", 2), ["f", 1.0], ("m", 1)]
    found = refmlc.by_group(refmlc.accuracy, [1, 1, 1, 1], [1, 1, 0, 0], groups)
    assert list(found.items()) == [(("f", 1), 0), (("f", 2), 1), (("m", 1), 0.5)]


def test_whole_options_may_be_written_as_floats():
    assert repr(inputs.read_whole(3.0, "k", 3, 3)) == "3"
    assert inputs.read_flag(1, "flag") is True
    assert inputs.read_flag(0, "flag") is False


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False))
    | st.lists(st.floats(-1, 1) | st.fractions() | st.integers())
)
def test_a_common_scale_changes_no_number(values):
    scaled, scale = inputs.common_scale(values)
    assert all(type(number) is int for number in [*scaled, scale])
    assert [Fraction(number, scale) for number in scaled] == values


def test_numbers_with_too_many_denominators_are_refused(monkeypatch):
    monkeypatch.setattr(numbers, "MOST_SCALED_BITS", 8)
    assert inputs.common_scale([Fraction(1, 3), Fraction(1, 5)]) == ([5, 3], 15)
    with pytest.raises(InputError, match="these 2 numbers need over 1 GiB"):
        inputs.common_scale([Fraction(1, 3), Fraction(1, 7)])


def test_an_endless_stream_is_refused(monkeypatch):
    monkeypatch.setattr(sequences, "MOST_ROWS", 5)
    assert inputs.read_sequence(iter(range(5)), "y") == [0, 1, 2, 3, 4]
    with pytest.raises(InputError, match="y yields over 5 values"):
        inputs.read_sequence(itertools.count(), "y")


@pytest.mark.parametrize("held", [[0] * 6, [[0, 0]] * 3, [(0, 0, 0)] * 2], ids=str)
def test_a_function_may_take_fewer_values_than_can_be_read(held):
    inputs.require_at_most(6, held, "z")
    with pytest.raises(InputError, match=r"z is too large: its shape is .*, past 5 values"):
        inputs.require_at_most(5, held, "z")
