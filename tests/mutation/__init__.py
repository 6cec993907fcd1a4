"""Mutation testing: `python -m tests.mutation [PATH ...]`, on Linux, with the `mutation` extra.

mutmut makes the mutants, with all its operators. Its own runner passes over decorated functions,
which most formulas are, and collects the tests anew for each mutant. So `running` is a pytest
plugin that collects once, in a scratch copy. For each mutant it forks, gives the live function the
mutant's code, and runs the quick tests that reach the changed statement.

Not mutated: constants of modules and classes, decorators' arguments, overloads and protocols.
"""
