"""The ``fastcore`` command. Engines are imported inside commands, to keep ``--help`` quick."""

from fastcore.cli._main import main

__all__ = ["main"]
