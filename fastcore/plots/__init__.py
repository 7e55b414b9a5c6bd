"""Pictures of results. Each function draws on `ax`, or on a new figure, and returns the axes."""

from fastcore.plots._josephus import elimination_circle, survivors
from fastcore.plots._planes import incidence, points_and_lines
from fastcore.plots._shuffles import position_bias

__all__ = ["elimination_circle", "incidence", "points_and_lines", "position_bias", "survivors"]
