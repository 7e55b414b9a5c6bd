"""Finite projective and affine planes: construction over GF(q), geometry, checks and files."""

from fastcore._core.exports import publish
from fastcore.planes._constructions.greedy import greedy_lines
from fastcore.planes._constructions.over_field import affine_plane, projective_plane
from fastcore.planes._existence import Existence, exists
from fastcore.planes._field import nearest_prime_powers as nearest_prime_powers  # For decks.
from fastcore.planes._io.files import read_plane, write_plane
from fastcore.planes._plane import Plane
from fastcore.planes._verify.verdict import Verdict, verify

__all__ = [
    "Existence",
    "Plane",
    "Verdict",
    "affine_plane",
    "exists",
    "greedy_lines",
    "projective_plane",
    "read_plane",
    "verify",
    "write_plane",
]

publish(__name__)
