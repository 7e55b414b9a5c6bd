"""Files that are easy to misread: each gives its answer, or asks for the option that does."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from fastcore import cli, decks, planes, shuffles

INPUTS = Path(__file__).parent.parent / "samples" / "inputs"
ANSWERS = {entry["file"]: entry for entry in json.loads((INPUTS / "answers.json").read_text())}

ADVICE = {
    "deck_bar_then_remarks.txt": "--columns 4-6",
    "deck_digits_joined.txt": "--separator ''",
    "deck_first_card_foreign.csv": "--rows 1-",
    "deck_legend_then_cards.txt": "--sheet 2",
    "deck_two_tables.json": "--sheet deck",
    "hands_long_two_kinds.json": "--rows 1-2400",
    "hands_sorted_then_bonus.txt": "--unordered",
    "hands_total_row.csv": "--rows 2-151",
    "log_constant_number_last.csv": "--columns 1-6",
    "log_first_id_stuck.csv": "--columns 1-8",
    "log_logger_prefix.txt": "--columns 4-8",
    "log_stuck_ace.txt": "--columns 1-10",
    "log_two_letter_cards_joined.txt": "--items AS,JC,KH,QD,TS",
    "log_two_shuffle_columns.csv": "--columns 1",
    "log_undefined_last.csv": "--columns 1-7",
    "names_title.txt": "--rows 3-",
}
"""The options that a question must offer, and that give the answer."""
REFUSED = {
    "deck_formulas_not_calculated.xlsx": "was never calculated; open and save",
    "plane_fraction.mtx": "has 1.5 for point",
}
"""What an error must say, where only an edit will do."""
NOTES = {
    "log_one_label_other_case.csv": "merged .* into ",
    "log_riffled_card_names.txt": "alphabetical .* --items",
    "log_run_column_in_middle.csv": "dropped column 'run'",
    "log_columns_sorted_as_text.csv": "in the order pos1, pos2, ",
    "names_cp1251.txt": "took the encoding to be cp1251",
    "names_title.txt": "",
}


def answer(capsys, command, file, advice=None):
    """Run a command, follow any advice, and return what it finds."""
    arguments = [*command.split(), str(file), "--json"]
    if advice:
        assert cli.main(arguments) == 2
        assert re.search(rf"give {re.escape(advice)}(;|$| \()", capsys.readouterr().err)
        arguments += shlex.split(advice)
    status = cli.main(arguments)
    printed = capsys.readouterr()
    assert status in (0, 1), printed.err
    found = {"ok": True, "notes": [printed.err]} | json.loads(printed.out)
    assert found["ok"] == (status == 0)
    return found | {"symbols": len(found.get("symbol_counts", ()))}


@pytest.mark.parametrize("name", sorted(ANSWERS.keys() - REFUSED))
def test_each_input(name, capsys):
    entry = ANSWERS[name]
    assert entry["may_ask"] or name not in ADVICE
    found = answer(capsys, entry["command"], INPUTS / name, ADVICE.get(name))
    assert {key: found[key] for key in entry["answer"]} == entry["answer"]
    assert re.search(NOTES.get(name, "read as"), "; ".join(found["notes"]))


@pytest.mark.parametrize("name", REFUSED)
def test_each_input_that_needs_an_edit(name, capsys):
    assert ANSWERS[name]["may_ask"]
    assert cli.main([*ANSWERS[name]["command"].split(), str(INPUTS / name)]) == 2
    assert REFUSED[name] in capsys.readouterr().err


def test_a_gap_record_is_a_deck_too():
    deck = decks.read_deck(INPUTS / "plane_gap_record.txt")
    assert (len(deck), decks.check(deck).ok) == (7, True)


def joined(rows, separator, head="", form="{row}"):
    lines = (
        form.format(*row, i=i, row=separator.join(map(str, row))) for i, row in enumerate(rows, 1)
    )
    return head + "\n".join(lines) + "\n"


WORDS = [
    "ant",
    "bee",
    "cow",
    "dog",
    "elk",
    "fox",
    "gnu",
    "hen",
    "ibis",
    "jay",
    "kid",
    "lynx",
    "mole",
]
LINES = planes.projective_plane(3).lines.tolist()
CARDS = [[WORDS[point] for point in line] for line in LINES]
FANO = (planes.projective_plane(2).lines + 1).tolist()
ORDINALS = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
]
BROKEN = [[f'"{word}\r\nbig, or not"' if word < "d" else word for word in card] for card in CARDS]

DECKS = {
    "card number last": (joined(CARDS, ";", "s4;s2;s1;s3;No.\n", "{row};{i}"), None),
    "card number inside": (joined(CARDS, "", "a,b,id,c,d\n", "{0},{1},{i},{2},{3}"), None),
    "dashes": (joined(CARDS, " \N{EN DASH} "), None),
    "line breaks": (joined(BROKEN, ","), None),
    "tight dashes": (joined(CARDS, "-"), None),
    "letters joined": (
        joined([[word[0] for word in card] for card in CARDS], ""),
        "--separator ''",
    ),
    "word labels": (
        joined([[o, *line] for o, line in zip(ORDINALS, LINES, strict=True)], ","),
        None,
    ),
    "cards then legend": (
        joined(LINES, " ") + "\n" + joined(list(enumerate(WORDS)), ": "),
        "--sheet 1",
    ),
    "two tables": (json.dumps({"old": FANO, "new": CARDS}), "--sheet new"),
}


@pytest.mark.parametrize("kind", DECKS)
def test_other_decks_of_each_kind(kind, capsys):
    text, advice = DECKS[kind]
    Path("deck").write_bytes(text.encode())
    found = answer(capsys, "deck check", "deck", advice)
    assert (found["ok"], found["cards"], found["symbols"]) == (True, 13, 13)


FAIR, OTHER = (shuffles.permutations(6, 300, rng=seed) for seed in (1, 2))
BIASED = shuffles.permutations(6, 300, method="sattolo", rng=3)
NAMED = np.array(["As", "Kd", "Qh", "Jc", "Ts", "9d"])
TWELVE = shuffles.permutations(12, 300, method="sattolo", rng=4)
AS_TEXT = sorted(range(12), key=str)


def cells(*tables):
    return [[" ".join(map(str, row)) for row in rows] for rows in zip(*tables, strict=True)]


def after(before, permutations):
    return np.take_along_axis(before, permutations, axis=1)


LOGS = {
    "alternating labels": (
        "".join(f"{'ABC'[i % 3]} table: {' '.join(row)}\n" for i, row in enumerate(NAMED[FAIR])),
        None,
        NAMED[FAIR],
    ),
    "dashes": (joined(NAMED[FAIR], " -> "), None, NAMED[FAIR]),
    "columns sorted as text": (
        joined(TWELVE[:, AS_TEXT], "\t", "\t".join(f"place {i}" for i in AS_TEXT) + "\n"),
        None,
        TWELVE,
    ),
    "run column in the middle": (joined(FAIR, "", "", "{0},{1},{2},{i},{3},{4},{5}"), None, FAIR),
    "logger prefix": (
        joined(NAMED[FAIR], " ", form="2026-01-02 10:00:00.{i:03} DEBUG shuffled {row}"),
        "--columns 5-10",
        NAMED[FAIR],
    ),
    "python's logger": (
        joined(FAIR, " ", form="2026-01-02 10:00:00 - deck - INFO - {row}"),
        None,
        FAIR,
    ),
    "before and after in rows": (
        joined(cells(OTHER, after(OTHER, BIASED)), "", form="input {i}: {0}\noutput {i}: {1}"),
        None,
        BIASED,
    ),
    "two shuffles": (
        joined(np.hstack([FAIR, BIASED]), ",", "a1,a2,a3,a4,a5,a6,b1,b2,b3,b4,b5,b6\n"),
        "--columns 7-12",
        BIASED,
    ),
    "before and after in columns": (
        joined(
            cells(NAMED[after(OTHER, FAIR)], NAMED[OTHER]), ";", "n;After;Before\n", "{i};{row}"
        ),
        None,
        FAIR,
    ),
    "before and after in JSON": (
        "\n".join(
            json.dumps({"x": x.tolist(), "y": y.tolist()})
            for x, y in zip(OTHER, after(OTHER, BIASED), strict=True)
        ),
        "--columns 1,2",
        BIASED,
    ),
    "a hole first": (
        joined(FAIR, " ", form="None {row}"),
        "--columns 1-7",
        np.array([["None", *map(str, row)] for row in FAIR]),
    ),
    "a constant first": (joined(FAIR, ";", form="2026;{row}"), "--columns 2-7", FAIR),
}


@pytest.mark.parametrize("kind", LOGS)
def test_other_logs_of_each_kind(kind, capsys):
    text, advice, rows = LOGS[kind]
    Path("log").write_text(text)
    found, expected = answer(capsys, "shuffle audit", "log", advice), shuffles.audit(rows)
    assert (found["reason"], found["samples"]) == (expected.reason, 300)
    assert found["pvalue"] == expected.pvalue


def test_a_pass_says_which_first_order_it_assumed():
    order = [f"{suit}{rank}" for rank in range(13, 0, -1) for suit in "SHDC"]
    rows = np.array(order)[shuffles.permutations(52, 150, method="riffle:7", rng=1)]
    Path("log").write_text(joined(rows, ","))
    assumed, told = shuffles.audit(Path("log")), shuffles.audit(Path("log"), items=order)
    assert re.search(r"alphabetical \(C1, C10, .*--items", assumed.notes[-1])
    assert (assumed.ok, told.ok, told.notes) == (True, False, ("read as text separated by commas",))


MATRIX = planes.projective_plane(3).incidence().toarray()
BY_POINT = [np.flatnonzero(column) + 1 for column in MATRIX.T]
PLANES = {
    "alist": joined([[13, 13], [5, 5], [4] * 13, [4] * 13], " ")
    + joined([*BY_POINT, *(np.array(LINES) + 1)], "\t", form="{row}\t0"),
    "bit rows": joined(MATRIX, "", "# order 3\n", "L{i} {row}"),
    "crosses": joined(np.array([".", "X"])[MATRIX], " "),
    "line number last": joined(LINES, " ", form="{row} {i}"),
    "line number inside": joined(LINES, "", "a;b;block;c;d\n", "{0};{1};{i};{2};{3}"),
    "named points": joined(CARDS, ", ", form="{i}) {row}"),
    "gap record": f"d := rec( isBlockDesign := true, v := 13,\n blocks := {LINES}, r := 4 );",
}


@pytest.mark.parametrize("kind", PLANES)
def test_other_planes_of_each_kind(kind):
    Path("plane").write_text(PLANES[kind])
    plane = planes.read_plane("plane")
    order = np.argsort(sorted(range(13), key=lambda i: (len(WORDS[i]), WORDS[i])))
    expected = order[np.array(LINES)] if kind == "named points" else LINES
    assert np.sort(plane.lines).tolist() == np.sort(expected).tolist()


@pytest.mark.parametrize("folder", ["planes", "classified"])
def test_other_peoples_planes_need_no_options(shared, folder, capsys):
    files = sorted(map(str, (shared / folder).iterdir()))
    assert cli.main(["plane", "check", *files, "--json"]) == 0
    assert [found["file"] for found in json.loads(capsys.readouterr().out)["files"]] == files
