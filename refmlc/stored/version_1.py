"""Models as refmlc 0.1 pickled them: by their modules' paths and their attributes."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import NamedTuple, cast

State = dict[str, object]
Build = Callable[[str, State], object]
"""From the name of a kind and its fields, as version 2 has them, to the object."""


class Split(NamedTuple):
    negative: tuple[int, ...]
    positive: tuple[int, ...]


class SetChooser(NamedTuple):
    fitted: object
    label_sets: tuple[tuple[int, ...], ...]


def upgraded(kind: str, state: State, build: Build) -> State:
    """The fields of a model, from the attributes that it had. A linear model's are the same."""
    if kind == "Fitted":
        return _fitted(state)
    return _strategy(kind, dict(state), build) if "n_features" in state else state


def _fitted(state: State) -> State:
    model, n_classes = state["model"], len(cast("Sequence[int]", state["columns"]))
    methods = ("decision_function", "predict_proba", "predict")
    return state | {
        "methods": tuple(method for method in methods if callable(getattr(model, method, None))),
        "scores_pairs": n_classes > 2 and getattr(model, "decision_function_shape", "") == "ovo",
        "negligible": 1e-12,
    }


def _strategy(kind: str, state: State, build: Build) -> State:
    state["_inputs"] = build("Header", _header(state.pop("n_features")))
    if "n_labels" in state:
        state["_labels"] = build("Header", _header(state.pop("n_labels"), state.pop("off")))
    if "binaries" in state:
        binaries = cast("Sequence[object]", state["binaries"])
        state["binaries"] = tuple(_asked_as_before(binary, kind) for binary in binaries)
    if "splits" in state:
        state["_splits"] = tuple(map(tuple, cast("Sequence[Split]", state.pop("splits"))))
    if "_order" in state:
        state["pass_on"] = "labels"
    if "chooser" in state:
        state["classifier"], state["_label_sets"] = cast(SetChooser, state.pop("chooser"))
    if "choosers" in state:
        choosers = cast("Sequence[SetChooser]", state.pop("choosers"))
        state["powersets"] = tuple(_powerset(state["_inputs"], each, build) for each in choosers)
    return state


def _header(width: object, off: object = 0) -> State:
    return {"width": width, "names": None, "off": off}


def _powerset(inputs: object, chooser: SetChooser, build: Build) -> object:
    headers = {"_inputs": inputs, "_labels": build("Header", _header(len(chooser.label_sets[0])))}
    parts = {"classifier": chooser.fitted, "_label_sets": chooser.label_sets}
    return build("LabelPowersetModel", headers | parts)


def _asked_as_before(binary: object, kind: str) -> object:
    """A binary model decided by its score, and one-vs-rest asked it for nothing else."""
    methods = vars(binary)["methods"]
    if not vars(binary)["built_in"]:
        scoring = tuple(method for method in methods if method != "predict") or methods
        binary = copy(binary)
        vars(binary)["methods"] = scoring[:1] if kind == "OneVsRestModel" else scoring
    return binary
