"""Pictures of results. Each function draws on `ax`, or on a new figure, and returns the axes."""

from fastcore.plots._josephus import elimination_circle, survivors

__all__ = ["elimination_circle", "survivors"]
