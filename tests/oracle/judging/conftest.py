import pytest

from refmlc.oracle.cases.properties import Property
from refmlc.oracle.judging import examples, faults, trial, verdict
from tests.oracle.judging import sketches


@pytest.fixture
def sketched(monkeypatch):
    """Replace all that reads the data of a case."""

    def on_sketch(result):
        return lambda setting, case: sketches.expect(setting, case) and result

    for owner, name, value in [
        (Property, "holds", sketches.holds),
        (Property, "remove", sketches.remove),
        (trial, "properties_of", sketches.properties_of),
        (trial, "agreed_answer", sketches.expect),
        (trial, "expect", sketches.expect),
        (examples, "shrink", sketches.shrink),
        (examples, "simplicity", lambda case: len(case.has)),
        (examples, "given_for", on_sketch("as given")),
        (verdict, "given_for", on_sketch("as given")),
        (examples, "working", on_sketch(("the working",))),
        (faults, "stands_for", lambda trial: trial.history[:0]),
        (faults, "dependences", lambda trial, seen: trial.history[:0]),
        (faults, "advice_for", lambda trial, example, shows, scope: trial.history[:0]),
    ]:
        monkeypatch.setattr(owner, name, value)


@pytest.fixture
def efforts(sketched, monkeypatch):
    """The effort that each shrinking was given."""
    given = []

    def shrink(setting, case, keeps, effort):
        given.append(effort)
        return sketches.shrink(setting, case, keeps, effort)

    monkeypatch.setattr(examples, "shrink", shrink)
    return given
