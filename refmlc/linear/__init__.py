"""Logistic and softmax regression.

Start at `fitting`. The default solver is `optimum`, which runs `newton` on an `objective`.
"""

from refmlc.linear.descent import GradientDescent
from refmlc.linear.fitting import fit_logistic, fit_softmax
from refmlc.linear.models import LogisticModel, SoftmaxModel

__all__ = [
    "GradientDescent",
    "LogisticModel",
    "SoftmaxModel",
    "fit_logistic",
    "fit_softmax",
]
