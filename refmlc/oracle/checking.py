"""Checking a candidate: any answerer with `examine`, or a Python function with `check`."""

import sys
from collections.abc import Callable, Collection
from dataclasses import replace

from refmlc.core.errors import InputError
from refmlc.core.inputs import read_choice, read_numbers
from refmlc.oracle.calling.answers import Answerer
from refmlc.oracle.calling.python import PythonCandidate, Reformable
from refmlc.oracle.cases.as_given import from_scores
from refmlc.oracle.cases.making import in_its_type
from refmlc.oracle.judging.asking import Progress
from refmlc.oracle.judging.comparison import compare
from refmlc.oracle.judging.outcome import INTERRUPTED, Suggestion
from refmlc.oracle.judging.passing import objection, read_allow
from refmlc.oracle.judging.suggesting import better_form
from refmlc.oracle.judging.verdict import cut_off, judge
from refmlc.oracle.keywords.reading import keywords_among, read_setting
from refmlc.oracle.reference import Case, Dtype, Setting, Task
from refmlc.oracle.reference.case import Extra
from refmlc.oracle.reference.expectation import expect
from refmlc.oracle.reference.form import AnyMethod, Inputs, Predictions
from refmlc.oracle.reference.values import literal, numbers
from refmlc.oracle.reports.progress import ProgressLine
from refmlc.oracle.reports.report import Report
from refmlc.oracle.reports.subjects import describe
from refmlc.oracle.reports.wording import MOST_SHOWN, printable

Function = Callable[..., object]


def examine(
    setting: Setting, answerer: Answerer, name: str, progress: Progress | None = None
) -> Report:
    """Judge whatever answers cases. Ctrl-C or an `Abort` ends the run, and the report says so."""
    report = Report(name, describe(setting, answerer), *judge(setting, answerer, progress))
    if report.stopped or all(finding.minor for finding in report.findings):
        return report
    if not isinstance(answerer, Reformable):
        return report
    try:
        # Input of another shape can crash native code, so only a wrong candidate is given any.
        found = better_form(setting, answerer, vary_input=report.verdict == "wrong")
    except KeyboardInterrupt:
        return replace(report, stopped=INTERRUPTED)
    if found is None:
        return report
    better, judgement = found
    names = tuple(finding.name for finding in judgement.findings)
    return replace(report, suggestion=Suggestion(describe(better, answerer), names))


def unfinished(setting: Setting, name: str, why: str, case: Case | None = None) -> Report:
    """The report on a candidate whose process hung, crashed or was interrupted."""
    return Report(name, describe(setting, None), *cut_off(setting, why, case))


def check(
    candidate: object,
    reference: Function,
    *,
    like: Function | None = None,
    assume: Function | None = None,
    task: Task | None = None,
    dtype: Dtype = "float64",
    inputs: Inputs | None = None,
    truth_last: bool = False,
    predictions: Predictions | None = None,
    threshold: float | None = None,
    one_hot: bool = False,
    soft_targets: bool = False,
    ignore_index: int | None = None,
    select: str | int | None = None,
    percent: bool = False,
    decimals: int | None = None,
    method: AnyMethod | None = None,
    gradient: bool = False,
    probabilities: bool = False,
    weighted: bool = False,
    batched: bool = False,
    seed: int = 0,
    max_rows: int | None = None,
    **options: object,
) -> Report:
    """Judge code against a reference, and report each distinct way in which it differs.

    The candidate is a function, a streaming metric (`update` and `compute`) or an estimator
    (`fit`); or the class of one. It gets the reference's positional arguments as fresh lists,
    unless these keywords say otherwise:

    - `inputs`: it takes "numpy", "torch" or "jax" arrays of `dtype`, or what a function makes.
    - `truth_last`: it takes `(preds, target)`.
    - `predictions`: it takes "logits" or "probabilities" in the place of predicted labels. The
      label is their argmax, or whether the probability is at least `threshold`, by default 0.5.
    - `one_hot`, `soft_targets`: it takes classes as one-hot rows, or as any distributions.
    - `ignore_index`: it skips the rows or cells that have this truth.
    - `select`: it returns a dict, a record or a tuple, of which this part is judged.
    - `percent`, `decimals`: it scales or rounds its result.
    - `method`: a fit is judged on "predict_proba" or "decision_function".
    - `gradient`: it returns the gradient by the scores, or a torch or JAX loss to differentiate.

    `options` are for the reference; the candidate binds its own. `assume` is a predicate on the
    reference's arguments, and the cases that it rejects are left out. A reference of your own
    needs `like`, the function of refmlc whose cases and tolerances it borrows.

    >>> import refmlc
    >>> report = check(lambda z: max(range(len(z)), key=lambda k: (z[k], k)), refmlc.argmax)
    >>> report.verdict, [finding.name for finding in report.findings]
    ('convention', ['last-argmax'])

    Spec: oracle.md#findings
    """
    setting = read_setting(reference, **keywords_among(locals()))
    return _check(candidate, setting)


