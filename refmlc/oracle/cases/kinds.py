"""The kinds of argument that the catalog names: how each is drawn, enumerated and laid out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from refmlc.core.inputs import in_rows
from refmlc.oracle.cases import palettes
from refmlc.oracle.cases.drawing import Draw
from refmlc.oracle.cases.steering import fixed_thresholds
from refmlc.oracle.reference import Axes, Holds, Kind, Setting
from refmlc.oracle.reference.values import Value, leaves, numbers

FLAT: Axes = ("rows",)
TABLE: Axes = ("rows", "columns")
POINTS: Axes = ("rows", "features")


def _of(*values: Value) -> Callable[[Setting], Sequence[Value]]:
    return lambda _: values


def _classes(setting: Setting) -> Sequence[Value]:
    if setting.task == "multiclass":
        return setting.labels[:3] or [0, 1, 2]
    return setting.pair if setting.task == "binary" else [0, 1]


def _scores(use: Holds) -> Callable[[Draw], Value]:
    return lambda draw: draw.scores(use)


def _vector(use: Holds) -> Callable[[Draw], Value]:
    return lambda draw: draw.fill(use, draw.rows)


def _logits(draw: Draw) -> Value:
    return draw.logits(draw.rows, draw.rows - 1)


def _index(draw: Draw) -> Value:
    return draw.rows - 1 if draw.plan.lead else draw.rng.choice(draw.unmasked(draw.rows))


def _logit(draw: Draw) -> float:
    size = draw.rng.choice((1, 8, 40, 120, 800))
    return draw.setting.held([size * (2 * draw.rng.random() - 1)])[0]


def _eighths(draw: Draw, count: int, most: int = 24) -> list[float]:
    return [draw.rng.randint(-most, most) / 8 for _ in range(count)]


def _cuts(draw: Draw) -> list[float]:
    """The thresholds of a case: the caller's, or else ones that its plan settles."""
    if given := fixed_thresholds(draw.setting):
        return given
    usual = (0.5, 0.25, 0.0) if draw.setting.probabilities else (0.0, 0.5, -1.0, 2.0)
    return [usual[(draw.plan.rows + k) % len(usual)] for k in range(draw.width)]


def _thresholds(draw: Draw) -> Value:
    return _cuts(draw)[0] if draw.setting.task == "binary" else _cuts(draw)


