"""The game of Memory: exact tables, and simulation of really shuffled, really played boards.

A *move* is one turn of two *flips*. The first card is seen before the second is chosen.
"""

from fastcore.memory._boards import deal
from fastcore.memory._expected import expected_moves, expected_moves_table, moves_distribution
from fastcore.memory._result import Simulation
from fastcore.memory._simulate import play, simulate

__all__ = [
    "Simulation",
    "deal",
    "expected_moves",
    "expected_moves_table",
    "moves_distribution",
    "play",
    "simulate",
]
