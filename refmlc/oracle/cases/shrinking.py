"""From a case to a smaller and plainer one that keeps some property, such as failing.

`simplicity` orders the cases. Each pass proposes cases of one sort, and a proposal is taken when it
is simpler and keeps the property. The passes run in turn until none gains anything or the effort is
spent. Effort is counted in calls and cells, never in time, so every machine gets the same result.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from refmlc.oracle.cases.editing import (
    CLASSES,
    length_of,
    select,
    sums_to_one,
    translated,
)
from refmlc.oracle.cases.fairness import is_fair
from refmlc.oracle.reference import Axis, Case, Holds, Setting
from refmlc.oracle.reference.values import Value, laid_out_like, leaves, rows

MOST_STEPS = 500
MOST_FITS = 100
MOST_CELLS = 800_000
GROWN_CASES = 12
"""The effort allows this many cases of the size at which a costly reference's growth stops."""
PLAIN_CELLS = 64
MOST_PARTS = 32
AXES: tuple[Axis, ...] = "new rows", "rows", "columns", "features"


def simplicity(case: Case) -> tuple[float, ...]:
    """The order of cases: fewer values, batches and weights; then shorter and smaller numbers."""
    weights = [weight for weight in case.sample_weight or () if weight != 1]
    cells = [cell for arg in case.args for cell in _first_cells(arg)] + weights[: PLAIN_CELLS * 2]
    sizes = [abs(cell) for cell in cells if isinstance(cell, int | float)]
    return (
        sum(map(_count, case.args)),
        len({*(case.batch_of or ())}),
        len(case.calls) + bool(case.scores),
        len(weights),
        sum(len(repr(cell)) for cell in cells),
        math.fsum(math.log1p(min(size, 1e300)) for size in sizes),
    )


def _count(arg: Value) -> int:
    return len(arg) * _count(arg[0]) if isinstance(arg, list) and arg else 1


def _first_cells(arg: Value) -> list[float]:
    return leaves(arg[: PLAIN_CELLS * 2] if isinstance(arg, list) else arg)[: PLAIN_CELLS * 2]


class Shrinker:
    """The simplest case so far, and the effort that is left."""

    def __init__(
        self, setting: Setting, case: Case, keeps: Callable[[Case], bool], effort: float
    ) -> None:
        self.setting, self.best, self.keeps = setting, case, keeps
        self.order = simplicity(case)
        self.steps = effort * (MOST_FITS if setting.is_fit else MOST_STEPS)
        usual_cells = min(kind.usual_cells for kind in setting.reference.arguments)
        self.cells = effort * max(min(MOST_CELLS, GROWN_CASES * usual_cells), 3 * case.cells)
        self.tried: set[str] = set()

    @property
    def spent(self) -> bool:
        return self.steps <= 0 or self.cells <= 0

    def take(self, case: Case | None) -> bool:
        """Adopt a case if it is simpler, and keeps the property."""
        if case is None or self.spent or (order := simplicity(case)) >= self.order:
            return False
        if case.cells <= PLAIN_CELLS:
            if (key := repr(case)) in self.tried:
                return False
            self.tried.add(key)
        self.cells -= case.cells
        if not (is_fair(self.setting, case) and self.setting.assumes(case)):
            return False
        self.steps -= 1
        if not self.keeps(case):
            return False
        self.best, self.order = case, order
        return True

    def keep(self, axis: Axis, kept: Sequence[int]) -> bool:
        return not self.spent and self.take(select(self.setting, self.best, axis, kept))

    def length(self, axis: Axis) -> int:
        return length_of(self.setting, self.best, axis)


def shrink(
    setting: Setting, case: Case, keeps: Callable[[Case], bool], effort: float = 1.0
) -> Case:
    """The simplest case within reach of `case` of which `keeps` is true.

    `keeps` is asked only about cases that are fair and that the setting assumes.
    """
    shrinker = Shrinker(setting, case, keeps, effort)
    while True:
        before = shrinker.best
        for one_pass in PASSES:
            one_pass(shrinker)
        if shrinker.best is before or shrinker.spent:
            return shrinker.best


def keep_a_few(shrinker: Shrinker) -> None:
    """Try the first, the last and an even spread of 1, 2, 4, … places, which costs little."""
    for axis in AXES:
        length = shrinker.length(axis)
        sizes = (1 << power for power in range(length.bit_length() - 1))
        for kept in (kept for size in sizes for kept in _few(length, size)):
            if shrinker.keep(axis, kept):
                break


