"""The baselines in C."""

import ctypes
import os
import subprocess
from pathlib import Path

MAX_BIT_SET_PAIRS, MAX_PERFECT_BIT_SET_PAIRS = 32, 64


def compile_baselines(folder):
    """Compile them for the processor that Numba compiles for, and return their functions."""
    library = folder / "baselines.so"
    sources = (Path(__file__).parent / "baselines").glob("*.c")
    flags = "-O3", f"-march={os.environ.get('NUMBA_CPU_NAME', 'native')}", "-shared", "-fPIC"
    subprocess.run(["cc", *flags, *sources, "-o", library], check=True)
    functions = ctypes.CDLL(str(library))
    number, pointer = ctypes.c_int64, ctypes.c_void_p
    for name, result, arguments in [
        ("simulate", ctypes.c_double, [number] * 2),
        ("imperfect_games", number, [number] * 4),
        ("imperfect_large", number, [number] * 4),
        ("large_games", number, [number] * 2),
        ("opening_pairs", number, [number] * 2),
        ("expected_moves", ctypes.c_double, [number]),
        ("survivor", number, [number] * 2),
        ("least_k", number, [number] * 2),
        ("survivors", None, [number, pointer, pointer, pointer]),
        ("order", None, [number, number, pointer]),
    ]:
        function = getattr(functions, name)
        function.restype, function.argtypes = result, arguments
    return functions


def moves_in_c(c, player, pairs, games):
    """Play a named player's games, and return their mean length."""
    kind, _, setting = player.partition(":")
    if kind == "perfect":
        is_small = pairs <= MAX_PERFECT_BIT_SET_PAIRS
        return c.simulate(pairs, games) if is_small else c.large_games(pairs, games) / games
    if kind == "forgetful":
        capacity, loss = 2 * pairs, int(2**32 * (1 - 2 ** (-1 / float(setting))))
    else:
        capacity, loss = int(setting or 0), 0
    play = c.imperfect_games if pairs <= MAX_BIT_SET_PAIRS else c.imperfect_large
    return play(pairs, games, capacity, loss) / games
