"""The references that a keyword of `check` makes of a line of the catalog."""

from dataclasses import replace
from functools import lru_cache

from refmlc.core.errors import InputError
from refmlc.oracle.cases import kinds
from refmlc.oracle.reference import Holds, Reference, Returns
from refmlc.oracle.reference.convention import Family, Layer
from refmlc.oracle.reference.gradients import Gradient
from refmlc.oracle.reference.kind import MEASURES
from refmlc.oracle.reference.own import OwnFunction

GRADIENT_LAYERS = Layer.SCALE, Layer.LAYOUT, Layer.ZERO_DIVISION, Layer.TARGETS
"""Their conventions act on a gradient just as they do on a loss."""
"""A convention in one of these multiplies a loss by a constant, and so its gradient too."""


@lru_cache(maxsize=32)  # So that checks of one gradient can share its values.
def varied(
    reference: Reference, *, gradient: bool = False, soft_targets: bool = False
) -> Reference:
    """The reference on soft targets, or its gradient, or both."""
    reference = _on_soft_targets(reference) if soft_targets else reference
    return _differentiated(reference) if gradient else reference


def _on_soft_targets(reference: Reference) -> Reference:
    if not reference.takes_soft_targets:
        raise InputError(f"soft_targets is True, but {reference.name} takes only labels as truth")
    return replace(reference, arguments=(kinds.SOFT_TARGETS, *reference.arguments[1:]))


def _differentiated(reference: Reference) -> Reference:
    function, last = reference.function, reference.arguments[-1].holds
    refusal = f"gradient is True, but {reference.name}"
    if last not in MEASURES:
        raise InputError(f"{refusal} takes no scores as its last argument")
    if isinstance(function, OwnFunction):
        function = OwnFunction(function.function, function.like, is_gradient=True)
    elif last is not Holds.LOGITS:
        raise InputError(
            f"{refusal} takes no logits; write it as a refmlc.exact.formula of your own, and"
            f" pass like=refmlc.{reference.name}"
        )
    elif reference.returns is not Returns.NUMBER:
        raise InputError(
            f"{refusal} gives a list; check the gradient of one item, against"
            f" `lambda y, z: refmlc.{reference.name}(z)[y]` with like=refmlc.cross_entropy"
        )
    else:
        function = Gradient(function, len(reference.arguments), reference.adds_rows)
    kept = (family for family in reference.conventions if family.layer in GRADIENT_LAYERS)
    return replace(
        reference,
        function=function,
        returns=Returns.LIST,
        conventions=tuple(map(_without_remedies, kept)),
        is_gradient=True,
        adds_rows=False,
    )


def _without_remedies(family: Family) -> Family:
    """A remedy rewrites the call of a loss, which is not what such a candidate returns."""
    return Family(
        family.layer,
        lambda setting: [replace(one, remedy=None) for one in family.conventions(setting)],
    )
