"""A question, and the definitions that the search for its answer starts from."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product

from refmlc.oracle.explain.data import Data, Step
from refmlc.oracle.explain.definition import Basis, Definition
from refmlc.oracle.explain.libraries import Audited, audited
from refmlc.oracle.explain.metrics import averages, option_values
from refmlc.oracle.explain.neighbours import neighbours
from refmlc.oracle.explain.readings import SQUASHED, as_label_sets, readings
from refmlc.oracle.explain.reported import Reported
from refmlc.oracle.reference import Reference
from refmlc.oracle.reference.option import AVERAGE, LABELS, POSITIVE_LABEL
from refmlc.oracle.reference.values import literal

USUAL_WORK = 1_900_000
"""In cells of scores. It counts work and not time, so that every machine gives one answer."""
MOST_SINGLE_CLASSES = 20
"""With more classes than this, some class would match almost any number."""
OPTIONS_OF_THE_DATA = {LABELS.name, POSITIVE_LABEL.name}


@dataclass(frozen=True)
class Question:
    """What to search for."""

    reference: Reference
    data: Data
    number: Reported | None = None
    options: Mapping[str, object] = field(default_factory=dict)
    """Those that the user has fixed."""
    threshold: float | None = None
    most_work: float = USUAL_WORK
    """Past this, the search ends as soon as it has something to show."""

    def readings(self, reference: Reference) -> Iterator[Data]:
        return readings(self.data, reference, self.threshold, POSITIVE_LABEL.name in self.options)

    def fixed(self, reference: Reference) -> dict[str, object]:
        """Those of the user's options that a reference has."""
        return {name: value for name, value in self.options.items() if name in reference.parameters}


def starting_points(question: Question) -> Iterator[tuple[Definition, Audited | None]]:
    """Each definition to start from, with the library whose default it is, if that is why."""
    reference = question.reference
    own = list(question.readings(reference))
    for data in own:
        if question.number or not any(step.is_slip or step.is_rare for step in data.steps):
            yield from ((Definition(basis), None) for basis in _bases(question, reference, data))
    for data in own:
        if all(step is SQUASHED or not step.complexity for step in data.steps):
            yield from _of_libraries(question, data)
    if question.number and own:
        others = *_of_neighbours(question), *_of_some_classes(question, own[0])
        yield from ((Definition(basis), None) for basis in others)


def _bases(question: Question, reference: Reference, data: Data) -> Iterator[Basis]:
    """One for each average, and for each value of an option that has no default."""
    fixed = question.fixed(reference)
    open_options = {name: [*option_values(reference, name)] for name in reference.required_options}
    if AVERAGE.name in reference.options:
        open_options[AVERAGE.name] = averages(reference, data)
    choices = {name: values for name, values in open_options.items() if name not in fixed}
    for chosen in product(*choices.values()):
        unusual = any(value != values[0] for value, values in zip(chosen, choices.values()))
        basis = Basis(reference, data, dict(zip(choices, chosen)) | fixed, int(unusual))
        if basis.has_positive or not data.needs_positive:
            yield basis


def _of_libraries(question: Question, data: Data) -> Iterator[tuple[Definition, Audited]]:
    reference, fixed = question.reference, question.options
    for record in audited():
        if not record.covers(reference, data):
            continue
        basis = Basis(reference, data, {**record.options, **question.fixed(reference)}, 1)
        own = Basis(reference, data, record.options).setting
        agrees = all(own.option(k) == fixed[k] for k in fixed.keys() - OPTIONS_OF_THE_DATA)
        if agrees and (definition := record.definition(basis)):
            yield definition, record


def _of_neighbours(question: Question) -> Iterator[Basis]:
    for neighbour in neighbours(question.reference):
        other = neighbour.reference
        data = next(question.readings(other), None)
        has_options = question.options.keys() - OPTIONS_OF_THE_DATA <= {*other.options}
        if not data or not has_options or any(step.is_slip for step in data.steps):
            continue
        if neighbour.on_label_sets and not (data := as_label_sets(data)):
            continue
        words = neighbour.words or neighbour.rescaling.source.format(other.name)
        summary = f"it is {words}, not {question.reference.name}"
        data = data.after(Step("neighbouring-metric", summary, 3, is_slip=True))
        for basis in _bases(question, other, data):
            options = {**basis.options, **neighbour.options}
            yield replace(basis, options=options, rescaling=neighbour.rescaling)


def _of_some_classes(question: Question, data: Data) -> Iterator[Basis]:
    """The average without the class that means "none of these", and each class alone."""
    reference = question.reference
    is_averaged = {AVERAGE.name, LABELS.name} <= {*reference.options}
    if not (is_averaged and reference.arguments[1].is_whole) or LABELS.name in question.options:
        return
    if len(data.classes) > 2:
        [(background, _)] = Counter(data.truth.items).most_common(1)
        summary = f"the most frequent class, {literal(background)}, is left out of the average"
        rest = {LABELS.name: [label for label in data.classes if label != background]}
        for basis in _bases(question, reference, data.after(Step("no-background", summary, 2))):
            yield replace(basis, options={**basis.options, **rest})
    labels = data.classes or [*range(data.width)]
    is_open = data.task != "binary" and AVERAGE.name not in question.options
    for label in labels if is_open and 1 < len(labels) <= MOST_SINGLE_CLASSES else ():
        which = f"class {literal(label)}" if data.classes else f"label in column {label}"
        alone = data.after(Step("one-class", f"only the {which} is scored", 3))
        only = {AVERAGE.name: "macro", LABELS.name: [label]}
        narrowed = replace(question, options={**question.options, **only})
        yield from _bases(narrowed, reference, alone)
