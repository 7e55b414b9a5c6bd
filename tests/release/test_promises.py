"""What the release's docs show keeps working, and its seeds and files still hold."""

import json
from pathlib import Path

import pytest

from fastcore import cli, decks, planes
from tests.release import interface, seeded, stored

HERE = Path(__file__).parent
NAMES, COMMANDS, SEEDED = (
    json.loads((HERE / f"{name}.json").read_text()) for name in ("names", "commands", "seeded")
)


def accepts_the_same_calls(old, new):
    """Old parameters keep their order, kind and any default, and new ones are optional."""
    new = [parameter[:2] if parameter[:2] in old else parameter for parameter in new]
    positional = [parameter for parameter in old if parameter[1] != "keyword_only"]
    added = [parameter for parameter in new if parameter not in old]
    return (
        new[: len(positional)] == positional
        and all(parameter in new for parameter in old)
        and all(default for _, _, *default in added)
    )


def test_the_comparison_of_signatures_can_fail():
    a, b = ["a", "positional_or_keyword"], ["b", "positional_or_keyword", "1"]
    assert accepts_the_same_calls([a], [a, b])
    assert accepts_the_same_calls([a], [[*a, "None"]])
    for old, new in ([a, b], [a]), ([a, b], [b, a]), ([b], [b, ["c", "keyword_only"]]):
        assert not accepts_the_same_calls(old, new)
    for changed in b[:2], [*b[:2], "2"]:
        assert not accepts_the_same_calls([b], [changed])


def test_public_names_and_their_parameters():
    now = interface.public_names()
    assert [name for name in NAMES if name not in now] == []
    functions = {name: old for name, old in NAMES.items() if old is not None}
    assert [n for n, old in functions.items() if not accepts_the_same_calls(old, now[n])] == []


def test_commands_and_their_flags():
    now = interface.commands()
    for name, old in COMMANDS.items():
        assert now[name]["positional"][: len(old["positional"])] == old["positional"], name
        assert set(old["flags"]) <= set(now[name]["flags"]), name


@pytest.mark.parametrize(
    ("command", "key"),
    [
        (["plane", "check", str(HERE / "files/projective.txt")], "notes"),
        (["deck", "check", str(HERE / "files/numbers.csv")], "notes"),
        (["shuffle", "audit", "naive", "-n", "4", "--samples", "1000"], "items"),
        (["memory", "simulate", "4", "100"], "expected_moves"),
    ],
)
def test_the_json_keys_that_the_manual_names(command, key, capsys):
    cli.main([*command, "--json"])
    assert key in json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("name", SEEDED)
def test_a_seed_gives_the_same_samples(name):
    assert seeded.CALLS[name]() == SEEDED[name]


@pytest.mark.parametrize("suffix", stored.PLANE_SUFFIXES)
@pytest.mark.parametrize("name", stored.PLANES)
def test_plane_files_open(name, suffix):
    read = planes.read_plane(HERE / "files" / f"{name}.{suffix}")
    assert read.lines.tolist() == stored.PLANES[name].lines.tolist()


@pytest.mark.parametrize("suffix", stored.DECK_SUFFIXES)
@pytest.mark.parametrize("name", stored.DECKS)
def test_deck_files_open(name, suffix):
    assert list(decks.read_deck(HERE / "files" / f"{name}.{suffix}")) == list(stored.DECKS[name])
