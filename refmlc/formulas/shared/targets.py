"""The targets, scores and options of the training losses, read and handed to a body."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from refmlc.core.arguments import exact_matrix, exact_number, exact_vector, without_reals
from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    EXTENDED,
    FINITE,
    NON_NEGATIVE,
    PROBABILITY,
    SCORE,
    Data,
    Domain,
    Names,
    Scalar,
    column_names,
    flattened,
    holds_rows,
    plain,
    read_data,
    read_numbers,
    read_whole,
    require_aligned,
    require_same_length,
    require_same_names,
    row_names,
)
from refmlc.core.inputs.sequences import is_collection
from refmlc.core.number import Real, Vector, real, times, vanishes
from refmlc.formulas.activations import log_sigmoid, log_sum_exp
from refmlc.formulas.shared.reading import require_sums_of_one, with_a_finite_score
from refmlc.formulas.shared.reduction import Loss, Reduced, Reducer, Reduction

Target = dict[int, Real]
"""The probability of each class that has any."""

ONE = real(1)
SHARE = Domain("a number from 0 to 1", 0.0, 1.0)
PADDING = "; if it marks padding, pass it as ignore_index="


class Cells(NamedTuple):
    """Numbers in one flat list. `width` is None if they were given flat."""

    cells: Vector
    width: int | None

    @property
    def height(self) -> int:
        return len(self.cells) // (self.width or 1)

    def place(self, at: int) -> str:
        return f"[{at // self.width}][{at % self.width}]" if self.width else f"[{at}]"


def class_targets(
    body: Callable[[Target, Vector, Vector, Real], Loss],
    y: Data,
    scores: Data,
    *,
    class_weight: Data | None = None,
    label_smoothing: Scalar = 0,
    sample_weight: Data | None = None,
    ignore_index: int | None = None,
    reduction: Reduction = "mean",
    zero_division: Scalar | None = None,
) -> Reduced:
    y, scores = _aligned(y, scores, sample_weight)
    rows = exact_matrix(scores, "scores", SCORE).rows
    reduce = Reducer(len(rows), len(rows[0]), sample_weight, ignore_index, reduction, zero_division)
    read_targets = _soft_targets if holds_rows(y) else _indices
    targets = read_targets(y, len(rows[0]), reduce.ignored)
    require_same_length("y", len(targets), "scores", len(rows))
    w = _column_weights(
        class_weight, "class_weight", column_names(scores) or column_names(y), len(rows[0])
    )
    epsilon = exact_number(label_smoothing, "label_smoothing", SHARE)

    def loss_at(row: int) -> Loss | None:
        return body(targets[row], _scores_of(rows, row), w, epsilon) if targets[row] else None

    return reduce(loss_at)


def binary_targets(
    body: Callable[[Real, Real, Real, Real], Loss],
    y: Data,
    scores: Data,
    *,
    pos_weight: Scalar | Data = 1,
    label_smoothing: Scalar = 0,
    sample_weight: Data | None = None,
    ignore_index: int | None = None,
    reduction: Reduction = "mean",
    zero_division: Scalar | None = None,
) -> Reduced:
    y, scores = _aligned(y, scores, sample_weight)
    z = _cells(scores, "scores", EXTENDED)
    reduce = Reducer(z.height, 1, sample_weight, ignore_index, reduction, zero_division)
    targets = _cell_targets(y, z, reduce.ignored, lambda target: 0 <= target <= 1, "from 0 to 1")
    if is_collection(plain(pos_weight)):
        w = _column_weights(
            pos_weight, "pos_weight", column_names(scores) or column_names(y), z.width or 1
        )
    else:
        w = [exact_number(pos_weight, "pos_weight", NON_NEGATIVE)]
    epsilon = exact_number(label_smoothing, "label_smoothing", SHARE)

    def loss_at(at: int) -> Loss | None:
        target = targets[at]
        return None if target is None else body(target, z.cells[at], w[at % len(w)], epsilon)

    return reduce(loss_at, z.width)


def hard_targets(
    body: Callable[[Real, Real], Real],
    y: Data,
    scores: Data,
    *,
    gamma: Scalar = 2,
    alpha: Scalar | None = None,
    class_weight: Data | None = None,
    sample_weight: Data | None = None,
    ignore_index: int | None = None,
    reduction: Reduction = "mean",
    zero_division: Scalar | None = None,
) -> Reduced:
    """The body gets log pₜ, by a softmax for class indices and otherwise by a sigmoid."""
    y, scores = _aligned(y, scores, sample_weight)
    power = exact_number(gamma, "gamma", NON_NEGATIVE)
    options = sample_weight, ignore_index, reduction, zero_division
    if holds_rows(scores) and not holds_rows(y):
        if alpha is not None:
            raise InputError("alpha is for targets of 0/1; with class indices, pass class_weight=")
        rows = exact_matrix(scores, "scores", SCORE).rows
        if len(rows[0]) == 1:
            raise InputError("scores is one column but y is a flat list; flatten the column")
        reduce = Reducer(len(rows), len(rows[0]), *options)
        classes = _indices(y, len(rows[0]), reduce.ignored)
        require_same_length("y", len(classes), "scores", len(rows))
        w = _column_weights(
            class_weight, "class_weight", column_names(scores) or column_names(y), len(rows[0])
        )

        def row_loss(row: int) -> Loss | None:
            k = next(iter(classes[row]), None)
            if k is None or vanishes(w[k]):
                return None
            log_p = rows[row][k] - log_sum_exp(_scores_of(rows, row))
            return Loss(times(w[k], body(log_p, power)), w[k])

        return reduce(row_loss)
    if class_weight is not None:
        raise InputError("class_weight is for class indices; with targets of 0/1, pass alpha=")
    z = _cells(scores, "scores", EXTENDED)
    reduce = Reducer(z.height, 1, *options)
    targets = _cell_targets(y, z, reduce.ignored, lambda target: target in (0, 1), "0 or 1")
    share = None if alpha is None else exact_number(alpha, "alpha", SHARE)

    def cell_loss(at: int) -> Loss | None:
        if (positive := targets[at]) is None:
            return None
        weight = ONE if share is None else share if positive else 1 - share
        margin = z.cells[at] if positive else -z.cells[at]
        return Loss(times(weight, body(log_sigmoid(margin), power)), ONE)

    return reduce(cell_loss, z.width)


def _aligned(y: Data, scores: Data, sample_weight: Data | None) -> tuple[Data, Data]:
    require_aligned(y=y, scores=scores, sample_weight=sample_weight)
    require_same_names("y", column_names(y), "scores", column_names(scores))
    y, names = read_data(y, "y"), column_names(scores)
    if names and not holds_rows(y):
        require_same_names("the order of the classes", range(len(names)), "scores", names)
    return y, read_data(scores, "scores")


def _scores_of(rows: list[Vector], row: int) -> Vector:
    return with_a_finite_score(rows[row], f" of row {row}")


def _cells(data: Data, name: str, domain: Domain) -> Cells:
    if not holds_rows(data):
        return Cells(exact_vector(data, name, domain), None)
    matrix = exact_matrix(data, name, domain)
    return Cells(flattened(matrix.rows), matrix.width)


def _indices(y: Data, count: int, ignored: int | None) -> list[Target]:
    """Class indices as targets. Padding is an empty one."""
    targets: list[Target] = []
    for row, index in enumerate(read_numbers(without_reals(y), "y")):
        if type(index) is int and 0 <= index < count and index != ignored:
            targets.append({index: ONE})
            continue
        try:
            targets.append(
                {} if index == ignored else {read_whole(index, f"y[{row}]", 0, count - 1): ONE}
            )
        except InputError as error:
            raise InputError(f"{error}{PADDING * (index % 1 == 0)}") from None
    return targets


def _soft_targets(y: Data, count: int, ignored: int | None) -> list[Target]:
    """Rows of probabilities. A row that is `ignore_index` throughout is padding."""
    rows = exact_matrix(y, "y").rows
    require_same_length("y[0]", len(rows[0]), "scores[0]", count)
    # No probability can be told from an ignore_index of 0 or 1, except in a row that is all one.
    counted = {
        at: exact_vector(row, f"y[{at}]", PROBABILITY)
        for at, row in enumerate(rows)
        if ignored is None or any(cell != ignored for cell in row)
    }
    if counted:
        require_sums_of_one([*counted.values()], lambda row: f"y[{[*counted][row]}]")
    return [
        {k: p for k, p in enumerate(counted.get(at, ())) if not vanishes(p)}
        for at in range(len(rows))
    ]


def _cell_targets(
    y: Data, scores: Cells, ignored: int | None, is_valid: Callable[[Real], bool], valid: str
) -> list[Real | None]:
    """A target for each score. Padding is None."""
    targets = _cells(y, "y", FINITE)
    if (targets.width is None) != (scores.width is None):
        matrix, flat = ("y", "scores") if targets.width else ("scores", "y")
        raise InputError(
            f"{matrix} has rows but {flat} is a flat list; they must have one shape. Flatten a"
            " column, or use mean_cross_entropy for class indices"
        )
    require_same_length("y", targets.height, "scores", scores.height)
    require_same_length("y[0]", targets.width or 1, "scores[0]", scores.width or 1)
    for at, target in enumerate(targets.cells):
        if not is_valid(target) and target != ignored:
            raise InputError(
                f"y{targets.place(at)} is {target.rounded():g}, but must be {valid}{PADDING}"
            )
    return [
        None if ignored is not None and target == ignored else target for target in targets.cells
    ]


def _column_weights(given: object, name: str, columns: Names | None, count: int) -> Vector:
    """A weight for each column: in a list, or in a dict by index, where any left out weighs 1."""
    if given is None:
        return [ONE] * count
    if isinstance(given, Mapping):
        for index in given:
            read_whole(index, f"a key of {name}", 0, count - 1)
        given = [given.get(index, 1) for index in range(count)]
    require_same_names("the order of the columns", columns or range(count), name, row_names(given))
    weights = exact_vector(given, name, NON_NEGATIVE)
    require_same_length(name, len(weights), "scores[0]", count)
    return weights
