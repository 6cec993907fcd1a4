"""The ways to make a metric's arguments from the columns, the usual slips among them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from operator import itemgetter, neg

from refmlc.linear.floats import float_sigmoid, softmax_by_row
from refmlc.metrics import best_threshold
from refmlc.oracle.explain.columns import MOST_CELLS, has_default_positive
from refmlc.oracle.explain.data import Batching, Column, Data, Step
from refmlc.oracle.reference import Holds, Reference
from refmlc.oracle.reference.kind import MEASURES
from refmlc.oracle.reference.values import leaves, literal, rows

BATCH_SIZES = 8, 16, 32, 64, 100, 128, 256, 512, 1024
LOADER_SIZES = 16, 32, 64, 128, 256
MOST_BATCHES = 4000

AS_CLASSES = Step("one-hot-as-classes", "each row's one label is read as its class", 0)
BOTH_COLUMNS = Step("both-columns", "both columns of scores are used, as for many classes")
FROM_SCORES = Step("from-scores", "the predictions are made from the scores", 2)
STRICTLY = Step("strict-threshold", "a score must exceed the threshold, not only reach it")
SQUASHED = Step("logits-squashed", "the scores go through a sigmoid or a softmax first")
BEST_THRESHOLD = Step(
    "best-threshold", "the threshold is the one with the best F1 on these rows", 2, is_rare=True
)


def _slip(name: str, summary: str, complexity: int = 2) -> Step:
    return Step(name, summary, complexity, is_slip=True)


SWAPPED = _slip("swapped-arguments", "the truth and the predictions are swapped")
OTHER_CLASS = _slip("other-positive-class", "the other class is taken as positive")
OTHER_SCORES = _slip("scores-of-the-other-class", "the scores are taken to be the other class's")
HARD_LABELS = _slip("hard-labels", "predicted labels are passed in the place of scores")
HALF_ON_LOGITS = _slip("half-on-logits", "the threshold 0.5 is applied to logits")
SQUASHED_TWICE = _slip("squashed-twice", "probabilities go through a sigmoid or a softmax again")
FLATTENED = _slip("flattened", "all cells of the label sets are one column of 0 and 1")
UNWEIGHTED = _slip("weights-ignored", "the weights are ignored")


def readings(
    data: Data, reference: Reference, threshold: float | None = None, fixed_class: bool = False
) -> Iterator[Data]:
    """Each way to give a reference its arguments, the plainest first. There may be none."""
    takes_scores = reference.arguments[1:] and reference.arguments[1].holds in MEASURES
    takes_groups = any(kind.holds is Holds.GROUPS for kind in reference.arguments)
    if (takes_groups and not data.groups) or (data.weights and not reference.takes_weights):
        return
    for view in _views(data):
        if view.task not in reference.tasks:
            continue
        if len(reference.arguments) == 1:
            yield view
            continue
        if takes_scores:
            plain = _with_scores(view, reference.arguments[1].holds)
            others = _slips_with_scores(view, reference.arguments[1].holds, threshold)
        else:
            plain = _with_predictions(view, threshold)
            others = _other_predictions(view, threshold)
        for at, reading in enumerate(plain):
            yield reading
            if not at:
                yield from _slips(reading, bool(takes_scores), fixed_class)
        yield from others


def _views(data: Data) -> Iterator[Data]:
    """Two columns of scores are a binary task too, and one-hot rows are classes too."""
    if data.task == "binary" and data.width == 2 and data.scores:
        at = data.classes.index(data.positive)
        if data.are_probabilities:
            scores = data.scores.by_row(f"row[{at}]", itemgetter(at))
        else:
            scores = data.scores.by_row(
                f"row[{at}] - row[{1 - at}]", lambda row: row[at] - row[1 - at]
            )
        data = replace(data, positive_is_guessed=False)  # Each class has its own scores.
        yield replace(data, scores=scores, width=1)
        yield replace(data, task="multiclass").after(BOTH_COLUMNS)
        return
    yield data
    tables = [column for column in (data.truth, data.predicted) if column]
    is_table = data.task == "multilabel" and data.width > 1
    if is_table and all(sum(row) == 1 for table in tables for row in rows(table.items)):
        truth, *predicted = (one.by_row("row.index(1)", lambda row: row.index(1)) for one in tables)
        classes = replace(data, task="multiclass", classes=[*range(data.width)], truth=truth)
        yield replace(classes, predicted=next(iter(predicted), None)).after(AS_CLASSES)


def _with_predictions(data: Data, threshold: float | None) -> Iterator[Data]:
    if data.predicted:
        yield data
    if not data.scores:
        return
    derived = data.after(FROM_SCORES) if data.predicted else data
    if data.task == "multiclass":
        source = f"{literal(data.classes)}[refmlc.argmax(row)]"
        top = data.scores.by_row(source, lambda row: data.classes[row.index(max(row))])
        yield replace(derived, predicted=top)
        return
    if threshold is None and data.needs_threshold:
        return
    cut = (0.5 if data.are_probabilities else 0) if threshold is None else threshold
    yield _cut(derived, data.scores, cut)
    yield _cut(derived, data.scores, cut, strictly=True).after(STRICTLY)


def _cut(data: Data, scores: Column, threshold: float, *, strictly: bool = False) -> Data:
    yes, no = (data.positive, _other(data)) if data.task == "binary" else (1, 0)
    source = f"{literal(yes)} if x {'>' if strictly else '>='} {threshold!r} else {literal(no)}"

    def decide(score: float) -> object:
        return yes if score > threshold or (score == threshold and not strictly) else no

    return replace(data, predicted=scores.by_cell(source, decide))


def _at_best_threshold(data: Data, scores: Column) -> Data:
    yes, no, weights = data.positive, _other(data), data.weights

    def decide(own: list[float]) -> list[object]:
        truth = [label == yes for label in data.truth.items]
        sample_weight = weights.items if weights else None
        cut = best_threshold(truth, own, criterion="f1", sample_weight=sample_weight)
        return [yes if float(score) >= cut else no for score in own]

    keywords = f"criterion='f1', pos_label={literal(yes)}"
    keywords += f", sample_weight={weights.source}" if weights else ""
    cut = f"refmlc.best_threshold({data.truth.source}, {scores.source}, {keywords})"
    source = (
        f"[{literal(yes)} if x >= t else {literal(no)} for t in [{cut}] for x in {scores.source}]"
    )
    return replace(data, predicted=Column(source, lambda: decide(scores.items)))


def _other(data: Data) -> object:
    return data.classes[1 - data.classes.index(data.positive)]


def _other_predictions(data: Data, threshold: float | None) -> Iterator[Data]:
    if data.scores and data.task != "multiclass" and threshold is None and not data.needs_threshold:
        cut = float_sigmoid(0.5) if data.are_probabilities else 0.5
        yield _cut(data, data.scores, cut).after(HALF_ON_LOGITS)
        if data.task == "binary":
            yield _at_best_threshold(data, data.scores).after(BEST_THRESHOLD)
    if data.positive_is_guessed and not data.predicted:
        step = OTHER_SCORES._replace(is_slip=False, complexity=1)
        yield from _with_predictions(replace(data, positive=_other(data)).after(step), threshold)


def _squashed(data: Data, scores: Column) -> Data:
    if data.task == "multiclass":
        squashed = scores.changed(
            "[refmlc.softmax(row) for row in {}]", lambda table: softmax_by_row(rows(table))
        )
    else:
        squashed = scores.by_cell("refmlc.sigmoid(x)", float_sigmoid)
    return replace(data, scores=squashed, are_probabilities=True)


def _with_scores(data: Data, holds: Holds) -> Iterator[Data]:
    if not data.scores:
        return
    if holds is Holds.PROBABILITIES and not data.are_probabilities:
        yield _squashed(data, data.scores).after(SQUASHED._replace(complexity=0))
        return
    yield data
    if not data.are_probabilities:
        yield _squashed(data, data.scores).after(SQUASHED)


def _slips_with_scores(data: Data, holds: Holds, threshold: float | None) -> Iterator[Data]:
    if data.scores and data.are_probabilities and holds is not Holds.LOGITS:
        yield _squashed(data, data.scores).after(SQUASHED_TWICE)
    decided = next(_with_predictions(data, threshold), None)
    if decided and decided.predicted and data.rows * len(data.classes) <= MOST_CELLS:
        yield _as_scores(decided, decided.predicted).after(HARD_LABELS)
        swapped = _as_scores(replace(decided, truth=decided.predicted), decided.truth)
        yield swapped.after(HARD_LABELS).after(SWAPPED._replace(complexity=1))


def _as_scores(data: Data, labels: Column) -> Data:
    """Labels, as the scores of a model that is always sure."""
    if data.task == "binary":
        source = f"int(x == {literal(data.positive)})"
        labels = labels.by_item(source, lambda label: int(label == data.positive))
    elif data.task == "multiclass":
        labels, data = _one_hot(data, labels), replace(data, width=len(data.classes))
    return replace(data, scores=labels, are_probabilities=True, scores_are_labels=True)


def _one_hot(data: Data, labels: Column) -> Column:
    source = f"[int(x == label) for label in {literal(data.classes)}]"
    return labels.by_item(source, cache(lambda own: [int(own == one) for one in data.classes]))


def as_label_sets(data: Data) -> Data | None:
    """Three or more classes, each as a label that is on in its own rows."""
    width = len(data.classes)
    if width < 3 or not data.predicted or data.rows * width > MOST_CELLS:
        return None
    truth, predicted = _one_hot(data, data.truth), _one_hot(data, data.predicted)
    return Data(
        "multilabel", [], truth, predicted, weights=data.weights, width=width, steps=data.steps
    )


def _slips(data: Data, takes_scores: bool, fixed_class: bool) -> Iterator[Data]:
    """The slips that start from the plainest reading."""
    if data.predicted and not takes_scores:
        yield replace(data, truth=data.predicted, predicted=data.truth).after(SWAPPED)
    if data.task == "binary" and not fixed_class:
        yield from _other_class(data, takes_scores)
    if data.weights:
        yield replace(data, weights=None).after(UNWEIGHTED)
    elif data.task == "multilabel" and data.predicted and not takes_scores and not data.groups:
        source = "[x for row in {} for x in row]"
        truth, predicted = (one.changed(source, leaves) for one in (data.truth, data.predicted))
        yield Data("binary", [0, 1], truth, predicted, positive=1, steps=data.steps).after(
            FLATTENED
        )
    yield from _in_batches(data)
    yield from _without_last_batch(data)


def _in_batches(data: Data) -> Iterator[Data]:
    for size in BATCH_SIZES:
        if size < data.rows <= size * MOST_BATCHES:
            summary = f"the values of batches of {size} rows are averaged"
            step = _slip("mean-over-batches", summary, 3)
            yield replace(data, batching=Batching(size, by_size=False)).after(step)
            if data.rows % size:
                step = step._replace(summary=f"{summary}, each by its size")
                yield replace(data, batching=Batching(size, by_size=True)).after(step)


def _without_last_batch(data: Data) -> Iterator[Data]:
    """What a data loader leaves when it drops the last batch for being short."""
    sizes = {data.rows - data.rows % size: size for size in reversed(LOADER_SIZES)}
    for kept, size in sorted(sizes.items(), reverse=True):
        if data.rows / 2 < kept < data.rows:
            summary = f"only the first {kept:,} rows, which fill batches of {size}, are scored"
            yield data.head(kept).after(_slip("last-batch-dropped", summary, 3))


def _other_class(data: Data, takes_scores: bool) -> Iterator[Data]:
    """Of two named classes, neither is positive by default, so to choose the other is no slip."""
    is_slip = has_default_positive(data.classes)
    step = OTHER_CLASS._replace(is_slip=is_slip, complexity=1 + is_slip)
    other = replace(data, positive=_other(data), needs_positive=True)
    if not (takes_scores and data.scores):
        yield other.after(step)
        return
    if data.are_probabilities:
        turned = data.scores.by_item("1 - x", lambda probability: 1 - probability)
    else:
        turned = data.scores.by_item("-x", neg)
    yield replace(other, scores=turned).after(step)
    yield other.after(OTHER_SCORES._replace(is_slip=is_slip, complexity=1 + is_slip))
    yield replace(data, scores=turned).after(OTHER_SCORES._replace(is_slip=is_slip))
