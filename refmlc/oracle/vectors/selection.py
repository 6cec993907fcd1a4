"""Which cases become vectors: those of the oracle's aims that are short and to the point."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from refmlc.oracle import cases
from refmlc.oracle.cases.palettes import UNIFORM
from refmlc.oracle.cases.plan import Plan
from refmlc.oracle.cases.plans import SKILLS, aimed_plans
from refmlc.oracle.keywords.reading import possible_arities, read_setting
from refmlc.oracle.reference import (
    NUMBER_TYPES,
    Case,
    FitReference,
    Holds,
    Reference,
    Returns,
    Setting,
    Task,
)
from refmlc.oracle.reference.values import leaves
from refmlc.oracle.vectors.shortening import shortened

USUAL_CHARACTERS = 160
MOST_CHARACTERS = 900
MOST_OF_A_PALETTE = 2
MOST_NARROW_SCALARS = 6

VARIANTS: list[tuple[str, Task | None, dict[str, object]]] = [
    ("micro", "multiclass", {"average": "micro"}),
    ("multilabel-micro", "multilabel", {"average": "micro"}),
    ("by-support", "multiclass", {"average": "weighted"}),
    ("by-row", "multilabel", {"average": "samples"}),
    ("by-label", "multiclass", {"average": None}),
    ("by-label-reordered", "multiclass", {"average": None, "labels": [2, 0, 1]}),
    ("reordered", "multiclass", {"labels": [2, 0, 1]}),
    ("positive-0", "binary", {"pos_label": 0}),
    ("one-vs-one", "multiclass", {"multi_class": "ovo"}),
    ("adjusted", None, {"adjusted": True}),
    ("linear", None, {"weights": "linear"}),
    ("quadratic", None, {"weights": "quadratic"}),
    ("by-truth", None, {"normalize": "true"}),
    ("by-prediction", None, {"normalize": "pred"}),
    ("best-f1", None, {"criterion": "f1"}),
    ("costs", None, {"cost_fp": 1, "cost_fn": 4}),
    ("top-1", None, {"k": 1}),
    ("top-2", "multilabel", {"k": 2}),
    ("micro-of-some", "multiclass", {"average": "micro", "labels": [1, 2]}),
    ("four-bins", None, {"n_bins": 4}),
    ("l2-norm", None, {"norm": "l2"}),
    ("max-norm", None, {"norm": "max"}),
    ("unpenalised", None, {"l2": 0}),
    ("ordered", None, {"order": [1, 2, 0]}),
    ("exhaustive", None, {"code": "exhaustive"}),
    ("smoothed", None, {"label_smoothing": 0.125}),
    ("padded", None, {"ignore_index": -100}),
    ("votes", None, {"combine": "vote"}),
]
"""Options that are tried on every function that takes them: on a task, or on its usual one."""

# The aims of the groups that do not have them all. Those that a function lacks are passed over.
FEW = {
    "ordinary",
    "all-negative",
    "predicted-only-class",
    "quarters-inverted",
    "quarters-chance",
    "separable",
}
FEW_FOR_STRATEGIES = {
    "ordinary",
    "imbalanced",
    "constant-column",
    "full-column",
    "gaps",
    "five-classes",
}
FEW_WEIGHTED = {
    "fractional-weights-chance",
    "below-one-weights-perfect",
    "zeros-weights-chance",
    "heavy-last-weights-perfect",
}
FEW_NARROW = {"ordinary-small", "p-0.99", "shifted-inverted", "masked-inverted"}
FEW_BATCHED = {"uneven-batches", "one-outside-chance"}


class Group(NamedTuple):
    """The vectors of one setting."""

    name: str
    setting: Setting
    options: dict[str, object]
    """As a vector states them. The setting drops one that is at its default."""
    wanted: set[str] | None
    """The names of its cases, or None for all."""


def groups_of(reference: Reference) -> Iterator[Group]:
    """The usual task in full, and a few cases of each other task, option and way of calling."""

    def group(name: str, task: Task, wanted: set[str] | None, **keywords: object) -> Group:
        keywords = reference.typical_options(task) | keywords
        arities = tuple(possible_arities(reference, {}, passing_options=False))
        setting = replace(read_setting(reference, task=task, **keywords), arities=arities)
        options = {key: value for key, value in keywords.items() if key in reference.parameters}
        return Group(name, setting, options, wanted)

    usual, is_fit = reference.tasks[0], isinstance(reference, FitReference)
    # Multi-label fits are long, and the solver under them has its own vectors.
    most = FEW_FOR_STRATEGIES if is_fit and usual == "multilabel" else None
    has_predictions = any(kind.holds is Holds.PREDICTIONS for kind in reference.arguments)
    for task in reference.tasks:
        in_full = task == usual or (task == "multiclass" and has_predictions)
        yield group(task, task, most if in_full else FEW)
    for name, suited, options in VARIANTS:
        if options.keys() <= {*reference.options} and (suited or usual) in reference.tasks:
            wanted = FEW | {"gaps"} if "labels" in options else FEW  # It has a class outside them.
            yield group(name, suited or usual, wanted, **options)
    if any(kind.holds is Holds.LOGITS for kind in reference.arguments):
        narrow = (name for name, number in NUMBER_TYPES.items() if number.narrow)
        yield from (group(name, usual, FEW_NARROW, dtype=name) for name in narrow)
    if reference.takes_weights:
        weighted = {"fractional-weights-chance"} if is_fit else FEW_WEIGHTED
        yield group("weighted", usual, weighted, weighted=True)
        if not is_fit:
            yield group("batched", usual, FEW_BATCHED, batched=True)


def cases_of(group: Group) -> Iterator[Case]:
    """The cases of a group. No seed changes them."""
    setting = group.setting
    if not any(setting.layouts):
        yield from _scalar_cases(setting)
        return
    used: Counter[str] = Counter()
    for name, hunts, plan in aimed_plans(setting):
        if group.wanted is None or name in group.wanted:
            case = cases.draw_case(setting, plan, Random(f"{group.name}/{name}"))
            if setting.implied_options(case):  # The vectors of a group share their options.
                continue
            general = name in ("ordinary", "one-row") or setting.weighted
            # A table has so many scores that one is enough for each kind of them.
            most = 1 if case.columns > 1 and name not in FEW else MOST_OF_A_PALETTE
            if plan.palette is not UNIFORM and used[plan.palette.name] >= most:
                continue
            if _earns_its_room(setting, plan, case, name in FEW) and (
                general or _bears_on(setting, plan)
            ):
                used[plan.palette.name] += 1
                yield shortened(setting, case)._replace(name=name, hunts=hunts)


def _scalar_cases(setting: Setting) -> Iterator[Case]:
    """A function of a few numbers has no structure to aim at, but few inputs worth trying."""
    hunts = setting.reference.arguments[-1].hunts
    named = {",".join(f"{arg:g}" for arg in case.args): case for case in cases.exhaustive(setting)}
    chosen = [case._replace(name=name or "defaults", hunts=hunts) for name, case in named.items()]
    step = len(chosen) // MOST_NARROW_SCALARS | 1 if setting.number.narrow else 1
    return iter(chosen[::step])


def _earns_its_room(setting: Setting, plan: Plan, case: Case, is_basic: bool) -> bool:
    """Each kind of score comes in several sizes: a list skips the least, and none may be long."""
    if setting.is_fit:
        return True
    if (plan.skill, plan.rows) == SKILLS[0] and case.columns == 1 and not setting.weighted:
        return False
    tables = sum(kind.holds is Holds.PROBABILITIES for kind in setting.reference.arguments)
    needs_room = case.columns > 10 or plan.graded
    most = MOST_CHARACTERS if needs_room else USUAL_CHARACTERS * max(tables, 1)
    if setting.reference.returns is Returns.CURVE and not is_basic:
        most //= 2  # A curve repeats its scores, and more.
    return sum(len(repr(leaf)) for leaf in leaves(list(case.args))) <= most


def _bears_on(setting: Setting, plan: Plan) -> bool:
    """Whether what is special in a plan changes this function's input, as groups need not."""
    usual = Plan(plan.rows)
    blunted = replace(plan, width=usual.width, groups=usual.groups, batch=usual.batch)
    if plan.absent is not None:
        blunted = replace(plan, absent=None)
    if blunted == plan:
        blunted = usual
    first, second = (cases.draw_case(setting, each, Random(0)) for each in (plan, blunted))
    return first != second
