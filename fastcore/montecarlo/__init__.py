"""Long work in short chunks: threads, other executors, progress and Ctrl-C."""

from fastcore.montecarlo._chunks import run_chunks
from fastcore.montecarlo._progress import Progress

__all__ = ["Progress", "run_chunks"]
