"""What a front end needs to host a game and judge a run: the internal interface of Memory."""

from fastcore.memory._backends.in_python import Driver
from fastcore.memory._exact.expected import quick_distribution, quick_mean
from fastcore.memory._game.logs import LoggedGame, appending, check_log, is_human
from fastcore.memory._game.reading import read_logs
from fastcore.memory._game.view import draw, face_name
from fastcore.memory._learning.fit import MODELS, Model
from fastcore.memory._players.config import IN_A_FILE, USAGE, GameConfig, key_of

__all__ = [
    "IN_A_FILE",
    "MODELS",
    "USAGE",
    "Driver",
    "GameConfig",
    "LoggedGame",
    "Model",
    "appending",
    "check_log",
    "draw",
    "face_name",
    "is_human",
    "key_of",
    "quick_distribution",
    "quick_mean",
    "read_logs",
]
