import os
import re
import shutil
import subprocess
from pathlib import Path

import flint
import galois
import numpy as np
import pytest

from fastcore import planes


def lines_by_definition(p, degree):
    """Yield the table of PG(2, q) in blocks of lines, with the arithmetic of galois."""
    q, elements = p**degree, np.arange(p**degree)
    polynomial = galois.primitive_poly(p, degree, method="min") if degree > 1 else None
    x = galois.GF(q, irreducible_poly=polynomial)(elements)
    for m in range(q):
        y = np.asarray(x[m] * x + x[:, None])  # A row for each intercept.
        yield np.column_stack([elements * q + y, np.full(q, q * q + m)])
    yield np.column_stack([np.arange(q * q).reshape(q, q), np.full(q, q * q + q)])
    yield q * q + np.arange(q + 1)[None]


@pytest.mark.parametrize(("p", "degree"), [(509, 1), (2, 9)])
def test_build(race, p, degree):
    """The baseline only writes as many bytes, so the values are held to the definition."""
    q = p**degree

    def agree(lines, filled):
        blocks = zip(
            np.split(lines, range(q, len(lines), q)), lines_by_definition(p, degree), strict=True
        )
        return lines.nbytes == filled.nbytes and all(np.array_equal(*pair) for pair in blocks)

    race(
        f"`projective_plane({q}).lines`",
        lambda: planes.projective_plane(q, workers=1).lines,
        "`np.full` of that shape",
        lambda: np.full((q * q + q + 1, q + 1), 7, np.int32),
        agree=agree,
        target=1 / 1.5,
    )


def is_ones_plus_diagonal(product, q):
    """Say whether a sparse matrix is J + qI, as A Aᵀ is for a plane of order q and no other."""
    size = q * q + q + 1
    ones = np.count_nonzero(product.data == 1)
    return (product.diagonal() == q + 1).all() and ones == size * (size - 1)


def relabelled(plane):
    """Number its points and lines at random, and mix the points within each line."""
    rng = np.random.default_rng(1)
    lines = rng.permutation(plane.n_points).astype(np.int32)[plane.lines]
    rng.shuffle(lines)
    return rng.permuted(lines, axis=1, out=lines)


@pytest.mark.parametrize(
    ("build", "name", "q", "target"),
    [
        (planes.projective_plane, "PG", 251, 1 / 3),
        (planes.projective_plane, "PG", 509, 1 / 3),
        (planes.projective_plane, "PG", 1009, None),
        (planes.projective_plane, "PG", 256, None),
        (planes.affine_plane, "AG", 251, None),
    ],
)
def test_prove_by_coordinates(race, build, name, q, target):
    lines = relabelled(build(q))
    race(
        f"`verify`, exact, {name}(2, {q}) relabelled",
        lambda: planes.verify(lines, method="exact", workers=1),
        "the random method",
        lambda: planes.verify(lines, method="random", workers=1),
        agree=lambda exact, random: exact.ok and random.ok,
        target=target,
        rounds=3,
    )


def order_by_traces(lines, options=""):
    """Return the group's order, or None if Traces takes 30 seconds."""
    planes.write_plane(planes.Plane(lines), "plane.dre")
    script = f"At -a -m {options} {Path('plane.dre').read_text()} x q"
    try:
        done = subprocess.run(
            ["dreadnaut"], input=script, text=True, capture_output=True, timeout=30
        )
    except subprocess.TimeoutExpired:
        return None
    return float(re.search(r"grpsize=([\d.e+]+)", done.stdout)[1])


def published(pattern, orders):
    """Return tables, since a `Plane` would keep what was found in the first round."""
    files = sorted(Path(os.environ["FASTCORE_SHARED"]).glob(pattern))
    return [plane.lines for plane in map(planes.read_plane, files) if plane.order in orders]


needs_nauty = pytest.mark.skipif(not shutil.which("dreadnaut"), reason="nauty is not installed")
needs_planes = pytest.mark.skipif("FASTCORE_SHARED" not in os.environ, reason="no FASTCORE_SHARED")


@needs_planes
def test_certificates(race):
    tables = published("classified/*.txt", [16, 25, 27])
    race(
        f"`certificate`, {len(tables)} planes of order 16 to 27",
        lambda: list(map(planes.certificate, tables)),
        "`automorphisms`",
        lambda: list(map(planes.automorphisms, tables)),
        agree=lambda names, groups: len(set(names)) == len(groups),
        target=1 / 3,
        rounds=3,
    )


@needs_nauty
@needs_planes
def test_certificates_against_traces(race):
    tables = published("classified/*.txt", [25, 27])
    race(
        f"`certificate`, {len(tables)} planes of order 25 or 27",
        lambda: list(map(planes.certificate, tables)),
        "Traces' canonical labelling, cut off at 30 s each",
        lambda: [order_by_traces(table, "c") for table in tables],
        agree=lambda names, orders: len(set(names)) == len(orders),
        target=30,
        rounds=1,
    )


