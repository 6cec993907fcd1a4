"""A case in the form in which the candidate got it, for a report."""

from collections.abc import Iterator

from refmlc.oracle.calling.arrays import Arrays
from refmlc.oracle.calling.feeding import Feeder
from refmlc.oracle.cases.as_given import as_given, with_scores
from refmlc.oracle.judging.outcome import Given
from refmlc.oracle.reference import Case, Setting
from refmlc.oracle.reference.stream import Stream, steps_of
from refmlc.oracle.reference.values import literal

MOST_CALLS = 16
MOST_SHOWN = 6
METRICS = "metric", "other", "third"


def given_for(setting: Setting, case: Case) -> Given:
    named = list(zip(setting.reference.argument_names, as_given(setting, case).args))
    calls = list(_calls(setting, setting.stream, case)) if setting.stream else []
    if len(calls) > MOST_CALLS:
        calls[MOST_CALLS - 2 : -1] = [f"... {len(calls):,} calls in all"]
    return Given(dict(setting.form.ordered(named)), with_scores(setting, case).args, tuple(calls))


def _calls(setting: Setting, stream: Stream, case: Case) -> Iterator[str]:
    feeder = Feeder(setting, Arrays(setting), case)
    for action, at, batch in steps_of(case):
        metric = METRICS[at]
        if action == "update":
            args, weights = feeder.batch(batch)
            text = ", ".join(literal(arg, MOST_SHOWN) for arg in setting.form.ordered(args))
            text = f"({text})" if stream.takes_a_tuple else text
            text += f", {stream.weights}={literal(weights, MOST_SHOWN)}" if weights else ""
            yield f"{metric}.{stream.update}({text})"
        elif action == "merge":
            yield f"metric.{stream.merge}({f'[{metric}]' if stream.merges_a_list else metric})"
        else:
            yield f"{metric}.{stream.reset if action == 'reset' else stream.compute}()"
    yield f"metric.{stream.compute}()"
