"""The game of Memory: the game itself, its players, exact tables and simulation.

A *move* is one turn of two *flips*. The first card is seen before the second is chosen.
"""

from fastcore._core.exports import publish
from fastcore.memory._exact.duel import Duel, solve_duel
from fastcore.memory._exact.expected import expected_moves, moves_distribution
from fastcore.memory._exact.perfect import expected_moves_table
from fastcore.memory._game.boards import deal
from fastcore.memory._game.game import Game
from fastcore.memory._game.view import Flip, Outcome, Player, State, View
from fastcore.memory._learning.recall import Recall, recall
from fastcore.memory._learning.train import Training, train
from fastcore.memory._players.forgetful import Forgetful
from fastcore.memory._players.limited import Limited
from fastcore.memory._players.lstm import Lstm
from fastcore.memory._players.memoryless import Memoryless
from fastcore.memory._players.optimal import Optimal
from fastcore.memory._players.perfect import Perfect
from fastcore.memory._players.strategy import Strategy
from fastcore.memory._simulation.result import Comparison, Match, Simulation, load
from fastcore.memory._simulation.simulate import compare, play, simulate, simulate_match, sweep

__all__ = [
    "Comparison",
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
    "Strategy",
    "Training",
    "View",
    "compare",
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
