import multiprocessing
import os
import re
import signal
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pytest
from distributed import Client, LocalCluster

from fastcore import cli, memory, montecarlo, shuffles
from fastcore._run.executors import Pool
from tests.memory.test_players import Guesser
from tests.processes import ROOT

pytestmark = pytest.mark.slow

LOCAL = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "worker_dashboard_address": "127.0.0.1:0",
    "silence_logs": 50,
    "threads_per_worker": 1,
}


@pytest.fixture(scope="module")
def client():
    with LocalCluster(n_workers=2, **LOCAL) as cluster, Client(cluster) as client:
        yield client


def everything(**options):
    return (
        memory.simulate(8, 4 * 10**7, rng=1, **options),
        memory.simulate(3, 300, player=Guesser(), rng=1, **options),
        memory.simulate_match(6, 10**5, players=["optimal", "forgetful:4"], rng=1, **options),
        memory.simulate(8, 10**9, precision=0.0005, rng=1, **options),
        memory.compare(
            6, 10**9, players=["limited:3", "perfect"], precision=0.02, rng=1, **options
        ),
        shuffles.audit("fisher-yates", n=30, samples=1_200_001, rng=1, **options),
        shuffles.audit("riffle:4", items="aabbc", samples=2 * 10**6, rng=1, **options),
    )


def test_threads_a_process_pool_and_dask_agree(client):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert everything(workers=2) == everything(executor=pool) == everything(executor=client)
    assert Pool(client, None).size == 2


def slowly(_, seed, start, stop):
    time.sleep(0.02 * (stop - start))
    return {"rests": np.bincount(np.arange(start, stop) % 7)}


def test_an_adaptive_cluster_grows_and_gives_the_counts_of_a_plain_run():
    options, sizes = {"chunk": 1, "kind": "rests", "parameters": {}, "rng": 1}, []
    with LocalCluster(n_workers=1, processes=False, protocol="tcp://", **LOCAL) as cluster:
        cluster.adapt(minimum=1, maximum=4)
        with Client(cluster, set_as_default=False) as client:
            record = montecarlo.accumulate(
                slowly,
                None,
                1500,
                executor=client,
                progress=lambda *_: sizes.append(len(cluster.scheduler.workers)),
                **options,
            )
    assert (sizes[0], max(sizes)) == (1, 4)
    assert record == montecarlo.accumulate(slowly, None, 1500, workers=64, **options)


def test_a_deep_queue_is_cancelled_in_one_call(client, monkeypatch):
    cancel, sizes = client.cancel, []
    monkeypatch.setattr(client, "cancel", lambda some, **_: sizes.append(len(some)) or cancel(some))
    montecarlo.run_chunks(
        partial(slowly, None),
        1,
        10**6,
        chunk=1,
        fold=lambda _: len(client.futures) > 50,
        executor=client,
    )
    assert (len(sizes), sizes[0] > 40) == (1, True)


def test_a_clients_executor_is_sized_by_its_cluster_as_that_grows(monkeypatch):
    monkeypatch.setattr("fastcore._run.executors._SECONDS_BETWEEN_COUNTS", -1)
    options = LOCAL | {
        "n_workers": 1,
        "threads_per_worker": 37,
        "processes": False,
        "protocol": "tcp://",
    }
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        pool = Pool(client.get_executor(), None)
        assert (pool.size, Pool(client.get_executor(), 5).size) == (37, 5)
        cluster.scale(2)
        client.wait_for_workers(2)
        assert pool.size == 74


def test_parameters_that_start_with_a_function_are_not_run_as_a_task(client):
    """Dask ran them before 2024.11.1, which is therefore the oldest that we allow."""
    folded = []
    task = lambda params, start, stop: params  # noqa: E731
    montecarlo.run_chunks(task, (abs, -1), 1, chunk=1, fold=folded.append, executor=client)
    assert folded == [(abs, -1)]


def test_every_cluster_in_the_docs_keeps_its_dashboard_to_this_machine():
    pages = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    starts = re.findall(r"Client\((?:\)|n_workers.*)|\wCluster\([^)]*|^dask .*", pages, re.M)
    assert len(starts) >= 4
    assert [code for code in starts if not re.search(r"dashboard.address\W+127.0.0.1", code)] == []


def test_a_worker_that_is_killed_changes_nothing(client):
    client.wait_for_workers(2)
    victims = [min(client.run(os.getpid).values())]

    def kill_one(done, total):
        if victims and done > total // 4:
            os.kill(victims.pop(), signal.SIGKILL)

    survived = memory.simulate(8, 2 * 10**8, rng=2, executor=client, progress=kill_one)
    assert (survived, victims) == (memory.simulate(8, 2 * 10**8, rng=2), [])


def test_a_worker_with_another_stream_is_refused(client):
    client.wait_for_workers(2)
    patch = "import fastcore._core.philox as p; p.STREAM = {}"
    client.run(lambda: exec(patch.format(99)))
    try:
        with pytest.raises(ValueError, match="a worker has random stream 99"):
            memory.simulate(8, 100, executor=client)
    finally:
        client.run(lambda: exec(patch.format(1)))


@pytest.mark.parametrize(
    "command", ["memory simulate 8 1e6", "memory match 4 1e4", "shuffle audit naive -n 4"]
)
def test_the_command_line(client, command, capsys):
    arguments = [*command.split(), "--seed", "1"]
    here = cli.main(arguments), capsys.readouterr().out
    assert (
        cli.main([*arguments, "--scheduler", client.scheduler.address]),
        capsys.readouterr().out,
    ) == here
