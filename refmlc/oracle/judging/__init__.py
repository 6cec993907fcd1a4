"""From a candidate's answers to findings. `verdict` holds the course of a check.

- `asking` puts the planned cases to the candidate, and `trial` keeps its answers. `comparison`
  measures each one, `clock` times it, and `doubts` leaves out the cases that rounding decides.
- `convention_search` looks for the conventions that account for the most answers, and
  `convention_findings` reports them. `wrong_penalty` does both for the penalty of a fit.
- `scopes` sorts the remaining failures by what they need of their input, and `faults` reports
  them, with `examples`, `showing`, `working`, `causes` and `advice`. `imprecisions` reports lost
  digits, and `suggesting` looks for keywords under which the check would pass.
- `outcome` is the result, `names` has the names of findings, and `passing` says what passes.

docs/how-a-check-works.md follows one check through them.
"""
