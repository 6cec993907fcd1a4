"""One way to get a number from the data, with its name and the call that gives it."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from refmlc.oracle.conventions import Convention, Explanation, remedy
from refmlc.oracle.explain.columns import has_default_positive
from refmlc.oracle.explain.data import Column, Data, Step
from refmlc.oracle.explain.metrics import ROW_MEANS
from refmlc.oracle.reference import Holds, Reference, Setting
from refmlc.oracle.reference.convention import Family, Layer
from refmlc.oracle.reference.kind import MEASURES
from refmlc.oracle.reference.option import AVERAGE, LABELS, POSITIVE_LABEL
from refmlc.oracle.reference.values import literal, numbers

LARGEST_INDEX = 1000
"""Whole labels up to this may be indices, so that the classes that they skip may count too."""


class Rescaling(NamedTuple):
    """slope · value + intercept, and its source, in which the value stands at the braces."""

    slope: int
    intercept: int
    source: str


UNCHANGED = Rescaling(1, 0, "{}")


@dataclass(frozen=True, eq=False)
class Basis:
    """A reference with some options, on one reading of the data."""

    reference: Reference
    data: Data
    options: Mapping[str, object]
    complexity: int = 0
    """Of the options."""
    rescaling: Rescaling = UNCHANGED

    @property
    def has_positive(self) -> bool:
        """Whether one of two classes is the positive one."""
        reference = self.reference
        averaged = self.options.get(AVERAGE.name, "binary") != "binary"
        return (
            self.data.task == "binary" and POSITIVE_LABEL.name in reference.options and not averaged
        )

    @cached_property
    def columns(self) -> dict[str, Column]:
        """The arguments that have an item for each row, by name."""
        data, reference = self.data, self.reference
        held = {Holds.TRUTH: data.truth, Holds.PREDICTIONS: data.predicted}
        held |= {Holds.GROUPS: data.groups} | dict.fromkeys(MEASURES, data.scores)
        named = zip(reference.argument_names, reference.arguments)
        columns = {name: held.get(kind.holds) for name, kind in named}
        if any(kind.is_index or kind.holds is Holds.LOGITS for kind in reference.arguments):
            columns[reference.argument_names[0]] = data.indices
        columns["sample_weight"] = data.weights
        return {name: column for name, column in columns.items() if column}

    @property
    def takes_scores(self) -> bool:
        return self.data.scores in self.columns.values()

    @property
    def is_plain_mean(self) -> bool:
        """Whether its value is the mean of the rows' own, so that equal batches can be joined."""
        return self.reference.function in ROW_MEANS and not self.data.weights

    @cached_property
    def setting(self) -> Setting:
        data, reference, options = self.data, self.reference, dict(self.options)
        options.pop(POSITIVE_LABEL.name, None)
        if self.has_positive and not (data.positive == 1 and has_default_positive(data.classes)):
            options[POSITIVE_LABEL.name] = data.positive
        by_column = data.task == "multiclass" and self.takes_scores
        unnamed = by_column and (data.batching or data.classes != data.true_classes)
        if unnamed and LABELS.name in reference.options:
            options.setdefault(LABELS.name, data.classes)
        indices = all(type(x) is int and 0 <= x <= LARGEST_INDEX for x in numbers(data.classes))
        is_cued = data.task == "binary" or data.width > 1 or not indices
        cues = {LABELS.name: data.classes} if is_cued and LABELS.name not in options else {}
        given = {
            name: value
            for name, value in options.items()
            if reference.needs(name) or value != reference.parameters[name].default
        }
        return Setting(reference, data.task, given, weighted=bool(data.weights), cues=cues)

    @cached_property
    def conventions(self) -> dict[Convention, Family]:
        """Those that `check` would try with no candidate at hand, outermost first."""
        return {
            convention: family
            for family in sorted(self.reference.conventions, key=attrgetter("layer"))
            for convention in family.conventions(self.setting)
            if not convention.needs_answer
        }


@dataclass(frozen=True)
class Definition:
    """A basis under some conventions, outermost first."""

    basis: Basis
    conventions: Explanation = ()

    def under(self, convention: Convention) -> "Definition":
        chosen = {*self.conventions, convention}
        return Definition(self.basis, tuple(filter(chosen.__contains__, self.basis.conventions)))

    def family(self, convention: Convention) -> Family:
        return self.basis.conventions[convention]

    def layer(self, convention: Convention) -> Layer:
        return self.family(convention).layer

    def inside(self, layer: int) -> Explanation:
        """The conventions that act before those of some layer."""
        return tuple(one for one in self.conventions if self.layer(one) > layer)

    @property
    def steps(self) -> tuple[Step, ...]:
        own = (Step(one.name, one.summary, one.complexity) for one in reversed(self.conventions))
        return *self.basis.data.steps, *own

    @property
    def complexity(self) -> int:
        return self.basis.complexity + sum(step.complexity for step in self.steps)

    @property
    def is_slip(self) -> bool:
        return any(step.is_slip for step in self.basis.data.steps)

    @property
    def name(self) -> str:
        """Such as `f1_score(average='macro') + f1-of-means`."""
        basis = self.basis
        options = {k: v for k, v in basis.setting.options.items() if k != LABELS.name}
        shown = ", ".join(f"{name}={literal(value, 10)}" for name, value in options.items())
        metric = basis.rescaling.source.format(basis.reference.name + f"({shown})" * bool(shown))
        return " + ".join([metric, *(step.name for step in self.steps)])

    @property
    def call(self) -> str:
        """Python source that gives its value, or nothing if a convention has no such call."""
        basis, batching = self.basis, self.basis.data.batching
        if not (source := remedy(basis.setting, self.conventions)):
            return ""
        part = f"[i:i + {batching.size}]" if batching else ""
        sources = {name: column.source + part for name, column in basis.columns.items()}
        source = basis.rescaling.source.format(f"({source})")
        source = ast.unparse(_Substitution(sources).visit(ast.parse(source)))
        if not batching:
            return source
        starts = f"for i in range(0, len(y_true), {batching.size})"
        sizes = f", [len(y_true{part}) {starts}]" * batching.by_size
        return f"statistics.fmean([{source} {starts}]{sizes})"


class _Substitution(ast.NodeTransformer):
    """Puts expressions in the place of names. A label that reads like a name stays text."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.parse(self.sources.get(node.id, node.id), mode="eval").body
