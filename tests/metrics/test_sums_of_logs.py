"""The log loss is right where its quick enclosure settles the rounding, and where it cannot."""

import decimal
import random

import pytest

from refmlc import log_loss

WIDE = decimal.Context(prec=80)


@pytest.mark.parametrize("distance_from_one", [1, 1e-4, 1e-15])
@pytest.mark.parametrize("distinct_weights", [1, 3, 1000])
@pytest.mark.parametrize("most_kept", [0, 1000])
def test_the_log_loss_equals_that_in_decimals(
    distance_from_one, distinct_weights, most_kept, monkeypatch
):
    monkeypatch.setattr("refmlc.metrics.shared.logs.MOST_KEPT_LOGS", most_kept)
    draw = random.Random(distinct_weights)
    p = [1 - draw.random() * distance_from_one for _ in range(70)]
    weights = draw.choices([draw.random() for _ in range(distinct_weights)], k=len(p))
    with decimal.localcontext(WIDE):
        exact = [decimal.Decimal(weight) for weight in weights]
        expected = -sum(w * decimal.Decimal(x).ln() for w, x in zip(exact, p)) / sum(exact)
    assert log_loss([1] * len(p), p, sample_weight=weights) == float(expected)
