"""Tables with one value on each line, as databases and tidy data have them."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fastcore import decks, planes, shuffles
from fastcore.errors import FormatError
from tests.tables.test_inputs import CARDS, FAIR, LINES, NAMED

FILE = Path("file")


def tidy(rows):
    cells = [(i, j, cell) for i, row in enumerate(rows, 1) for j, cell in enumerate(row, 1)]
    return pd.DataFrame(cells, columns=["run", "place", "item"])


SPELLINGS = {
    "stacked": lambda rows: pd.DataFrame(rows).stack().to_csv(),
    "headed": lambda rows: tidy(rows).to_csv(index=False),
    "indexed": lambda rows: tidy(rows).to_csv(),
    "bare": lambda rows: tidy(rows).to_csv(index=False, header=False),
    "no places": lambda rows: tidy(rows)[["run", "item"]].to_csv(index=False),
    "item first": lambda rows: tidy(rows)[["item", "place", "run"]].to_csv(index=False),
    "with a note": lambda rows: tidy(rows).assign(table="north").to_csv(index=False),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_every_reader_gathers_the_rows(spell):
    for rows in FAIR, NAMED[FAIR]:
        FILE.write_text(spell(rows))
        assert shuffles.read_log(FILE).tolist() == rows.tolist()
    assert any(note.startswith("gathered column") for note in shuffles.audit(FILE).notes)
    FILE.write_text(spell(LINES))
    assert planes.read_plane(FILE).lines.tolist() == LINES
    FILE.write_text(spell(CARDS))
    assert decks.read_deck(FILE) == decks.Deck(CARDS)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_shuffle_may_lie_across_two_blocks(pack):
    rows = shuffles.permutations(7, 30_000, rng=1)
    FILE.write_bytes(pack(SPELLINGS["headed"](rows).encode()))
    assert np.array_equal(shuffles.read_log(FILE), rows)


@pytest.mark.parametrize("at", [0, 7, 1000, -1])
def test_a_lost_line_is_a_lost_item(at):
    table = tidy(FAIR)
    table.drop(table.index[at]).to_csv(FILE, index=False)
    assert "loses item" in shuffles.audit(FILE, items=range(6)).reason


@pytest.mark.parametrize("n", [2, 150, 199, 200, 1000, 2**13, 2**13 + 100])
def test_shuffles_of_any_length(n):
    rows = shuffles.permutations(n, 3 if n > 2 else 300, rng=1)
    tidy(rows).to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE), rows)


@pytest.mark.parametrize(
    "rows",
    [np.tile(np.arange(6), (200, 1)), np.random.default_rng(1).integers(0, 6, (200, 6))],
    ids=["never shuffled", "drawn with replacement"],
)
def test_broken_shuffles_are_gathered_too(rows):
    tidy(rows).to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE), rows)


def test_lines_are_put_in_the_order_of_their_places():
    tidy(FAIR).sort_values(["run", "item"]).to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE), FAIR)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("100,6,0", "line 596: two lines of this key have the same place"),
        ("100,7,0,4", "line 602: it has 4 cells, not 3"),
        ("100,7", "line 602: it has 2 cells, not 3"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    lines = SPELLINGS["headed"](FAIR).splitlines()
    FILE.write_text("\n".join([*lines[:601], line, *lines[601:]]))
    with pytest.raises(FormatError, match=cause):
        shuffles.read_log(FILE)


def test_a_key_that_never_ends_is_refused():
    FILE.write_text(SPELLINGS["no places"](FAIR) + "301,1\n" * 20_000)
    with pytest.raises(FormatError, match="line 1802: a row has 20,000 items, not 6"):
        shuffles.read_log(FILE)


def test_a_footer_is_noted():
    FILE.write_text(tidy(FAIR).to_csv(index=False, sep="|") + "(1800 rows)\n")
    assert "skipped line 1802 ('(1800 rows)') as a footer" in shuffles.audit(FILE).notes


def test_long_epochs_are_told_by_their_key_or_asked_about():
    table = tidy(shuffles.permutations(10_000, 3, rng=1))
    table.drop(15_000).to_csv(FILE, index=False)
    assert shuffles.audit(FILE).reason.startswith("shuffle 2, on line 10,002, loses item")
    table["item"].to_csv(FILE, index=False)
    with pytest.raises(FormatError, match="seems to hold 3 epochs"):
        shuffles.audit(FILE)
    table.assign(rank=0).to_csv(FILE, index=False)
    assert shuffles.audit(FILE).samples == shuffles.audit(FILE, columns="run,item").samples == 3


def melted(rows):
    pd.DataFrame(rows).reset_index().melt("index").to_csv(FILE, index=False)
    return FILE


def test_a_melted_table_is_turned_back():
    assert decks.read_deck(melted(CARDS)) == decks.Deck(CARDS)
    assert planes.read_plane(melted(LINES)).lines.tolist() == LINES
    assert np.array_equal(shuffles.read_log(melted(FAIR)), FAIR)
    rows = shuffles.permutations(20, 2000, rng=1)
    assert np.array_equal(shuffles.read_log(melted(rows)), rows)


def test_lines_of_a_deck_in_no_order():
    tidy(CARDS).sample(frac=1, random_state=1).to_csv(FILE, index=False)
    with pytest.raises(FormatError, match="give --layout pairs with --columns"):
        decks.read_deck(FILE)
    deck = decks.read_deck(FILE, columns="1,3", layout="pairs")
    assert sorted(map(sorted, deck)) == sorted(map(sorted, CARDS))


def test_shuffles_in_one_cell_are_not_gathered():
    words = ["".join("ABCDEF"[i] for i in row) for row in FAIR]
    lines = [f"{i // 10},{i % 10},{word}" for i, word in enumerate(words)]
    FILE.write_text("\n".join(["table,round,order", *lines]))
    assert list(map("".join, shuffles.read_log(FILE))) == words


def test_a_sorted_log_is_not_in_long_form():
    rows = np.array(sorted(FAIR.tolist()))
    np.savetxt(FILE, rows, fmt="%d")
    assert np.array_equal(shuffles.read_log(FILE), rows)
    rows = np.array(sorted(shuffles.permutations(3, 600, rng=1).tolist()))
    np.savetxt(FILE, rows, fmt="%d")
    assert np.array_equal(shuffles.read_log(FILE), rows)


@pytest.mark.parametrize("heading", ["position", "deck_position", "card_pos", "sort_order"])
@pytest.mark.parametrize("columns", [None, "run,item"])
def test_a_heading_tells_the_places_in_a_table_sorted_by_item(heading, columns):
    table = tidy(NAMED[FAIR]).sort_values(["run", "item"]).rename(columns={"place": heading})
    table.to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE, columns=columns), NAMED[FAIR])


def test_keys_in_merged_cells():
    def sheet(rows):
        pd.DataFrame(rows).stack().rename_axis(["run", "place"]).to_excel("book.xlsx")
        return "book.xlsx"

    assert np.array_equal(shuffles.read_log(sheet(FAIR)), FAIR)
    assert planes.read_plane(sheet(LINES)).lines.tolist() == LINES
    assert decks.read_deck(sheet(CARDS)) == decks.Deck(CARDS)


def test_a_small_plane_among_many_columns():
    lines = planes.projective_plane(2).lines
    tidy(lines).assign(made="today", by="us").to_csv(FILE)
    assert np.array_equal(planes.read_plane(FILE, columns="run,item").lines, lines)


@pytest.mark.parametrize("n", [300, 1200, 3000, 10_000])
def test_a_loader_s_log_may_count_batches(n):
    rows = shuffles.permutations(n, 3, rng=1)
    table = tidy(rows)
    table.assign(place=(table.place - 1) // 50).to_csv(FILE, index=False, header=["a", "b", "c"])
    assert np.array_equal(shuffles.read_log(FILE), rows)


@pytest.mark.parametrize("is_shuffled", [False, True])
@pytest.mark.parametrize(("heading", "form"), [("n", "{:.4f}"), ("sample_id", "x{:.9f}")])
def test_a_column_beside_a_loader_s_items_is_not_audited_instead(is_shuffled, heading, form):
    rng = np.random.default_rng(1)
    items = rng.permutation(3000) if is_shuffled else range(3000)
    table = pd.DataFrame({heading: items, "loss": map(form.format, rng.random(3000))})
    table.to_csv(FILE, index=False)
    with pytest.raises(FormatError, match="--columns"):
        shuffles.audit(FILE)
    assert shuffles.audit(FILE, columns=heading).ok == is_shuffled


@pytest.mark.parametrize("size", [3000, 10_000, 16_000])
def test_a_number_that_changes_amid_one_permutation_is_no_key(size):
    rows = shuffles.permutations(20_000, 1, rng=1)
    pd.DataFrame({"a": 10**9 + np.arange(20_000) // size, "b": rows[0]}).to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE), rows)


def test_long_epochs_sorted_by_item():
    tidy(rows := shuffles.permutations(9000, 2, rng=1)).sort_values(["run", "item"]).to_csv(FILE)
    assert np.array_equal(shuffles.read_log(FILE), rows)


def test_places_that_are_no_numbers_are_left_out():
    tidy(FAIR).assign(place=list("NESWUD") * len(FAIR)).to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE), FAIR)
    assert np.array_equal(shuffles.read_log(FILE, columns="run,item"), FAIR)


@pytest.mark.slow
def test_keys_left_empty_far_past_the_first_lines():
    rows = shuffles.permutations(6, 30_000, rng=1)
    table = tidy(rows)
    table.assign(run=table.run.astype(str).where(table.place == 1, "")).to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE), rows)


@pytest.mark.parametrize("heading", ["original_position", "old_pos"])
def test_a_column_of_other_places_does_not_order_the_lines(heading):
    table = tidy(NAMED[FAIR]).assign(**{heading: FAIR.ravel()})
    table.drop(columns="place").to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE, columns="run,item"), NAMED[FAIR])


def test_the_places_that_the_user_names_come_before_others():
    table = tidy(NAMED[FAIR]).assign(new_position=FAIR.ravel()).sort_values(["run", "item"])
    table.to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE, columns="run,place,item"), NAMED[FAIR])


def test_a_column_headed_epoch_parts_epochs_that_share_no_item():
    rows = shuffles.permutations(20_000, 3, rng=1) + np.array([[0], [20_000], [0]])
    tidy(rows).to_csv(FILE, index=False, columns=["run", "item"], header=["epoch", "item"])
    assert np.array_equal(shuffles.read_log(FILE), rows)


@pytest.mark.parametrize("name", ["{}", "train/cat/{}.png"])
@pytest.mark.parametrize(("n", "batch"), [(100, 64), (1000, 32), (20_000, 32), (20_000, 5000)])
@pytest.mark.slow
def test_a_loader_s_log_of_epochs_steps_and_files(n, batch, name):
    rows = [list(map(name.format, row)) for row in shuffles.permutations(n, 3, rng=1)]
    table = tidy(np.array(rows))
    table = table.assign(place=(table.place - 1) // batch)
    table.to_csv(FILE, index=False, header=["epoch", "step", "file"])
    assert shuffles.read_log(FILE).astype(str).tolist() == rows


@pytest.mark.parametrize("n", [1000, 10_000])
def test_epochs_with_a_batch_a_line_are_not_taken_for_hands(n):
    batches = np.split(shuffles.permutations(n, 5, rng=1).ravel(), n // 10)
    FILE.write_text("".join(f'{{"indices": {batch.tolist()}}}\n' for batch in batches))
    with pytest.raises(ValueError, match="batches of one permutation"):
        shuffles.audit(FILE)
