import csv
import io
import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fastcore import memory
from tests.processes import ROOT, start

# The cards of the board of 3 pairs for seed 1, pair by pair, as a person numbers them.
SOLUTION = [str(p + 1) for p in np.argsort(memory.deal(3, 1, rng=1)[0], kind="stable")]
PLAY = ["-m", "fastcore.cli", "memory", "play", "3", "--seed", "1", "--log", "log"]


def logged():
    return json.loads(Path("log").read_text())


def test_a_game_through_a_pipe_with_typos(run, monkeypatch):
    a, b, *rest = SOLUTION
    typed = ["x", "99", "", a, a, b, a, " ".join(rest[:2]), *rest[2:]]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
    out = run("memory play 3 --seed 1 --log log").out
    for line in "'x' is not a card", "already face up", "is gone", "Finished in 3 moves (6 flips)":
        assert line in out
    assert "\x1b" not in out
    assert logged()["flips"] == [int(card) - 1 for card in SOLUTION]


def test_the_end_of_input_keeps_the_game_so_far(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{SOLUTION[0]} {SOLUTION[2]}\n"))
    outcome = run("memory play 3 --seed 1 --players human:[red],human --log log")
    assert (outcome.status, len(logged()["flips"])) == (0, 2)
    assert "[red] turned" in outcome.out
    assert "Player 2, first card" in outcome.out
    assert "Stopped after 1 move" in outcome.out


def test_silence_past_the_time_limit_turns_random_cards():
    with start(*PLAY, "--time-limit", "0.01", "--max-moves", "2", stdin=subprocess.PIPE) as process:
        out = process.stdout.read()
    assert (out.count("Out of time!"), logged()["forced"]) == (4, [0, 1, 2, 3])
    assert "Out of moves" in out


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_game_on_a_terminal(is_interrupted):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, *PLAY, "--pause", "0"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "PYTHONPATH": str(ROOT), "TERM": "xterm", "NO_COLOR": ""},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)

    def until(text):
        screen = b""
        while text not in screen:
            screen += os.read(ours, 4096)
        return screen

    try:
        for card in SOLUTION[: 3 if is_interrupted else 6]:
            until(b" card: ")
            os.write(ours, f"{card}\n".encode())
        if is_interrupted:
            assert b"\x1b[1;97" in until(b" card: ")
            process.send_signal(signal.SIGINT)
        until(b"interrupted" if is_interrupted else b"Finished in 3 moves")
        assert (process.wait(), len(logged()["flips"])) == ((130, 3) if is_interrupted else (0, 6))
    finally:
        process.kill()
        os.close(ours)


def test_watching_shows_the_first_game_of_the_run(run):
    moves = memory.simulate(8, 1, player="forgetful:6", rng=5).mean
    assert f"Finished in {moves:.0f} moves" in run("memory play --watch forgetful:6 --seed 5").out
    endings = [run(f"memory play --watch optimal,optimal --seed {seed}").out for seed in range(12)]
    assert any("Both passed" in out for out in endings)


@pytest.mark.slow
def test_training_on_a_log_gives_a_player_and_a_plot(run):
    pytest.importorskip("torch")
    run("memory simulate 6 999 --player lstm --seed 1 --log log")
    trained = run("memory train log -o w.npz --steps 5 --seed 1 --plot b.png --json").json
    same = memory.train("log", steps=5, rng=1)
    assert trained["loss"] == pytest.approx(same.held_out.loss)
    assert trained["held_out_turns"] == len(same.held_out.lags)
    wins = run("memory match 5 99 --players lstm:w.npz,optimal --seed 1 --json").json["wins"]
    assert tuple(wins) == memory.simulate_match(5, 99, players=[same.player, "optimal"], rng=1).wins
    assert Path("b.png").read_bytes().startswith(b"\x89PNG")


