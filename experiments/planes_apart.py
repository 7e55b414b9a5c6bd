"""The four planes of order 9, and the codes of the planes of order 2**s. Exits 1 on a surprise."""

import itertools
import sys

from common import Experiment

from fastcore import planes

DIMENSIONS = {4: 11, 8: 45, 16: 191, 32: 813, 64: 3431}
"""Of the difference-set cyclic codes: n - 3**s - 1."""

run = Experiment(__doc__)
hall = planes.hall_plane(9)
four = {
    "Desarguesian": planes.projective_plane(9),
    "Hall": hall,
    "dual Hall": hall.dual(),
    "Hughes": planes.hughes_plane(9),
}
rows = []
for name, plane in four.items():
    group = planes.automorphisms(plane)
    orbits = (
        ", ".join(str(len(o)) for o in each) for each in (group.point_orbits, group.line_orbits)
    )
    is_self_dual = planes.isomorphism(plane, plane.dual()) is not None
    rows.append((name, planes.p_rank(plane), group.order, *orbits, "yes" if is_self_dual else "no"))
run.table(["Plane", "3-rank", "Collineations", "Point orbits", "Line orbits", "Self-dual"], rows)
are_apart = all(
    planes.isomorphism(*two) is None for two in itertools.combinations(four.values(), 2)
)

codes = {}
for q in DIMENSIONS:
    plane = planes.Plane.from_difference_set(planes.difference_set(q))
    codes[q] = plane.n_points, plane.n_points - planes.p_rank(plane)
run.table(
    ["Order", "Length", "Dimension", "Published"], [(q, *codes[q], DIMENSIONS[q]) for q in codes]
)

ax = run.axes()
ax.semilogx(list(codes), [k / n for n, k in codes.values()], "o-", base=2)
ax.set(xlabel="order of the plane", ylabel="rate: dimension / length", ylim=(0, 1))
ax.set_xticks(list(codes), list(codes))
ax.set_title("Binary codes whose parity checks are a plane's lines")
run.save()
agrees = are_apart and all(k == DIMENSIONS[q] for q, (_, k) in codes.items())
sys.exit(0 if agrees else "A result differs from the published one.")
