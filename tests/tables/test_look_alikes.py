"""Data that looks like a frame stays data, and a frame that looks like data does not."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fastcore import decks, planes, shuffles
from fastcore._tables.names import read_names
from fastcore._tables.options import Options
from fastcore.errors import FormatError
from tests.tables.test_inputs import CARDS, FAIR, LINES, MATRIX, NAMED, OTHER, after, cells, joined

STUCK = np.array([[5, *row[row != 5]] for row in FAIR])
FILE = Path("file")

FORMS = [
    ("", ",", "2024-05-01 12:00:00 {row}"),
    ("", " ", "INFO:root:{row}"),
    ("", ",", "[2024-05-01 12:00:00] [INFO] {row}"),
    ("", ",", "seed={i} order={row}"),
    ("", ", ", "- {row}"),
    ("", " ", "[1] {row}"),
    ("", " ", "{i} -> {row}"),
    ("", "/", "{row}"),
    ("", " ", "[{i},] {row}"),
    ("", " + ", "{row}"),
    ("", " & ", "{row} \\\\"),
    ("", ", ", "{row}."),
    ("", ", ", "{row};"),
    ("", ", ", "{row};  // row {i}"),
    ("", " ", '{row} # the "best" yet'),
    ("", " ", "{row}\n------"),
    ("", " ", "Spot It card # {i}: {row}"),
    ("", ", ", "[12:00:00] [INFO] [{row}]"),
    ("", ", ", "[2024-05-01 12:00:00 main INFO worker] [{row}]"),
    ("", " ", "{row}  # row {i}"),
    ("", ", ", "{row} // the next, as dealt"),
]


@pytest.mark.parametrize(("head", "separator", "form"), FORMS)
@pytest.mark.parametrize("rows", [FAIR, STUCK, NAMED[FAIR], NAMED[::-1][STUCK]], ids=range(4))
def test_a_label_takes_no_item_with_it(rows, head, separator, form):
    FILE.write_text(joined(rows, separator, head, form))
    assert shuffles.read_log(FILE).tolist() == rows.tolist()


@pytest.mark.parametrize(("head", "separator", "form"), FORMS)
def test_a_label_takes_no_symbol_or_point_with_it(head, separator, form):
    FILE.write_text(joined(CARDS, separator, head, form))
    assert decks.read_deck(FILE) == decks.Deck(CARDS)
    FILE.write_text(joined(LINES, separator, head, form))
    assert planes.read_plane(FILE).lines.tolist() == LINES


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
def test_a_comment_on_one_row_is_dropped_with_a_note(separator):
    lines = joined(CARDS, separator).splitlines()
    lines[2] += " # check this"
    FILE.write_text("\n".join(lines))
    deck = decks.read_deck(FILE)
    assert deck == decks.Deck(CARDS)
    assert "dropped the comments at the ends of lines" in deck.notes


@pytest.mark.parametrize("separator", [" ", ", "])
@pytest.mark.parametrize("odd", ["#", "//", "Jr.", "&", "+"])
@pytest.mark.parametrize("seed", range(4))
def test_an_item_that_looks_like_the_end_of_a_row_is_kept(separator, odd, seed):
    deck = decks.make_deck(4, symbols=[odd, *"abcdefghijkl"], rng=seed)
    cards = sorted(deck, key=lambda card: card[0] != odd)[::-1]
    FILE.write_text(joined(cards, separator))
    assert decks.read_deck(FILE) == decks.Deck(cards)
    rows = np.array([odd, *"abcde"])[np.array(FAIR)]
    rows = rows[rows[:, 0] != odd]
    FILE.write_text(joined(rows, separator))
    assert shuffles.read_log(FILE).tolist() == rows.tolist()


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "values"])
@pytest.mark.parametrize("is_named", [False, True])
def test_the_json_of_pandas_in_any_orientation(orient, is_named):
    def save(rows):
        frame = pd.DataFrame(rows)
        (frame.add_prefix("p") if is_named else frame).to_json(FILE, orient=orient)
        return FILE

    assert shuffles.read_log(save(FAIR)).tolist() == FAIR.tolist()
    assert planes.read_plane(save(LINES)).lines.tolist() == LINES


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize(("n", "samples"), [(6, 300), (52, 100), (10, 20)])
def test_a_log_with_a_shuffle_in_each_column(n, samples, header):
    rows = shuffles.permutations(n, samples, rng=1)
    pd.DataFrame(rows).T.to_csv(FILE, header=header)
    assert shuffles.read_log(FILE).tolist() == rows.tolist()


@pytest.mark.parametrize("front", ["2024-01-01,12:00:00,Deal # {i},", "Deal,INFO // {i},"])
def test_a_mark_before_the_content_starts_no_comment(front):
    FILE.write_text(joined(FAIR, ",", form=front + "{row}"))
    assert shuffles.read_log(FILE, columns=f"{front.count(',') + 1}-").tolist() == FAIR.tolist()


def test_an_ampersand_in_names_parts_nothing():
    rows = np.array(["Al & Bo", "Cy & Di", "Ed & Flo", "Gus & Hal", "Ivy", "Jo"])[FAIR]
    FILE.write_text(joined(rows, " / "))
    assert shuffles.read_log(FILE).tolist() == rows.tolist()
    deck = decks.make_deck(3, symbols=[*np.unique(rows).tolist(), "Kim"])
    FILE.write_text(joined(list(deck), "   "))
    assert decks.read_deck(FILE) == deck


def test_a_sign_that_never_moves_from_among_the_numbers_is_asked_about():
    FILE.write_text(joined([[*row[:3], "#", *row[3:]] for row in FAIR], " "))
    with pytest.raises(FormatError, match="always holds '#'"):
        shuffles.audit(FILE)


@pytest.mark.parametrize(
    "spell",
    [
        lambda rows: pd.Series(rows).to_csv(),
        lambda rows: "int a[13][4] = {\n" + joined(rows, ", ", form="{{{row}}},") + "};",
        lambda rows: "int[][] a = new int[][] {\n" + joined(rows, ", ", form="{{{row}}},") + "};",
        lambda rows: joined([[len(row), *row] for row in rows], " "),
    ],
    ids=["a column of lists", "C", "Java", "sizes first"],
)
def test_lines_as_programs_write_them(spell):
    FILE.write_text(spell(LINES))
    assert planes.read_plane(FILE).lines.tolist() == LINES
    assert decks.check(decks.read_deck(FILE)).ok


@pytest.mark.parametrize("form", ["| {row} |", "{row}|"])
def test_a_surplus_cell_in_an_empty_column_is_not_dropped(form):
    rows = [[f"S{i + 1}" for i in range(len(CARDS[0]))], *CARDS[:-1], [*CARDS[-1], "extra"]]
    FILE.write_text(joined(rows, " | ", form=form))
    assert "extra" in decks.read_deck(FILE).symbols


def test_a_long_log_with_a_shuffle_in_each_column():
    np.savetxt(FILE, (rows := shuffles.permutations(60, 2000, rng=1)).T, fmt="%d")
    assert np.array_equal(shuffles.read_log(FILE), rows)


HEADERS = [
    "p1,p2,p3,p4,p5",
    "card,card.1,card.2,card.3,card.4,card.5",
    "first,p2,p3,p4,p5,p6",
    "c1,c2,c3,c4,c5,last",
    "card,card,card,card,card,card",
]


@pytest.mark.parametrize("header", HEADERS)
def test_no_heading_hides_an_item(header):
    FILE.write_text(joined(FAIR, ",", header + "\n"))
    assert shuffles.read_log(FILE).tolist() == FAIR.tolist()
    for rows in STUCK, STUCK[:, ::-1]:
        FILE.write_text(joined(rows, ",", header + "\n"))
        try:
            read = shuffles.read_log(FILE)
        except FormatError as error:
            read = shuffles.read_log(FILE, **error.choices[-1])
        assert read.tolist() == rows.tolist()


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("symbol,symbol.1,symbol.2,symbol.3", "{row}"),
        ("Card,Symbol 1,Symbol 2,Symbol 3", "{i},{row}"),
        ("#,p1,p2,p3,p4", "{i},{row}"),
        ("s1,s2,s3,s4,level", "{row},{0}"),
    ],
)
@pytest.mark.parametrize("cards", [CARDS, LINES], ids=["words", "numbers"])
def test_no_heading_hides_a_symbol(cards, header, form):
    FILE.write_text(joined(cards, ",", header + "\n", form))
    assert decks.read_deck(FILE) == decks.Deck(cards)


def test_unequal_families_and_a_hole_beside_one_are_asked_about():
    FILE.write_text(joined(np.hstack([FAIR, OTHER[:, :4]]), ",", "a1,a2,a3,a4,a5,a6,b1,b2,b3,b4\n"))
    with pytest.raises(FormatError, match="'a', give --columns 1-6; if 'b', give --columns 7-10"):
        shuffles.audit(FILE)
    for header in "p1,p2,p3,p4,p5,p6\n", "p1,p2,p3,p4,p5,p6,last\n":
        FILE.write_text(joined(FAIR, ",", header, "{row},undefined"))
        with pytest.raises(FormatError, match="'undefined'.*--columns 1-7"):
            shuffles.audit(FILE)
        assert "unknown item 'undefined'" in shuffles.audit(FILE, items="012345").reason


@pytest.mark.parametrize(
    "labels", [["#f00", "#abc", "#def", "#bad", "#0f0", "#e11"], list("#abcde")]
)
def test_a_label_that_starts_with_a_hash_is_no_comment(labels):
    FILE.write_text(joined(np.array(labels)[FAIR], ","))
    assert shuffles.read_log(FILE).tolist() == np.array(labels)[FAIR].tolist()
    cards = [["#" if word == "ant" else word for word in card] for card in CARDS]
    FILE.write_text(joined(cards, ","))
    assert decks.read_deck(FILE) == decks.Deck(cards)


@pytest.mark.parametrize("line", [1, 21, 301])
@pytest.mark.parametrize("row", ["undefined,undefined", "0 1,2,3,4,5", "0,1,2,3,4,5,5,"])
def test_a_broken_row_is_found_wherever_it_stands(row, line):
    lines = joined(FAIR, ",").splitlines()
    lines.insert(line - 1, row)
    FILE.write_text("\n".join(lines))
    with pytest.raises(FormatError, match=f"line {line}:"):
        shuffles.read_log(FILE)


@pytest.mark.parametrize(
    ("head", "form"),
    [
        ("", "before: [{0}]\nafter: [{1}]"),
        ("", "Original {0}\nShuffled {1}"),
        ("run stage a b c d e f\n", "{i} before {0}\n{i} after {1}"),
    ],
)
def test_rows_before_and_after_in_any_spelling(head, form):
    FILE.write_text(joined(cells(OTHER, after(OTHER, FAIR)), "", head, form))
    assert shuffles.read_log(FILE).tolist() == FAIR.tolist()


def test_a_remark_in_brackets_is_no_list():
    FILE.write_text(joined(FAIR, " ", form="{row} ({i} ms)"))
    assert shuffles.read_log(FILE).tolist() == FAIR.tolist()


def test_the_columns_of_a_matrix_of_marks():
    FILE.write_text(joined(np.array(["", "X"])[MATRIX], ",", form="{i},{row},note"))
    assert (
        np.sort(planes.read_plane(FILE, columns="2-14").lines).tolist() == np.sort(LINES).tolist()
    )


def test_columns_with_no_end_keep_a_surplus_cell():
    FILE.write_text(joined([*CARDS[:-1], [*CARDS[-1], "yak"]], ",", form="x,{row}"))
    assert "yak" in decks.read_deck(FILE, columns="2-").symbols
    assert decks.read_deck(FILE, columns="2-5") == decks.Deck(CARDS)


@pytest.mark.parametrize("rows", [3, 4, 6, 9, 12])
def test_one_flaw_in_a_short_log_drops_no_column(rows):
    rng = np.random.default_rng(rows)
    for _ in range(40):
        log = rng.permuted(np.tile([1, 2, 3, 4], (rows, 1)), axis=1)
        log[-1, 1] = log[-1, 0]
        FILE.write_text(joined(log, " "))
        assert not any("dropped" in note for note in shuffles.audit(FILE).notes), log


@pytest.mark.parametrize("rows", [STUCK, NAMED[STUCK]], ids=["numbers", "names"])
def test_a_stuck_first_place_is_no_header_of_a_log_in_columns(rows):
    FILE.write_text(joined(rows.T, ","))
    assert np.array_equal(shuffles.read_log(FILE), rows)


def test_a_header_over_a_number_and_letters():
    words = ["".join("ABCDEF"[i] for i in row) for row in FAIR]
    FILE.write_text(joined([[i % 4, word] for i, word in enumerate(words)], ",", "worker,order\n"))
    assert list(map("".join, shuffles.read_log(FILE))) == words


def test_rotations_keep_their_first_item():
    rows = [np.roll(np.arange(12), -i).tolist() for i in range(1, 12)]
    FILE.write_text("\n".join(map(str, rows)))
    assert shuffles.read_log(FILE).tolist() == rows


def test_a_zero_that_stands_for_a_lost_item_is_no_header():
    column = np.random.default_rng(1).permutation(5000)
    column[0] = 0
    np.savetxt(FILE, column, fmt="%d")
    assert "duplicates item 0" in shuffles.audit(FILE).reason


def test_a_first_card_that_counts_up_and_comes_again_is_a_fault():
    first = LINES[0]
    names = {point: i for i, point in enumerate([*first, *(set(range(13)) - {*first})])}
    rows = [[names[point] for point in line] for line in [*LINES, first]]
    for text in str(rows), joined(rows, ",", "p1,p2,p3,p4\n"):
        FILE.write_text(text)
        assert len(decks.read_deck(FILE)) == 14
        with pytest.raises(FormatError, match="there are 14 lines"):
            planes.read_plane(FILE)


@pytest.mark.parametrize("form", ["- {symbol}", "  * {symbol}", "{place}. {symbol}"])
@pytest.mark.parametrize("cards", [CARDS, LINES], ids=["names", "numbers"])
def test_a_list_under_each_card_s_heading(form, cards):
    lines = []
    for number, card in enumerate(cards, 1):
        lines += [f"Card {number}", *(form.format(place=i, symbol=s) for i, s in enumerate(card))]
    FILE.write_text("\n".join(lines))
    assert decks.read_deck(FILE) == decks.Deck([list(map(str, card)) for card in cards])


def test_a_plane_as_a_crosstab_with_totals():
    lines, points = np.repeat(range(13), 4), np.ravel(LINES)
    pd.crosstab(lines, points, margins=True).to_csv(FILE)
    assert planes.read_plane(FILE).lines.tolist() == [sorted(line) for line in LINES]


def test_a_blank_record_is_a_blank_row():
    records = pd.DataFrame([*CARDS, [None] * 4], columns=list("abcd"))
    FILE.write_text(records.to_json(orient="records"))
    assert decks.read_deck(FILE) == decks.Deck(CARDS)


@pytest.mark.parametrize("name", ["<table>", "<li>", "</html>", "a\u2502b"])
def test_names_that_look_like_markup(name):
    cards = [[name + symbol for symbol in card] for card in CARDS]
    FILE.write_text(joined(cards, ","))
    assert decks.read_deck(FILE) == decks.Deck(cards)


def test_semicolons_part_rows_of_numbers_but_not_long_names():
    FILE.write_text("[1 2; 1 3; 2 3]")
    assert len(decks.read_deck(FILE)) == 3
    cards = [[f"big {symbol}" for symbol in card] for card in CARDS]
    FILE.write_text(joined(cards, "; ", form="[{row}]"))
    assert decks.read_deck(FILE) == decks.Deck(cards)


@pytest.mark.parametrize("cell", ["2.5", "nan", "inf", "-1", "1e300"])
def test_a_late_float_that_is_no_point_is_named(cell):
    lines = planes.projective_plane(16).lines
    np.savetxt(FILE, lines)
    assert np.array_equal(planes.read_plane(FILE).lines, lines)
    *rows, last = FILE.read_text().splitlines()
    FILE.write_text("\n".join([*rows, f"{last.rpartition(' ')[0]} {cell}"]))
    with pytest.raises(FormatError, match=f"line 273: '{cell}' is not a point number"):
        planes.read_plane(FILE)


@pytest.mark.parametrize(("name", "form"), [("card {}", "Card {i}:,{row}"), ("{}. x", "{row}")])
def test_two_cards_whose_symbols_all_look_like_labels(name, form):
    cards = [[name.format(i) for i in card] for card in ([0, 2, 4], [1, 3, 4])]
    FILE.write_text(joined(cards, ",", form=form))
    assert decks.read_deck(FILE) == decks.Deck(cards)


def test_a_header_of_numbers_over_part_of_a_deck():
    cards = planes.projective_plane(7).lines[:55]
    pd.DataFrame(cards + 1).to_csv(FILE, index=False)
    assert len(decks.read_deck(FILE)) == 55
    pd.DataFrame(cards).to_csv(FILE, index=False)
    with pytest.raises(FormatError, match="--rows 2-"):
        decks.read_deck(FILE)


@pytest.mark.parametrize("n", [8, 12])
def test_a_header_of_numbers_comes_again_in_a_log_that_was_appended_to(n):
    rows = shuffles.permutations(n, 600, rng=1) + 1
    for part in np.split(rows, [50, 500]):
        pd.DataFrame(part).to_csv(FILE, mode="a", index=False)
    assert np.array_equal(shuffles.read_log(FILE), rows)


@pytest.mark.parametrize(
    ("first", "second"), [("Deck", "Shuffled"), ("old", "new"), ("before", "new")]
)
def test_other_words_for_before_and_after(first, second):
    FILE.write_text("".join(f"{first}: {[*range(6)]}\n{second}: {r}\n" for r in FAIR.tolist()))
    assert np.array_equal(shuffles.read_log(FILE), FAIR)


@pytest.mark.parametrize(
    "head", ["Plane of order 3\n13 4\n", "Its own four lines\n13\n", "a b c d\n0 1 2 3\n"]
)
def test_a_row_of_numbers_between_a_plane_s_title_and_its_lines(head):
    lines = [[(i + step) % 13 for step in (0, 1, 3, 9)] for i in range(13)]
    FILE.write_text(joined(lines, " ", head))
    assert planes.read_plane(FILE).lines.tolist() == lines


def test_a_second_header_of_numbers_over_names():
    FILE.write_text(joined(NAMED[FAIR], ",", "card," * 5 + "card\n1,2,3,4,5,6\n"))
    assert np.array_equal(shuffles.read_log(FILE), NAMED[FAIR])


def test_a_list_in_front_of_another_is_no_prefix():
    FILE.write_text("".join(f"{NAMED[:6]} {row}\n" for row in FAIR.tolist()))
    with pytest.raises(FormatError):
        shuffles.read_log(FILE)


def test_a_series_with_gaps_under_its_header_of_0():
    column = 2 * np.random.default_rng(1).permutation(5000)
    pd.Series(column).to_csv(FILE, index=False)
    assert np.array_equal(shuffles.read_log(FILE), [column])


@pytest.mark.parametrize("name", ["{}:", "a{}=", "[{}]", "a:{}", "Card {}:", "{},5", "1,{}"])
@pytest.mark.parametrize(
    ("size", "count", "is_labelled"),
    [(3, 7, False), (6, 8, False), (8, 55, False), (6, 8, True), (8, 1, True), (8, 5, True)],
)
def test_a_mark_on_every_symbol_is_part_of_it(name, size, count, is_labelled):
    deck = decks.make_deck(size)
    cards = [[name.format(deck.symbols.index(s)) for s in card] for card in deck.cards[:count]]
    rows = [[f"Card {i}:"] * is_labelled + card for i, card in enumerate(cards, 1)]
    FILE.write_text("\n".join(",".join(f'"{cell}"' for cell in row) for row in rows))
    assert decks.read_deck(FILE) == decks.Deck(cards)


def test_a_first_column_that_rises_is_no_label_if_spelt_as_the_symbols_are():
    cards = [[f"s:{i}" for i in (*range(first, first + 7), 99)] for first in range(0, 35, 7)]
    FILE.write_text(joined(cards, ","))
    assert decks.read_deck(FILE) == decks.Deck(cards)


def test_old_and_new_may_be_two_shufflers():
    pairs = list(zip(FAIR.tolist(), STUCK.tolist(), strict=True))
    FILE.write_text("".join(f"old: {old}\nnew: {new}\n" for old, new in pairs))
    assert np.array_equal(shuffles.read_log(FILE), np.reshape(pairs, (-1, 6)))
    assert "label them before and after" in "; ".join(shuffles.audit(FILE, rng=1).notes)
    packed = [[" ".join(map(str, row)) for row in pair] for pair in pairs]
    FILE.write_text(joined(packed, ",", "old_algorithm,new_algorithm\n"))
    with pytest.raises(FormatError, match="'new_algorithm', give --columns 2"):
        shuffles.audit(FILE)


def test_old_and_new_are_a_pair_if_the_deck_carries_over():
    pairs = [pair for game in np.array_split(FAIR, len(FAIR) // 10) for pair in pairwise(game)]
    FILE.write_text("".join(f"old: {old}\nnew: {new}\n" for old, new in pairs))
    assert np.array_equal(shuffles.read_log(FILE), [old.argsort()[new] for old, new in pairs])


def test_a_frequent_item_in_a_cell_of_hands_is_no_conjunction():
    hands = NAMED[np.where(np.arange(len(FAIR))[:, None] % 2, STUCK, FAIR)][:, :3]
    FILE.write_text(joined(hands, " ", "id,hand\n", "{i},{row}"))
    assert np.array_equal(shuffles.read_log(FILE), hands)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Our club\n\nname\nAnn\nBob\n", ["Ann", "Bob"]),
        ("# Exported today\n# by us\nname\nAnn\nBob\n", ["Ann", "Bob"]),
        ("id\nage\n\nname\ntown\n", ["id", "age", "name", "town"]),
        ("id\nname\nage\n", ["id", "name", "age"]),
        ("id\n\nname\n\nage\n", ["id", "name", "age"]),
    ],
)
def test_a_heading_below_titles_in_a_lone_column_of_names(text, names):
    FILE.write_text(text)
    assert read_names(FILE, Options())[0] == names


def test_a_short_row_that_counts_and_comes_again_is_not_dropped():
    header = np.arange(len(FAIR))[:, None] % 10 == 0
    FILE.write_text(joined(np.where(header, range(6), FAIR + 1), ","))
    with pytest.raises(FormatError, match="line 1: .* is it one"):
        shuffles.audit(FILE)
    FILE.write_text(joined(np.where(header, range(6), FAIR.clip(max=4)), ","))
    assert not shuffles.audit(FILE, rows="1-", rng=1).ok


def test_broken_shuffles_of_letters_that_start_alike_are_no_names():
    letters = np.random.default_rng(1).choice(list("defghij"), (1500, 7))
    assert shuffles.audit(["abc" + "".join(row) for row in letters], items="abcdefghij").flaw


def test_a_header_alone_holds_no_names():
    FILE.write_text("id,name\n")
    with pytest.raises(FormatError, match="no names below the header"):
        read_names(FILE, Options())
