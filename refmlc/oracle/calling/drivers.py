"""How a function and an estimator are put through a case. Gradients and streams build on this."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from refmlc.oracle.calling.answers import CandidateError, Remark
from refmlc.oracle.calling.exceptions import is_refusal
from refmlc.oracle.calling.feeding import Feeder
from refmlc.oracle.calling.objects import Maker, invoke, method, method_among
from refmlc.oracle.calling.signatures import Binding, SignatureError, signature_of
from refmlc.oracle.reference import Setting


class Driver:
    """Calls a function, or a fresh callable object, once for each case."""

    def __init__(self, make: Maker, name: str, setting: Setting) -> None:
        self.make, self.name, self.setting = make, name, setting
        self.binding = self.bind(make())

    def bind(self, sample: object) -> Binding:
        """How the arguments are passed."""
        return Binding(cast(Callable[..., object], sample), self.name, self.setting)

    def run(self, feeder: Feeder) -> object:
        """The candidate's result. Whatever this raises is its answer."""
        setting, batches = self.setting, list(map(feeder.batch, range(feeder.count)))
        if not setting.batched:
            return self.call(*batches[0])
        parts = [tuple(setting.form.ordered(batch.args)) for batch in batches]
        weights = [batch.weights for batch in batches] if setting.weighted else None
        return self.call([parts], weights)

    def call(self, args: Sequence[object], weights: object) -> object:
        positional, keywords = self.binding.arguments(args, weights)
        return cast(Callable[..., object], self.make())(*positional, **keywords)

    def is_a_refusal(self, error: BaseException) -> bool:
        return is_refusal(error)

    def remarks(self) -> Iterator[Remark]:
        return iter(self.binding.unbound_options)


class EstimatorDriver(Driver):
    """Fits a fresh estimator, and asks it about the new rows."""

    def bind(self, sample: object) -> Binding:
        signature, names = (
            signature_of(method(sample, "fit")),
            self.setting.reference.argument_names,
        )
        weights = {"sample_weight": ...} if self.setting.weighted else {}
        try:
            signature.bind(*names[:-1], **weights)
        except TypeError:
            call = ", ".join([*names[:-1], *(f"{name}=..." for name in weights)])
            raise SignatureError(
                f"{self.name}.fit takes {signature}, but this check calls fit({call})"
            ) from None
        return Binding(lambda *args, sample_weight=None: None, self.name, self.setting)

    def run(self, feeder: Feeder) -> object:
        (*training, new), weights = feeder.batch(0)
        estimator, wanted = self.make(), self.setting.form.method
        keywords = {} if weights is None else {"sample_weight": weights}
        # `fit` may return the estimator, nothing, or a model that is another object.
        for model in (invoke(estimator, "fit", *training, **keywords), estimator):
            if method_among(model, wanted):
                return invoke(model, wanted, new)
        raise CandidateError(
            f"{self.name} has no method {wanted} once it is fitted; method= names the one to judge"
        )
