"""Shorter runs, for the tests that make hundreds of checks."""

import pytest

from refmlc.oracle import cases
from refmlc.oracle.cases import plans, shrinking
from refmlc.oracle.judging import convention_search, scopes


@pytest.fixture
def few_cases(monkeypatch):
    monkeypatch.setattr(cases, "MOST_ENUMERATED", 90)
    monkeypatch.setattr(cases, "RANDOM_CASES", 30)
    monkeypatch.setattr(cases, "RANDOM_FITS", 2)
    monkeypatch.setattr(plans, "GROWTH", [aim for aim in plans.GROWTH if aim.plan.width < 100])
    monkeypatch.setattr(shrinking, "MOST_FITS", 12)
    monkeypatch.setattr(scopes, "MOST_ISOLATED", 15)


@pytest.fixture
def very_few_cases(monkeypatch):
    monkeypatch.setattr(cases, "MOST_ENUMERATED", 10)
    monkeypatch.setattr(cases, "RANDOM_CASES", 3)
    monkeypatch.setattr(cases, "RANDOM_FITS", 0)
    monkeypatch.setattr(plans, "GROWTH", [aim for aim in plans.GROWTH if aim.plan.width < 10])
    monkeypatch.setattr(plans, "palettes_for", lambda _: [])
    monkeypatch.setattr(convention_search, "MOST_CHANGES", 60)
    monkeypatch.setattr(scopes, "FIRST_ISOLATED", 2)
    monkeypatch.setattr(scopes, "MOST_ISOLATED", 2)
    monkeypatch.setattr(shrinking, "MOST_STEPS", 6)
    monkeypatch.setattr(shrinking, "MOST_FITS", 1)


@pytest.fixture
def plain_faults(few_cases, monkeypatch):
    """For faults that need no long search: fewer cases, fewer rivals and less shrinking."""
    monkeypatch.setattr(cases, "MOST_ENUMERATED", 20)
    monkeypatch.setattr(cases, "RANDOM_CASES", 20)
    monkeypatch.setattr(plans, "SKILLS", plans.SKILLS[::2])
    monkeypatch.setattr(convention_search, "WITNESSES", (6, 2))
    monkeypatch.setattr(convention_search, "SAMPLE", 10)
    monkeypatch.setattr(scopes, "FIRST_ISOLATED", 5)
    monkeypatch.setattr(scopes, "MOST_ISOLATED", 8)
    monkeypatch.setattr(shrinking, "MOST_STEPS", 40)
