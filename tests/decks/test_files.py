import csv
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import decks
from fastcore.errors import FormatError, LimitError

NAMES = [
    "ice cube",
    "dog",
    "Zoë",
    "=1+1",
    "[red]",
    "a,b",
    "sun",
    "o'clock",
    "#1",
    "x",
    "7",
    "A",
    "a",
]
FULL = decks.make_deck(4, symbols=NAMES, rng=3).cards
CARDS = FULL[:12]
MARKS = [[int(name in card) for name in NAMES] for card in CARDS]


def turned(rows):
    return list(map(list, zip(*rows, strict=True)))


def numbered(rows, label="{}", first=1):
    return [[label.format(i), *row] for i, row in enumerate(rows, first)]


def crosses(rows):
    return [[{0: "", 1: "X"}.get(cell, cell) for cell in row] for row in rows]


def save(rows, form="csv"):
    path = Path("deck")
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([cell if cell != "" else None for cell in row])
        for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
        book.save(path)
    else:
        delimiter, encoding = {
            "csv": (",", "utf-8"),
            "excel": (";", "cp1252"),
            "tsv": ("\t", "utf-16"),
        }[form]
        width = max(map(len, rows)) if form == "excel" else 0
        with path.open("w", encoding=encoding, newline="") as stream:
            padded = ([*row, *[""] * (width - len(row))] for row in rows)
            csv.writer(stream, delimiter=delimiter).writerows(padded)
    return path


def read(text, **options):
    Path("deck").write_text(text, encoding="utf-8")
    return decks.read_deck("deck", **options)


def as_sets(cards):
    return [set(card) for card in cards]


