"""``fastcore josephus``."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from cyclopts import App, Parameter

from fastcore._core import suffixes
from fastcore._core.text import counted
from fastcore.cli._files import check_output, declare_files, named
from fastcore.cli._names import names_file, names_from
from fastcore.cli._options import (
    Integer,
    Json,
    MaybeInteger,
    Output,
    Plot,
    Workers,
    parse_integer,
    parse_integers,
    version,
)
from fastcore.cli._output import digits, print_json_with_array, report, say
from fastcore.cli._pictures import check_plot, save_plot
from fastcore.cli._reading import READING, Reading

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from fastcore._core.arrays import IntArray
    from fastcore.josephus import Line, Lives, Steps

app = App(
    name="josephus", version=version, help="N people stand in a circle, and every K-th leaves."
)

N = Annotated[Integer, Parameter(help="The number of people.")]
K = Annotated[
    MaybeInteger, Parameter(help="The count on which one leaves: 2 is every second person.")
]
Start = Annotated[
    MaybeInteger, Parameter(help='The seat that counts "one"; by default, the first.')
]
Base = Annotated[Integer, Parameter(help="The number of the first seat: 1 or 0.")]
MaxSteps = Annotated[Integer, Parameter(help="Refuse work that would take more steps than this.")]

_MAX_STEPS = 10**11
_MAX_TRACED, _MAX_LAST = 2_000, 10**6
_PLOTTED_SIZES = 5_000
_SEATS_AT_ONCE = 2**16

_Answer = TypeVar("_Answer")


@Parameter(name="*", group="Variants")
@dataclass(frozen=True)
class Variant:
    """How the counting differs, if it does.

    Parameters
    ----------
    steps
        Counts to take over and over, such as 2,3 or 2,-3, in place of K, which is left out. Here
        commas only part them.
    lives
        Each person leaves only when counted out this many times.
    block
        After passing over K - 1 people, this many in a row each lose a life.
    line
        Count back and forth along a row, rather than round a circle.
    """

    steps: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    lives: MaybeInteger = None
    block: MaybeInteger = None
    line: bool = False

    def rule(self, k: int | None) -> "int | Steps | Lives | Line":
        """Return what goes in place of k."""
        from fastcore import josephus

        has_lives = self.lives is not None or self.block is not None
        if (self.steps is not None) + has_lives + self.line > 1:
            raise ValueError("give only one of --steps, --line, and --lives with --block")
        if (k is None) == (self.steps is None):
            raise ValueError(
                "K is missing"
                if k is None and (has_lives or self.line)
                else "give either K or --steps"
            )
        if k is None:
            return josephus.Steps(self._pattern())
        if has_lives:
            lives, block = (1 if value is None else value for value in (self.lives, self.block))
            return josephus.Lives(k, lives, block=block)
        return josephus.Line(k) if self.line else k

    def _pattern(self) -> list[int]:
        try:
            pattern = [parse_integer(step) for step in (self.steps or "").split(",")]
        except ValueError:
            pattern = [0]
        if 0 in pattern:
            raise ValueError(
                f"--steps must be counts other than 0, such as 2,3, not {self.steps!r}"
            )
        return pattern

    def facts(self, k: int | None) -> dict[str, object]:
        """Return k and the options that were given, for ``--json``."""
        given = {name: value for name, value in asdict(self).items() if value}
        return {"k": k, **given, **({"steps": self._pattern()} if self.steps else {})}

    def in_words(self, k: int | None) -> str:
        """Spell those facts, as in "k = 3, lives = 2"."""
        from fastcore._core.checks import show

        facts = self.facts(k).items()
        words = [f"{name} = {show(value)}" for name, value in facts if value and name != "line"]
        return ", ".join([*words, "in a line"] if self.line else words)


_PLAIN = Variant()


@Parameter(name="*")
@dataclass(frozen=True)
class Counting:
    """The options of every command that takes N and K."""

    start: Start = None
    base: Base = 1
    variant: Variant = _PLAIN
    max_steps: MaxSteps = _MAX_STEPS

    def run(
        self, function: Callable[..., _Answer], n: object, k: int | None, *more: int
    ) -> _Answer:
        """Call a function of `fastcore.josephus` with these options."""
        rule = self.variant.rule(k)
        return function(n, rule, *more, start=self.start, base=self.base, max_steps=self.max_steps)

    def facts(self, n: int, k: int | None) -> dict[str, object]:
        """Return what was asked, for ``--json``."""
        return {"n": n, **self.variant.facts(k), "start": self.start, "base": self.base}

    def in_words(self, n: int, k: int | None) -> str:
        """Spell the circle and its rule."""
        return _asked(n, self.variant.in_words(k))


_USUAL = Counting()


@app.command
def survivor(
    n: N,
    k: K = None,
    /,
    *,
    counting: Counting = _USUAL,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Find the seat of the last person left.

    Parameters
    ----------
    plot
        Draw the survivor of each size up to N, in this file.
    """
    from fastcore import josephus

    check_plot(plot)
    declare_files({"--plot": plot})
    seat = counting.run(josephus.survivor, n, k)
    save_plot(plot, lambda: _draw_survivors(n, k, counting))
    numbering = f"{counting.in_words(n, k)}; seats count from {counting.base}"
    facts = counting.facts(n, k) | {"survivor": seat}
    report(json, facts, f"Seat {digits(seat)} survives ({numbering}).")


