"""Every back end plays by the rules, as the naive twins do, and plays the jobs that it should."""

import runpy
from functools import cache

import numpy as np
import pytest

from fastcore import memory
from fastcore.memory._backends import choice
from fastcore.memory._backends.games import deal_boards
from fastcore.memory._backends.lanes.rows import LANES
from fastcore.memory._simulation.run import Run
from tests.memory.test_players import by_twins
from tests.montecarlo.test_checkpoints import SAMPLES
from tests.tiers import slow

GAMES, PAIRS, SEED = 40, 6, 7
BY_POLICY = [
    (["perfect"], 0),
    (["perfect"], 2),
    (["optimal", "perfect"], 0),
    (["limited:4"], 1),
    (["forgetful:2.5"], 1),
    (["forgetful:2.5", "memoryless", "perfect"], 1),
]
BY_MIND = [(["lstm"], 0), (["powerlaw:2"], 1), (["strategy"], 1), (["strategy", "perfect"], 0)]


class Subclass(memory.Perfect):
    pass


@cache
def player(name):
    """The strategy plays just as `limited:4` does."""
    if name == "strategy":
        return runpy.run_path(str(SAMPLES / "recent.py"))["player"]
    return Subclass() if name == "subclass" else name


def job_of(names, pairs=PAIRS, decoys=0, shuffle="fisher-yates", max_moves=None):
    options = {"pairs": pairs, "decoys": decoys, "shuffle": shuffle, "max_moves": max_moves}
    return choice.Job(*Run.check("players", list(map(player, names)), **options))


def rules_to_test():
    """The back ends that take any player compile kernels for each kind of mind."""
    for backend in choice.BACKENDS:
        name = type(backend).__name__
        if name in ("Scalar", "InPython"):
            yield pytest.param(backend, BY_POLICY, id=name)
            yield slow(backend, BY_MIND, id=f"{name} with minds")
        else:
            yield pytest.param(backend, BY_POLICY + BY_MIND, id=name)


@pytest.mark.parametrize("max_moves", [9, 999])
@pytest.mark.parametrize(("backend", "lineups"), list(rules_to_test()))
def test_the_rules(backend, lineups, max_moves, monkeypatch):
    monkeypatch.setattr(choice, "BACKENDS", [backend])
    jobs = [(names, job_of(names, decoys=d, max_moves=max_moves)) for names, d in lineups]
    accepted = [(names, job) for names, job in jobs if backend.accepts(job)]
    assert accepted
    for names, job in accepted:
        twins = [name.replace("strategy", "limited:4") for name in names]
        flips, scores = zip(
            *by_twins(twins, PAIRS, GAMES, job.config.setup.decoys, SEED), strict=True
        )
        moves = np.array([len(turned) // 2 for turned in flips])
        finished = moves <= max_moves
        counts = backend.count(job, SEED, 0, GAMES)
        assert counts["moves"].tolist() == np.bincount(moves[finished], minlength=12).tolist()
        for seat, column in enumerate(np.transpose(scores) if len(names) > 1 else []):
            expected = np.bincount(column[finished], minlength=PAIRS + 1)
            assert counts[f"scores {seat}"].tolist() == expected.tolist()
        if backend.accepts(logged := choice.Job(job.config, flips=[])):
            backend.play(logged, deal_boards(job.shuffles(SEED), PAIRS, 0, GAMES), SEED)
            expected = [position for turned in flips for position in turned[: 2 * max_moves]]
            assert np.concatenate(logged.flips).ravel().tolist() == expected


@pytest.mark.parametrize(
    ("names", "options", "for_totals", "for_boards", "for_a_log"),
    [
        (["perfect"], {"pairs": 999}, "PerfectAlone", "PerfectAlone", "Scalar"),
        (["perfect"], {"decoys": 1}, "OnePass", "Lanes", "Scalar"),
        (["perfect"] * 2, {"shuffle": "random-sort"}, "Lanes", "Lanes", "Scalar"),
        (["optimal"] * 2, {"pairs": 127}, "OnePass", "Lanes", "Scalar"),
        (["optimal"] * 2, {"pairs": 128}, "Scalar", "Scalar", "Scalar"),
        (["limited:4"], {"pairs": 126, "decoys": 1}, "Lanes", "Lanes", "Scalar"),
        (["limited:4"], {"pairs": 127, "decoys": 1}, "PolicyAlone", "PolicyAlone", "Scalar"),
        (["limited:4"] * 2, {"pairs": 128}, "Scalar", "Scalar", "Scalar"),
        (["forgetful:6"], {"pairs": 3 * LANES // 2}, "Lanes", "Lanes", "Scalar"),
        (["forgetful:6"], {"pairs": 3 * LANES // 2 + 1}, "PolicyAlone", "PolicyAlone", "Scalar"),
        (["powerlaw:3"], {"pairs": 999}, "FadingAlone", "FadingAlone", "Scalar"),
        (["powerlaw:3"] * 2, {}, "Scalar", "Scalar", "Scalar"),
        (["lstm"], {}, "Scalar", "Scalar", "Scalar"),
        (["strategy"], {}, "StrategyAlone", "StrategyAlone", "Scalar"),
        (["strategy", "perfect"], {}, "Scalar", "Scalar", "Scalar"),
        (["subclass", "perfect"], {}, "InPython", "InPython", "InPython"),
    ],
)
def test_the_choice(names, options, for_totals, for_boards, for_a_log):
    job = job_of(names, **options)
    jobs = job, choice.Job(job.config), choice.Job(job.config, flips=[])
    chosen = [choice.backend_for(each) for each in jobs]
    assert [type(each).__name__ for each in chosen] == [for_totals, for_boards, for_a_log]
    assert all(backend.chunk(each) >= 1 for backend, each in zip(chosen, jobs, strict=True))
