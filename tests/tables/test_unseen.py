"""What nobody sees in a file changes no verdict, or is noted."""

import json
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from fastcore import decks, planes, shuffles
from tests.tables.test_inputs import CARDS, LINES, joined

FILE = Path("file")
NAMES = ["Zoë", "René", "Åsa", "Björn", "Chloé", "Max"]
ORDERS = np.random.default_rng(1).permuted(np.tile(np.arange(6), (9000, 1)), axis=1)
ROWS = np.array(NAMES)[ORDERS].tolist()


def apart(labels):
    return [unicodedata.normalize("NFD", label) for label in labels]


def save(rows, form):
    if form == "json":
        text = json.dumps(rows)
    elif form == "one cell":
        text = joined(rows, " ", form='{i},"{row}"')
    else:
        text = joined(rows, ",")
    FILE.write_text(text, encoding="utf-8")


@pytest.mark.parametrize("form", ["csv", "json", "one cell"])
@pytest.mark.parametrize("items", [NAMES, apart(NAMES)])
@pytest.mark.parametrize("changed", [range(0), range(9000), range(1, 9000, 2), range(8500, 9000)])
@pytest.mark.slow
def test_a_log_is_audited_however_its_accents_are_stored(changed, items, form):
    save([apart(row) if i in changed else row for i, row in enumerate(ROWS)], form)
    found = shuffles.audit(FILE, items=items, rng=1)
    assert found.ok
    assert found.tests == shuffles.audit(ORDERS, rng=1).tests


@pytest.mark.parametrize("form", ["csv", "json", "one cell"])
@pytest.mark.parametrize("every", [2, 8500])
def test_a_log_keeps_the_first_spelling(every, form):
    save([row if i % every == every - 1 else apart(row) for i, row in enumerate(ROWS)], form)
    assert shuffles.read_log(FILE).tolist() == list(map(apart, ROWS))


@pytest.mark.parametrize("separator", [None, ""])
def test_an_accent_is_no_letter_of_a_word(separator):
    rows = np.array(list("aéiöuñ"))[ORDERS].tolist()
    FILE.write_text(joined(map(apart, rows), ""), encoding="utf-8")
    assert shuffles.read_log(FILE, separator=separator).tolist() == rows


def test_an_item_in_both_spellings_is_a_duplicate():
    save([*ROWS, [*NAMES[:5], *apart(NAMES[:1])]], "csv")
    assert "loses item 'Max' and duplicates item 'Zoë'" in shuffles.audit(FILE, rng=1).flaw


def test_items_that_differ_only_in_spelling_stay_apart():
    items = [*NAMES[:3], *apart(NAMES[:3])]
    save(np.array(items)[ORDERS].tolist(), "csv")
    assert shuffles.audit(FILE, items=items, rng=1).tests == shuffles.audit(ORDERS, rng=1).tests


def test_rows_in_memory_are_compared_exactly_and_the_cause_is_named():
    assert "normalize all to NFC" in shuffles.audit(ROWS, items=apart(NAMES), rng=1).flaw
    assert "NFC" not in shuffles.audit(ROWS, items=[*NAMES[:5], "Zoe"], rng=1).flaw


def test_a_plane_is_the_same_however_its_accents_are_stored():
    rows = [[f"{letter}é" for letter in np.array(list("abcdefghijklm"))[line]] for line in LINES]
    save([apart(row) if i % 2 else row for i, row in enumerate(rows)], "csv")
    assert np.sort(planes.read_plane(FILE).lines).tolist() == np.sort(LINES).tolist()


@pytest.mark.parametrize("at", [0, 3, 8500])
@pytest.mark.parametrize("as_lines", [False, True])
@pytest.mark.parametrize("as_records", [False, True])
def test_null_entries_of_a_log_are_noted_once(as_records, as_lines, at):
    entries = [dict(zip("abcdef", row, strict=True)) if as_records else row for row in ROWS]
    entries[at] = entries[at + 9] = dict.fromkeys("abcdef") if as_records else None
    FILE.write_text("\n".join(map(json.dumps, entries)) if as_lines else json.dumps(entries))
    found = shuffles.audit(FILE, items=NAMES, rng=1)
    assert found.samples == len(ROWS) - 2
    assert found.notes[1:] == (f"skipped each entry that holds no value, from line {at + 1} on",)


@pytest.mark.parametrize(("read", "rows"), [(decks.read_deck, CARDS), (planes.read_plane, LINES)])
def test_null_entries_of_decks_and_planes_are_noted(read, rows):
    FILE.write_text(json.dumps([*np.array(rows).tolist(), None]))
    assert "skipped each entry that holds no value, from line 14 on" in read(FILE).notes
