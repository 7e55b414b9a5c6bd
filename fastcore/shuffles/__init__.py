"""Shuffles in bulk, and tests of whether anyone's shuffle is uniform."""

from fastcore._core.exports import publish
from fastcore.shuffles._audit.audit import audit
from fastcore.shuffles._audit.battery import TEST_NAMES as TEST_NAMES  # For --help.
from fastcore.shuffles._audit.result import Audit
from fastcore.shuffles._chi_square import TestResult, chi_square
from fastcore.shuffles._io.logs import read_log
from fastcore.shuffles._permutations import exact_distribution, permutations, riffle_distance

__all__ = [
    "Audit",
    "TestResult",
    "audit",
    "chi_square",
    "exact_distribution",
    "permutations",
    "read_log",
    "riffle_distance",
]

publish(__name__)
