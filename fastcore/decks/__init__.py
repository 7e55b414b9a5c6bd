"""Dobble (Spot It!) decks, in which any two cards share exactly one symbol."""

from fastcore._core.exports import publish
from fastcore.decks._check import BadPair, DeckReport, Suggestion, check
from fastcore.decks._complete import Completion, missing_cards
from fastcore.decks._deck import Deck
from fastcore.decks._io.files import read_deck, write_deck
from fastcore.decks._make import make_deck
from fastcore.decks._printing.card_files import write_cards
from fastcore.decks._printing.cards import Design as Design  # For the command.
from fastcore.decks._printing.pictures import images_for as images_for  # For the command.
from fastcore.decks._printing.pictures import picture_names as picture_names  # For the command.
from fastcore.decks._printing.sheets import print_deck

__all__ = [
    "BadPair",
    "Completion",
    "Deck",
    "DeckReport",
    "Suggestion",
    "check",
    "make_deck",
    "missing_cards",
    "print_deck",
    "read_deck",
    "write_cards",
    "write_deck",
]

publish(__name__)
