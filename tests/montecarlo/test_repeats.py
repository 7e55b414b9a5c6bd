"""A task that draws the same numbers in every chunk is refused."""

from pathlib import Path

import numpy as np
import pytest

from fastcore import montecarlo

GENERATORS = {
    "the seed": lambda seed, start: np.random.default_rng(seed),
    "a constant": lambda seed, start: np.random.default_rng(42),
    "seed and start": lambda seed, start: np.random.default_rng([seed, start]),
    "advanced": lambda seed, start: np.random.Generator(np.random.PCG64(seed).advance(start)),
}


def outcomes(params, seed, start, stop):
    generator, chance = params
    return GENERATORS[generator](seed, start).random(stop - start) < chance


def hits(params, seed, start, stop):
    return {"n": [stop - start], "hits": [outcomes(params, seed, start, stop).sum()]}


def accumulate(params, total, task=hits, **options):
    return montecarlo.accumulate(task, params, total, kind="hits", parameters={}, **options)


def estimate(params, total, **options):
    return montecarlo.estimate(outcomes, params, total, **options)


@pytest.mark.parametrize("run", [accumulate, estimate])
@pytest.mark.parametrize("generator", ["the seed", "a constant"])
@pytest.mark.parametrize(("total", "chunk"), [(10**12, 1000), (2500, 1000), (10**4, 128)])
def test_repeating_chunks_are_refused_and_leave_no_checkpoint(run, generator, total, chunk):
    for seed in range(5):
        with pytest.raises(
            ValueError, match=r"same random numbers.*default_rng\(\[seed, start\]\)"
        ):
            run((generator, 0.3), total, chunk=chunk, rng=seed, checkpoint="run.json")
        assert not Path("run.json").exists()


@pytest.mark.parametrize(
    ("chance", "options"),
    [
        (0.3, {"chunk": 1}),
        (0.3, {"chunk": 10}),
        (0.001, {"chunk": 10**4}),
        (0.001, {"chunk": 10**4, "precision": 1e-4}),
    ],
)
def test_so_are_small_chunks_rare_events_and_runs_to_a_precision(chance, options):
    for seed in range(20):
        with pytest.raises(ValueError, match="same random numbers"):
            estimate(("the seed", chance), 10**6, rng=seed, workers=1, **options)


def test_so_is_one_outcome_among_sound_ones():
    def mixed(names, seed, start, stop):
        sound = {"constant": np.ones(stop - start)}
        return sound | {name: GENERATORS[name](seed, start).random(stop - start) for name in names}

    assert montecarlo.estimate(mixed, ["advanced"], 9999, chunk=999, rng=1).samples == 9999
    with pytest.raises(ValueError, match="same random numbers"):
        montecarlo.estimate(mixed, ["advanced", "the seed"], 9999, chunk=999, rng=1)


@pytest.mark.parametrize("generator", ["seed and start", "advanced"])
@pytest.mark.parametrize("chance", [0.001, 0.01, 0.5])
def test_chunks_that_agree_by_chance_are_not(generator, chance):
    records = [
        accumulate((generator, chance), 200, chunk=100, rng=s, workers=1) for s in range(200)
    ]
    total = sum(record.counts["hits"][0] for record in records)
    assert abs(total - 40_000 * chance) < 4 * (40_000 * chance) ** 0.5


def test_nor_is_a_periodic_task():
    def thirds(_, seed, start, stop):
        return {"rests": np.bincount(np.arange(start, stop) % 3)}

    assert accumulate(None, 3000, thirds, chunk=30).counts["rests"].tolist() == [1000] * 3


def test_nor_one_that_counts_its_chunks():
    def task(params, seed, start, stop):
        return hits(params, seed, start, stop) | {"chunks": [1]}

    record = accumulate(("seed and start", 1e-5), 2000, task, chunk=100, rng=1)
    assert record.counts["chunks"].tolist() == [20]


def test_a_task_is_run_again_only_on_suspicion():
    def noting(task, total, **options):
        ranges = []

        def noted(params, seed, start, stop):
            ranges.append((start, stop))
            return task(params, seed, start, stop)

        accumulate(("the seed", 0.3), total, noted, chunk=100, rng=1, workers=1, **options)
        return ranges == [(start, start + 100) for start in range(0, total, 100)]

    assert noting(lambda _, seed, a, b: {"n": [b - a]}, 2000)
    assert noting(lambda _, seed, a, b: hits(("advanced", 0.3), seed, a, b), 2000)
    assert noting(hits, 2000, check_repeats=False)
    assert not noting(lambda _, seed, a, b: {"twice": [2 * (b - a)]}, 2000)


def test_an_advanced_generator_gives_the_same_bits_for_any_chunk():
    one, other = (estimate(("advanced", 0.3), 9999, chunk=chunk, rng=1) for chunk in (77, 9999))
    assert one == other
