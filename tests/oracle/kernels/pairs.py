"""Faulty kernels, each beside its sound twin. `python -m tests.oracle.kernels.pairs` runs all.

The faults are of kinds that public bug reports describe. The reports that were read are in
NVIDIA/TransformerEngine (2325), ROCm/TransformerEngine (336), flashinfer (1178), NeMo Automodel
(3803), torchtune (1865), burn (5568), ml-cross-entropy (14), kornia (918, 2115) and optax (1267).
"""

from argparse import ArgumentParser
from functools import cache, partial
from typing import NamedTuple

import torch

import refmlc
from refmlc.oracle import check
from tests.oracle.kernels import planted_kernels as kernels
from tests.publishing import publish

REFERENCES = {
    kernels.softmax: (refmlc.softmax, {}),
    kernels.log_softmax: (refmlc.log_softmax, {}),
    kernels.cross_entropy: (refmlc.mean_cross_entropy, {}),
    kernels.cross_entropy_gradient: (refmlc.mean_cross_entropy, {"gradient": True}),
    kernels.logistic_loss: (refmlc.mean_logistic_loss, {}),
    kernels.logistic_gradient: (refmlc.mean_logistic_loss, {"gradient": True}),
    kernels.focal_loss: (refmlc.focal_loss, {}),
}
OWN_OPTIONS = "label_smoothing", "pos_weight", "gamma"
SHAPES = (32, 10), (512, 1000), (8, 32_000)
"""For `assert_close`: a toy, a classifier and a language model, all on standard normal logits."""


class Pair(NamedTuple):
    kernel: object
    fault: str
    dtype: str
    keywords: tuple

    @property
    def name(self):
        return f"{self.kernel.__name__}:{self.fault}"

    @property
    def twin(self):
        return self._replace(fault=None)

    @property
    def candidate(self):
        options = {name: value for name, value in self.keywords if name in OWN_OPTIONS}
        return partial(self.kernel, fault=self.fault, **options)


def pairs(kernel, dtype, *faults, **keywords):
    return [Pair(kernel, fault, dtype, tuple(keywords.items())) for fault in faults]


PADDED = {"ignore_index": kernels.PADDING}
SMOOTHED = {"label_smoothing": 0.1}

# fmt: off
PAIRS = [
    *pairs(kernels.softmax, "float32", "no-shift", "maximum-starts-at-0", "masked-first-block",
           "sum-not-rescaled"),
    *pairs(kernels.softmax, "bfloat16", "exponentials-summed-narrow", "remainder-dropped",
           "last-block-filled-with-0", "zeros-past-65536-columns"),
    *pairs(kernels.softmax, "float16", "sum-stored-narrow", "subnormals-flushed"),
    *pairs(kernels.log_softmax, "bfloat16", "normaliser-stored-narrow", "epsilon-in-the-log",
           "mask-as-minus-10000"),
    *pairs(kernels.log_softmax, "float16", "log-of-narrow-softmax"),
    *pairs(kernels.cross_entropy, "bfloat16", "one-block-of-65536", "index-in-16-bits",
           "zero-times-a-mask", "mean-of-chunks", "rows-past-8192-lost", "losses-summed-narrow",
           "rows-counted-narrow"),
    *pairs(kernels.cross_entropy, "float16", "total-stored-narrow"),
    *pairs(kernels.cross_entropy, "bfloat16", "padding-in-the-denominator",
           "class-0-taken-for-padding", "equal-chunks-of-unequal-padding", **PADDED),
    *pairs(kernels.cross_entropy, "bfloat16", "smoothing-over-other-classes",
           "smoothing-over-padded-width", "target-keeps-its-whole-share",
           "smoothing-counts-padding", **PADDED, **SMOOTHED),
    *pairs(kernels.cross_entropy, "bfloat16", "soft-targets-hardened", soft_targets=True),
    *pairs(kernels.cross_entropy_gradient, "bfloat16", "probability-rounded-first",
           "small-slopes-filtered", "normaliser-stored-narrow", "divided-by-the-chunk"),
    *pairs(kernels.cross_entropy_gradient, "bfloat16", "padding-has-a-gradient",
           "padding-in-the-denominator", **PADDED),
    *pairs(kernels.cross_entropy_gradient, "bfloat16", "smoothing-left-out", **SMOOTHED),
    *pairs(kernels.logistic_loss, "float32", "log-of-one-minus-sigmoid",
           "logs-clamped-at-minus-100", "exponential-overflows"),
    *pairs(kernels.logistic_loss, "float32", "kink-at-0", gradient=True),
    *pairs(kernels.logistic_loss, "float32", "weight-on-the-whole-loss", pos_weight=3.0,
           soft_targets=True),
    *pairs(kernels.logistic_loss, "float32", "row-dropped-for-one-cell", task="multilabel",
           **PADDED),
    *pairs(kernels.logistic_gradient, "bfloat16", "sigmoid-rounded-first"),
    *pairs(kernels.focal_loss, "float32", "power-of-0", "factor-detached", gamma=0.5,
           gradient=True),
]
# fmt: on


