"""Logistic and softmax regression."""

from refmlc.linear.fitting import fit_logistic, fit_softmax
from refmlc.linear.models import LogisticModel, SoftmaxModel

__all__ = ["LogisticModel", "SoftmaxModel", "fit_logistic", "fit_softmax"]
