"""A deck that is invalid only for what may be no part of it is asked about, and no other is."""

import json
import random
from pathlib import Path

import pytest

from fastcore import decks
from fastcore.errors import FormatError
from tests.tables.test_inputs import CARDS, WORDS, joined

FILE = Path("deck.csv")
LEVELS = ["easy", "hard", "fair"]


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        ([[*card, LEVELS[i % 3]] for i, card in enumerate(CARDS)], "1-4"),
        ([[LEVELS[i % 3], *card] for i, card in enumerate(CARDS)], "2-5"),
        ([["v1", *card, "ok"] for card in CARDS], "2-5"),
        ([[*card, "printed"] for card in CARDS], "1-4"),
        ([[*card, "", "check this"] if i == 2 else card for i, card in enumerate(CARDS)], "1-4"),
    ],
    ids=["last", "first", "both ends", "constant", "side note"],
)
def test_columns(rows, columns):
    FILE.write_text(joined(rows, ","))
    with pytest.raises(FormatError, match=f"give --columns {columns}; .* give --layout rows"):
        decks.read_deck(FILE)
    assert decks.read_deck(FILE, columns=columns) == decks.Deck(CARDS)
    assert not decks.check(decks.read_deck(FILE, layout="rows"))


@pytest.mark.parametrize(("row", "line"), [("made by our script", 14), ("Page 2", 7)])
def test_rows(row, line):
    lines = joined(CARDS, " ").splitlines()
    lines.insert(line - 1, row)
    FILE.write_text("\n".join(lines))
    with pytest.raises(FormatError, match=f"line {line}: '{row}' is unlike the cards"):
        decks.read_deck(FILE)
    assert decks.read_deck(FILE, layout="rows").cards[line - 1] == tuple(row.split())
    FILE.write_text(FILE.read_text().replace(row, f"# {row}"))
    assert decks.read_deck(FILE) == decks.Deck(CARDS)


def test_text_that_is_stuck_to_symbols():
    cards = decks.make_deck(4, symbols=WORDS, rng=1)
    FILE.write_text("\n".join(json.dumps({"message": f"dealt {list(card)}"}) for card in cards))
    assert decks.read_deck(FILE) == cards


def faulty(kind, rng):
    cards = list(map(list, decks.make_deck(4, symbols=WORDS, rng=rng.randrange(99))))
    card = rng.choice(cards)
    match kind:
        case "wrong symbol":
            card[rng.randrange(4)] = rng.choice([*WORDS, "yak"])
        case "surplus symbol":
            card.append(rng.choice([*WORDS, "yak"]))
        case "lost symbols":
            del card[rng.randint(1, 3) :]
        case "card twice":
            cards.append(card)
        case "at random":
            cards = [rng.sample(WORDS, 4) for _ in cards]
        case "strange card":
            cards.append(["w", "x", "yy", "zz"][: rng.randint(1, 4)])
        case "surplus column":
            cards = [[*card, rng.choice(WORDS)] for card in cards]
    return cards


PLAIN_FAULTS = ["wrong symbol", "surplus symbol", "lost symbols", "card twice", "at random"]


@pytest.mark.parametrize("kind", PLAIN_FAULTS)
@pytest.mark.parametrize("is_padded", [False, True])
def test_a_plain_fault_is_for_the_check_to_report(kind, is_padded):
    rng = random.Random(kind)
    for _ in range(20):
        cards = faulty(kind, rng)
        FILE.write_text(joined([[*c, *[""] * is_padded * (5 - len(c))] for c in cards], ","))
        assert decks.read_deck(FILE) == decks.Deck(cards)


@pytest.mark.parametrize("kind", [*PLAIN_FAULTS, "strange card", "surplus column"])
@pytest.mark.parametrize("name", ["deck.txt", "deck.csv", "deck.json", "deck.xlsx"])
@pytest.mark.slow
def test_any_faulty_deck_can_be_written_and_read(kind, name):
    rng = random.Random(kind)
    for _ in range(8):
        decks.write_deck(cards := faulty(kind, rng), name)
        assert decks.read_deck(name) == decks.Deck(cards)


@pytest.mark.parametrize("spelling", ["ant.", "\uff41nt", "ANT"])
def test_spellings_are_merged_with_a_note(spelling):
    FILE.write_text(joined(CARDS, ",").replace("ant", spelling, 1), "utf-8")
    deck = decks.read_deck(FILE)
    assert (deck, deck.notes[-1]) == (decks.Deck(CARDS), f"merged {spelling} into ant")


def test_one_card_is_noted():
    FILE.write_text("123, 145, 167, 246, 257, 347, 356")
    assert "found one card only" in decks.read_deck(FILE).notes[-1]


def test_one_of_two_cards_is_no_footer():
    FILE.write_text("w\tx\tyy\tzz\nKox dung\tDix kat\tDex kot\tDat mot\n")
    assert len(decks.read_deck(FILE)) == 2