def test_fit_ranks_the_models_and_names_a_player(run):
    run("memory simulate 8 60 --player powerlaw:3 --seed 1 --log log")
    facts, same = run("memory fit log --plot fit.png --json").json, memory.fit("log", "powerlaw")
    best = facts["fits"][0]
    assert (best["player"], *best["interval"]) == (same.player.key, *same.confidence_interval())
    assert (len(facts["fits"]), facts["lstm_loss"]) == (3, memory.recall("log").loss)
    assert Path("fit.png").read_bytes().startswith(b"\x89PNG")
    said = run("memory fit log --model limited").out
    assert "simulated play only" in said
    assert said.endswith(f"--against {memory.fit('log', 'limited').player.key}\n")


def test_the_duel_takes_a_capacity(run):
    facts = run("memory duel 12 --capacity 7 --json").json
    assert facts["values"] == memory.solve_duel(12, capacity=7).value[12, :8].tolist()
    assert facts["moves"]["12"] == "22111111"


def test_results_files_and_plots(run):
    simulated = run("memory simulate 6 999 --player lstm --seed 1 -o a.json --plot a.png")
    assert "simulated players" in simulated.out
    assert memory.load("a.json") == memory.simulate(6, 999, player="lstm", rng=1)
    assert run("memory duel 4 --exact --plot c.png --json").json["lead"] == "-4/35"
    assert run("memory expected 4 --plot d.png").status == 0
    assert len(list(Path().glob("*.png"))) == 3
    cut = run("memory simulate 8 99 --max-moves 9 --plot e.png --json")
    assert (cut.status, cut.json["mean"]) == (0, None)


def test_sweep(run):
    assert (
        run("memory sweep 2..6..2,9 99 --players perfect,limited:2 --seed 1 -o a.csv").status == 0
    )
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert [row["pairs"] for row in rows[::2]] == ["2", "4", "6", "9"]
    assert float(rows[-1]["mean"]) == memory.simulate(9, 99, player="limited:2", rng=1).mean


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("play --against Ann", "human:Ann"),
        ("play --watch optimal", "two players"),
        ("play --watch perfect --against perfect", "only one"),
        ("play --difficulty hard --against optimal", "no decoys"),
        ("play --watch human", "computer players"),
        ("play 999", "limit"),
        ("play --time-limit -1", "--time-limit"),
        ("sweep 9..2", "rising"),
        ("sweep 1..1e18", "limit"),
        ("simulate --player lstm:absent.npz", "absent.npz"),
        ("fit", "at least one log"),
        ("train absent -o w.npz", "absent"),
    ],
)
def test_bad_input(run, command, cause):
    outcome = run(f"memory {command}")
    assert (outcome.status, cause in outcome.err) == (2, True)


def test_expected_takes_a_player_or_decoys(run):
    limited = run("memory expected 8 --player limited:4 --plot a.png --json").json
    assert (limited["player"], round(limited["moves"], 5)) == ("limited:4", 14.35109)
    assert run("memory expected 1 --decoys 1 --exact --plot b.png --json").json["fraction"] == "5/3"
    assert len(list(Path().glob("*.png"))) == 2
    assert "exactly 64 moves" in run("memory expected 8 --player memoryless --exact").out
    assert "drop --exact" in run("memory expected 8 --player forgetful:6 --exact").err
    assert "use simulate" in run("memory expected 8 --player lstm").err


def test_a_fraction_may_be_longer_than_python_prints(run):
    printed = run("memory expected 14 --player forgetful:0.03125 --exact --json").json
    assert len(printed["fraction"]) > 2 * 4300


def test_simulate_shows_the_players_exact_mean_where_there_is_one(run):
    command = "memory simulate 8 99 --player limited:4"
    assert "14.3511 moves (28.7022 flips) for this player" in run(command).out
    printed = run(f"{command} --json").json
    assert printed["player_expected_moves"] == memory.expected_moves(8, player="limited:4")
    assert printed["expected_moves"] == memory.expected_moves(8)
    assert run(f"{command} --decoys 2 --json").json["player_expected_moves"] is None
    decoys = run("memory simulate 8 99 --decoys 2 --json").json
    assert decoys["player_expected_moves"] == memory.expected_moves(8, decoys=2)
    assert "expected_moves" not in decoys
