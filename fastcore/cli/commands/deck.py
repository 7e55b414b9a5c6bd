"""``fastcore deck``."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from cyclopts import App, Parameter

from fastcore._core import suffixes
from fastcore._core.paths import Named
from fastcore._core.text import counted, listed
from fastcore.cli._files import check_binary, check_output, declare_files, named
from fastcore.cli._names import names_file, names_from
from fastcore.cli._options import (
    Integer,
    Json,
    MaybeInteger,
    Output,
    Plot,
    Seed,
    version,
)
from fastcore.cli._output import DEFECT, report
from fastcore.cli._pictures import check_plot, save_plot
from fastcore.cli._reading import READING, Reading, noted

if TYPE_CHECKING:
    from fastcore.decks import Deck, DeckReport

app = App(
    name="deck",
    version=version,
    help="Dobble (Spot It!) decks: any two cards share exactly one symbol.",
)

File = Annotated[Path, Parameter(help="A deck as text, CSV, TSV, JSON or xlsx.")]
_MAX_LISTED = 10


@Parameter(name="*", group="Reading")
@dataclass(frozen=True)
class DeckReading(Reading):
    """How to read a deck, where the file leaves doubt.

    Parameters
    ----------
    layout
        A card's symbols on each row or down each column; a card and one symbol on each row; or a table of marks with a card, or a symbol, on each row.
    header
        Whether the first row names the columns.
    labels
        Whether each card starts with a label.
    """  # noqa: E501 (Help text keeps its line breaks.)

    layout: Literal["auto", "rows", "columns", "pairs", "matrix", "matrix-by-symbol"] = "auto"
    header: Annotated[bool | None, Parameter(negative="--no-header")] = None
    labels: Annotated[bool | None, Parameter(negative="--no-labels")] = None


@Parameter(name="*", group="Printing")
@dataclass(frozen=True)
class Printing:
    """How the cards look.

    Parameters
    ----------
    images
        A folder of pictures, each named after its symbol.
    words
        Print the name of a symbol that has no picture.
    trim
        Cut off each picture's plain margin.
    font
        The path of a TrueType or OpenType file. Repeat --font for more, which are tried in turn.
    ink
        One colour for every name, such as black.
    paper
        The size of the page.
    shape
        That of a card.
    diameter
        A card's width, in millimetres.
    back
        A colour or a picture for the backs, which go on every second page.
    bleed
        The millimetres by which a card goes past the cut.
    outline
        Draw the line to cut along.
    """

    images: Path | None = None
    words: bool = False
    trim: Annotated[bool, Parameter(negative="--no-trim")] = True
    font: list[Path] | None = None
    ink: str | None = None
    paper: Literal["a4", "a3", "letter"] = "a4"
    shape: Literal["circle", "square", "hexagon"] = "circle"
    diameter: float = 85
    back: str | None = None
    bleed: float = 0
    outline: Annotated[bool, Parameter(negative="--no-outline")] = True

    def files(self) -> list[Named]:
        """Return the files that printing reads."""
        from fastcore import decks

        options = {name: value for name, value in asdict(self).items() if name != "paper"}
        return decks.Design.check(**options).inputs()


Folder = Annotated[Path | None, Parameter(help="Write a file for each card in this folder.")]
Format = Annotated[Literal["png", "pdf"], Parameter(help="That of the files in --folder.")]


_READING, _PRINTING = DeckReading(), Printing()


@app.command
def make(
    symbols_per_card: Integer = 8,
    *,
    cards: MaybeInteger = None,
    symbols: str | None = None,
    output: Output = None,
    folder: Folder = None,
    format: Format = "png",
    seed: MaybeInteger = None,
    printing: Printing = _PRINTING,
    reading: Reading = READING,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Make a deck, and list it, save it or print it.

    Parameters
    ----------
    symbols_per_card
        For a full deck 2, 3, 4, 5, 6, 8, 9, 10, 12, 14, ...; any other number needs --cards.
    cards
        The number of cards; by default, as many as there can be.
    symbols
        Their names: A,B,C or a file with a name a line. By default numbers, or the images' names.
    output
        A .pdf to cut out, or a list: .txt, .csv, .tsv, .json or .xlsx.
    seed
        Shuffle the deck, and lay out its cards, from this seed. A print without one draws its own.
    plot
        Draw which symbols are on which cards, in this .png, .svg or .pdf file.
    """
    from fastcore import decks, plots
    from fastcore._core import philox

    check_plot(plot)
    reads = named("--symbols", names_file(symbols)) + printing.files()
    declare_files({"--output": output, "--plot": plot}, reads)
    check_output(output, suffixes.PDF + suffixes.TABLE)
    names = None if symbols is None else names_from("--symbols", symbols, reading=reading)
    if names is None and printing.images:
        needed = len(decks.make_deck(symbols_per_card, n_cards=cards).symbols)
        names = decks.picture_names(
            printing.images, needed, allow_words=printing.words, back=Path(printing.back or "")
        )
        numbers = (str(number) for number in itertools.count(1) if str(number) not in names)
        names += list(itertools.islice(numbers, max(0, needed - len(names))))
    is_list = output is not None and output.suffix.lower() != ".pdf"
    if folder or (output and not is_list):  # So that the seed which is reported repeats the print.
        seed = philox.seed_from(seed)
    deck = decks.make_deck(symbols_per_card, n_cards=cards, symbols=names, rng=seed)
    save_plot(plot, lambda: plots.incidence(deck))
    unused = [name for name in names or () if name not in deck.symbols]
    notes = [f"Not needed: {listed(unused)}."] if unused else []
    where = _Where(None if is_list else output, folder, format)
    if output is None and folder is None:
        report(json, {"cards": deck.cards}, *map(", ".join, deck))
        return
    facts, lines = _print(deck, where, printing, seed, notes)
    if output and is_list:
        decks.write_deck(deck, output)
        facts["file"] = str(output)
        lines.insert(0, f"Wrote {_size(deck)} to {output}.")
    report(json, facts, *lines)


