"""The call of refmlc that follows some conventions, as Python source."""

from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.convention import Explanation
from refmlc.oracle.reference.values import literal


def remedy(setting: Setting, explanation: Explanation) -> str:
    """An expression in the reference's arguments, or nothing if no call gives the same.

    It needs `refmlc`, and may need `math` or `statistics`.
    """
    remedies = [convention.remedy for convention in explanation if convention.remedy]
    calls = [one.call for one in remedies if one.call]
    changed = [name for one in remedies for name in (*one.inputs, *one.defaults)]
    clashes = len(calls) > 1 or len({*changed}) < len(changed)
    if len(remedies) < len(explanation) or clashes or setting.reference.is_own:
        return ""
    reference = setting.reference
    keywords = {name: literal(value) for name, value in setting.options.items()}
    if setting.weighted:
        keywords["sample_weight"] = "sample_weight"
    for one in remedies:
        keywords = {k: v for k, v in keywords.items() if k not in one.without} | {**one.inputs}
        keywords |= {k: v for k, v in one.defaults.items() if k not in keywords}
    given = reference.argument_names[: max(setting.arities, default=None)]
    arguments = [keywords.pop(name, name) for name in given if name in reference.parameters]
    arguments += (f"{name}={value}" for name, value in keywords.items())
    source = (calls or [f"refmlc.{reference.name}({{0}})"])[0].format(", ".join(arguments))
    if setting.is_fit:
        source += ".predict(X_new)"
    for one in reversed(remedies):
        source = one.result.format(source)
    return source[1:-1] if source.startswith("(") else source
