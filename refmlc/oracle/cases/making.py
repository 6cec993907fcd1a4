"""Making one case, to a plan or from given arguments."""

from collections.abc import Sequence
from random import Random

from refmlc.oracle.cases.as_given import with_form_extras
from refmlc.oracle.cases.drawing import Draw
from refmlc.oracle.cases.fairness import is_fair
from refmlc.oracle.cases.padding import padded
from refmlc.oracle.cases.plan import Aim, Plan
from refmlc.oracle.reference import Case, Holds, Kind, Setting, Stage
from refmlc.oracle.reference.kind import MEASURES
from refmlc.oracle.reference.values import Value, laid_out_like, leaves


def assembled(setting: Setting, args: Sequence[Value], turn: int) -> Case:
    """Arguments as the candidate takes them. Those with defaults are left out now and then."""
    reference, options = setting.reference, setting.options
    arity = setting.arities[turn // 3 % len(setting.arities) if turn % 3 == 2 else 0]
    given = (
        kind.encode(options[name]) if name in options else arg
        for name, kind, arg in zip(reference.argument_names[:arity], reference.arguments, args)
    )
    return Case(tuple(given), rowwise=setting.rowwise)


def draw_case(setting: Setting, plan: Plan, rng: Random) -> Case:
    """A case to a plan."""
    draw = Draw(setting, plan, rng)
    args = [_held(setting, kind, kind.draw(draw)) for kind in setting.reference.arguments]
    case = assembled(setting, args, rng.randrange(6))
    for option in setting.steering:
        case = option.made_fair(setting, case)
    if setting.weighted:
        weights = plan.weights.fill(rng, draw.rows, setting.number)
        case = case._replace(sample_weight=setting.held(weights))
    if setting.batched:
        start = rng.randrange(plan.batch)
        case = case._replace(batch_of=[(start + row) // plan.batch for row in range(draw.rows)])
    case = padded(setting, case, plan, rng)
    return with_form_extras(setting, case, rng)


def _held(setting: Setting, kind: Kind, arg: Value) -> Value:
    """Scores are drawn in the setting's type, but half precision also rounds features and costs."""
    if not setting.number.is_half or kind.holds not in (Holds.FEATURES, Holds.OTHER):
        return arg
    cells = leaves(arg)
    return arg if isinstance(cells[0], int) else laid_out_like(arg, setting.held(cells))


def in_its_type(setting: Setting, case: Case) -> Case:
    """A user's own case, with its numbers as the candidate's type holds them."""
    if not setting.number.narrow:
        return case
    for at, (kind, arg) in enumerate(zip(setting.reference.arguments, case.args)):
        is_scored = kind.holds is Holds.PREDICTIONS and setting.form.predictions
        if is_scored or kind.holds in MEASURES:
            case = case.with_argument(at, _each_held(setting, arg))
    return case._replace(sample_weight=case.sample_weight and setting.held(case.sample_weight))


def _each_held(setting: Setting, arg: Value) -> Value:
    if isinstance(arg, list):
        return [_each_held(setting, item) for item in arg]
    return setting.held([arg])[0] if isinstance(arg, int | float) else arg


def aimed_case(setting: Setting, aim: Aim, stage: Stage, seed: int) -> Case | None:
    """The case for an aim, if it is fair."""
    case = draw_case(setting, aim.plan, Random(f"{aim.name} {seed}"))
    named = case._replace(stage=stage, name=aim.name, hunts=aim.hunts)
    return named if is_fair(setting, case) else None
