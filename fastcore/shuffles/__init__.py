"""Shuffles in bulk, and tests of whether anyone's shuffle is uniform."""

from fastcore.shuffles._audit import audit
from fastcore.shuffles._chi_square import TestResult, chi_square
from fastcore.shuffles._exact import exact_distribution, riffle_distance
from fastcore.shuffles._logs import read_log
from fastcore.shuffles._permutations import permutations
from fastcore.shuffles._verdict import Audit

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
