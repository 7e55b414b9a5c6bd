import json
from pathlib import Path

import numpy as np
import pytest

from fastcore import memory
from fastcore.errors import FormatError
from fastcore.memory._learning.sequences import sequences_of
from fastcore.memory._learning.train import weights_of
from fastcore.memory._learning.turns import read_turns
from fastcore.memory._players import lstm_model
from fastcore.memory._players.lstm_model import DEFAULT_WEIGHTS, Weights, new_cells, read_sequences
from tests.naive import memory as naive
from tests.processes import python

SAMPLES = Path(__file__).parent.parent / "samples"
GAME = {
    "format": "fastcore-game",
    "version": 1,
    "board": [0, 1, 0, 1, 2, 2],
    "players": ["human", "perfect"],
}


@pytest.fixture
def torch():
    torch = pytest.importorskip("torch")
    torch.set_num_threads(1)
    return torch


@pytest.mark.usefixtures("torch")
@pytest.mark.parametrize("player", [memory.Forgetful(6), memory.PowerLaw(3)], ids=str)
@pytest.mark.slow
def test_training_recovers_what_the_player_really_remembered(player):
    memory.simulate(8, 2500, player=player, log="train", rng=1)
    trained = memory.train("train", rng=1)
    assert trained.held_out.loss < trained.held_out.constant_loss
    assert trained.held_out.loss <= 1.01 * trained.held_out.table_loss

    found = memory.recall(
        memory.transcripts(8, 20_000, players=player, rng=2), model=trained.player
    )
    for lag, survival in enumerate(player.curve(8), 1):
        assert abs(found.predicted[found.lags == lag].mean() - found.table[lag]) < 0.05
        assert found.table[lag] > survival


@pytest.mark.parametrize("hidden", [1, 8])
def test_the_kernel_agrees_with_pytorch(torch, hidden):
    torch.manual_seed(hidden)
    cell, readout = torch.nn.LSTM(2, hidden, batch_first=True), torch.nn.Linear(hidden, 1)
    inputs = np.random.default_rng(1).random((5, 200, 2)) < 0.3
    expected = readout(cell(torch.tensor(inputs).float())[0]).sigmoid().detach().numpy().ravel()
    weights, out = Weights(*weights_of(cell, readout), ""), np.empty(1000)
    read_sequences(new_cells(weights, 1), inputs.reshape(-1, 2), np.arange(0, 1001, 200), out)
    np.testing.assert_allclose(out, expected, atol=1e-5)


@pytest.mark.parametrize("tree_bytes", [2**10, 2**13, 2**23], ids=["tiny", "fills up", "roomy"])
@pytest.mark.parametrize(("hidden", "scale"), [(1, 1), (7, 1), (8, 1), (9, 1), (64, 0.1), (3, 999)])
def test_the_kernel_agrees_with_the_equations(hidden, scale, tree_bytes, monkeypatch):
    monkeypatch.setattr(lstm_model, "_TREE_BYTES", tree_bytes)
    rng = np.random.default_rng(hidden)
    # Multiples of 1/64, so that sums of them are exact in float32 too.
    gates = (rng.normal(0, 64 * scale, (4, hidden, hidden + 3)).round() / 64).astype("f4")
    readout, inputs = rng.normal(size=hidden + 1).astype("f4"), rng.random((100, 8, 2)) < 0.3
    cells = [naive.Cell(gates, readout) for _ in inputs]
    expected = [cell.read(*bits) for cell, row in zip(cells, inputs, strict=True) for bits in row]
    ours, out = new_cells(Weights(gates, readout, ""), 1), np.empty(800)
    read_sequences(ours, inputs.reshape(-1, 2), np.arange(0, 801, 8), out)
    np.testing.assert_allclose(out, expected, atol=1e-9, rtol=0)


