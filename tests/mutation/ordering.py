"""Which test to try first. The order changes the time that a run takes, and never a kill."""

import json
from collections import Counter


class Ledger:
    """For each mutant of earlier runs, the test that killed it, or else the tests that did not."""

    def __init__(self, path):
        self.path, self.killers, self.missed = path, {}, {}
        for line in path.read_text().splitlines() if path.exists() else ():
            key, killer, missed = json.loads(line)
            self.killers[key] = killer
            self.missed[key] = [] if killer else self.missed.get(key, []) + missed
        # As one text for each mutant, since every page of memory makes a fork slower.
        self.missed = {key: " ".join(map(str, tests)) for key, tests in self.missed.items()}

    def record(self, mutant, killer, missed):
        with self.path.open("a") as file:
            file.write(json.dumps([mutant.key, killer, [] if killer else missed]) + "\n")


def family(test):
    """The name of a test without its parameters."""
    return test.partition("[")[0]


class Experience:
    """How often each test has killed the mutants of one file."""

    def __init__(self):
        self.kills, self.tries = Counter(), Counter()

    @staticmethod
    def scopes(mutant, test):
        return family(test), (mutant.function.start, test), (mutant.statement.start, test, "line")

    def learn(self, mutant, killer, missed=()):
        self.kills.update(self.scopes(mutant, killer))
        for test in (killer, *missed):
            self.tries.update(self.scopes(mutant, test))

    def probability(self, mutant, test):
        """Of a kill. The estimate for each scope is the prior of the next, narrower one."""
        is_its_own = f"test_{mutant.path.name}" in test
        estimate = 1.0 if is_its_own else 0.05
        for scope in self.scopes(mutant, test):
            estimate = (self.kills.get(scope, 0) + estimate) / (self.tries.get(scope, 0) + 1)
        return estimate

    def order(self, mutant, seconds):
        """By kills per second. A test is worth less after each other one of its family."""
        worth = {test: self.probability(mutant, test) / (seconds[test] + 0.005) for test in seconds}
        earlier = Counter()
        for test in sorted(worth, key=worth.get, reverse=True):
            earlier[family(test)] += 1
            worth[test] /= earlier[family(test)]
        return sorted(worth, key=worth.get, reverse=True)