def _check(candidate: object, setting: Setting) -> Report:
    answerer = PythonCandidate(candidate, setting)
    with ProgressLine(sys.stderr, answerer.name) as progress:
        report = examine(answerer.setting, answerer, answerer.name, progress)
    if report.stopped == INTERRUPTED:
        raise KeyboardInterrupt
    return report


def assert_conforms(
    candidate: object,
    reference: Function,
    *,
    allow: Collection[str] | None = None,
    like: Function | None = None,
    assume: Function | None = None,
    task: Task | None = None,
    dtype: Dtype = "float64",
    inputs: Inputs | None = None,
    truth_last: bool = False,
    predictions: Predictions | None = None,
    threshold: float | None = None,
    one_hot: bool = False,
    soft_targets: bool = False,
    ignore_index: int | None = None,
    select: str | int | None = None,
    percent: bool = False,
    decimals: int | None = None,
    method: AnyMethod | None = None,
    gradient: bool = False,
    probabilities: bool = False,
    weighted: bool = False,
    batched: bool = False,
    seed: int = 0,
    max_rows: int | None = None,
    **options: object,
) -> Report:
    """Fail with the report if it has a finding that `allow` does not name.

    It takes the keywords of `check`. In `allow`, "imprecise" and "convention" each stand for every
    finding with that verdict.

    Spec: oracle.md#what-passes
    """
    __tracebackhide__ = True  # pytest shows the caller's line and the report.
    setting = read_setting(reference, **keywords_among(locals()))
    allowed = read_allow(allow, setting)
    report = _check(candidate, setting)
    if reason := objection(report, allowed, strict=True):
        raise AssertionError(f"{report}\n\n{reason}")
    return report


def assert_agrees(
    candidate: object,
    reference: Function,
    *args: object,
    sample_weight: object = None,
    batch_of: object = None,
    calls: Collection[Extra] = (),
    **keywords: object,
) -> None:
    """Fail unless the candidate conforms on one input. `keywords` are those of `check`.

    `args` are the reference's, with scores for the predicted labels under `predictions`. For a
    streaming metric, `batch_of` numbers each row's batch, and `calls` adds any of "read", "reset"
    and "merge".

    >>> import refmlc
    >>> assert_agrees(lambda y, guess: 0.5, refmlc.accuracy, [1, 0], [1, 1])

    Spec: oracle.md#tolerances
    """
    __tracebackhide__ = True
    flags = {"weighted": sample_weight is not None, "batched": batch_of is not None}
    setting = read_setting(reference, **keywords | flags)
    answerer = PythonCandidate(candidate, replace(setting, arities=(len(args),)))
    if len(args) not in answerer.setting.arities:
        names = setting.reference.argument_names[: answerer.setting.arities[0]]
        raise InputError(f"assert_agrees needs {', '.join(names)} after the reference")
    case = setting.case(
        args,
        None if sample_weight is None else numbers(read_numbers(sample_weight, "sample_weight")),
        None if batch_of is None else list(map(int, read_numbers(batch_of, "batch_of"))),
    )
    given = ", ".join(literal(arg, MOST_SHOWN) for arg in case.args)
    stream = answerer.setting.stream
    if calls and not stream:
        raise InputError(f"calls is for a streaming metric, which {answerer.name} is not")
    extras = tuple(read_choice(call, "calls", stream.extras) for call in calls) if stream else ()
    case = from_scores(setting, in_its_type(setting, case))._replace(calls=extras)
    expected, answer = expect(setting, case), answerer(case)
    call = f"{setting.reference.name}({given})"
    if expected.judged is not None and not any(expected.judged):
        reason = "every new row is too near a boundary"
        raise AssertionError(printable(f"nothing can be judged in {call}: {reason}"))
    if answer.kind == "unsupported" or compare(setting, case, expected, answer).level:
        cause = expected.cause
        right = f"undefined ({cause})" if cause else literal(expected.value, MOST_SHOWN)
        verb = {"value": "gave ", "unsupported": "declined: "}.get(answer.kind, "")
        actual = verb + answer.describe(MOST_SHOWN)
        raise AssertionError(printable(f"{call} is {right}, but {answerer.name} {actual}"))
