"""Putting padding into a case that was just drawn."""

from random import Random

from refmlc.oracle.cases.editing import select
from refmlc.oracle.cases.plan import Plan
from refmlc.oracle.reference import Case, Setting
from refmlc.oracle.reference.kind import TRUTHS
from refmlc.oracle.reference.option import IGNORE_INDEX
from refmlc.oracle.reference.values import Value, leaves, numbers

FEW_ROWS = 40


def padded(setting: Setting, case: Case, plan: Plan, rng: Random) -> Case:
    """A small case gains rows, and so keeps what it was aimed at. A large one gives some up."""
    at = setting.place(*TRUTHS)
    if setting.ignore_index is None or at is None or plan.padding == "none":
        return case
    count = case.rows // 4 + (case.rows <= FEW_ROWS)
    order = [*range(case.rows)]
    if case.rows <= FEW_ROWS and case.rows + count <= setting.max_rows:
        order += rng.choices(order, k=count)
    places = {
        "some": rng.sample(range(len(order)), count),
        "end": range(len(order) - count, len(order)),
        "all": range(len(order)),
    }[plan.padding]
    if len(order) > case.rows and plan.padding != "all":
        spare = order[case.rows :]
        order = order[: case.rows]
        for place, row in zip(sorted(places), spare):
            order.insert(place, row)
    longer = select(setting, case, "rows", order) or case
    mark, marked = numbers([setting.ignore_index])[0], {*places}
    truth: list[Value] = [
        _filled(row, mark) if place in marked else row
        for place, row in enumerate(numbers(longer.args[at]))
    ]
    if setting.task == "multilabel" and IGNORE_INDEX.name in setting.options:
        truth = [[mark if rng.random() < 0.15 else cell for cell in leaves(row)] for row in truth]
    return longer.with_argument(at, truth)


def _filled(row: Value, mark: float) -> Value:
    return [mark] * len(row) if isinstance(row, list) else mark
