"""The kinds of argument that the catalog names: how each is drawn, enumerated and laid out."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from refmlc.core.inputs import in_rows
from refmlc.oracle.cases.drawing import Draw
from refmlc.oracle.cases.palettes import LOGITS
from refmlc.oracle.catalog import Task
from refmlc.oracle.setting import USUAL_ROWS, Setting
from refmlc.oracle.values import Value, leaves, numbers

Axis = Literal["rows", "columns", "features", "new rows"]
Axes = tuple[Axis, ...]

FLAT: Axes = ("rows",)
TABLE: Axes = ("rows", "columns")


class Kind(NamedTuple):
    """One kind of argument."""

    draw: Callable[[Draw], Value]
    alphabet: Callable[[Setting], Sequence[Value]] | None
    """The values of one cell, simplest first, for enumerating and shrinking."""
    binary: Axes = ()
    multiclass: Axes | None = None
    multilabel: Axes | None = None
    use: str = ""
    """The palettes that it is filled from."""
    most_cells: int = 10 * USUAL_ROWS
    """Where growth stops, for the references whose every cell costs an exponential."""

    def axes(self, task: Task) -> Axes:
        """What its dimensions run over. Unless stated, that is the same for every task."""
        axes: Axes | None = getattr(self, task)
        return self.binary if axes is None else axes


def _of(*values: Value) -> Callable[[Setting], Sequence[Value]]:
    return lambda _: values


def _classes(setting: Setting) -> Sequence[Value]:
    if setting.task == "multiclass":
        return setting.labels[:3] or [0, 1, 2]
    return setting.pair if setting.task == "binary" else [0, 1]


def _scores(draw: Draw) -> Value:
    return draw.scores("s")


def _logit(draw: Draw) -> float:
    size = draw.rng.choice((1, 8, 40, 120, 800))
    return draw.setting.held([size * (2 * draw.rng.random() - 1)])[0]


def _eighths(draw: Draw, count: int, most: int = 24) -> list[float]:
    return [draw.rng.randint(-most, most) / 8 for _ in range(count)]


def _cuts(draw: Draw) -> list[float]:
    """The thresholds of a case: the caller's, or else ones that its plan settles."""
    given = draw.setting.options.get("threshold", draw.setting.options.get("thresholds"))
    if given is not None:
        return leaves(numbers(given))
    usual = (0.5, 0.25, 0.0) if draw.setting.probabilities else (0.0, 0.5, -1.0, 2.0)
    return [usual[(draw.plan.rows + k) % len(usual)] for k in range(draw.width)]


def _thresholds(draw: Draw) -> Value:
    return _cuts(draw)[0] if draw.setting.task == "binary" else _cuts(draw)


def _decisions(draw: Draw) -> Value:
    """Scores of which some are on a threshold, or beside it."""
    setting, cells = draw.setting, leaves(draw.scores("s"))
    step = 2.0 ** (-23 if setting.dtype == "float32" else -52)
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
    return list(map(abs, draw.fill("m", draw.rows)))


def _count(draw: Draw) -> Value:
    return draw.rng.randint(1, draw.rng.choice((12, 70, 1100)))


_LEVELS = _of(0.25, 0.5, 0.75)
_REALS = _of(0.0, 1.0, -1.0)
_FEATURES: Axes = ("rows", "features")

KINDS = {
    "truth": Kind(Draw.truth, _classes, FLAT, FLAT, TABLE),
    "predictions": Kind(Draw.predictions, _classes, FLAT, FLAT, TABLE),
    "groups": Kind(Draw.groups, _of(0, 1), FLAT),
    "scores": Kind(_scores, _LEVELS, FLAT, TABLE, TABLE, "s"),
    "probabilities": Kind(lambda draw: draw.scores("p"), _of(0.5, 0.0, 1.0), FLAT, TABLE, use="p"),
    "margins": Kind(lambda draw: draw.scores("m"), _of(0.0, 1.0, 0.5), FLAT, TABLE, use="m"),
    "class logits": Kind(lambda draw: draw.scores("z"), _REALS, TABLE, use="z", most_cells=15_000),
    "decisions": Kind(_decisions, _of(0.0, 0.5, 0.25), FLAT, None, TABLE, "s"),
    "thresholds": Kind(_thresholds, _of(0.0, 0.5), (), None, ("columns",)),
    "cost matrix": Kind(_cost_matrix, None, ("columns", "columns")),
    "column": Kind(lambda draw: draw.rng.randrange(draw.width), _of(0, 1)),
    "label": Kind(lambda draw: draw.rng.choice(draw.setting.pair), _classes),
    "index": Kind(lambda draw: draw.rng.randrange(draw.rows), _of(0, 1, 2)),
    "logit": Kind(_logit, lambda setting: setting.held(LOGITS)),
    "logits": Kind(lambda draw: draw.fill("z", draw.rows), _REALS, FLAT, use="z", most_cells=5000),
    "real": Kind(lambda draw: _eighths(draw, 1)[0], _of(0.0, 1.0)),
    "reals": Kind(lambda draw: draw.fill("m", draw.rows), _REALS, FLAT, use="m"),
    "cost": Kind(lambda draw: abs(_eighths(draw, 1, 200)[0]), _of(1.0, 2.0, 0.5, 9.0, 0.0)),
    "count": Kind(_count, _of(1, 2, 3, 10, 31, 32, 53, 63, 64, 600)),
    "noise": Kind(lambda draw: numbers(draw.rng.choices((1, -1), k=draw.rows)), _of(1, -1), FLAT),
    "densities": Kind(_densities, _of(0.5, 0.25, 0.0), FLAT, use="m", most_cells=5000),
    "marginals": Kind(
        lambda draw: draw.fill("p", draw.rows), _of(0.25, 0.0, 1.0), FLAT, use="p", most_cells=1100
    ),
    "inputs": Kind(_features, None, _FEATURES, most_cells=4000),
    "coefficients": Kind(_coefficients, None, ("features",), ("columns", "features")),
    "intercepts": Kind(_intercepts, None, (), ("columns",)),
    "features": Kind(_features, None, _FEATURES, most_cells=4000),
    "new features": Kind(Draw.new_points, None, ("new rows", "features")),
}


def kinds_of(setting: Setting) -> list[Kind]:
    return [KINDS[name] for name in setting.entry.kinds]


def axes_of(setting: Setting) -> list[Axes]:
    """What the dimensions of each argument run over."""
    return [kind.axes(setting.task) for kind in kinds_of(setting)]
