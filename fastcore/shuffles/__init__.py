"""Shuffles in bulk, and tests of whether a shuffle is uniform."""

from fastcore.shuffles._audit import Audit, audit
from fastcore.shuffles._chi_square import TestResult, chi_square
from fastcore.shuffles._permutations import permutations

__all__ = ["Audit", "TestResult", "audit", "chi_square", "permutations"]
