"""Judging the coefficients of someone else's logistic or softmax regression."""

import math
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from refmlc.core.errors import Direction, SeparationError
from refmlc.core.inputs import (
    Data,
    Domain,
    Label,
    Scalar,
    column_names,
    read_number,
    require_same_names,
    row_names,
)
from refmlc.linear.distance import NEAR
from refmlc.linear.objective import logistic_objective, softmax_objective
from refmlc.linear.problem import Key, read_problem
from refmlc.linear.solver.bound import TOLERANCE
from refmlc.oracle.certify.diagnoses import Explanation, explain
from refmlc.oracle.certify.fits import Fit, rounded
from refmlc.oracle.certify.penalties import other_penalties
from refmlc.oracle.certify.reading import as_fit, read_coefficients
from refmlc.oracle.certify.rivals import Diagnosis, rivals

PROVABLE = Domain(f"a number from {TOLERANCE}, which is the solver's own, to 1", TOLERANCE, 1)
LAST_DIGITS = 1e-14
LINE_LENGTH = 88

TOO_FEW_DIGITS = Diagnosis(
    "too few digits",
    "The coefficients are right to their last digits, but the features are so far from zero that"
    " those digits move the probabilities. Centre the features.",
)
MATCHES_NONE = Diagnosis(
    "matches none",
    "The coefficients are the optimum of none of the objectives that were tried, and nothing shows"
    " that the solver stopped early. If they stay the same with more iterations and a tighter"
    " tolerance, check that the fit had this loss, these rows and these columns, in this order and"
    " these units.",
)


@dataclass(frozen=True, repr=False)
class Certificate:
    """What `certify` found. It is true when `optimal` is, and prints as a report."""

    optimal: bool
    gradient_norm: float
    objective_gap: float
    coefficient_error: float
    probability_error: float
    tolerance: float
    diagnoses: tuple[str, ...] = ()
    """The names of the faults found."""
    reason: str = ""
    fitted_l2: float | None = None
    """With "another l2": the penalty that the coefficients are the optimum for."""
    direction: Direction | None = field(default=None, hash=False)
    """With "no optimum": exact weights and intercept along which the loss falls for ever."""
    fitted_l1: float | None = None
    """With "another l1": the penalty that the coefficients are the optimum for."""
    fitted_class_weight: Mapping[Label, float] | None = field(default=None, hash=False)
    """With "class weights": the factor of each class."""

    def __bool__(self) -> bool:
        return self.optimal

    def __repr__(self) -> str:
        figures = {
            "coefficient error": self.coefficient_error,
            "probability error": self.probability_error,
            "objective gap": self.objective_gap,
            "gradient norm": self.gradient_norm,
        }
        verdict = "optimal" if self.optimal else "not optimal: " + ", ".join(self.diagnoses)
        return "\n".join(
            [
                f"{verdict} (tolerance {self.tolerance:g})",
                *textwrap.wrap(self.reason, LINE_LENGTH, break_on_hyphens=False),
                *(f"  {name:<19}{x:.3g}" for name, x in figures.items() if not math.isnan(x)),
            ]
        )


def certify(
    X: Data,
    y: Data,
    weights: Data,
    intercept: Data | Scalar = 0,
    *,
    l2: Scalar = 1.0,
    l1: Scalar = 0.0,
    tolerance: Scalar = NEAR,
    sample_weight: Data | None = None,
    class_weight: Mapping[Key, Scalar] | Literal["balanced"] | None = None,
    fit_intercept: bool = True,
) -> Certificate:
    """Whether coefficients minimise Σ sᵢ·lossᵢ + l1·‖w‖₁ + (l2/2)·‖w‖², and if not, why.

    A flat list or a single row of `weights` is a logistic fit, which scores the second of the
    sorted classes. A softmax has a row for each class, or for each but a reference class.
    scikit-learn's `coef_` and `intercept_` go in as they are, with l2 = 1/C. They are optimal when
    they and their probabilities are within `tolerance` of the optimum's, relative above 1. The
    other options are those of `fit_logistic`. See spec/certificates.md.

    >>> X, y = [[0], [0], [1], [1], [1], [1]], [0, 1, 0, 1, 1, 1]
    >>> certify(X, y, [math.log(3)], 0, l2=0).optimal
    True
    >>> certify(X, y, [-math.log(3)], 0, l2=0).diagnoses
    ('classes swapped',)
    """
    rows = read_coefficients(weights, intercept)
    limit = float(read_number(tolerance, "tolerance", PROVABLE))
    advice = "weights must have a row for each, or for each but one"
    options = l1, l2, fit_intercept, sample_weight, class_weight
    objective = logistic_objective if len(rows) == 1 else softmax_objective
    problem = read_problem(objective, X, y, *options, advice)
    fit, held = as_fit(problem, rows)
    names = column_names(weights) or (row_names(weights) if problem.logistic else None)
    require_same_names("X", problem.features.names, "weights", names)
    try:
        errors = fit.errors
    except SeparationError as error:
        reason, direction = f"Nothing is optimal here: {error}.", error.direction
        figures = fit.gradient_norm(), math.nan, math.inf, math.nan, limit
        return Certificate(False, *figures, ("no optimum",), reason, None, direction)
    figures = (
        fit.gradient_norm(),
        fit.gap,
        errors.coefficients,
        errors.probabilities,
        limit,
    )
    certificate = Certificate(errors.within(limit), *figures)
    if certificate.optimal:
        return certificate
    if errors.coefficients <= LAST_DIGITS:
        return _diagnosed(certificate, TOO_FEW_DIGITS)
    return _explained(certificate, fit, explain(rivals(fit, held), limit))


def _diagnosed(certificate: Certificate, *diagnoses: Diagnosis) -> Certificate:
    names, reasons = zip(*diagnoses)
    return replace(certificate, diagnoses=names, reason=" ".join(reasons))


def _explained(certificate: Certificate, fit: Fit, found: Explanation) -> Certificate:
    rival, fitted = found.alternative.rival, found.alternative.penalties
    diagnoses = [*rival.departures, *other_penalties(fit, fitted)]
    if diagnoses and not found.errors.within(certificate.tolerance):
        name, reason = diagnoses.pop()
        reason += (
            f" That leaves a coefficient error of {found.errors.coefficients:.2g}, so it is the"
            " likeliest reading, not a proof."
        )
        diagnoses.append(Diagnosis(name, reason))
    if found.unfinished:
        reason = (
            f"The solver seems to have stopped early: {found.unfinished}. Let it run longer with a"
            " tighter tolerance, scale the features, or use Newton's method."
        )
        diagnoses.append(Diagnosis("stopped early", reason))
    triples = zip(rounded(fitted), fitted, fit.penalties)
    l1, l2 = (value if new != stated else None for value, new, stated in triples)
    estimates = replace(
        certificate, fitted_l1=l1, fitted_l2=l2, fitted_class_weight=rival.class_weight
    )
    return _diagnosed(estimates, *diagnoses or [MATCHES_NONE])