def _decisions(draw: Draw) -> Value:
    """Scores of which some are on a threshold, or beside it."""
    setting, cells = draw.setting, leaves(draw.scores(Holds.SCORES))
    step = setting.number.ulp(1.0)
    near = [x for cut in (0.0, *_cuts(draw)) for x in (cut, cut * (1 - step), cut * (1 + step))]
    near = [
        x for x in setting.held([*near, 1e-17, -1e-17]) if 0 <= x <= 1 or not setting.probabilities
    ]
    for at in draw.rng.sample(range(len(cells)), min(len(cells) // 2, 50)):
        cells[at] = draw.rng.choice(near)
    return draw.shaped(cells)


def _cost_matrix(draw: Draw) -> Value:
    return in_rows([abs(cost) for cost in _eighths(draw, draw.width**2)], draw.width)


def _coefficients(draw: Draw) -> Value:
    size = 512 if draw.plan.skill in ("perfect", "inverted") else 1
    lines = 1 if draw.setting.task == "binary" else draw.width
    cells = [size * value for value in _eighths(draw, lines * draw.plan.features, 8)]
    return cells if draw.setting.task == "binary" else in_rows(cells, draw.plan.features)


def _intercepts(draw: Draw) -> Value:
    return _eighths(draw, 1)[0] if draw.setting.task == "binary" else _eighths(draw, draw.width)


def _features(draw: Draw) -> Value:
    return draw.placed(draw.points)


def _densities(draw: Draw) -> Value:
    return list(map(abs, draw.fill(Holds.MARGINS, draw.rows)))


def _count(draw: Draw) -> Value:
    return draw.rng.randint(1, draw.rng.choice((12, 70, 1100)))


_SIGNED = _of(0.0, 1.0, -1.0)

TRUTH = Kind("truth", Holds.TRUTH, Draw.truth, _classes, FLAT, FLAT, TABLE)
INDICES = replace(TRUTH, is_index=True)
RELEVANCE = replace(TRUTH, name="relevance", draw=Draw.relevance, is_graded=True)
SOFT_TARGETS = Kind(
    "soft targets", Holds.TARGETS, Draw.soft_targets, None, FLAT, TABLE, TABLE, is_index=True
)
PREDICTIONS = Kind("predictions", Holds.PREDICTIONS, Draw.predictions, _classes, FLAT, FLAT, TABLE)
GROUPS = Kind("groups", Holds.GROUPS, Draw.groups, _of(0, 1), FLAT)
LABEL = Kind("label", Holds.TRUTH, lambda draw: draw.rng.choice(draw.setting.pair), _classes)

SCORES = Kind(
    "scores", Holds.SCORES, _scores(Holds.SCORES), _of(0.25, 0.5, 0.75), FLAT, TABLE, TABLE
)
ROW_OF_SCORES = replace(SCORES, is_one_row=True)
PROBABILITIES = Kind(
    "probabilities",
    Holds.PROBABILITIES,
    _scores(Holds.PROBABILITIES),
    _of(0.5, 0.0, 1.0),
    FLAT,
    TABLE,
    TABLE,
)
MARGINS = Kind("margins", Holds.MARGINS, _scores(Holds.MARGINS), _of(0.0, 1.0, 0.5), FLAT, TABLE)
DECISIONS = Kind("decisions", Holds.DECISIONS, _decisions, _of(0.0, 0.5, 0.25), FLAT, None, TABLE)
THRESHOLDS = Kind(
    "thresholds", Holds.OTHER, _thresholds, _of(0.0, 0.5), (), None, ("columns",), is_setting=True
)

# Each logit costs an exponential.
LOGIT = Kind(
    "logit",
    Holds.LOGITS,
    _logit,
    lambda setting: [*dict.fromkeys(setting.held(palettes.LOGITS))],
    hunts="overflow, clamping or lost digits",
)
LOGITS = Kind(
    "logits",
    Holds.LOGITS,
    _logits,
    _SIGNED,
    FLAT,
    is_one_row=True,
    usual_cells=5000,
    most_cells=1_000_000,
)
CLASS_LOGITS = Kind(
    "class logits",
    Holds.LOGITS,
    _scores(Holds.LOGITS),
    _SIGNED,
    FLAT,
    TABLE,
    TABLE,
    usual_cells=2600,
    most_cells=1_000_000,
)

DISTRIBUTIONS = replace(PROBABILITIES, alphabet=None, usual_cells=2600, most_cells=1_000_000)

INDEX = Kind(
    "index",
    Holds.PLACE,
    _index,
    _of(0, 1, 2),
    points_into="rows",
)
COLUMN = Kind(
    "column",
    Holds.PLACE,
    lambda draw: draw.rng.randrange(draw.width),
    _of(0, 1),
    points_into="columns",
    is_setting=True,
)

REAL = Kind("real", Holds.OTHER, lambda draw: _eighths(draw, 1)[0], _of(0.0, 1.0), is_setting=True)
REALS = Kind(
    "reals",
    Holds.MARGINS,
    _vector(Holds.MARGINS),
    _SIGNED,
    FLAT,
    usual_cells=13_000,
    most_cells=1_000_000,
)
COST = Kind(
    "cost",
    Holds.OTHER,
    lambda draw: abs(_eighths(draw, 1, 200)[0]),
    _of(1.0, 2.0, 0.5, 9.0, 0.0),
    is_setting=True,
    hunts="the costs swapped, or one of 0",
)
COST_MATRIX = Kind(
    "cost matrix", Holds.OTHER, _cost_matrix, None, ("columns", "columns"), is_setting=True
)
COUNT = Kind(
    "count",
    Holds.OTHER,
    _count,
    _of(1, 2, 3, 10, 31, 32, 53, 63, 64, 600),
    hunts="a narrow integer",
)
NOISE = Kind(
    "noise",
    Holds.OTHER,
    lambda draw: numbers(draw.rng.choices((1, -1), k=draw.rows)),
    _of(1, -1),
    FLAT,
)
DENSITIES = Kind(
    "densities",
    Holds.MARGINS,
    _densities,
    _of(0.5, 0.25, 0.0),
    FLAT,
    usual_cells=5000,
    most_cells=1_000_000,
)
MARGINALS = Kind(
    "marginals",
    Holds.PROBABILITIES,
    _vector(Holds.PROBABILITIES),
    _of(0.25, 0.0, 1.0),
    FLAT,
    usual_cells=1100,
    most_cells=20_000,
)

FEATURES = Kind(
    "features", Holds.FEATURES, _features, None, POINTS, usual_cells=4000, most_cells=600_000
)
INPUTS = replace(FEATURES, name="inputs")
NEW_FEATURES = Kind("new features", Holds.FEATURES, Draw.new_points, None, ("new rows", "features"))
COEFFICIENTS = Kind(
    "coefficients", Holds.OTHER, _coefficients, None, ("features",), ("columns", "features")
)
INTERCEPTS = Kind("intercepts", Holds.OTHER, _intercepts, None, (), ("columns",))
