"""``fastcore memory``: the group, with its exact results."""

from fractions import Fraction
from typing import TYPE_CHECKING

from cyclopts import App

from fastcore import memory
from fastcore._core.text import counted
from fastcore.cli._files import declare_files, player_files
from fastcore.cli._options import Integer, Json, MaybeInteger, Plot, version
from fastcore.cli._output import digits, report
from fastcore.cli._pictures import check_plot, save_plot
from fastcore.cli.commands import learning, play, runs
from fastcore.cli.commands.runs import Pairs, moves_and_flips
from fastcore.memory._hosting import USAGE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

app = App(name="memory", version=version, help_epilogue=f"Players: {USAGE}.")
for _command in play.play, runs.simulate, runs.match, runs.compare, runs.sweep:
    app.command(_command)


@app.command
def expected(
    pairs: Pairs = 8,
    *,
    player: str = "perfect",
    decoys: Integer = 0,
    exact: bool = False,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Compute the expected length of a game alone.

    Parameters
    ----------
    player
        Who plays: perfect, memoryless, limited:M or forgetful:H.
    decoys
        Cards with no partner, for the perfect player.
    exact
        Also give the fraction.
    plot
        Draw in this .png, .svg or .pdf file the distribution or, for plain perfect play, the table.
    """
    from fastcore import plots

    check_plot(plot)
    declare_files({"--plot": plot}, player_files([player]))
    value = memory.expected_moves(pairs, player=player, decoys=decoys, exact=exact)
    game = counted(pairs, "pair")
    game += f" and {counted(decoys, 'decoy')}" if decoys else ""
    game += "" if player == "perfect" else f", {player} player"

    def draw() -> "Axes":
        if player == "perfect" and not decoys:
            return plots.moves_table(memory.expected_moves_table(pairs))
        ax = plots.moves_chances(memory.moves_distribution(pairs, player=player, decoys=decoys))
        ax.set_title(game)
        return ax

    save_plot(plot, draw)
    moves = float(value)
    facts = {"pairs": pairs, "player": player, "decoys": decoys, "moves": moves, "flips": 2 * moves}
    line = f"{game}: {moves_and_flips(moves)} on average"
    if isinstance(value, Fraction):
        fraction = f"{digits(value.numerator)}/{digits(value.denominator)}".removesuffix("/1")
        facts["fraction"] = fraction
        line += f", exactly {fraction} moves"
    report(json, facts, f"{line}.")


@app.command
def duel(
    pairs: Pairs = 8,
    *,
    capacity: MaybeInteger = None,
    exact: bool = False,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Solve the game for two players who forget nothing, or who keep the same few cards.

    Parameters
    ----------
    capacity
        Both keep only this many cards, the newest.
    exact
        Give fractions, for up to 200 pairs.
    plot
        Draw the strategy in this .png, .svg or .pdf file.
    """
    from fastcore import plots

    check_plot(plot)
    declare_files({"--plot": plot})
    solved = memory.solve_duel(pairs, capacity=capacity, exact=exact)
    save_plot(plot, lambda: plots.duel_strategy(solved))
    lead, shown = solved.value[pairs, 0], range(1, min(pairs, 60) + 1)
    moves = {n: "".join(map(str, row[row >= 0])) for n, row in enumerate(solved.move) if n}
    values = [str(x) if exact else x for x in solved.value[pairs, : len(moves[pairs])].tolist()]
    kept = "" if capacity is None else f", {counted(capacity, 'card')} kept"
    report(
        json,
        {"pairs": pairs, "capacity": capacity, "lead": values[0], "values": values, "moves": moves},
        f"{counted(pairs, 'pair')}{kept}: the first player's mean lead is {float(lead):+.4f}"
        + (f", exactly {lead}." if exact else "."),
        "Best moves by pairs left, with 0, 1, 2, ... unmatched cards known:",
        *(f"{n:>4}  {moves[n]}" for n in shown),
        *(["  and more, which --json lists"] if pairs > len(shown) else []),
        "0: pass, by turning two known cards. Otherwise turn a new card and take its partner if",
        "known; if not, 1: turn a known card, 2: turn another new one.",
    )


app.command(learning.fit)
app.command(learning.train)
