"""Where the symbols go on a card: each in a disc of its own, inside the card's shape."""

import math
from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import FloatArray
from fastcore._core.compiler.jit import kernel
from fastcore.decks._printing.shapes import Shape

_RIM = 0.95
_GAP = 0.035
_SMALLEST = 0.55  # Of the largest disc on a card.
_TRIES = 6
_ROUNDS = 400


class Spot(NamedTuple):
    """A symbol's disc, in radii of the card from its centre, and its turn in degrees."""

    x: float
    y: float
    radius: float
    angle: float


def lay_out(needs: list[float], shape: Shape, seed: int, card: int) -> list[Spot]:
    """Place discs of varied size. A symbol that `needs` more room tends to get a larger one."""
    count = len(needs)
    draws = philox.uniforms(seed, card, philox.LAYING_OUT, (2 + 2 * _TRIES) * count)
    luck, turns, *starts = draws.reshape(-1, count)
    ranks = np.argsort(np.argsort(np.log(needs) + luck))
    weights = np.geomspace(_SMALLEST, 1, count)[ranks]
    tries = [np.column_stack(starts[2 * i : 2 * i + 2]) - 0.5 for i in range(_TRIES)]
    for centres in tries:
        _spread(centres, weights, shape.normals())
    centres = max(tries, key=lambda centres: _scale(centres, weights, shape))
    radii = weights * _scale(centres, weights, shape)
    apart, to_the_rim = _distances(centres), _RIM - shape.distances(centres)
    for i in np.argsort(-weights):  # Take up some of the slack.
        room = np.delete(apart[i] - radii - _GAP, i).min(initial=math.inf)
        radii[i] = min(1.2 * radii[i], room, to_the_rim[i])
    return list(map(Spot, *centres.T.tolist(), radii.tolist(), (360 * turns).tolist()))


def _distances(centres: FloatArray) -> FloatArray:
    return np.asarray(np.linalg.norm(centres[:, None] - centres, axis=2))


def _scale(centres: FloatArray, weights: FloatArray, shape: Shape) -> float:
    """Return the most that the weights can be scaled by, as radii, with nothing touching."""
    apart = (_distances(centres) - _GAP) / (weights[:, None] + weights)
    np.fill_diagonal(apart, math.inf)
    return float(min(apart.min(), ((_RIM - shape.distances(centres)) / weights).min()))


@kernel
def _spread(centres: FloatArray, weights: FloatArray, normals: FloatArray) -> None:
    """Push discs apart and into the card, swelling them while they fit and easing off if not."""
    scale = 0.5 / math.sqrt(len(weights))
    for turn in range(_ROUNDS):
        worst = 0.0
        for i in range(len(weights)):
            for j in range(i):
                dx, dy = centres[i, 0] - centres[j, 0], centres[i, 1] - centres[j, 1]
                distance = math.sqrt(dx * dx + dy * dy) + 1e-9
                overlap = max(0.0, scale * (weights[i] + weights[j]) + _GAP - distance)
                worst, push = max(worst, overlap), overlap / 2 / distance
                centres[i, 0], centres[i, 1] = centres[i, 0] + push * dx, centres[i, 1] + push * dy
                centres[j, 0], centres[j, 1] = centres[j, 0] - push * dx, centres[j, 1] - push * dy
        for i in range(len(weights)):
            _pull_in(centres[i], max(0.0, _RIM - scale * weights[i]), normals)
        tolerance = 0.04 * (1 - turn / _ROUNDS)
        scale = min(scale * (1.01 if worst < tolerance else 0.997), _RIM)


@kernel
def _pull_in(centre: FloatArray, room: float, normals: FloatArray) -> None:
    """Move a point into the shape of this size. A circle has no `normals`."""
    for normal in normals:
        beyond = max(0.0, centre[0] * normal[0] + centre[1] * normal[1] - room)
        centre[0], centre[1] = centre[0] - beyond * normal[0], centre[1] - beyond * normal[1]
    if not len(normals):
        pull = min(1.0, room / (math.sqrt(centre[0] ** 2 + centre[1] ** 2) + 1e-9))
        centre[0], centre[1] = centre[0] * pull, centre[1] * pull