@cache
def report_on(pair):
    reference, keywords = REFERENCES[pair.kernel]
    keywords = keywords | dict(pair.keywords)
    return check(pair.candidate, reference, inputs="torch", dtype=pair.dtype, **keywords)


def is_sound(report):
    """Nothing but what a suite passes: lost digits in tiny results, or a stand-in for 0/0."""
    return all(one.minor and one.name != "loses-digits" for one in report.findings)


def random_inputs(pair, rows, columns):
    generator, keywords = torch.Generator().manual_seed(rows), dict(pair.keywords)
    dtype, reference = getattr(torch, pair.dtype), REFERENCES[pair.kernel][0]
    z = torch.randn(rows, columns, generator=generator).to(dtype)
    if reference in (refmlc.softmax, refmlc.log_softmax):
        return [z]
    uniform = torch.rand(rows, columns, generator=generator)
    if reference is refmlc.mean_cross_entropy:
        y = (4 * uniform).softmax(-1) if "soft_targets" in keywords else uniform.argmax(-1)
    else:
        y = uniform if "soft_targets" in keywords else uniform.round().long()
    if "ignore_index" in keywords:
        y[torch.rand(y.shape, generator=generator) < 0.2] = kernels.PADDING
    return [y.to(dtype) if y.is_floating_point() else y, z]


def result_of(pair, *args):
    if "gradient" not in dict(pair.keywords):
        return pair.candidate(*args)
    z = args[-1].clone().requires_grad_()
    return torch.autograd.grad(pair.candidate(*args[:-1], z), z)[0]


def fails_assert_close(pair):
    """Against the sound twin, at the default tolerances, on any of the shapes."""
    for args in (random_inputs(pair, *shape) for shape in SHAPES):
        try:
            torch.testing.assert_close(result_of(pair, *args), result_of(pair.twin, *args))
        except AssertionError:
            return True
    return False


def main():
    parser = ArgumentParser(description="Check each faulty kernel and its sound twin.")
    parser.add_argument("--write", action="store_true", help="put the figure into the docs")
    arguments, told, wrong, close = parser.parse_args(), 0, 0, 0
    for pair in PAIRS:
        faulty, sound, caught = report_on(pair), report_on(pair.twin), fails_assert_close(pair)
        apart = is_sound(sound) and not is_sound(faulty)
        told, wrong, close = told + apart, wrong + (faulty.verdict == "wrong"), close + caught
        found, excused = ([one.name for one in report.findings] for report in (faulty, sound))
        print(pair.name, f"{apart=} assert_close={caught}", found, excused, flush=True)
        if faulty.coverage.not_reached:
            print(" ", faulty.coverage.not_reached)
    figure = (
        f"`check` tells {told} of {len(PAIRS)} pairs apart and calls {wrong} of the faulty kernels"
        f" `wrong`. `assert_close` tells {close} apart."
    )
    print(figure)
    if arguments.write:
        publish("kernel-pairs", figure)


if __name__ == "__main__":
    main()
