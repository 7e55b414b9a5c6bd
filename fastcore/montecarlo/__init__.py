"""Long work in short chunks: threads and clusters, progress, checkpoints and saved counts."""

from fastcore.montecarlo._accumulate import accumulate
from fastcore.montecarlo._chunks import run_chunks
from fastcore.montecarlo._progress import Progress
from fastcore.montecarlo._record import Record

__all__ = ["Progress", "Record", "accumulate", "run_chunks"]
