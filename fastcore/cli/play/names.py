"""Players' names, as they are typed."""

from fastcore.memory._hosting import is_human

LSTM_NOTE = "The default lstm was trained on simulated players, not on people."


def split_names(players: str) -> list[str]:
    """Read ``--players``."""
    return [name.strip() for name in players.split(",")]


def seat_names(players: str | None, against: str | None, watch: str | None) -> list[str]:
    """Return who plays, from whichever of the three options was given."""
    if [players, against, watch].count(None) < 2:
        raise ValueError("give only one of --players, --against and --watch")
    names = split_names(players or watch or ("human" if against is None else f"human,{against}"))
    if watch and any(map(is_human, names)):
        raise ValueError("--watch is for computer players; to play, use --players")
    for name in names:
        if name.startswith("human:") and names.count(name) > 1:
            raise ValueError(f"--players has {name} twice")
        if name.istitle() and ":" not in name:
            raise ValueError(f"for a person named {name}, write human:{name}")
    return names
