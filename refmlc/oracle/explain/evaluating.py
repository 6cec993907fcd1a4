"""The value of a definition. The reference computes it, and never the same thing twice."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise

from refmlc.core.errors import InputError, UndefinedError
from refmlc.metrics.shared.reused import ReusedScores
from refmlc.oracle.conventions.variations import (
    Exact,
    exact,
    is_table,
    total_weight,
    weighted_mean,
)
from refmlc.oracle.explain.data import Column
from refmlc.oracle.explain.definition import Basis, Definition
from refmlc.oracle.explain.readings import BATCH_SIZES
from refmlc.oracle.reference import Holds
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Explanation,
    Layer,
    Model,
    Unrounded,
)
from refmlc.oracle.reference.expectation import unrounded_under
from refmlc.oracle.reference.values import numbers, rows

MOST_EXACT_CELLS = 20_000
"""Past this, the fraction of a mean over scores can have more digits than is worth computing."""
FLOAT_DENOMINATOR = 2**40
"""A fraction whose denominator has this factor is taken to have been rounded to a float."""
LABELS_PER_SCORE = 4
"""About how many labels can be counted in the time that one score takes."""
SCORES_PER_LOGIT = 20
"""A loss of logits takes an exact exponential of each."""
CELLS_PER_CALL = 60
"""About how many scores take as long as a call that has none."""


class Batch:
    """Some or all of the rows, as arguments, and what the reference has already made of them."""

    def __init__(self, arguments: Mapping[str, list[float]], size: int) -> None:
        self.arguments, self.size = arguments, size
        self.known: dict[Hashable, Unrounded | UndefinedError] = {}

    def remembering(self, conventions: Explanation) -> Convention:
        """A step that keeps the results of the reference under the conventions inside it."""
        return Convention("", "", partial(self._recall, conventions))

    def _recall(self, conventions: Explanation, model: Model, call: Call) -> Unrounded:
        """What stands in for 0/0 matters only to a call that has one."""
        call = call._replace(fine=False)  # No reported number shows the last bit.
        if any(call.inputs.get(name) is not own for name, own in self.arguments.items()):
            return model(call)
        outcome = self._known(conventions, model, call.of(call.function, "zero_division"))
        if isinstance(outcome, UndefinedError):
            outcome = self._known(conventions, model, call)
        if isinstance(outcome, UndefinedError):
            raise UndefinedError(outcome.cause)
        return outcome

    def _known(
        self, conventions: Explanation, model: Model, call: Call
    ) -> "Unrounded | UndefinedError":
        options = {k: v for k, v in call.inputs.items() if k not in self.arguments}
        key = conventions, call.function, call.exact, repr(sorted(options.items()))
        if key not in self.known:
            try:
                self.known[key] = model(call)
            except UndefinedError as error:
                self.known[key] = UndefinedError(error.cause)
        return self.known[key]


class Evaluator:
    """Gives values, and counts the work that they take, in cells of scores."""

    def __init__(self) -> None:
        self.work = 0
        self._batches: dict[Hashable, list[Batch]] = {}
        self._slices: dict[Hashable, Batch] = {}
        self._outcomes: dict[Hashable, list[float]] = {}
        self._defined: set[Hashable] = set()

    def value(self, definition: Definition) -> float:
        """NaN where it is undefined. `InputError` means that it does not apply to such data."""
        self.work += self.cost(definition)
        try:
            batches, key = self._batches_of(definition.basis), _calls(definition)
            if key not in self._outcomes:
                self._outcomes[key] = _outcomes(definition, batches, exactly=False)
        except UndefinedError:
            return math.nan
        if Layer.ZERO_DIVISION not in map(definition.layer, definition.conventions):
            self._defined.add(_core(definition))
        return float(_combined(definition.basis, batches, self._outcomes[key]))

    def cost(self, definition: Definition) -> int:
        """Nothing, if it only rescales a known value, or fills a 0/0 that the data lacks."""
        if _core(definition) in self._defined:
            return 0
        basis, data = definition.basis, definition.basis.data
        count, calls = data.rows, data.rows // data.batching.size if data.batching else 1
        if basis.takes_scores:
            takes_logits = any(kind.holds is Holds.LOGITS for kind in basis.reference.arguments)
            return (
                count * data.width * (SCORES_PER_LOGIT if takes_logits else 1)
                + CELLS_PER_CALL * calls
            )
        if batches := self._batches.get(_cut(basis)):  # Equal rows may have been merged.
            count = sum(len(next(iter(batch.arguments.values()))) for batch in batches)
        width = data.width if data.task == "multilabel" else 1
        return count * width // LABELS_PER_SCORE + CELLS_PER_CALL * calls

    def fraction(self, definition: Definition, value: float) -> Fraction | None:
        """The value as a fraction, if it is rational and no step of the definition rounded it."""
        basis = definition.basis
        if basis.takes_scores and basis.data.rows * basis.data.width > MOST_EXACT_CELLS:
            return None
        batches = self._batches_of(_as_typed(basis) if basis.data.are_decimals else basis)
        with suppress(ValueError):  # It is irrational.
            found = _combined(basis, batches, _outcomes(definition, batches, exactly=True))
            if isinstance(found, Fraction) and math.isclose(found, value, rel_tol=1e-12):
                return None if found.denominator % FLOAT_DENOMINATOR == 0 else found
        return None

    def _batches_of(self, basis: Basis) -> list[Batch]:
        if (key := _cut(basis)) not in self._batches:
            batching = basis.data.batching
            self._batches[key] = (
                [*self._cut_up(basis, batching.size)] if batching else [_whole(basis)]
            )
        return self._batches[key]

    def _cut_up(self, basis: Basis, size: int) -> Iterator[Batch]:
        count, columns = basis.data.rows, basis.columns
        ends = [*range(0, count, size), count]
        if basis.is_plain_mean:  # The full batches are joined, and all sizes share the first rows.
            ends = sorted({0, max(0, count - max(BATCH_SIZES)), count - count % size, count})
        for start, end in pairwise(ends):
            if (key := (*columns.items(), start, end)) not in self._slices:
                cut = {name: column.items[start:end] for name, column in columns.items()}
                self._slices[key] = Batch(cut, end - start)
            yield self._slices[key]


def _outcomes(definition: Definition, batches: list[Batch], *, exactly: bool) -> list[float]:
    function, options = definition.basis.reference.function, definition.basis.setting.options
    inner = definition.inside(Layer.ZERO_DIVISION)
    outer = [one for one in definition.conventions if one not in inner]
    outcomes = [
        unrounded_under(
            (*outer, *([batch.remembering(inner), *inner] if inner else []), batch.remembering(())),
            Call(function, {**batch.arguments, **options}, exact=exactly),
        )
        for batch in batches
    ]
    if isinstance(outcomes[0], list):
        raise InputError(f"with these options, {function.__name__} gives a list")
    return numbers(outcomes)


def _combined(basis: Basis, batches: list[Batch], values: list[float]) -> Exact:
    """The mean over the batches. One whose value is undefined is left out."""
    sizes, batching = [batch.size for batch in batches], basis.data.batching
    if batching and not batching.by_size and basis.data.rows % batching.size:
        sizes[-1] = batching.size  # The short last batch counts as much as a full one.
    terms: Counter[float] = Counter()
    for size, value in zip(sizes, values):
        terms[value] += size
    mean = weighted_mean((exact(value), size) for value, size in terms.items())
    return basis.rescaling.slope * mean + basis.rescaling.intercept


def _cut(basis: Basis) -> Hashable:
    """All that decides the batches."""
    size = basis.data.batching and basis.data.batching.size
    return *basis.columns.items(), size, _merges_rows(basis), size and basis.is_plain_mean


def _calls(definition: Definition, above: int = 0) -> Hashable:
    """All that decides the outcome of each batch, but for the conventions up to some layer."""
    basis = definition.basis
    options = repr(sorted(basis.setting.options.items()))
    # Variants of a convention can share a summary, so each is known by its place in the list.
    places = [[*basis.conventions].index(one) for one in definition.inside(above)]
    return basis.reference, basis.data.task, _cut(basis), options, *places


def _core(definition: Definition) -> Hashable:
    """All that decides which calls of the reference a definition makes, where none is 0/0."""
    return _calls(definition, above=Layer.ZERO_DIVISION)


def _merges_rows(basis: Basis) -> bool:
    """Whether many rows are likely to be equal, and may be taken as one row with more weight."""
    data, reference = basis.data, basis.reference
    # A weighted loss may be divided by the number of its rows, so those stay apart.
    counts_rows = data.weights and any(one.layer is Layer.LAYOUT for one in reference.conventions)
    is_repetitive = not basis.takes_scores or (data.scores_are_labels and not counts_rows)
    return reference.takes_weights and is_repetitive


def _whole(basis: Basis) -> Batch:
    data, reference = basis.data, basis.reference
    if _merges_rows(basis):
        return Batch(_distinct_rows(basis.columns), data.rows)
    arguments = {name: column.items for name, column in basis.columns.items()}
    if basis.takes_scores:
        truth, scores = reference.argument_names[:2]
        reused = ReusedScores(arguments[scores], arguments[truth], arguments.get("sample_weight"))
        arguments[scores] = numbers(reused)
    return Batch(arguments, data.rows)


def _distinct_rows(columns: Mapping[str, Column]) -> dict[str, list[float]]:
    """Equal rows as one row with all their weight, which changes no metric."""
    items = {name: column.items for name, column in columns.items()}
    weights = items.get("sample_weight")
    labels = {name: own for name, own in items.items() if own is not weights}
    keys = zip(*(map(tuple, rows(own)) if is_table(own) else own for own in labels.values()))
    totals: Mapping[tuple[object, ...], object]
    if weights is None:
        totals = Counter(keys)
    else:
        alike = defaultdict(list)
        for key, weight in zip(keys, weights):
            alike[key].append(weight)
        totals = {key: total_weight(own) for key, own in alike.items()}
    if 2 * len(totals) > len(next(iter(labels.values()))):
        return items
    distinct = {
        name: numbers([*map(list, own)] if is_table(labels[name]) else [*own])
        for name, own in zip(labels, zip(*totals))
    }
    return distinct | {"sample_weight": numbers([*totals.values()])}


def _as_typed(basis: Basis) -> Basis:
    """With each score and weight as the decimal that was typed, in place of the nearest float."""

    @lru_cache(maxsize=None, typed=True)
    def typed(number: float) -> Exact:
        is_float = isinstance(number, float) and math.isfinite(number)
        return Fraction(repr(number)) if is_float else number

    data = basis.data
    scores = data.scores.by_cell("typed(x)", typed) if data.scores and basis.takes_scores else None
    weights = data.weights.by_item("typed(x)", typed) if data.weights else None
    return replace(basis, data=replace(data, scores=scores, weights=weights))
