"""Long work in short chunks: threads and clusters, progress, checkpoints, counts and means."""

from fastcore._core.exports import publish
from fastcore._run import Progress, run_chunks
from fastcore.montecarlo._accumulate import SWEEP_FILES as SWEEP_FILES  # For the command line.
from fastcore.montecarlo._accumulate import accumulate, trust
from fastcore.montecarlo._estimate import Estimate, estimate
from fastcore.montecarlo._record import Record

__all__ = ["Estimate", "Progress", "Record", "accumulate", "estimate", "run_chunks", "trust"]

publish(__name__)
