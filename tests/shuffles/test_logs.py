import io
import json
from pathlib import Path

import numpy as np
import pytest

from fastcore import shuffles
from fastcore.errors import FormatError

ROWS = shuffles.permutations(30, 450, rng=1)
CARDS = np.array([rank + suit for suit in "SHD" for rank in "A23456789T"])[ROWS]
LOG = Path("log")


def lines(form, rows=ROWS, separator=",", header=""):
    body = (
        form.format(i=i, row=separator.join(map(str, r)), list=r.tolist(), array=r)
        for i, r in enumerate(rows)
    )
    return header + "\n".join(body) + "\n"


def numbered(prefix, first=0):
    return ",".join(f"{prefix}{i + first}" for i in range(30))


FORMS = {
    "plain": {"form": "{row}"},
    "spaces": {"form": "  {row} ", "separator": " "},
    "trailing separator": {"form": "{row};", "separator": ";"},
    "header": {"form": "{row}", "header": numbered("place ", 1) + "\n"},
    "titles": {"form": "{row}", "header": "# seed 5\nShuffles of 30 items\n\n"},
    "index": {"form": "{i}\t{row}", "separator": "\t"},
    "pandas": {"form": "{i},{row}", "header": f",{numbered('')}\n"},
    "pandas without index": {"form": "{row}", "header": numbered("") + "\n"},
    "more columns": {
        "form": "2024-01-01,{i},{row},ok",
        "header": f"day,run,{numbered('p')},state\n",
    },
    "labels": {"form": "shuffle {i}: {row}", "separator": " "},
    "logger": {"form": "12:00:00 INFO shuffle: {row}", "separator": " "},
    "dashes": {"form": "{row}", "separator": "-"},
    "typed": {"form": "Uint8Array(30) {list}"},
    "labels and commas": {"form": "shuffle {i}: {row}", "separator": ", "},
    "one cell": {"form": "{i},{row}", "separator": " ", "header": "run,deck\n"},
    "lists": {"form": "{list}"},
    "logged lists": {"form": "12:00:00 INFO deal {i} = {list}"},
    "quoted lists": {"form": '{i},"{list}"', "header": "run,deck\n"},
    "arrays": {"form": "{array}"},
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rows", [ROWS, ROWS + 1, CARDS], ids=["from 0", "from 1", "cards"])
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), pytest.param("utf-16", "\r\n", marks=pytest.mark.slow)],
)
def test_ways_of_saving(form, rows, encoding, newline):
    LOG.write_text(lines(rows=rows, **FORMS[form]), encoding, newline=newline)
    read = shuffles.read_log(LOG)
    assert (read.dtype.kind, read.tolist()) == (rows.dtype.kind, rows.tolist())
    assert shuffles.audit(LOG, rng=1) == shuffles.audit(rows, rng=1)


@pytest.mark.parametrize(
    "save",
    [
        lambda: LOG.write_text(json.dumps(ROWS.tolist())),
        lambda: LOG.write_text("\n".join(json.dumps({"run": 1, "deck": r}) for r in ROWS.tolist())),
        lambda: np.savetxt(LOG, ROWS),
        lambda: LOG.write_text(lines("{row}", header=numbered("p") + "\n") + numbered("p")),
        *(
            lambda array=array: (np.save("a.npy", array), Path("a.npy").rename(LOG))
            for array in (ROWS, np.asfortranarray(ROWS, ">i2"), ROWS * 1.0)
        ),
    ],
)
def test_other_formats(save):
    save()
    assert shuffles.read_log(LOG).tolist() == ROWS.tolist()
    assert shuffles.audit(io.BytesIO(LOG.read_bytes()), rng=1) == shuffles.audit(ROWS, rng=1)


def test_letters_with_no_separator():
    letters = np.array(list("ABCD"))[shuffles.permutations(4, 300, rng=1)]
    LOG.write_text(lines("{row}", letters, ""))
    assert (shuffles.read_log(LOG) == letters).all()


@pytest.mark.parametrize("place", [0, -1])
@pytest.mark.parametrize("labels", [np.arange(31), np.array([f"c{i}" for i in range(31)])])
def test_an_item_that_never_moves_is_a_bias_and_not_another_column(place, labels):
    rows = np.insert(ROWS + (place == 0), 30 * -place, 30 * -place, axis=1)
    LOG.write_text(lines("{row}", labels[rows]))
    result = shuffles.audit(LOG)
    assert (result.n, result.ok) == (31, False)


@pytest.mark.parametrize("line", [1, 300, 30_000])
@pytest.mark.parametrize(
    ("damage", "outcome"),
    [
        (lambda row: row[:-1], "loses item"),
        (lambda row: [row[1], *row[1:]], "duplicates item"),
        (lambda row: ["NaN", *row[1:]], "'NaN' is not a whole number"),
        (lambda row: ["1" * 30, *row[1:]], "is not a whole number"),
    ],
)
def test_a_damaged_row_is_named_by_its_line_in_any_block(line, damage, outcome):
    rows = shuffles.permutations(30, 30_005, rng=2).tolist()
    rows[line - 1] = damage(rows[line - 1])
    LOG.write_text("\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows))
    try:
        message = shuffles.audit(LOG).reason.replace(",", "")
    except FormatError as error:
        message = str(error)
    assert f"line {line + 1}" in message
    assert outcome in message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("1\n2\n3\n", "a shuffle needs two items"),
        ((lines("{row}", CARDS) + "Done in 3 s\n") * 2, "line 451: 'Done in 3 s' is not a shuffle"),
        (lines("{row}") + "1,2\n", "line 451: a row has 2 items, not 30"),
        (str(shuffles.permutations(30, 450, rng=1)), "shortened"),
        ("[1, null, 0]\n[0, 1, null]\n", "null"),
        ("1,,0,2\n2,0,,1\n" * 9, "is empty"),
        (lines("{list}")[:-9], "line 450"),
    ],
    ids=lambda _: "",
)
def test_faults_name_the_line(text, message):
    LOG.write_text(text)
    with pytest.raises(FormatError, match=message):
        shuffles.read_log(LOG)


@pytest.mark.parametrize("form", ["{row}", "{list}"])
def test_an_extra_item_on_each_row_is_not_another_column(form):
    LOG.write_text(lines(form, np.column_stack([ROWS, ROWS[:, 3]])))
    assert "duplicates" in shuffles.audit(LOG, items=range(30)).reason


def test_items_tell_a_constant_word_from_an_item():
    LOG.write_text(lines("deal {row}", CARDS[1:], " "))
    assert shuffles.audit(LOG, items=CARDS[0], rng=1)
