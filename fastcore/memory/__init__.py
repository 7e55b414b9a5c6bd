"""The game of Memory: the game itself, its players, exact tables and simulation.

A *move* is one turn of two *flips*. The first card is seen before the second is chosen.
"""

from fastcore._core.exports import publish
from fastcore.memory._exact.duel import Duel, solve_duel
from fastcore.memory._exact.expected import expected_moves, moves_distribution
from fastcore.memory._exact.perfect import expected_moves_table
from fastcore.memory._game.boards import deal
from fastcore.memory._game.game import Game
from fastcore.memory._game.reading import read_games
from fastcore.memory._game.transcripts import Transcripts
from fastcore.memory._game.view import PASS, Flip, Outcome, Player, State, View
from fastcore.memory._learning.fit import Fit, fit
from fastcore.memory._learning.recall import Recall, recall
from fastcore.memory._learning.train import Training, train
from fastcore.memory._players.fading import Fading
from fastcore.memory._players.forgetful import Forgetful
from fastcore.memory._players.limited import Limited
from fastcore.memory._players.lstm import Lstm
from fastcore.memory._players.memoryless import Memoryless
from fastcore.memory._players.optimal import Optimal
from fastcore.memory._players.perfect import Perfect
from fastcore.memory._players.power_law import PowerLaw
from fastcore.memory._players.strategy import Strategy
from fastcore.memory._simulation.result import Comparison, Match, Simulation, load
from fastcore.memory._simulation.simulate import compare, play, simulate, simulate_match, sweep
from fastcore.memory._simulation.transcribing import transcripts

__all__ = [
    "PASS",
    "Comparison",
    "Duel",
    "Fading",
    "Fit",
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
    "PowerLaw",
    "Recall",
    "Simulation",
    "State",
    "Strategy",
    "Training",
    "Transcripts",
    "View",
    "compare",
    "deal",
    "expected_moves",
    "expected_moves_table",
    "fit",
    "load",
    "moves_distribution",
    "play",
    "read_games",
    "recall",
    "simulate",
    "simulate_match",
    "solve_duel",
    "sweep",
    "train",
    "transcripts",
]

publish(__name__)
