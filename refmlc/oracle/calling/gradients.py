"""Getting a gradient from a candidate, which may return it or the loss."""

import math
from collections.abc import Callable

from refmlc.oracle import cases
from refmlc.oracle.calling.drivers import Driver
from refmlc.oracle.calling.feeding import Feeder
from refmlc.oracle.calling.results import read_result, selected
from refmlc.oracle.cases.properties import is_degenerate
from refmlc.oracle.reference import Case, Setting
from refmlc.oracle.reference.expectation import expect
from refmlc.oracle.reference.values import leaves

MODERATE_SCORE = 5


class GradientDriver(Driver):
    """Differentiates what the candidate returns, unless that is the gradient already."""

    _returns_the_gradient: bool | None = None

    def run(self, feeder: Feeder) -> object:
        if self._returns_the_gradient is None:
            # The loss of each cell has the shape of its gradient, so only numbers tell them apart.
            as_it_is = self._distance(super().run, feeder)
            self._returns_the_gradient = as_it_is < self._distance(self._differentiated, feeder)
        return super().run(feeder) if self._returns_the_gradient else self._differentiated(feeder)

    def _differentiated(self, feeder: Feeder) -> object:
        (args, weights), at = feeder.batch(0), self.setting.scores_place or 0
        select = self.setting.form.select

        def by_scores(scores: object) -> object:
            result = self.call([*args[:at], scores, *args[at + 1 :]], weights)
            return result if select is None else selected(result, select)

        gradient = feeder.arrays.gradient(by_scores, args[at])
        return gradient if select is None else {select: gradient}

    def _distance(self, run: Callable[[Feeder], object], feeder: Feeder) -> float:
        """How far one way of calling it comes from the gradient, on an ordinary case."""
        setting = feeder.setting
        try:
            case = _ordinary_case(setting)
            given = read_result(setting, run(Feeder(setting, feeder.arrays, case)))
            return math.dist(leaves(given), leaves(expect(setting, case).value))
        except Exception:  # Whatever it was shows again on the cases that are judged.
            return math.inf


def _ordinary_case(setting: Setting) -> Case:
    """One with moderate scores. At extreme ones, a loss and its gradient can both be 0."""
    return next(
        case
        for case in cases.randomised(setting)
        if max(map(abs, leaves(case.args[setting.scores_place or 0]))) < MODERATE_SCORE
        and not is_degenerate(setting, case)
        and setting.assumes(case)
    )
