"""PyTorch against refmlc: `refmlc check docs/audits/audit_torch.py`."""

from functools import partial

import torch
from torch.nn import functional

import refmlc
from refmlc.oracle import implements


def indices(y):
    """Classes as 0, 1, 2, ..., which is how the losses take them."""
    return torch.tensor(y).unique(return_inverse=True)[1]


def claim_all(dtype):
    """Every claim, in one dtype."""
    claim = partial(implements, dtype=dtype, max_rows=5000)
    floats = partial(torch.tensor, dtype=getattr(torch, dtype))

    claim(refmlc.sigmoid, name="sigmoid")(lambda z: torch.sigmoid(floats(z)))
    claim(refmlc.log_sigmoid, name="logsigmoid")(lambda z: functional.logsigmoid(floats(z)))
    claim(refmlc.softmax, name="softmax")(lambda z: torch.softmax(floats(z), 0))
    claim(refmlc.log_softmax, name="log_softmax")(lambda z: torch.log_softmax(floats(z), 0))
    claim(refmlc.log_sum_exp, name="logsumexp")(lambda z: torch.logsumexp(floats(z), 0))
    claim(refmlc.argmax, name="argmax")(lambda scores: torch.argmax(floats(scores)))

    @claim(refmlc.linear_score)
    def linear(weights, x, intercept):
        return functional.linear(floats(x), floats([weights]), floats([intercept]))[0]

    @claim(refmlc.logistic_loss)
    def binary_cross_entropy_with_logits(y, score):
        return functional.binary_cross_entropy_with_logits(floats(score), floats(y))

    @claim(refmlc.logistic_loss, known="The soft margin loss overflows")
    def soft_margin_loss(y, score):
        return functional.soft_margin_loss(floats(score), floats(2 * y - 1))

    @claim(refmlc.cross_entropy)
    def cross_entropy(y, scores):
        return functional.cross_entropy(floats(scores), torch.tensor(y))

    @claim(refmlc.mean_cross_entropy, name="cross_entropy")
    def mean_cross_entropy(y, scores):
        return functional.cross_entropy(floats(scores), torch.tensor(y))

    @claim(refmlc.log_loss)
    def binary_cross_entropy(y_true, y_prob):
        return functional.binary_cross_entropy(floats(y_prob), floats(y_true))

    @claim(refmlc.log_loss, task="multiclass")
    def nll_loss(y_true, y_prob):
        return functional.nll_loss(floats(y_prob).log(), indices(y_true))

    @claim(refmlc.logistic_gradient, name="binary_cross_entropy_with_logits, backward")
    def logistic_gradient(X, y, weights, intercept):
        w, b = floats(weights, requires_grad=True), floats(intercept, requires_grad=True)
        scores = floats(X) @ w + b
        functional.binary_cross_entropy_with_logits(scores, floats(y), reduction="sum").backward()
        return w.grad, b.grad

    @claim(refmlc.softmax_gradient, name="cross_entropy, backward")
    def softmax_gradient(X, y, weights, intercept):
        w, b = floats(weights, requires_grad=True), floats(intercept, requires_grad=True)
        scores = functional.linear(floats(X), w, b)
        functional.cross_entropy(scores, torch.tensor(y), reduction="sum").backward()
        return w.grad, b.grad


claim_all("float64")
claim_all("float32")
