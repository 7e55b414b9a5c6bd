"""Finite projective and affine planes: constructions, geometry, proofs, invariants and files."""

from fastcore._core.exports import publish
from fastcore.planes._constructions.derivation import derive
from fastcore.planes._constructions.greedy import greedy_lines
from fastcore.planes._constructions.non_desarguesian import hall_plane, hughes_plane
from fastcore.planes._constructions.over_field import affine_plane, projective_plane
from fastcore.planes._constructions.singer import difference_set
from fastcore.planes._field import Field
from fastcore.planes._invariants.analysis import MAX_SEARCHED_ORDER as MAX_SEARCHED_ORDER
from fastcore.planes._invariants.canonical import canonical_form, certificate, classify
from fastcore.planes._invariants.collineations import Group, automorphisms, isomorphism
from fastcore.planes._invariants.derivation_sets import derivation_sets
from fastcore.planes._invariants.desarguesian import is_desarguesian
from fastcore.planes._invariants.rank import p_rank
from fastcore.planes._invariants.subplanes import closure, count_subplanes
from fastcore.planes._io.files import read_plane, write_plane
from fastcore.planes._orders import Existence, exists
from fastcore.planes._orders import nearest_prime_powers as nearest_prime_powers  # For decks.
from fastcore.planes._plane import Plane
from fastcore.planes._verify.verdict import Verdict, verify

__all__ = [
    "Existence",
    "Field",
    "Group",
    "Plane",
    "Verdict",
    "affine_plane",
    "automorphisms",
    "canonical_form",
    "certificate",
    "classify",
    "closure",
    "count_subplanes",
    "derivation_sets",
    "derive",
    "difference_set",
    "exists",
    "greedy_lines",
    "hall_plane",
    "hughes_plane",
    "is_desarguesian",
    "isomorphism",
    "p_rank",
    "projective_plane",
    "read_plane",
    "verify",
    "write_plane",
]

publish(__name__)
