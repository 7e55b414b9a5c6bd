import pytest

from fastcore import decks, planes
from tests.naive import decks as naive


@pytest.mark.parametrize("size", [2, 3, 4, 5, 6, 8, 9, 10, 12])
@pytest.mark.parametrize("rng", [None, 1])
def test_full_decks_pass_a_pairwise_check(size, rng):
    deck = decks.make_deck(size, rng=rng)
    assert naive.is_valid(deck.cards)
    assert len(deck.cards) == len(deck.symbols) == size * size - size + 1


def test_shuffling_follows_the_seed():
    assert decks.make_deck(rng=1) == decks.make_deck(rng=1) != decks.make_deck(rng=2)
    assert decks.make_deck() == decks.Deck.from_plane(planes.projective_plane(7))


@pytest.mark.parametrize("count", [1, 2, 8, 20, 55])
def test_fewer_cards_use_symbols_evenly(count):
    deck = decks.make_deck(8, n_cards=count, rng=1)
    assert len(deck.cards) == count
    assert naive.is_valid(deck.cards)
    assert max(decks.check(deck).symbol_counts.values()) <= count / 7 + 2.5


@pytest.mark.parametrize(
    ("size", "count", "full"), [(7, 31, 6), (7, 10, 6), (11, 91, 10), (16, 9, 14)]
)
@pytest.mark.parametrize("rng", [None, 1])
def test_a_size_with_no_full_deck_gives_each_card_symbols_of_its_own(size, count, full, rng):
    deck = decks.make_deck(size, n_cards=count, rng=rng)
    assert naive.is_valid(deck.cards)
    assert (len(deck), set(map(len, deck))) == (count, {size})
    smaller = decks.make_deck(full, n_cards=count)
    assert len(deck.symbols) == len(smaller.symbols) + count * (size - full)


def test_users_symbols():
    names = [f"name {i}" for i in range(9)]
    assert set(decks.make_deck(3, symbols=names).symbols) == set(names[:7])
    assert set(decks.make_deck(3, n_cards=2, symbols=names[:5]).symbols) == set(names[:5])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"symbols_per_card": 7}, "Bruck-Ryser.*nearest sizes are 6 and 8.*31 cards.*n_cards="),
        ({"symbols_per_card": 7, "n_cards": 32}, "up to 31 cards"),
        ({"symbols_per_card": 13}, "open problem.*12 and 14"),
        ({"symbols": list("abc")}, "need 57 different symbols, and symbols has 3"),
        ({"symbols": [*range(57), 3]}, "need 57.*repeats '3'"),
        ({"symbols": "abc"}, "symbols must be a list"),
        ({"n_cards": 58}, "n_cards must be from 1 to 57"),
    ],
)
def test_refusals_say_what_is_needed(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        decks.make_deck(**options)
