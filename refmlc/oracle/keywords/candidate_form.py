"""Reading the keywords that say what form a candidate has, and refusing those that cannot work."""

from collections.abc import Mapping
from typing import cast, get_args

from refmlc.core.errors import InputError
from refmlc.core.inputs import read_choice, read_flag, read_number, read_whole
from refmlc.core.inputs.sequences import describe
from refmlc.oracle.reference import Holds, Reference, Setting
from refmlc.oracle.reference.form import FORM_KEYWORDS, Form, Inputs, Method, Predictions
from refmlc.oracle.reference.kind import TRUTHS

MOST_DECIMALS = 15
LIBRARY_NAMES = get_args(get_args(Inputs)[0])


def read_form(
    reference: Reference, keywords: Mapping[str, object]
) -> tuple[Form, dict[str, object]]:
    """The form, and the keywords that are left. A reference may own `threshold` or `method`."""
    names = [n for n in FORM_KEYWORDS if n not in {"threshold", "method"} & {*reference.parameters}]
    given = {name: keywords[name] for name in names if keywords.get(name) is not None}
    if "threshold" in given and "predictions" not in given:
        raise InputError("threshold turns scores into labels, so it needs predictions= too")
    predictions, decimals = given.get("predictions"), given.get("decimals")
    form = Form(
        inputs=_read_inputs(given.get("inputs")),
        truth_last=read_flag(given.get("truth_last", False), "truth_last"),
        predictions=None
        if predictions is None
        else read_choice(predictions, "predictions", get_args(Predictions)),
        threshold=_read_threshold(given.get("threshold", Form.threshold)),
        one_hot=read_flag(given.get("one_hot", False), "one_hot"),
        select=_read_select(given.get("select")),
        percent=read_flag(given.get("percent", False), "percent"),
        decimals=None if decimals is None else read_whole(decimals, "decimals", 0, MOST_DECIMALS),
        method=read_choice(given.get("method", Form.method), "method", get_args(Method)),
        gradient=read_flag(given.get("gradient", False), "gradient"),
    )
    return form, {name: value for name, value in keywords.items() if name not in names}


def _read_inputs(inputs: object) -> Inputs | None:
    if inputs is None or callable(inputs):
        return inputs
    if isinstance(inputs, str) and inputs in LIBRARY_NAMES:
        return cast(Inputs, inputs)
    raise InputError(
        f"inputs is the {describe(inputs)}, but must be {', '.join(map(repr, LIBRARY_NAMES))},"
        " or a function that makes an array of a list"
    )


def _read_threshold(value: object) -> float:
    if not 0 < (threshold := float(read_number(value, "threshold"))) < 1:
        raise InputError(f"threshold is {threshold}, but must be a probability between 0 and 1")
    return threshold


def _read_select(select: object) -> str | int | None:
    if isinstance(select, bool) or not isinstance(select, str | int | None):
        raise InputError(f"select is the {describe(select)}, but must be a key, a name or an index")
    return select


def require_a_fitting_form(setting: Setting) -> None:
    """Refuse a keyword that means nothing for the reference."""
    form, reference = setting.form, setting.reference
    truth = setting.place(Holds.TRUTH, Holds.PLACE)
    lacks = {
        "truth_last": not _has_truth_first(reference),
        "predictions": setting.place(Holds.PREDICTIONS) is None,
        "one_hot": truth is None or setting.is_fit or setting.task == "multilabel",
        "percent": reference.exact or reference.is_gradient,
        "decimals": setting.is_exact,
        "method": not setting.is_fit,
        "gradient": setting.scores_place is None,
    }
    for name, value in form.keywords.items():
        if lacks.get(name):
            raise InputError(f"{name} is {value!r}, but {reference.name} {LACKS[name]}")
    by_column = form.predictions or (form.one_hot and not setting.columns_are_classes)
    is_numbered = {*setting.labels} == {*range(len(setting.labels))}
    if by_column and setting.task == "multiclass" and not is_numbered:
        raise InputError("each class has a column of scores, so labels must be range(K)")
    if "threshold" in form.keywords and (setting.task == "multiclass" or form.one_hot):
        raise InputError(
            'a row of scores gives its argmax; for a threshold, pass task="binary" or "multilabel"'
        )


def _has_truth_first(reference: Reference) -> bool:
    """Of two distributions, the first is the target."""
    holds = [kind.holds for kind in reference.arguments]
    return holds == [Holds.PROBABILITIES] * 2 or (
        len(holds) > 1 and holds[0] in (*TRUTHS, Holds.PLACE)
    )


LACKS = {
    "truth_last": "takes no truth that comes before predictions",
    "predictions": "takes no predicted labels for which scores could stand",
    "one_hot": "takes no class labels in this check",
    "percent": "does not give a share",
    "decimals": "gives nothing to round",
    "method": "is not a fit_* function",
    "gradient": "takes no scores",
}