def test_the_mean_is_that_of_the_first_release():
    """That gave this for 10**6 games from another seed. A slightly keener model is told apart."""
    mean, error, weights = 14.0015, 0.0013, memory.Lstm().weights
    keener = weights._replace(readout=weights.readout + np.eye(9, dtype="f4")[8] / 10)
    runs = memory.sweep([8], 10**5, players=["lstm", memory.Lstm(keener)], rng=1)
    ours, planted = (abs(run.mean - mean) / np.hypot(run.standard_error, error) for run in runs)
    assert ours < 4 < planted


@pytest.mark.parametrize(("bias", "like"), [(-50, 64), (50, 558242 / 45045)])
def test_an_lstm_that_never_or_always_recalls_is_a_known_player(bias, like):
    player = memory.Lstm(Weights(np.zeros((4, 1, 4), "f4"), np.array([0, bias], "f4"), ""))
    result = memory.simulate(8, 10_000, player=player, rng=1)
    assert abs(result.mean - like) < 4 * result.standard_error


def test_the_default_plays_without_pytorch():
    code = """
import sys
from fastcore import memory
print(memory.simulate(8, 999, player="lstm").mean, "torch" in sys.modules)
"""
    mean, imported = python(code).split()
    assert (13 < float(mean) < 40, imported) == (True, "False")


def test_turns_of_a_game_worked_by_hand():
    Path("log").write_text(
        json.dumps({**GAME, "flips": [0, 1, 4, 3, 2, 4, 2, 0, 5, 4], "forced": [9]})
    )
    person, other = read_turns("logs", "log", None), read_turns("logs", "log", "perfect")
    (row,) = person.searches()
    assert (person.lag[row], person.matched[row], person.luck(row)) == (2, False, 0.2)
    (row,), sequences = other.searches(), sequences_of(other)
    assert (other.lag[row], other.matched[row], sequences.rows.tolist()) == (3, True, [row])
    (step,) = sequences.steps
    assert sequences.inputs[step - 2 : step + 1].tolist() == [[1, 0], [0, 0], [0, 0]]


def test_logs_grow_and_another_file_is_left_alone():
    for seed in 1, 2:
        memory.simulate(4, 10, player="limited:2", log="log", rng=seed)
    assert len(Path("log").read_text().splitlines()) == 20
    Path("log").write_text(Path("log").read_text()[:-9])
    with pytest.raises(FormatError, match="cut short"):
        memory.simulate(4, 10, log="log")
    Path("notes").write_text("mine")
    with pytest.raises(FormatError, match="notes, line 1"):
        memory.simulate(4, 10, log="notes")
    assert Path("notes").read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer"),
        ({"format": "other"}, "not a logged game"),
        ({"flips": [0, 0]}, "flip 2 turns position 0"),
        ({"flips": [0, 2, 2]}, "flip 3"),
        ({"forced": [2]}, "forced"),
        ({"flips": [6]}, "flip 1"),
        ({"flips": "0 1"}, "flips must be a list of integers"),
        ({"board": [0, 0, 0]}, "more than two"),
    ],
)
def test_a_malformed_log_names_the_line_and_cause(change, message):
    good = {**GAME, "flips": [0, 1]}
    Path("log").write_text(f"{json.dumps(good)}\n{json.dumps(good | change)}\n")
    with pytest.raises(FormatError, match=f"log, line 2: .*{message}"):
        memory.train("log")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 9}, "newer"),
        ({"format": "other"}, "not a file of weights"),
        ({"readout": np.zeros(3, "f4")}, "do not fit"),
        ({"gates": np.full((4, 8, 11), np.nan, "f4")}, "finite"),
        ({"gates": np.array([{}])}, "not a readable"),
    ],
)
def test_malformed_weights_name_the_cause(change, message):
    np.savez("bad.npz", **dict(np.load(DEFAULT_WEIGHTS)) | change)
    with pytest.raises(FormatError, match=message):
        memory.Lstm("bad.npz")


def test_the_stored_samples_open():
    found = memory.recall(SAMPLES / "games-v1.jsonl", model=memory.Lstm(SAMPLES / "weights-v1.npz"))
    assert (len(found.lags), round(found.loss, 4)) == (66, 0.31)
