"""What programs and people print: each form is read as its data, or refused by name."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fastcore import decks, planes, shuffles
from fastcore.errors import FormatError
from tests.tables.test_inputs import CARDS, FAIR, LINES, MATRIX, NAMED, joined

FILE = Path("file")


def in_words(rows, word):
    return "".join(f"{', '.join(map(str, row[:-1]))}{word}{row[-1]}\n" for row in rows)


def boxed(rows):
    header = [f"c{i + 1}" for i in range(len(rows[0]))]
    top, *lines = joined([header, *rows], " │ ", form="│ {row} │").splitlines()
    return "\n".join(["┌────┬────┐", top, "├────┼────┤", *lines, "└────┴────┘"])


def joined_files(rows):
    return "".join("\ufeff" + joined(part, ",") for part in (rows[:5], rows[5:]))


SPELLINGS = {
    "and": lambda rows: in_words(rows, " and "),
    "comma and": lambda rows: in_words(rows, ", and "),
    "ampersand": lambda rows: in_words(rows, " & "),
    "remark": lambda rows: joined(rows, ", ", form="{row} (checked)"),
    "bold label": lambda rows: joined(rows, ", ", form="**Row {i}:** {row}"),
    "wide commas": lambda rows: joined(rows, "\u3001"),
    "box": boxed,
    "files joined": joined_files,
    "thread": lambda rows: joined(rows, ", ", form="12:00:01 [main] INFO dealt [{row}]"),
    "count": lambda rows: joined(rows, ", ", form="(4) [{row}]"),
    "time taken": lambda rows: joined(rows, ", ", form="[{row}] took {i} ms"),
    "assigned": lambda rows: "rows = [\n" + joined(rows, ", ", form="[{row}],  # row {i}") + "]",
    "prompt": lambda rows: f">>> print(rows)\n{rows}\n>>> \n",
    "notebook": lambda rows: f"In [3]: rows\nOut[3]: {rows}",
    "MATLAB": lambda rows: "A = [" + "; ".join(joined(rows, " ").splitlines()) + "];",
    "MATLAB in lines": lambda rows: "A = [\n" + joined(rows, " ", form="{row};") + "];",
    "one line": lambda rows: "; ".join(joined(rows, ",").splitlines()),
    "sets": lambda rows: joined(rows, ", ", form="{{{row}}}"),
    "joined frames": lambda rows: pd.concat(map(pd.DataFrame, [rows[:5], rows[5:]])).to_csv(),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize("is_faulty", [False, True])
def test_every_reader_takes_the_form(spell, is_faulty):
    def save(rows):
        rows = [list(row) for row in rows]
        if is_faulty:
            rows[0][-1] = rows[0][0]
        FILE.write_text(spell(rows), "utf-8")
        return rows

    assert save(LINES) == planes.read_plane(FILE).lines.tolist()
    assert decks.Deck(save(CARDS)) == decks.read_deck(FILE)
    for log in FAIR, NAMED[FAIR]:
        rows = save(log.tolist())
        assert shuffles.audit(FILE, rng=1).tests == shuffles.audit(rows, rng=1).tests
        assert bool(shuffles.audit(FILE, rng=1).flaw) == is_faulty


@pytest.mark.parametrize("name", ["[red]", "(big) cat", "cat (big)", "salt and pepper", "a;b"])
@pytest.mark.parametrize("spell", [repr, json.dumps, lambda rows: "\n".join(map(repr, rows))])
def test_a_quoted_name_is_kept_whole(name, spell):
    cards = [[name if word == "ant" else word for word in card] for card in CARDS]
    FILE.write_text(spell(cards))
    assert decks.read_deck(FILE) == decks.Deck(cards)


@pytest.mark.parametrize("name", ["salt and pepper", "cat (big)"])
def test_a_name_at_the_end_of_some_rows_is_kept_whole(name):
    cards = [sorted((name if w == "ant" else w for w in card), key=name.__eq__) for card in CARDS]
    FILE.write_text(joined(cards, ", "))
    assert decks.read_deck(FILE) == decks.Deck(cards)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (joined(LINES, "\n  - ", form="- - {row}"), "this is YAML"),
        (pd.DataFrame(LINES).to_html(), "this is HTML"),
        (str(pd.DataFrame(LINES).to_dict()), "printed this with its keys"),
        ("[[1]]\n[1] 1 2 3\n\n[[2]]\n[1] 1 4 5\n", "R printed this list"),
        (" [1] 1 2 3\n [4] 4 5\n [1] 5 4 3\n [4] 1 2\n", "R wrapped"),
        ("     [,1] [,2]\n[1,] 1 2\n[2,] 1 4\n     [,3]\n[1,] 3\n[2,] 5\n", "R cut this table"),
        ("  Columns 1 through 2\n1 2\n1 4\n  Column 3\n3\n5\n", "cut into bands"),
        ("\n".join(map(str, [*LINES[:5], [], *LINES[5:]])), "line 6: this list holds nothing"),
    ],
    ids=["YAML", "HTML", "dict", "R list", "R rows", "R bands", "MATLAB bands", "empty list"],
)
@pytest.mark.parametrize("read", [decks.read_deck, planes.read_plane, shuffles.read_log])
def test_a_form_that_would_pass_for_a_faulty_table_is_refused(text, cause, read):
    FILE.write_text(text)
    with pytest.raises(FormatError, match=cause):
        read(FILE)


@pytest.mark.parametrize(
    "spell",
    [
        lambda marks: str(np.array(marks, float)),
        lambda marks: joined([[f"{mark:.18e}" for mark in row] for row in marks], " "),
        lambda marks: joined(np.array(["f", "t"])[marks], ","),
        lambda marks: joined(np.array(["NA", "1"])[marks], ","),
        lambda marks: joined(np.array(["○", "●"])[marks], " "),
        lambda marks: "# Marks\n\n" + joined(marks, " | ", form="| {i} | {row} |"),
    ],
    ids=["printed floats", "savetxt", "t and f", "NA", "circles", "Markdown"],
)
def test_marks(spell):
    FILE.write_text(spell(MATRIX), "utf-8")
    assert np.sort(planes.read_plane(FILE).lines).tolist() == np.sort(LINES).tolist()
    deck = decks.read_deck(FILE)
    assert (len(deck), decks.check(deck).ok) == (13, True)


def test_a_hole_in_a_shuffle_is_not_closed():
    rows = FAIR.tolist()
    rows[40].insert(2, "")
    FILE.write_text(joined(rows, ","))
    with pytest.raises(FormatError, match="line 41: cell 3 is empty"):
        shuffles.audit(FILE)


def test_a_counter_inside_each_list_is_dropped():
    FILE.write_text(joined(FAIR, ", ", form="({i}, {row})"))
    assert shuffles.read_log(FILE).tolist() == FAIR.tolist()


def test_a_column_that_repeats_a_few_items_is_asked_about():
    FILE.write_text(joined([[*row, i % 2] for i, row in enumerate(FAIR.tolist())], ","))
    with pytest.raises(FormatError, match="give --columns 1-6; if an item, give --columns 1-7"):
        shuffles.audit(FILE)
    assert shuffles.audit(FILE, columns="1-6", rng=1).ok
    assert shuffles.audit(FILE, columns="1-7").flaw