def _asked(n: int, *counting: str) -> str:
    """Echo the numbers that were read, since cmd.exe turns ``10^18`` into 1018 without a word."""
    from fastcore._core.checks import show

    return ", ".join([f"n = {show(n)}", *counting])


def _after_k(
    name: str, k: int | None, last: int | None, variant: Variant
) -> tuple[int | None, int]:
    """Return K and the argument after it, which with --steps stands in K's place."""
    if last is None and variant.steps is not None:
        k, last = None, k
    if last is None:
        raise ValueError(f"{name} is missing: give N, K and {name}, or N and {name} with --steps")
    return k, last


def _draw_survivors(n: int, k: int | None, counting: Counting) -> "Axes":
    """Draw the survivor at evenly spread sizes, from the least circle that has seat `start`."""
    from fastcore import josephus, plots
    from fastcore._core import checks

    checks.integer("n, for --plot,", n, limit=10**300)
    start, base, variant = counting.start, counting.base, counting.variant
    least = 1 if start is None else start + 1 - base
    parts = _PLOTTED_SIZES if variant == _PLAIN else _PLOTTED_SIZES // 10  # Each is its own game.
    sizes = sorted({least + (n - least) * i // parts for i in range(parts + 1)})
    ax = plots.survivors(sizes, counting.run(josephus.survivor, sizes, k))
    first = "" if start is None else f", counting from seat {checks.show(start)}"
    ax.set_title(f"The survivor for {variant.in_words(k)}, with seats from {base}{first}")
    return ax


@app.command
def order(
    n: N,
    k: K = None,
    /,
    *,
    counting: Counting = _USUAL,
    names: str | None = None,
    reading: Reading = READING,
    trace: bool = False,
    output: Output = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """List everyone in the order of leaving, the survivor last.

    Parameters
    ----------
    names
        A name for each seat: A,B,C or a file with a name a line.
    trace
        Print a line a step: who leaves, then who remains. For up to 2,000 people.
    output
        Write the order to this file instead: .npy for seats, otherwise text with one a line.
    plot
        Draw the circle in this .png, .svg or .pdf file.
    """
    from fastcore import josephus, plots
    from fastcore._core import checks

    check_plot(plot)
    declare_files({"--output": output, "--plot": plot}, named("--names", names_file(names)))
    check_output(output, suffixes.NUMBERS)
    if plot:
        checks.integer("n, for --plot,", n, limit=plots.MAX_CIRCLE)
    checks.integer("n", n)
    if trace:
        checks.integer("n, for --trace,", n, limit=_MAX_TRACED)
    people = None if names is None else names_from("--names", names, n, reading=reading)
    seats, base = counting.run(josephus.order, n, k), counting.base
    save_plot(plot, lambda: _draw_order(seats, people, k, counting.variant))

    def name(seat: int) -> str:
        return str(seat) if people is None else people[seat - base]

    last = int(seats[-1])
    facts = counting.facts(n, k) | {"survivor": last}
    numbering = f"{counting.in_words(n, k)}; seats count from {base}"
    ending = f"{name(last)} survives, in seat {last}" if people else f"Seat {last} survives"
    ending += f" ({numbering})."
    if output:  # Before the trace, whose reader may leave early.
        _write(seats, name, output)
    if trace and json:
        facts["trace"] = [{"leaves": who, "remain": rest} for who, rest in _steps(seats, name)]
    elif trace:
        for leaver, others in _steps(seats, name):
            say(f"{leaver} leaves; remaining: {', '.join(others)}")
    if output:
        report(json, {**facts, "file": str(output)}, f"Wrote the order to {output}. {ending}")
    elif json:
        if people:
            facts["names"] = list(map(name, seats))
        print_json_with_array(facts, "order", seats)
    elif trace:
        say(ending)
    elif people:
        say(f"Order of leaving: {', '.join(map(name, seats))}", ending)
    else:
        print(f"Order of leaving ({numbering}):")
        _print_in_one_line(seats)


def _draw_order(
    seats: "IntArray", names: list[str] | None, k: int | None, variant: Variant
) -> "Axes":
    from fastcore import plots

    ax = plots.elimination_circle(seats, names=names)
    if variant != _PLAIN:
        ends = ", drawn with its ends at the top" if variant.line else ""
        ax.set_title(f"{ax.get_title()}\n{variant.in_words(k)}{ends}")
    return ax


def _steps(seats: "IntArray", name: Callable[[int], str]) -> Iterator[tuple[str, list[str]]]:
    circle = {seat: name(seat) for seat in sorted(seats.tolist())}
    for seat in seats[:-1].tolist():
        yield circle.pop(seat), list(circle.values())


def _parts(seats: "IntArray") -> Iterator[list[int]]:
    return (seats[i : i + _SEATS_AT_ONCE].tolist() for i in range(0, len(seats), _SEATS_AT_ONCE))


def _print_in_one_line(seats: "IntArray") -> None:
    gap = ""
    for part in _parts(seats):
        print(gap + " ".join(map(str, part)), end="")
        gap = " "
    print()


def _write(seats: "IntArray", name: Callable[[int], str], path: Path) -> None:
    from fastcore._core import files
    from fastcore._tables.writing import write_table

    if path.suffix.lower() == ".npy":
        files.write_array(path, seats)
    else:
        rows = ([name(seat)] for part in _parts(seats) for seat in part)
        write_table(path, rows, reread=False)


@app.command
def eliminated(
    n: N,
    k: K = None,
    j: MaybeInteger = None,
    /,
    *,
    counting: Counting = _USUAL,
    json: Json = False,
) -> None:
    """Find who leaves J-th.

    Parameters
    ----------
    j
        The place in the order of leaving, numbered like seats. -1 is the survivor.
    """
    from fastcore import josephus

    k, j = _after_k("J", k, j, counting.variant)
    seat = counting.run(josephus.eliminated, n, k, j)
    place = j if j >= 0 else n + j + counting.base
    facts = counting.facts(n, k) | {"j": j, "seat": seat}
    report(json, facts, _leaves(seat, place, n, k, counting))


@app.command
def index(
    n: N,
    k: K = None,
    seat: Annotated[MaybeInteger, Parameter(help="The seat to follow.")] = None,
    /,
    *,
    counting: Counting = _USUAL,
    json: Json = False,
) -> None:
    """Find when a seat leaves."""
    from fastcore import josephus

    k, seat = _after_k("SEAT", k, seat, counting.variant)
    place = counting.run(josephus.elimination_index, n, k, seat)
    facts = counting.facts(n, k) | {"seat": seat, "index": place}
    report(json, facts, _leaves(seat, place, n, k, counting))


def _leaves(seat: int, place: int, n: int, k: int | None, counting: Counting) -> str:
    survives = ", so it survives" if place - counting.base == n - 1 else ""
    return (
        f"Seat {digits(seat)} is number {digits(place)} in the order of leaving"
        f"{survives} ({counting.in_words(n, k)}; both count from {counting.base})."
    )


@app.command
def least_k(
    n: N,
    seat: Annotated[MaybeInteger, Parameter(help="The seat to save.")] = None,
    /,
    *,
    last: Annotated[
        str | None, Parameter(help="In place of SEAT, seats to leave last: 3,7 or 1..13.")
    ] = None,
    k_min: Annotated[Integer, Parameter(help="The first K to try.")] = 1,
    start: Start = None,
    base: Base = 1,
    max_steps: MaxSteps = _MAX_STEPS,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Find the least K that makes a seat the survivor, or leaves some seats to the last."""
    from fastcore import josephus
    from fastcore._core import checks

    if (seat is None) == (last is None):
        raise ValueError("give either a seat or --last")
    seats = (
        None if last is None else checks.listed("--last", parse_integers("--last", last), _MAX_LAST)
    )
    k = josephus.least_k(
        n,
        seat,
        last=seats,
        k_min=k_min,
        start=start,
        base=base,
        max_steps=max_steps,
        workers=workers,
    )
    facts = {"n": n, "seat": seat, "k_min": k_min, "start": start, "base": base, "k": k}
    does = f"leaves seats {last} to the last" if seat is None else f"saves seat {digits(seat)}"
    answer = f"k = {digits(k)} {does} ({_asked(n)}; seats count from {base})."
    report(json, facts | ({"last": seats} if seats else {}), answer)


@app.command
def cycles(n: N, k: K = None, /, *, counting: Counting = _USUAL, json: Json = False) -> None:
    """List the lengths of the cycles of the order of leaving, longest first."""
    from fastcore import josephus

    lengths = counting.run(josephus.cycles, n, k)
    if json:
        print_json_with_array(counting.facts(n, k), "cycles", lengths)
    else:
        print(f"{counted(len(lengths), 'cycle')} ({counting.in_words(n, k)}), of length:")
        _print_in_one_line(lengths)