@needs_planes
def test_a_hard_isomorphism(race):
    hard = np.load(Path(os.environ["FASTCORE_SHARED"], "hard/derived_dual_nearfield_49.npz"))
    rng = np.random.default_rng(1)

    def with_a_copy(lines):
        other = rng.permutation(rng.permutation(2451)[lines])
        return lambda: (planes.isomorphism(lines, other)[lines], other)

    def agree(*results):
        return all(np.array_equal(*(np.unique(np.sort(x), axis=0) for x in two)) for two in results)

    race(
        "`isomorphism`, a derived dual nearfield plane of order 49 and a relabelled copy",
        with_a_copy(hard["lines"]),
        "the same for the Hall plane",
        with_a_copy(planes.hall_plane(49).lines),
        agree=agree,
        target=1 / 5,
        rounds=3,
    )


@needs_nauty
@needs_planes
@pytest.mark.parametrize(("orders", "target"), [([16], 3), ([25, 27], 50)])
def test_automorphisms(race, orders, target):
    tables = published("planes/*.txt", orders) + published("classified/*.txt", orders)

    def agree(groups, theirs):
        both = zip(groups, theirs, strict=True)
        return all(order is None or group.order == pytest.approx(order) for group, order in both)

    race(
        f"`automorphisms`, {len(tables)} planes of order {' or '.join(map(str, orders))}",
        lambda: list(map(planes.automorphisms, tables)),
        "Traces, cut off at 30 s each",
        lambda: list(map(order_by_traces, tables)),
        agree=agree,
        target=target,
        rounds=1,
    )


def test_p_rank(race):
    plane = planes.hughes_plane(49)
    matrix = flint.nmod_mat(plane.incidence().toarray().tolist(), 7)
    race(
        "`p_rank`, the Hughes plane of order 49",
        lambda: planes.p_rank(plane),
        "python-flint's `nmod_mat.rank`",
        matrix.rank,
        agree=lambda ours, theirs: ours == theirs,
        target=10,
        rounds=3,
    )


@pytest.mark.parametrize(
    ("what", "build"),
    [("PG(2, 49)", planes.projective_plane), ("the Hall plane of order 49", planes.hall_plane)],
)
@pytest.mark.parametrize("method", ["join", "meet"])
def test_one_pair(race, what, build, method):
    plane = build(49)
    ask, rows = getattr(plane, method), (plane.dual() if method == "join" else plane).lines
    sets = list(map(set, rows.tolist()))
    numbers = np.random.default_rng(1).integers(len(sets), size=(10**5, 2)).tolist()
    pairs = [(a, b) for a, b in numbers if a != b]
    race(
        f"One `{method}` of Python integers, in {what}",
        lambda: [ask(a, b) for a, b in pairs],
        "intersecting two Python sets",
        lambda: [(sets[a] & sets[b]).pop() for a, b in pairs],
        agree=lambda ours, theirs: ours == theirs,
        target=1 / 4,
        per=(len(pairs), "call"),
    )


def test_multiply(race):
    q = 3**7
    gf, theirs = planes.Field(q), galois.GF(q, irreducible_poly=galois.primitive_poly(3, 7))
    a, b = np.random.default_rng(1).integers(q, size=(2, 10**6))
    x, y = theirs(a), theirs(b)
    race(
        "`Field(3**7)`, ab + a for 10⁶ pairs",
        lambda: gf.add(gf.multiply(a, b), a),
        "galois",
        lambda: x * y + x,
        agree=np.array_equal,
    )


@pytest.mark.parametrize(
    ("what", "build", "q"),
    [("order 101", planes.projective_plane, 101), ("Hughes of order 81", planes.hughes_plane, 81)],
)
def test_verify_exactly(race, what, build, q):
    plane = build(q)
    a = plane.incidence()
    race(
        f"`verify`, exact, {what}",
        lambda: planes.verify(plane, method="exact", workers=1),
        "SciPy `A @ A.T`",
        lambda: a @ a.T,
        agree=lambda verdict, product: verdict.ok and is_ones_plus_diagonal(product, q),
        target=25,
        rounds=3,
    )


def test_verify_at_random(race):
    plane = planes.projective_plane(509)
    a = plane.incidence(np.uint64)
    x = np.random.default_rng(1).integers(2**64, size=a.shape[0], dtype=np.uint64)
    race(
        "`verify`, random, order 509",
        lambda: planes.verify(plane, method="random", workers=1),
        "SciPy `A @ (A.T @ x)`, matrix built",
        lambda: a @ (a.T @ x),
        agree=lambda verdict, y: verdict.ok and (y == 509 * x + x.sum()).all(),
        target=1,
    )


def test_memory(peak):
    peak(
        "build order 1009 and verify it at random",
        "planes.verify(planes.projective_plane(17), method='random')",
        "assert planes.verify(planes.projective_plane(1009))",
        limit=5e9,
    )


def test_read_plane(race):
    planes.write_plane(planes.projective_plane(101), "plane.txt")
    race(
        "`read_plane`, order 101 as text",
        lambda: planes.read_plane("plane.txt"),
        "`numpy.loadtxt`",
        lambda: np.loadtxt("plane.txt", np.int64),
        agree=lambda plane, table: np.array_equal(plane.lines, table),
        target=0.4,
    )
