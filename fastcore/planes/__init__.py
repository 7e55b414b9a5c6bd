"""Finite projective and affine planes: construction over GF(q), verification and files."""

from fastcore.planes._build import projective_plane
from fastcore.planes._files import read_plane, write_plane
from fastcore.planes._plane import Plane
from fastcore.planes._verify import Verdict, verify

__all__ = ["Plane", "Verdict", "projective_plane", "read_plane", "verify", "write_plane"]
