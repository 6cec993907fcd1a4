"""True and predicted labels, which must speak of the same classes in the same way."""

from collections.abc import Iterator

from refmlc.core.errors import InputError
from refmlc.core.inputs.labels import Label, Labels, read_labels, sorted_labels
from refmlc.core.inputs.sequences import Part, require_same_length, show
from refmlc.core.inputs.spelling import require_one_spelling


def read_label_pair(
    y_true: object,
    y_pred: object,
    *,
    names: tuple[str, str] = ("y_true", "y_pred"),
    labels: object = None,
) -> tuple[Labels, Labels]:
    """True and predicted labels that can be compared. `labels` is the caller's option."""
    true, predicted = read_labels(y_true, names[0]), read_labels(y_pred, names[1])
    require_same_length(names[0], true.height, names[1], predicted.height)
    if true.classes != predicted.classes:
        try:
            _require_one_coding(true.classes, predicted.classes, names, labels)
        except InputError:
            if type(y_true) is not Part or type(y_pred) is not Part:
                raise
            # A few rows can look like two codings where all the rows show that there is one.
            read_label_pair(y_true.whole, y_pred.whole, names=names, labels=labels)
    if true.order or predicted.order:
        _agree_on_order(true, predicted, names)
    return true, predicted


def _require_one_coding(
    true: list[Label], predicted: list[Label], names: tuple[str, str], labels: object
) -> None:
    unseen = {*predicted}.difference(true)
    if not unseen:
        return
    sorted_labels({*true, *unseen}, " and ".join(names))
    if labels is None and {true[0], predicted[0]} == {0, -1} and {*true[1:], *predicted[1:]} <= {1}:
        raise InputError(
            f"{names[0]} has the labels {true} but {names[1]} has {predicted}:"
            " 0/1 against -1/+1. Convert one of them; if these are three classes,"
            " number them from 0, or list them in labels= where it is taken"
        )
    if isinstance(true[0], (str, bytes)):
        # To read an iterator here would leave nothing of it for the metric.
        readable = labels is not None and not isinstance(labels, Iterator)
        named = {*read_labels(labels, "labels").classes} if readable else set()
        require_one_spelling(names[1], unseen - named, names[0], true)
        require_one_spelling(names[1], unseen & named, names[0], {*true} - named)


def _agree_on_order(true: Labels, predicted: Labels, names: tuple[str, str]) -> None:
    """Give both the longer of their orders, if it holds all that the other side says."""
    orders = [side.order or [] for side in (true, predicted)]
    shorter, order = sorted(orders, key=len)
    known, shared = {*order}, {*shorter}
    strays = [label for label in true.classes + predicted.classes if label not in known]
    if [label for label in order if label in shared] != shorter:
        true.disorder = predicted.disorder = (
            f"{names[0]} has the categories {show(orders[0])} but {names[1]} has {show(orders[1])}"
        )
    elif strays:
        true.disorder = predicted.disorder = (
            f"the label {show(strays[0])} is not among the ordered categories {show(order)}"
        )
    true.order = predicted.order = None if true.disorder else order
