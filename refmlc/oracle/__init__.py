"""Judge someone else's metric, activation, loss, strategy or fitted model against the reference."""

from refmlc.oracle.calling.answers import CandidateError, Unsupported
from refmlc.oracle.calling.python import SignatureError
from refmlc.oracle.certify.certificates import Certificate, certify
from refmlc.oracle.checking import assert_agrees, assert_conforms, check
from refmlc.oracle.explain.explaining import Explained, explain
from refmlc.oracle.hypothesis_cases import cases_for
from refmlc.oracle.judging.outcome import Counterexample, Finding
from refmlc.oracle.reference import Case, ReferenceFailure
from refmlc.oracle.reports.report import Report
from refmlc.oracle.suites import implements

__all__ = [
    "CandidateError",
    "Case",
    "Certificate",
    "Counterexample",
    "Explained",
    "Finding",
    "ReferenceFailure",
    "Report",
    "SignatureError",
    "Unsupported",
    "assert_agrees",
    "assert_conforms",
    "cases_for",
    "certify",
    "check",
    "explain",
    "implements",
]