LAYOUTS = {
    "rows": CARDS,
    "numbered": numbered(CARDS),
    "labelled": numbered(CARDS, "Card {}"),
    "header": [["card", *(f"symbol {i}" for i in range(1, 5))], *numbered(CARDS)],
    "pandas": [["", 0, 1, 2, 3], *numbered(CARDS, first=0)],
    "spaced out": [[f" {name} " for name in card] for card in CARDS],
    "columns": turned(CARDS),
    "labelled columns": turned(numbered(CARDS, "Card {}")),
    "pairs": [["card", "symbol"], *([i, s] for i, card in enumerate(CARDS, 1) for s in card)],
    "matrix": [NAMES, *MARKS],
    "labelled matrix": [["", *NAMES], *numbered(MARKS, "Card {}")],
    "crosses": crosses([["card", *NAMES], *numbered(MARKS)]),
    "matrix by symbol": turned([NAMES, *MARKS]),
    "crosses by symbol": crosses(turned([["", *NAMES], *numbered(MARKS, "c{}")])),
    "totals": [[*NAMES, "Total"], *([*row, 4] for row in MARKS), [*map(sum, turned(MARKS)), 48]],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("form", ["csv", "excel", "tsv", "xlsx"])
@pytest.mark.parametrize("titles", [[], [["My deck"], []]], ids=["bare", "titled"])
def test_each_layout_however_it_is_saved(layout, form, titles):
    assert as_sets(decks.read_deck(save([*titles, *LAYOUTS[layout]], form))) == as_sets(CARDS)


@pytest.mark.parametrize("layout", ["rows", "labelled", "header", "columns", "crosses by symbol"])
def test_a_faulty_deck_is_read_as_written(layout):
    rows = [list(row) for row in LAYOUTS[layout]]
    row = next(row for row in rows[1:] if "dog" in row)
    row[row.index("X" if "X" in row else "dog")] = "" if "X" in row else "dgo"
    report = decks.check(decks.read_deck(save(rows)))
    assert not report
    assert [suggestion.new for suggestion in report.suggestions] == ["dog"]


@pytest.mark.parametrize("label", ["{} ", "{}. ", "{}) ", "Card {}: ", "Card {} ", "#{} ", "{} - "])
@pytest.mark.parametrize("separator", [" ", ", "])
def test_labels_in_typed_text(label, separator):
    cards = decks.make_deck(5, symbols=[f"s{i}" for i in range(21)], rng=1).cards
    if separator != " " and label[-2] == "}":
        label = label[:-1] + separator
    lines = [label.format(i) + separator.join(card) for i, card in enumerate(cards, 1)]
    assert read("Deck for the party\n\n" + "\n".join(lines) + "\n# the end\n").cards == cards


def test_numbers_as_symbols():
    deck = decks.make_deck(4)
    for rows in numbered(deck.cards), [[0, 1, 2, 3], *deck.cards], [[13, 4], *deck.cards]:
        assert decks.read_deck(save(rows)) == deck
    assert decks.read_deck(save([[float(s) for s in card] for card in deck])) == deck
    cyclic = decks.Deck([[i, (i + 1) % 7, (i + 3) % 7] for i in range(7)])
    assert decks.read_deck(save(cyclic.cards)) == cyclic


@pytest.mark.parametrize("join", [" ".join, "".join])
def test_a_bare_matrix_either_way_round(join):
    expected = [{str(NAMES.index(name) + 1) for name in card} for card in CARDS]
    for rows in MARKS, turned(MARKS):
        assert as_sets(read("\n".join(join(map(str, row)) for row in rows))) == expected


def test_case_is_merged_only_when_that_mends_the_deck():
    assert len(decks.read_deck(save(FULL)).symbols) == 13  # "a" and "A" are two.
    mended = read("sun,moon,cat\nSun,dog,owl\nsun,fox,hen\nmoon,dog,fox")
    assert (mended.cards[1][0], mended.notes[-1]) == ("sun", "merged Sun into sun")
    assert read("sun,moon,cat\nSun,dog,owl\nelk,fox,hen").cards[1][0] == "Sun"


@pytest.mark.parametrize(
    ("rows", "option", "settled", "cards"),
    [
        (
            [
                ["", *NAMES],
                *(
                    [n, *(int(s in c) for s in NAMES)]
                    for n, c in zip("bcdefghijklmo", FULL, strict=True)
                ),
            ],
            "--layout",
            {"layout": "matrix"},
            13,
        ),
        ([[1, 4, 5], [2, 4, 6], [3, 5, 6]], "--labels", {"labels": False}, 3),
        ([[1, 2, 3], [1, 2, 4], [1, 5, 6], [2, 5, 7]], "--rows 2-", {"header": True}, 3),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(rows, option, settled, cards):
    with pytest.raises(FormatError, match=option):
        decks.read_deck(save(rows))
    assert len(decks.read_deck("deck", **settled)) == cards


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\na,#N/A,e\n", "line 2: the spreadsheet error #N/A"),
        ("1,1,0,0\n1,0,1,0\n0,1,2,1\n0,0,1,1", "line 3: '2' is not a mark"),
        ("1,1,0,0\n1,0,1\n0,1,0,1\n0,0,1,1", "line 2: the row has 3 marks"),
        ("X X X\nX     X X\nX         X X", "fill them"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(FormatError, match=message):
        read(text)


def test_a_file_past_the_limit_is_refused_unread():
    with Path("deck").open("wb") as stream:
        stream.truncate(2**40)
    with pytest.raises(LimitError, match="32 MiB"):
        decks.read_deck("deck")


@pytest.mark.parametrize("suffix", ["txt", "csv", "tsv", "json", "xlsx"])
@given(st.data())
def test_round_trips(suffix, data):
    awkward = [
        *NAMES,
        "'=x",
        "-5",
        "@home",
        'say "hi"',
        "a;b",
        "(",
        "{x}",
        "0",
        "1",
        "007",
        "Card 1",
    ]
    names = data.draw(st.permutations(awkward) | st.permutations(range(14)))
    size = data.draw(st.integers(2, 4))
    count = data.draw(st.integers(1, size * size - size + 1))
    deck = decks.make_deck(size, n_cards=count, symbols=names, rng=1)
    decks.write_deck(deck, f"deck.{suffix}")
    assert decks.read_deck(f"deck.{suffix}") == deck


def test_a_formula_stays_text_in_a_spreadsheet():
    decks.write_deck(FULL, "deck.xlsx")
    decks.write_deck(FULL, "deck.csv")
    assert {
        cell.data_type for row in openpyxl.load_workbook("deck.xlsx").active for cell in row
    } == {"s"}
    assert Path("deck.csv").read_text().count("'=1+1") == 4


def test_the_stored_sample_opens():
    assert decks.read_deck(Path(__file__).parent.parent / "samples" / "deck.csv").cards == FULL


FRENCH = [
    "bonhommedeneige bonhomme cactus erable glacon marguerite pt-d-interro? trex",
    "bonhommedeneige ampoule chien coccinelle crane marteau oeil pt-d-exclamat!",
]
ENGLISH = [
    "snowman cactus daisy dinosaur ice leaf man question",
    "snowman bulb dog exclamation eye hammer ladybug skull",
]


@pytest.mark.parametrize(
    ("name", "cards", "bad", "status", "missing"),
    [
        ("dobble_french.txt", 55, 0, "unique", FRENCH),
        ("dobble_matrix.csv", 55, 0, "unique", ENGLISH),
        ("dobble_marks.txt", 57, 0, "unique", []),
        ("dobble_ids.json", 57, 0, "unique", []),
        ("counts_header.txt", 57, 0, "unique", []),
        ("aligned_columns.txt", 31, 0, "unique", []),
        ("one_wrong_symbol.txt", 6, 2, None, None),
        ("broken_generator.json", 57, 525, None, None),
        ("four_missing.txt", 27, 0, "unique", None),
        ("not_completable.txt", 27, 0, "impossible", []),
        ("order6_25_cards.txt", 25, 0, "impossible", []),
    ],
)
def test_other_peoples_decks(shared, name, cards, bad, status, missing):
    deck = decks.read_deck(shared / "decks" / name)
    report = decks.check(deck)
    assert (len(deck), len(report.bad_pairs), report.ok) == (cards, bad, not bad)
    if bad == 2:
        assert set(report.suggestions) == {(5, "7", "6"), (5, "5", "4")}
    if status:
        found = decks.missing_cards(deck)
        assert found.status == status
        if missing is None:
            assert (len(found.cards), decks.check(deck.cards + found.cards).ok) == (4, True)
        else:
            assert sorted(map(sorted, found.cards)) == sorted(sorted(c.split()) for c in missing)


def test_json_with_ids():
    assert read(json.dumps({f"card {i}": card for i, card in enumerate(CARDS)})).cards == CARDS


WORDS = decks.make_deck(4, n_cards=12, symbols=[c * 3 for c in "abcdefghijklm"], rng=2).cards
TYPED = [", ".join(card) for card in WORDS]


@pytest.mark.parametrize("end", [0, -1])
@pytest.mark.parametrize("label", ["", "{}. ", "{}, ", "#{}: "])
@pytest.mark.parametrize("damage", [lambda s: s[:3], lambda s: s[:8], lambda s: s.replace(",", "")])
def test_a_damaged_first_or_last_card_is_not_taken_for_a_title(end, label, damage):
    lines = list(TYPED)
    lines[end] = damage(lines[end])
    deck = read("\n".join(label.format(i) + line for i, line in enumerate(lines, 1)))
    assert (len(deck), decks.check(deck).ok) == (12, False)


def test_a_first_card_is_not_taken_for_a_header():
    assert read("\n".join([TYPED[0].upper(), *TYPED[1:]])).cards == WORDS
    with pytest.raises(FormatError, match="--rows 2-"):
        read("\n".join(["elk, yak, emu, gnu", *TYPED]))
    fano = decks.Deck([[1, 2, 3], [1, 4, 5], [1, 6, 7], [2, 4, 6], [2, 5, 7], [3, 4, 7], [3, 5, 6]])
    assert decks.read_deck(save(turned(numbered(fano.cards, "Card {}")))) == fano


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("| Card | S1 | S2 | S3 | S4 |\n|---|---|---|---|---|", "| {i} | {0} | {1} | {2} | {3} |"),
        ("card,symbols", '{i},"{0}, {1}, {2}, {3}"'),
        ("Karte;Bild 1;Bild 2;Bild 3;Bild 4;Notiz", "{i};{0};{1};{2};{3};note {i}"),
        ("s1,s2,s3,s4,Card", "{0},{1},{2},{3},Card {i}"),
        ("", "{0},{1},{2},{3},Card {i}"),
        ("", "- {0}, {1}, {2}, {3}"),
        ("", "{0} / {1} / {2} / {3}"),
        ("", "Card {i}\n{0}\n{1}\n{2}\n{3}\n"),
        ("symbol,card", "{0},{i}\n{1},{i}\n{2},{i}\n{3},{i}"),
    ],
)
def test_more_ways_that_people_type_decks(header, line):
    lines = [header, *(line.format(*card, i=i) for i, card in enumerate(WORDS, 1))]
    assert read("\n".join(lines)).cards == WORDS


@pytest.mark.parametrize(
    ("encoding", "named"), [("utf-8", []), ("utf-8-sig", []), ("utf-16", ["utf-16"])]
)
def test_notes_name_any_encoding_but_utf_8(encoding, named):
    Path("deck").write_text("été,sun\nété,moon\nsun,moon\n", encoding)
    notes = decks.read_deck("deck").notes[1:]
    assert list(notes) == [f"took the encoding to be {name}" for name in named]