@app.command
def check(file: File, /, *, reading: DeckReading = _READING, json: Json = False) -> int:
    """Check a deck. Exits 1 if it is not valid."""
    from fastcore import decks

    declare_files({}, named("the deck", file))
    deck = decks.read_deck(file, **asdict(reading))
    found = decks.check(deck)
    facts = {"ok": found.ok, "cards": len(deck), "notes": deck.notes, **vars(found)}
    report(json, facts, *noted(file, deck.notes), *_findings(deck, found))
    return 0 if found else DEFECT


@app.command
def missing(
    file: File,
    /,
    *,
    budget: Annotated[Integer, Parameter(help="The most steps to search for.")] = 10**8,
    reading: DeckReading = _READING,
    json: Json = False,
) -> int:
    """Find the cards that a deck lacks. Exits 1 if none were found to complete it."""
    from fastcore import decks

    declare_files({}, named("the deck", file))
    deck = decks.read_deck(file, **asdict(reading))
    found = decks.missing_cards(deck, budget=budget)
    lacks = f"The deck has {counted(len(deck), 'card')} and lacks {len(found.cards):,}"
    verdict = {
        "unique": f"{lacks}, the only possibility:" if found.cards else "The deck is full.",
        "ambiguous": f"{lacks}. There is more than one way to complete it; this is one:",
        "impossible": f"The deck cannot be completed: {found.reason}.",
        "unknown": f"Unknown: {found.reason}. Raise --budget to search for longer.",
    }[found.status]
    lines = [f"  {', '.join(card)}" for card in found.cards]
    if found.placeholders:
        lines.append(f"Symbols that are on no card of yours: {listed(found.placeholders)}.")
    report(json, {**vars(found), "notes": deck.notes}, *noted(file, deck.notes), verdict, *lines)
    return 0 if found.cards or found.status == "unique" else DEFECT


