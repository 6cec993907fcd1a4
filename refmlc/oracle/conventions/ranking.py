"""Ties within a row of scores, and where coverage starts counting."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

import refmlc
from refmlc.oracle.conventions.convention import Convention, Family, Variation, mean_of_rows
from refmlc.oracle.expectation import Call, Model
from refmlc.oracle.setting import Setting
from refmlc.oracle.values import Value, numbers, rows


class Block(NamedTuple):
    """Labels of one score: how many labels and true labels are above it, and how many in it."""

    above: int
    true_above: int
    size: int
    true: int


RowFormula = Callable[[list[Block], Call], float | None]


def _truth(call: Call) -> list[list[float]]:
    """As rows of 0/1, also where each row has one class."""
    truth = numbers(call.inputs["y_true"])
    if call.function is not refmlc.top_k_accuracy:
        return rows(truth)
    classes = numbers(call.inputs.get("labels")) or sorted({*truth})
    return [[label == own for label in classes] for own in truth]


def _blocks(truth: list[float], scores: list[float]) -> list[Block]:
    blocks, above, true_above = [], 0, 0
    for _, tied in groupby(sorted(zip(scores, truth), reverse=True), key=lambda pair: pair[0]):
        marks = [int(on) for _, on in tied]
        blocks.append(Block(above, true_above, len(marks), sum(marks)))
        above, true_above = above + len(marks), true_above + sum(marks)
    return blocks


def _by_blocks(formula: RowFormula, _: Model, call: Call) -> Value:
    table = zip(_truth(call), rows(call.inputs["y_score"]))
    return mean_of_rows(call, (formula(_blocks(*row), call) for row in table))


def _true_labels_first(apart: bool, model: Model, call: Call) -> Value:
    """The reference, on scores in which true labels win ties, and, if `apart`, none is level."""
    table = []
    for truth, scores in zip(_truth(call), rows(call.inputs["y_score"])):
        keys = [(score, on, apart and k) for k, (score, on) in enumerate(zip(scores, truth))]
        place = {key: rank for rank, key in enumerate(sorted(keys))}
        table.append([place[key] for key in keys])
    return model(call.given(y_score=table))


def _midway(model: Model, call: Call) -> Value:
    return sum(numbers([model(call), _true_labels_first(False, model, call)])) / 2


def _rank(share: float, above: int, size: int) -> float:
    """The rank of a tied label: the block's first at share 0, and its middle at share 1/2."""
    return above + 1 + share * (size - 1)


def _depth(share: float, blocks: list[Block], _: Call) -> float:
    return max((_rank(share, b.above, b.size) for b in blocks if b.true), default=0)


def _precision(share: float, blocks: list[Block], _: Call) -> float | None:
    total = sum(b.true for b in blocks)
    shares = (
        b.true * _rank(share, b.true_above, b.true) / _rank(share, b.above, b.size) for b in blocks
    )
    return math.fsum(shares) / total if total else None


def _shared_gain(blocks: list[Block], call: Call) -> float | None:
    depth = numbers([call.inputs.get("k") or math.inf])[0]

    def gain(start: int, count: int) -> float:
        return math.fsum(1 / math.log2(at + 2) for at in range(start, start + count) if at < depth)

    ideal = gain(0, sum(b.true for b in blocks))
    gains = (b.true / b.size * gain(b.above, b.size) for b in blocks if b.true)
    return math.fsum(gains) / ideal if ideal else None


def _share_in_top(blocks: list[Block], call: Call) -> float:
    places = numbers([call.inputs.get("k", 2)])[0]
    return sum(b.true * min(max((places - b.above) / b.size, 0), 1) for b in blocks)


def _less_one(of_empty_row: int, model: Model, call: Call) -> Value:
    steps = mean_of_rows(call, (1 if any(row) else -of_empty_row for row in _truth(call)))
    return numbers([model(call)])[0] - steps


HALF_CREDIT: dict[str, Variation] = {
    "ranking_loss": _midway,
    "coverage_error": partial(_by_blocks, partial(_depth, 0.5)),
    "ranking_average_precision": partial(_by_blocks, partial(_precision, 0.5)),
    "one_error": partial(_by_blocks, lambda blocks, _: 1 - blocks[0].true / blocks[0].size),
    "ndcg": partial(_by_blocks, _shared_gain),
    "top_k_accuracy": partial(_by_blocks, _share_in_top),
}
BEST_RANK = {"coverage_error": _depth, "ranking_average_precision": _precision}


def ranking(setting: Setting) -> Iterator[Family]:
    name = setting.entry.name
    if name == "coverage_error":
        yield [
            Convention(
                "coverage-less-one",
                f"depth is counted from 0, and a row without labels counts {empty}",
                partial(_less_one, empty),
                "subtract 1" + ("" if empty else " for each row that has a label"),
            )
            for empty in (0, -1)
        ]
    if name not in HALF_CREDIT:
        return
    optimistic = "optimistic-ties", "a tie counts for the model, not against it"
    family = [
        Convention(*optimistic, partial(_true_labels_first, False)),
        Convention("half-credit-ties", "tied labels share their places", HALF_CREDIT[name]),
    ]
    if name in BEST_RANK:
        family.append(Convention(*optimistic, partial(_by_blocks, partial(BEST_RANK[name], 0))))
    if name == "ranking_average_precision":
        family.append(Convention(*optimistic, partial(_true_labels_first, True)))
    yield family