def _few(length: int, size: int) -> Iterator[range]:
    yield range(size)
    if size <= PLAIN_CELLS * 16:
        yield range(length - size, length)
        yield range(length)[:: length // size][:size]


def cut_the_end(shrinker: Shrinker) -> None:
    """Bisect for the shortest start of a long case: a fault of size begins at some count."""
    for axis in AXES:
        high = shrinker.length(axis)
        low = high // 2
        while high > MOST_PARTS and high - low > 1 and not shrinker.spent:
            middle = (low + high) // 2
            low, high = (low, middle) if shrinker.keep(axis, range(middle)) else (middle, high)


def drop_parts(shrinker: Shrinker) -> None:
    """Cut out a half, then each quarter, and so on down to single places."""
    for axis in AXES:
        size = shrinker.length(axis)
        while size > 1 and not shrinker.spent:
            size = (size + 1) // 2
            starts = range(0, shrinker.length(axis), size)
            for start in reversed(starts if len(starts) <= MOST_PARTS else [0, starts[-1]]):
                length = shrinker.length(axis)
                if start < length and (start or size < length):
                    shrinker.keep(axis, [*range(start), *range(start + size, length)])


def level_the_weights(shrinker: Shrinker) -> None:
    if shrinker.best.sample_weight:
        shrinker.take(shrinker.best._replace(sample_weight=[1.0] * shrinker.best.rows))


def join_the_batches(shrinker: Shrinker) -> None:
    """Put all the rows in one batch, or else join a few neighbouring batches."""
    batches = shrinker.best.batch_of
    if batches and not shrinker.take(shrinker.best._replace(batch_of=[0] * len(batches))):
        for joined in islice(sorted({*batches}, reverse=True), MOST_PARTS):
            old = shrinker.best.batch_of or []
            before = max((batch for batch in old if batch < joined), default=joined)
            new = [before if batch == joined else batch for batch in old]
            shrinker.take(shrinker.best._replace(batch_of=new))


def drop_the_extras(shrinker: Shrinker) -> None:
    """Leave out each call on a streaming metric, and put plain scores for the predictions."""
    for extra in shrinker.best.calls:
        calls = tuple(call for call in shrinker.best.calls if call != extra)
        shrinker.take(shrinker.best._replace(calls=calls))
    shrinker.take(shrinker.best._replace(scores=None))


def renumber(shrinker: Shrinker) -> None:
    """Number the classes and groups from 0, and put plain scores in the same order."""
    setting = shrinker.setting

    def translate(values: Callable[[int], list[float]], *holds: Holds) -> None:
        kinds, case = setting.reference.arguments, shrinker.best
        chosen = (arg for arg, kind in zip(case.args, kinds) if kind.holds in holds)
        old = sorted({cell for arg in chosen for cell in leaves(arg)})
        shrinker.take(translated(setting, case, dict(zip(old, values(len(old)))), *holds))

    if shrinker.best.cells > PLAIN_CELLS:
        return
    if setting.task == "multiclass" and not (setting.labels or setting.columns_are_classes):
        translate(lambda count: list(range(count)), *CLASSES)
    translate(lambda count: list(range(count)), Holds.GROUPS)
    if not setting.columns_are_classes:
        translate(lambda count: setting.held(_spread(count)), Holds.SCORES)


def _spread(count: int) -> list[float]:
    parts = 1 << count.bit_length()
    return [(at + 1) / parts for at in range(count)]


def plainer_values(shrinker: Shrinker) -> None:
    """Replace each distinct value everywhere, which keeps ties, and then each cell alone."""
    setting, reference = shrinker.setting, shrinker.setting.reference
    for at, kind in enumerate(reference.arguments[: len(shrinker.best.args)]):
        arg = shrinker.best.args[at]
        if reference.argument_names[at] in setting.options or _count(arg) > 2 * PLAIN_CELLS:
            continue
        if sums_to_one(setting, shrinker.best, at):
            _plainer_rows(shrinker, at)
            continue
        _plainer_cells(
            leaves(arg), partial(kind.plainer, setting), partial(_take_cells, shrinker, at)
        )


def _take_cells(shrinker: Shrinker, at: int, cells: list[float]) -> bool:
    case = shrinker.best
    return shrinker.take(case.with_argument(at, laid_out_like(case.args[at], cells)))


def plainer_weights(shrinker: Shrinker) -> None:
    def options(weight: float) -> list[float]:
        return [1.0, 2.0, 0.5, *shrinker.setting.held([float(f"{weight:.1g}")])]

    if shrinker.best.rows <= PLAIN_CELLS:
        _plainer_cells(
            shrinker.best.sample_weight or [],
            options,
            lambda weights: shrinker.take(shrinker.best._replace(sample_weight=weights)),
        )


def _plainer_cells(
    cells: list[float],
    options: Callable[[float], list[float]],
    take: Callable[[list[float]], bool],
) -> None:
    alike = [{at for at, cell in enumerate(cells) if cell == old} for old in dict.fromkeys(cells)]
    for places in [*alike, *({at} for group in alike if len(group) > 1 for at in sorted(group))]:
        for new in options(cells[min(places)]):
            changed = [new if at in places else cell for at, cell in enumerate(cells)]
            if changed != cells and take(changed):
                cells = changed
                break


def _plainer_rows(shrinker: Shrinker, at: int) -> None:
    """One cell cannot change alone in a row that sums to 1, so whole rows do."""
    for place, row in enumerate(rows(shrinker.best.args[at])):
        for plain in _plain_distributions(row):
            table = [*rows(shrinker.best.args[at])]
            table[place] = plain
            if shrinker.take(shrinker.best.with_argument(at, table)):
                break


def _plain_distributions(row: list[float]) -> Iterator[list[float]]:
    """A half and two quarters, starting at each of a few places; and then the row, rounded."""
    width = len(row)
    for start in range(3 if width > 2 else 0):
        shares = {start: 0.5, (start + 1) % width: 0.25, (start + 2) % width: 0.25}
        yield [shares.get(k, 0.0) for k in range(width)]
    for parts in (4, 8, 32, 256):
        rounded = [round(p * parts) / parts for p in row]
        rounded[row.index(max(row))] += 1 - math.fsum(rounded)
        if min(rounded) >= 0:
            yield rounded


PASSES: tuple[Callable[[Shrinker], None], ...] = (
    keep_a_few,
    cut_the_end,
    drop_parts,
    level_the_weights,
    drop_the_extras,
    join_the_batches,
    renumber,
    plainer_values,
    plainer_weights,
)
