"""Planes that are not Desarguesian, built as a user would."""

import itertools
import math
from contextlib import suppress

import numpy as np

from fastcore import planes


def nearfield_tables(q):
    """Those of the regular nearfield of odd square order."""
    gf, x = planes.Field(q), np.arange(q)
    powers = np.where(gf.power(x, (q - 1) // 2) == 1, 1, math.isqrt(q))
    return gf.add(x[:, None], x), gf.multiply(x[:, None], gf.power(x, powers[:, None]))


def nearfield_plane(q):
    return planes.Plane.from_multiplication(*nearfield_tables(q))


def knuth_plane(r):
    """That of one of Knuth's semifields on pairs over GF(r), where r is no prime."""
    gf = planes.Field(r)
    c, d = np.divmod(np.arange(r * r), r)
    a, b = c[:, None], d[:, None]
    twisted = gf.multiply(gf.power(b, gf.p), d)
    for g, h in itertools.product(range(1, r), repeat=2):
        first = gf.add(gf.multiply(a, c), gf.multiply(g, twisted))
        second = gf.add(gf.multiply(b, c), gf.multiply(gf.power(a, gf.p), d))
        second = gf.add(second, gf.multiply(h, twisted))
        with suppress(ValueError):
            sums = gf.add(a, c) * r + gf.add(b, d)
            return planes.Plane.from_multiplication(sums, first * r + second)
    return None


def derived_duals(plane):
    dual = plane.dual()
    return [planes.derive(dual, points) for points in planes.derivation_sets(dual)]
