"""What ``progress=`` means."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache
from typing import Any, Protocol, TypeAlias

from fastcore._core import checks
from fastcore._core.compiler.jit import on_compile

_COMPILING = "Compiling, once..."

Progress: TypeAlias = bool | Callable[[int, Any], object]
"""False for silence, True for a bar on standard error, or a callable ``(done, total)``.

The bar says when the call is compiling. `total` is an int, or None for an audit of rows whose
number is unknown. For a run with ``precision=`` it is a forecast, which changes.
"""


class Report(Protocol):
    """Is told how much is done, and the total if that has changed."""

    def __call__(self, done: int, total: int | None = ...) -> object: ...


@contextmanager
def reporting(progress: Progress, total: int | None) -> Iterator[Report]:
    """Yield a function to be told how much of `total` is done. It is None if unknown."""
    if callable(progress):
        yield lambda done, total=total: progress(done, total)
    elif progress is False:
        yield lambda done, total=total: None
    elif progress is True:
        import rich.console
        import rich.progress

        console = rich.console.Console(stderr=True)
        with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("", total=total)

            def report(done: int, total: int | None = total) -> None:
                bar.update(task, completed=done, total=total, description="")

            with on_compile(lambda: bar.update(task, description=_COMPILING)):
                yield report
    else:
        raise TypeError(
            f"progress must be True, False or a callable (done, total), not {checks.show(progress)}"
        )


def reporting_compilation(progress: Progress) -> AbstractContextManager[None]:
    """Show a bar for work that comes before a run's own, but only if that starts to compile."""
    return _bar_on_compile() if progress is True else nullcontext()


@contextmanager
def _bar_on_compile() -> Iterator[None]:
    with ExitStack() as stack:
        show = cache(lambda: stack.enter_context(reporting(True, None)))
        with on_compile(show):
            yield
