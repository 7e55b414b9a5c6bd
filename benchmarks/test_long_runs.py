from pathlib import Path

from distributed import Client, LocalCluster

from fastcore import memory


def test_checkpoints(race):
    def checkpointed():
        Path("run.json").unlink(missing_ok=True)
        return memory.simulate(8, 10**9, rng=1, workers=2, checkpoint="run.json")

    race(
        "`simulate` 10⁹ games with checkpoints, two threads",
        checkpointed,
        "without them",
        lambda: memory.simulate(8, 10**9, rng=1, workers=2),
        agree=lambda ours, theirs: ours == theirs,
        target=1 / 1.03,
        rounds=3,
    )


def test_dask(race):
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
        "threads_per_worker": 1,
    }
    sizes = {side: iter([10**8, 10**10]) for side in ("ours", "theirs")}  # A short warm-up.
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        race(
            "`simulate` 10¹⁰ games, two Dask workers",
            lambda: memory.simulate(8, next(sizes["ours"]), rng=1, executor=client),
            "two threads",
            lambda: memory.simulate(8, next(sizes["theirs"]), rng=1, workers=2),
            agree=lambda ours, theirs: ours == theirs,
            target=0.85,
            rounds=1,
        )
