"""How `decision_boundary` is told its two classes. tests/linear checks its values."""

from refmlc import InputError, SoftmaxModel, decision_boundary
from tests.refusals import assert_refused, refusals


def test_text_classes_go_by_position_too():
    model = SoftmaxModel(("a", "b"), ((1, 2), (3, 5)), 1.0, True, True)
    assert decision_boundary(model, 0, 1) == ([-2], -3)


@refusals("""
    decision_boundary(fit_logistic([[0], [1]], ["a", "b"]), j="a")  ->  i is None, but must be one
    decision_boundary(fit_logistic([[0], [1]], ["a", "b"]), 0.5, 1)  ->  i is 0.5 … score
    decision_boundary(fit_logistic([[0], [1]], ["a", "b"]), 0, 0.5)  ->  j is 0.5 … score
    decision_boundary(3)  ->  model must come from fit_logistic, … fit_logistic, but is the int 3
""")
def test_bad_input_is_refused(call, words):
    assert_refused(InputError, call, words)
