"""Laws of the joint probability of a set of labels."""

from fractions import Fraction
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from refmlc import chain_rule_joint, independent_joint, label_lift, powerset_size
from tests.drawing import bits, chances, columns, rows_of, tables, total

SETS = list(product((0, 1), repeat=3))
PREFIXES = [earlier for size in range(3) for earlier in product((0, 1), repeat=size)]


@given(rows_of(chances, 3))
def test_the_independent_joint_has_the_given_marginals(marginals):
    """The 2^L joints sum to one, and give back each marginal"""
    joints = {y: independent_joint.exact(marginals, y) for y in SETS}
    assert sum(joints.values()) == 1
    assert [sum(p for y, p in joints.items() if y[k]) for k in range(3)] == marginals


@given(rows_of(chances, len(PREFIXES)))
def test_chain_joints_sum_to_one(conditionals):
    """For any conditionals, the 2^L joints sum to one"""
    conditional = dict(zip(PREFIXES, conditionals)).get
    assert sum(chain_rule_joint.exact(conditional, y) for y in SETS) == 1


@given(rows_of(st.integers(0, 3), len(SETS)).filter(any), st.permutations(range(3)))
def test_the_chain_rule_is_exact_in_every_order(counts, order):
    """With a distribution's own conditionals it gives that distribution, in every label order"""
    joint = {tuple(y[k] for k in order): Fraction(n, sum(counts)) for y, n in zip(SETS, counts)}

    def chance(earlier):
        return total(p for y, p in joint.items() if y[: len(earlier)] == earlier)

    def conditional(earlier):
        return chance((*earlier, 1)) / chance(earlier)

    assert {y: chain_rule_joint.exact(conditional, y) for y in SETS} == joint


@given(columns(chances, bits))
def test_a_chain_that_ignores_earlier_labels_is_independent(data):
    """A chain that ignores the earlier labels gives the independent joint"""
    marginals, y, _ = data
    chained = chain_rule_joint.exact(lambda earlier: marginals[len(earlier)], y)
    assert chained == independent_joint.exact(marginals, y)


@given(rows_of(st.floats(0, 1, exclude_min=True), 3))
def test_independent_labels_have_a_lift_of_one(marginals):
    """Labels that are independent have a lift of 1"""
    weights = [independent_joint.exact(marginals, y) for y in SETS]
    assert label_lift.exact(SETS, 0, 2, sample_weight=weights) == 1


@given(columns(bits, bits, holding=[(1, 1)]))
def test_lift_is_symmetric_and_greatest_for_a_copy(data):
    """It is symmetric, and no label lifts a more than a itself does"""
    a, b, w = data
    lift = {
        pair: label_lift.exact(zip(a, b), *pair, sample_weight=w)
        for pair in [(0, 1), (1, 0), (0, 0)]
    }
    assert lift[0, 1] == lift[1, 0] <= lift[0, 0]


@given(tables(bits))
def test_the_powerset_size_bounds_the_observed_label_sets(data):
    """Data shows at most min(N, 2^L) label sets, and one more label doubles 2^L"""
    Y, _ = data
    assert len(set(map(tuple, Y))) <= powerset_size(len(Y[0]), len(Y)) <= len(Y)
    assert powerset_size(len(Y[0]) + 1) == 2 * powerset_size(len(Y[0]))
