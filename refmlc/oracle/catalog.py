"""Everything that can be checked. A function is one line: its arguments' kinds, and its tasks."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import refmlc
from refmlc.core.errors import InputError
from refmlc.core.inputs.sequences import describe

Task = Literal["binary", "multiclass", "multilabel"]
Precision = Literal["absolute", "relative", "terms", "exact"]
Result = Literal["number", "list", "counts", "curve", "predictions"]


@dataclass(frozen=True)
class Entry:
    """One reference function."""

    function: Callable[..., object]
    kinds: tuple[str, ...]
    """What each argument holds: a key of `cases.kinds.KINDS`."""
    tasks: tuple[Task, ...]
    """The first is the natural one."""
    result: Result = "number"
    precision: Precision = "absolute"
    """What an error is measured against: max(1, |true|); |true|; the terms summed; or nothing."""
    fields: tuple[str, ...] = ()
    """The names in the records that it returns."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        """The names of what a candidate is given."""
        names = [*self.parameters][: len(self.kinds)]
        return (*names[:2], "X_new") if self.result == "predictions" else tuple(names)

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(name for name in self.parameters if name not in self.arguments)

    @property
    def summary(self) -> str:
        """The formula, in one line."""
        return (inspect.getdoc(self.function) or "").partition("\n")[0]

    @property
    def spec(self) -> str:
        """The path of its entry in the specification."""
        return "spec/" + (self.function.__doc__ or "").rpartition("Spec:")[2].strip()


BINARY: tuple[Task, ...] = ("binary",)
CLASSES: tuple[Task, ...] = ("multiclass",)
LABELS: tuple[Task, ...] = ("multilabel",)
BINARY_FIRST: tuple[Task, ...] = ("binary", "multiclass")
CLASSES_FIRST: tuple[Task, ...] = ("multiclass", "binary")
ALL = BINARY_FIRST + LABELS

PREDICTED = "truth", "predictions"
GROUPED = "truth", "predictions", "groups"
SCORED = "truth", "scores"
FORECAST = "truth", "probabilities"
FITTED = "features", "truth", "new features"
LINEAR = "inputs", "truth", "coefficients", "intercepts"
FOUR = "tp", "fp", "fn", "tn"

# fmt: off
ENTRIES = (
    Entry(refmlc.sigmoid, ("logit",), BINARY, precision="relative"),
    Entry(refmlc.log_sigmoid, ("logit",), BINARY, precision="relative"),
    Entry(refmlc.softmax, ("logits",), CLASSES, "list", "relative"),
    Entry(refmlc.log_softmax, ("logits",), CLASSES, "list", "relative"),
    Entry(refmlc.log_sum_exp, ("logits",), CLASSES, precision="terms"),
    Entry(refmlc.logistic_loss, ("label", "logit"), BINARY, precision="relative"),
    Entry(refmlc.cross_entropy, ("index", "logits"), CLASSES, precision="relative"),
    Entry(refmlc.mean_cross_entropy, ("truth", "class logits"), CLASSES),
    Entry(refmlc.logistic_gradient, LINEAR, BINARY, "list", "terms", ("weights", "intercept")),
    Entry(refmlc.softmax_gradient, LINEAR, CLASSES, "list", "terms", ("weights", "intercept")),
    Entry(refmlc.linear_score, ("reals", "reals", "real"), BINARY, precision="terms"),
    Entry(refmlc.apply_threshold, ("decisions", "thresholds"), BINARY, "list", "exact"),
    Entry(refmlc.argmax, ("scores",), BINARY, precision="exact"),
    Entry(refmlc.bayes_threshold, ("cost", "cost"), BINARY),
    Entry(refmlc.flip_labels, ("truth", "noise"), BINARY, "list", "exact"),
    Entry(refmlc.importance_weights, ("densities", "densities"), BINARY, "list"),
    Entry(refmlc.independent_joint, ("marginals", "truth"), BINARY),
    Entry(refmlc.powerset_size, ("count", "count"), LABELS, precision="exact"),

    Entry(refmlc.accuracy, PREDICTED, CLASSES_FIRST + LABELS),
    Entry(refmlc.error_rate, PREDICTED, CLASSES_FIRST + LABELS),
    Entry(refmlc.balanced_accuracy, PREDICTED, CLASSES_FIRST),
    Entry(refmlc.asymmetric_loss, PREDICTED, BINARY),
    Entry(refmlc.expected_cost, (*PREDICTED, "cost matrix"), CLASSES_FIRST),
    Entry(refmlc.binary_counts, PREDICTED, BINARY, "counts", fields=FOUR),
    Entry(refmlc.label_counts, PREDICTED, CLASSES_FIRST + LABELS, "counts", fields=FOUR),
    Entry(refmlc.confusion_matrix, PREDICTED, CLASSES_FIRST, "counts"),
    Entry(refmlc.precision, PREDICTED, ALL),
    Entry(refmlc.recall, PREDICTED, ALL),
    Entry(refmlc.specificity, PREDICTED, ALL),
    Entry(refmlc.negative_predictive_value, PREDICTED, ALL),
    Entry(refmlc.false_positive_rate, PREDICTED, ALL),
    Entry(refmlc.false_negative_rate, PREDICTED, ALL),
    Entry(refmlc.false_discovery_rate, PREDICTED, ALL),
    Entry(refmlc.selection_rate, PREDICTED, ALL),
    Entry(refmlc.f1_score, PREDICTED, ALL),
    Entry(refmlc.fbeta_score, PREDICTED, ALL),
    Entry(refmlc.jaccard_score, PREDICTED, ALL),
    Entry(refmlc.classification_report, PREDICTED, CLASSES_FIRST + LABELS, "list"),
    Entry(refmlc.matthews_correlation, PREDICTED, BINARY_FIRST),
    Entry(refmlc.cohen_kappa, PREDICTED, CLASSES_FIRST),
    Entry(refmlc.likelihood_ratios, PREDICTED, BINARY, "list", fields=("positive", "negative")),

    Entry(refmlc.roc_curve, SCORED, BINARY, "curve", fields=refmlc.RocCurve._fields),
    Entry(refmlc.precision_recall_curve, SCORED, BINARY, "curve", fields=refmlc.PrecisionRecallCurve._fields),  # noqa: E501
    Entry(refmlc.det_curve, SCORED, BINARY, "curve", fields=refmlc.DetCurve._fields),
    Entry(refmlc.auroc, SCORED, ALL),
    Entry(refmlc.average_precision, SCORED, ALL),
    Entry(refmlc.best_threshold, SCORED, BINARY),
    Entry(refmlc.top_k_accuracy, SCORED, CLASSES),
    Entry(refmlc.hinge_loss, ("truth", "margins"), BINARY_FIRST),
    Entry(refmlc.log_loss, FORECAST, BINARY_FIRST),
    Entry(refmlc.brier_score, FORECAST, BINARY_FIRST),
    Entry(refmlc.calibration_error, FORECAST, BINARY_FIRST),
    Entry(refmlc.reliability_curve, FORECAST, BINARY_FIRST, "list", fields=refmlc.ReliabilityCurve._fields),  # noqa: E501

    Entry(refmlc.hamming_loss, PREDICTED, LABELS + CLASSES_FIRST),
    Entry(refmlc.per_label_error, PREDICTED, LABELS, "list"),
    Entry(refmlc.subset_accuracy, PREDICTED, LABELS),
    Entry(refmlc.label_cardinality, ("truth",), LABELS),
    Entry(refmlc.label_density, ("truth",), LABELS),
    Entry(refmlc.label_lift, ("truth", "column", "column"), LABELS),
    Entry(refmlc.one_error, SCORED, LABELS),
    Entry(refmlc.coverage_error, SCORED, LABELS),
    Entry(refmlc.ranking_loss, SCORED, LABELS),
    Entry(refmlc.ranking_average_precision, SCORED, LABELS),
    Entry(refmlc.ndcg, SCORED, LABELS),
    Entry(refmlc.per_label_thresholds, SCORED, LABELS, "list"),
    Entry(refmlc.cardinality_threshold, SCORED, LABELS),
    Entry(refmlc.apply_label_thresholds, ("decisions", "thresholds"), LABELS, "list", "exact"),

    Entry(refmlc.worst_group_error, GROUPED, ALL),
    Entry(refmlc.worst_group_balanced_error, GROUPED, BINARY),
    Entry(refmlc.demographic_parity_gap, GROUPED, BINARY),
    Entry(refmlc.demographic_parity_ratio, GROUPED, BINARY),
    Entry(refmlc.equal_opportunity_gap, GROUPED, BINARY),
    Entry(refmlc.equalized_odds_gap, GROUPED, BINARY),
    Entry(refmlc.equalized_odds_ratio, GROUPED, BINARY),

    Entry(refmlc.fit_logistic, FITTED, BINARY, "predictions", "exact"),
    Entry(refmlc.fit_softmax, FITTED, CLASSES_FIRST, "predictions", "exact"),
    Entry(refmlc.fit_one_vs_rest, FITTED, CLASSES, "predictions", "exact"),
    Entry(refmlc.fit_one_vs_one, FITTED, CLASSES, "predictions", "exact"),
    Entry(refmlc.fit_output_code, FITTED, CLASSES, "predictions", "exact"),
    Entry(refmlc.fit_nested_dichotomy, FITTED, CLASSES, "predictions", "exact"),
    Entry(refmlc.fit_binary_relevance, FITTED, LABELS, "predictions", "exact"),
    Entry(refmlc.fit_classifier_chain, FITTED, LABELS, "predictions", "exact"),
    Entry(refmlc.fit_chain_ensemble, FITTED, LABELS, "predictions", "exact"),
    Entry(refmlc.fit_probabilistic_chain, FITTED, LABELS, "predictions", "exact"),
    Entry(refmlc.fit_label_powerset, FITTED, LABELS, "predictions", "exact"),
    Entry(refmlc.fit_pruned_sets, FITTED, LABELS, "predictions", "exact"),
    Entry(refmlc.fit_rakel, FITTED, LABELS, "predictions", "exact"),
    Entry(refmlc.fit_stacking, FITTED, LABELS, "predictions", "exact"),
    Entry(refmlc.fit_calibrated_ranking, FITTED, LABELS, "predictions", "exact"),
)
# fmt: on

CATALOG = {entry.name: entry for entry in ENTRIES}

UNCATALOGUED = ("by_group", "chain_rule_joint", "decision_boundary", "generalization_error")
"""These take a function or a model, which no generated case can hold."""


def find_entry(reference: object) -> Entry:
    """The entry of a refmlc function, or of its name."""
    name = reference if isinstance(reference, str) else getattr(reference, "__name__", "")
    if name in CATALOG and (isinstance(reference, str) or reference is CATALOG[name].function):
        return CATALOG[name]
    if name in UNCATALOGUED:
        raise InputError(f"{name} takes a function or a model, so no cases can be made for it")
    raise InputError(
        f"reference is the {describe(reference)}, but must be a function of refmlc, such as"
        " refmlc.auroc; the candidate comes first, and `refmlc list` names the references"
    )