@app.command(name="print")
def print_(
    file: File,
    /,
    *,
    output: Annotated[Output, Parameter(help="The PDF to write; - is standard output.")] = None,
    folder: Folder = None,
    format: Format = "png",
    seed: Seed = None,
    printing: Printing = _PRINTING,
    reading: DeckReading = _READING,
    json: Json = False,
) -> None:
    """Print a valid deck as a PDF of sheets to cut, or as a file for each card."""
    from fastcore import decks

    if output:
        check_binary(output, ".pdf")
    elif not folder:
        raise ValueError("give --output for a PDF of sheets, or --folder for a file for each card")
    declare_files({"--output": output}, named("the deck", file) + printing.files())
    deck = decks.read_deck(file, **asdict(reading))
    where = _Where(output, folder, format)
    facts, lines = _print(deck, where, printing, seed, noted(file, deck.notes))
    report(json, facts, *lines)


class _Where(NamedTuple):
    """The PDF of sheets, and the folder of cards with their format."""

    sheets: Path | None
    folder: Path | None
    format: str


def _print(
    deck: "Deck", where: _Where, printing: Printing, seed: int | None, notes: list[str]
) -> tuple[dict[str, object], list[str]]:
    """Return the facts and the lines to report. The folder, which may be refused, comes first."""
    from fastcore import decks

    options, wrote = asdict(printing), []
    facts: dict[str, object] = {"cards": deck.cards}
    if where.folder:
        seed = decks.write_cards(deck, where.folder, format=where.format, rng=seed, **options)
        wrote.append(f"Wrote {_size(deck)} to the folder {where.folder} (layout seed {seed}).")
        facts["folder"] = str(where.folder)
    if where.sheets:
        seed = decks.print_deck(deck, where.sheets, rng=seed, **options)
        how = ", on both sides, flipped on the long edge" if printing.back else ""
        wrote.append(
            f"Wrote {_size(deck)} to {where.sheets} (layout seed {seed}). "
            f"Print it at actual size{how}."
        )
        facts["file"] = str(where.sheets)
    if wrote and printing.images and printing.words:
        pictured = decks.images_for(deck.symbols, printing.images, allow_words=True)
        if words := [symbol for symbol in deck.symbols if symbol not in pictured]:
            notes = [*notes, f"With no picture, and printed as words: {listed(words)}."]
    return facts | {"seed": seed, "notes": notes}, notes + wrote


def _size(deck: "Deck") -> str:
    return f"{counted(len(deck), 'card')} of {counted(deck.symbols_per_card, 'symbol')}"


def _findings(deck: "Deck", found: "DeckReport") -> Iterator[str]:
    yield f"{found.summary.capitalize()}. {_size(deck)}, {len(deck.symbols):,} symbols in all."
    yield from _some(map(str, found.bad_pairs), found.n_bad_pairs)
    repeats = (f"card {card + 1} has {symbol} more than once" for card, symbol in found.repeats)
    yield from _some(repeats, len(found.repeats))
    uneven = (f"card {card + 1} has {counted(size, 'symbol')}" for card, size in found.uneven)
    yield from _some(uneven, len(found.uneven))
    by_count = defaultdict(list)
    for symbol, count in found.symbol_counts.items():
        by_count[count].append(symbol)
    yield "How often symbols appear:"
    counts = (
        f"on {counted(count, 'card')}: {counted(len(symbols), 'symbol')} ({listed(symbols, 4)})"
        for count, symbols in sorted(by_count.items(), reverse=True)
    )
    yield from _some(counts, len(by_count))
    if found.suggestions:
        yield (
            "One change mends the deck:"
            if len(found.suggestions) == 1
            else "Any one of these mends it:"
        )
        yield from _some(map(str, found.suggestions), len(found.suggestions))


def _some(lines: Iterable[str], total: int) -> Iterator[str]:
    for _, line in zip(range(_MAX_LISTED), lines, strict=False):
        yield f"  {line}"
    if total > _MAX_LISTED:
        yield f"  and {total - _MAX_LISTED:,} more, which --json lists"
