"""Fitting the problems that a strategy makes: here or on an executor, with progress."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import compress
from typing import NamedTuple, Protocol

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, read_callable, read_numbers, read_weights
from refmlc.core.inputs.sequences import Item, describe
from refmlc.linear import fit_logistic, fit_softmax
from refmlc.linear.features import FLOAT, Features, read_features
from refmlc.multiclass.fitted import Constant, Fitted, offered

Learner = Callable[..., object]
"""(X, y) -> model. It is also given `sample_weight=` when the strategy is."""

Progress = Callable[[int, int], object]
"""Told after each fit how many are done, and how many there are."""


class Pending(Protocol):
    """The part of `concurrent.futures.Future` that is used."""

    def result(self) -> object: ...

    def cancel(self) -> bool: ...


class Executor(Protocol):
    """The part of `concurrent.futures.Executor` that is used."""

    def submit(self, job: Callable[[], object], /) -> Pending: ...


class Problem(NamedTuple):
    """What one model is to learn: a target from 0 up for each of its rows."""

    name: str
    targets: Sequence[int]
    rows: Sequence[int] | None = None
    """Its rows of X, if not all of them."""
    extra: Sequence[Sequence[float]] = ()
    """More columns for those rows."""
    n_classes: int = 2


class Training(NamedTuple):
    """The rows to learn from, and how to learn. Rows of weight 0 are left out."""

    features: Features
    weights: list[float] | None
    counted: Sequence[int]
    """For each of the caller's rows, whether it is one of `features`."""
    learner: Learner
    executor: Executor | None
    progress: Progress | None

    def kept(self, items: Sequence[Item]) -> list[Item]:
        """Of an item for each of the caller's rows, those that count."""
        return list(compress(items, self.counted))

    def stage(self, before: int, total: int) -> "Training":
        """For a batch of fits that comes after `before` others, of `total` in all."""
        if (report := self.progress) is None:
            return self
        return self._replace(progress=lambda done, _: report(before + done, total))

    def fit(self, problems: Sequence[Problem], scores_for: str = "") -> tuple[Fitted, ...]:
        """A model for each problem. `scores_for` names what needs more of them than `predict`."""
        jobs = [partial(_fit, self.learner, self.features, self.weights, one) for one in problems]
        fitted: list[Fitted] = []
        seen: set[int] = set()
        with _started(jobs, self.executor) as results:
            for problem, result in zip(problems, results):
                model = result()
                _require_fresh(model, seen)
                built_in = isinstance(model, Constant) or _is_built_in(self.learner)
                fitted.append(Fitted.around(model, problem.name, problem.n_classes, built_in))
                if scores_for:
                    fitted[-1].require_scores(scores_for)
                if self.progress is not None:
                    self.progress(len(fitted), len(problems))
        return tuple(fitted)


def read_training(
    X: Data,
    learner: Learner,
    sample_weight: Data | None,
    executor: Executor | None,
    progress: Progress | None,
) -> Training:
    """The arguments that every strategy takes."""
    features = read_features(X)
    _require_learner(learner, weighted=sample_weight is not None)
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise InputError(
            f"executor must be a concurrent.futures.Executor, not the {describe(executor)}"
        )
    if progress is not None:
        read_callable(progress, "progress")
    if sample_weight is None:
        return Training(features, None, b"\1" * len(features), learner, executor, progress)
    numbers = read_numbers(sample_weight, "sample_weight", FLOAT)
    counted = bytes(map(bool, read_weights(numbers, len(features), "X").each()))
    if 0 in counted:
        features = features.select(list(compress(range(len(features)), counted)))
    weights = list(map(float, compress(numbers, counted)))
    return Training(features, weights, counted, learner, executor, progress)


def _require_learner(learner: Learner, weighted: bool) -> None:
    call = "(X, y, sample_weight=...)" if weighted else "(X, y)"
    options = {"sample_weight": None} if weighted else {}
    # An estimator's class would take X and y for its first two settings, and fit nothing.
    estimator_class = hasattr(learner, "fit") and _accepts(learner)
    if estimator_class or not _accepts(learner, None, None, **options):
        raise InputError(
            f"learner must be a function {call} -> model, which the {describe(learner)} is not;"
            " for an estimator, pass lambda X, y, **options: Estimator().fit(X, y, **options)"
        )


def _accepts(function: Learner, *arguments: object, **options: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **options)
    except TypeError:
        return False
    except ValueError:
        pass  # Compiled code need not tell its signature.
    return True


def _require_fresh(model: object, seen: set[int]) -> None:
    if id(model) in seen and hasattr(model, "fit"):
        raise InputError(
            "learner returned the same estimator twice, so one fit has overwritten another;"
            " make a new one in each call: lambda X, y: Estimator().fit(X, y)"
        )
    seen.add(id(model))


def _is_built_in(learner: Learner) -> bool:
    function = learner.func if isinstance(learner, partial) else learner
    return function is fit_logistic or function is fit_softmax


def _fit(
    learner: Learner, features: Features, weights: list[float] | None, problem: Problem
) -> object:
    targets = list(problem.targets)
    if len(set(targets)) == 1:
        return Constant(targets[0], tuple(range(problem.n_classes)))
    rows = range(len(features)) if problem.rows is None else problem.rows
    if problem.rows is not None:
        features = features.select(rows)
    if problem.extra:
        features = features.with_columns(problem.extra)
    options = {} if weights is None else {"sample_weight": [weights[row] for row in rows]}
    try:
        return learner(offered(features, _is_built_in(learner)), targets, **options)
    except Exception as error:
        error.add_note(f"The learner raised this while fitting {problem.name}.")
        raise


@contextmanager
def _started(
    jobs: Sequence[Callable[[], object]], executor: Executor | None
) -> Iterator[Sequence[Callable[[], object]]]:
    """For each job, a function that waits for its result. A failure cancels what is left."""
    if executor is None:
        yield jobs
        return
    futures = [executor.submit(job) for job in jobs]
    try:
        yield [future.result for future in futures]
    except BaseException:
        for future in futures:
            future.cancel()
        raise
