from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import decks
from tests.naive import decks as naive


@given(st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=4), min_size=1))
def test_any_cards_match_sets(cards):
    report = decks.check(cards)
    assert report.ok == naive.is_valid(cards)
    assert [pair[:2] for pair in report.bad_pairs] == naive.bad_pairs(cards)
    assert all(set(shared) == set(cards[a]) & set(cards[b]) for a, b, shared in report.bad_pairs)
    assert report.symbol_counts == Counter(symbol for card in cards for symbol in set(card))
    assert {i for i, _ in report.repeats} == {
        i for i, c in enumerate(cards) if len(set(c)) < len(c)
    }


@given(st.sampled_from([3, 4]), st.integers(3, 7), st.data())
def test_suggestions_are_exactly_the_changes_that_mend(size, count, data):
    cards = [list(card) for card in decks.make_deck(size, n_cards=count)]
    symbols = sorted({symbol for card in cards for symbol in card})
    data.draw(st.sampled_from(cards))[data.draw(st.integers(0, size - 1))] = data.draw(
        st.sampled_from([*symbols, "typo"])
    )

    def changed(i, old, new):
        card = list(cards[i])
        card[card.index(old)] = new
        return [*cards[:i], card, *cards[i + 1 :]]

    expected = {
        (i, old, new)
        for i, card in enumerate(cards)
        for old in card
        for new in {"?1"}.union(*cards[:i], *cards[i + 1 :])
        if not naive.is_valid(cards) and naive.is_valid(changed(i, old, new))
    }
    assert set(decks.check(cards).suggestions) == expected


def test_uneven_cards_are_mended_by_adding_or_removing():
    first, *rest = decks.make_deck(4).cards
    short, long = decks.check([first[1:], *rest]), decks.check([(*first, "extra"), *rest])
    assert (short.uneven, short.suggestions) == (((0, 3),), ((0, None, first[0]),))
    assert (long.uneven, long.suggestions) == (((0, 5),), ((0, "extra", None),))


def test_a_hopeless_deck_is_counted_in_full_and_listed_in_part():
    report = decks.check([[i, -1, -2] for i in range(10_000)])
    assert (report.n_bad_pairs, len(report.bad_pairs)) == (49_995_000, 100_000)


@pytest.mark.parametrize("cards", [[], [[]], ["abc"], [[1.5]], [[" "]], "deck.txt", [range(141)]])
def test_what_is_no_deck_is_refused(cards):
    with pytest.raises((TypeError, ValueError), match="cards|deck"):
        decks.check(cards)
