"""Long work in short chunks: threads and executors, progress and cancellation."""

from fastcore._run.cancellation import stop_if_cancelled, time_slices
from fastcore._run.chunks import first_found, run_chunks
from fastcore._run.executors import OWN_THREADS, ExecutorLike, check_workers, interruptibly
from fastcore._run.progress import Progress, reporting, reporting_compilation

__all__ = [
    "OWN_THREADS",
    "ExecutorLike",
    "Progress",
    "check_workers",
    "first_found",
    "interruptibly",
    "reporting",
    "reporting_compilation",
    "run_chunks",
    "stop_if_cancelled",
    "time_slices",
]
