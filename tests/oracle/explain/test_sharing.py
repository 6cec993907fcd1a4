"""Work that definitions share never changes a value."""

import math

import pytest

import refmlc
from refmlc.core.errors import UndefinedError
from refmlc.oracle.catalog import find_reference
from refmlc.oracle.explain.columns import read_columns
from refmlc.oracle.explain.evaluating import Evaluator
from refmlc.oracle.explain.metrics import metrics_for
from refmlc.oracle.explain.search import Search
from refmlc.oracle.explain.starting import Question
from refmlc.oracle.reference.convention import Call
from refmlc.oracle.reference.expectation import unrounded_under
from tests.oracle.explain.test_search import ANY_NUMBER, sample


def worked_out_alone(definition):
    """From plain lists, with no rows merged and nothing remembered."""
    basis = definition.basis
    inputs = {name: [*column.items] for name, column in basis.columns.items()}
    call = Call(basis.reference.function, inputs | dict(basis.setting.options))
    try:
        value = unrounded_under(definition.conventions, call)
    except UndefinedError:
        return math.nan
    return float(basis.rescaling.slope * value + basis.rescaling.intercept)


def assert_sharing_changes_nothing(data, references, most_work):
    evaluator, compared = Evaluator(), 0
    for reference in references:
        question = Question(reference, data, ANY_NUMBER, most_work=most_work)
        for definition, value, _ in Search(question, evaluator).run():
            if not definition.basis.data.batching:
                alone, compared = worked_out_alone(definition), compared + 1
                assert value == pytest.approx(alone, nan_ok=True), definition.name
    assert compared > 3 * len(references)


def weighted(task, rows=14):
    return read_columns(**sample(task, rows), sample_weight=[at % 4 / 2 for at in range(rows)])


def test_rows_that_one_metric_merges_stay_apart_for_a_loss_that_counts_them():
    references = map(find_reference, (refmlc.calibration_error, refmlc.brier_score))
    assert_sharing_changes_nothing(weighted("binary"), [*references], math.inf)


@pytest.mark.slow
@pytest.mark.parametrize("task", ["binary", "multiclass", "multilabel"])
def test_every_metric_gives_what_it_gives_alone(task):
    data = weighted(task)
    references = [one for one in metrics_for(data) if one.takes_weights and task in one.tasks]
    assert_sharing_changes_nothing(data, references, 100)
