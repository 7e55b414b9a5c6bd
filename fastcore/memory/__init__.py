"""The game of Memory: the game itself, its players, exact tables and simulation.

A *move* is one turn of two *flips*. The first card is seen before the second is chosen.
"""

from fastcore._core.exports import publish
from fastcore.memory._boards import deal
from fastcore.memory._duel import Duel, solve_duel
from fastcore.memory._expected import expected_moves, expected_moves_table, moves_distribution
from fastcore.memory._game import Game
from fastcore.memory._play import play
from fastcore.memory._players import Forgetful, Limited, Lstm, Memoryless, Optimal, Perfect, Player
from fastcore.memory._recall import Recall, recall
from fastcore.memory._result import Match, Simulation, load
from fastcore.memory._simulate import simulate, simulate_match
from fastcore.memory._sweep import sweep
from fastcore.memory._train import Training, train
from fastcore.memory._view import Flip, Outcome, State, View

__all__ = [
    "Duel",
    "Flip",
    "Forgetful",
    "Game",
    "Limited",
    "Lstm",
    "Match",
    "Memoryless",
    "Optimal",
    "Outcome",
    "Perfect",
    "Player",
    "Recall",
    "Simulation",
    "State",
    "Training",
    "View",
    "deal",
    "expected_moves",
    "expected_moves_table",
    "load",
    "moves_distribution",
    "play",
    "recall",
    "simulate",
    "simulate_match",
    "solve_duel",
    "sweep",
    "train",
]

publish(__name__)
