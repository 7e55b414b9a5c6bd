"""Sizes and places, measured on rendered sheets and cards."""

from pathlib import Path

import numpy as np
import pypdf
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from fastcore import decks
from fastcore.decks._printing.packing import lay_out
from fastcore.decks._printing.shapes import SHAPES
from tests.decks.rendering import PER_MM, card_of, inked, pages

HEIGHTS = {"circle": 1, "square": 1, "hexagon": 2 / 3**0.5}
AREAS = {"circle": np.pi / 4, "square": 1, "hexagon": 3**0.5 / 2}


@pytest.fixture
def discs():
    """Pictures that fill their discs, so that any two which touched would merge."""
    Path("discs").mkdir()
    picture = Image.new("RGB", (600, 600), "white")
    ImageDraw.Draw(picture).ellipse((100, 100, 499, 499), "red")
    for name in range(1, 58):
        picture.save(f"discs/{name}.png")
    return "discs"


def cards_on(levels):
    """Return a mask of each region that ink encloses, but for the letters of the footer."""
    labels, _ = ndimage.label(ndimage.binary_fill_holes(inked(levels)))
    return [labels == i for i in np.flatnonzero(np.bincount(labels.flat) > 10_000)[1:]]


def size_of(mask):
    return tuple(mask.any(axis=axis).sum() / PER_MM for axis in (0, 1))


@pytest.mark.parametrize("shape", HEIGHTS)
@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("a3", (297, 420))])
def test_cards_are_true_to_size_and_no_symbol_is_cut_off_or_overlaps(discs, shape, paper, size):
    deck = decks.make_deck(8, n_cards=4)
    decks.print_deck(deck, "deck.pdf", images=discs, shape=shape, paper=paper, diameter=80, rng=1)
    (page,) = pages("deck.pdf")
    assert np.divide(page.shape[1::-1], PER_MM) == pytest.approx(size, abs=0.3)
    cards = cards_on(page)
    assert len(cards) == 4
    for card in cards:
        assert size_of(card) == pytest.approx((80, 80 * HEIGHTS[shape]), abs=0.8)
        assert card.sum() / PER_MM**2 == pytest.approx(80**2 * AREAS[shape], rel=0.02)
        labels, count = ndimage.label(card & (page[..., 1] < 60) & (page[..., 0] > 200))
        assert count == 8
        assert not labels[~ndimage.binary_erosion(card, iterations=PER_MM)].any()
        for symbol in (labels == i for i in range(1, 9)):
            width, height = size_of(symbol)
            assert symbol.sum() / PER_MM**2 == pytest.approx(np.pi * width * height / 4, rel=0.05)
        assert np.count_nonzero(labels) > 0.45 * card.sum()


def test_no_word_reaches_the_edge_of_its_disc():
    """Each is clipped to that, so ink on the edge would be ink that was lost."""
    (spot,) = lay_out([1], SHAPES["circle"], 1, 0)
    for word in "Ångström jy", "W", "قطة", "white", "a b c d e f":
        y, x = (np.array(np.nonzero(inked(levels := card_of([word])))) + 0.5) * 2 / len(levels) - 1
        assert 0.75 < np.hypot(x - spot.x, -y - spot.y).max() / spot.radius < 0.998


@pytest.mark.parametrize("shape", HEIGHTS)
@pytest.mark.parametrize("bleed", [0, 3])
def test_each_back_is_behind_its_front_and_goes_past_the_cut(shape, bleed):
    decks.print_deck(decks.make_deck(3), "deck.pdf", shape=shape, back="navy", bleed=bleed, rng=1)
    sides, count = pages("deck.pdf"), 0
    for front, back in zip(sides[::2], sides[1::2], strict=True):
        through_the_paper = cards_on(back[:, ::-1])
        for card, behind in zip(cards_on(front), through_the_paper, strict=True):
            centres = ndimage.center_of_mass(card), ndimage.center_of_mass(behind)
            assert np.abs(np.subtract(*centres)).max() < 0.3 * PER_MM
            assert size_of(behind)[0] == pytest.approx(85 + 2 * bleed, abs=0.6)
            count += 1
    assert (count, len(cards_on(sides[-1])) % 2) == (7, 1)  # So a sheet is not its own mirror.


def test_a_picture_covers_the_back_the_right_way_round():
    picture = Image.new("RGB", (900, 300), "red")
    picture.paste("blue", (450, 0, 900, 300))
    picture.save("back.jpg")
    decks.print_deck([["a"]], "deck.pdf", back="back.jpg", shape="square", bleed=2)
    (card,) = cards_on(back := pages("deck.pdf")[1])
    rows, columns = np.nonzero(card)
    assert size_of(card) == pytest.approx((89, 89), abs=0.6)
    assert back[rows[0] + 9, columns[[0, -1]] + [9, -9]].argmax(axis=1).tolist() == [0, 2]


@pytest.mark.parametrize("shape", HEIGHTS)
def test_a_file_for_each_card_has_the_layout_of_the_sheets(discs, shape):
    deck = decks.make_deck(4, n_cards=2)
    options = {"images": discs, "shape": shape, "bleed": 3, "back": "navy", "rng": 5}
    decks.print_deck(deck, "deck.pdf", **options)
    for format in "png", "pdf":
        assert decks.write_cards(deck, "cards", format=format, outline=False, **options) == 5
    png, size = Image.open("cards/card-2.png"), np.array([91, 91 * HEIGHTS[shape]])
    assert png.size == tuple((size / 25.4 * 300).round())
    assert png.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert Image.open("cards/back.png").getcolors() == [(png.width * png.height, (0, 0, 128))]
    trim = pypdf.PdfReader("cards/card-2.pdf").pages[0].trimbox
    assert (trim.width * 25.4 / 72, trim.left * 25.4 / 72) == pytest.approx((85, 3), abs=0.01)

    def symbols(levels, card):
        """Return their centres, in millimetres from that of the card."""
        labels, count = ndimage.label(card & (levels[..., 1] < 60) & (levels[..., 0] > 200))
        centres = ndimage.center_of_mass(labels, labels, range(1, count + 1))
        return np.sort(np.subtract(centres, ndimage.center_of_mass(card)), axis=0)

    sheet = pages("deck.pdf")[0]
    expected = symbols(sheet, cards_on(sheet)[1]) / PER_MM
    for levels in np.array(png, int), *pages("cards/card-2.pdf"):
        found = symbols(levels, np.ones(levels.shape[:2], bool)) * 91 / levels.shape[1]
        assert found == pytest.approx(expected, abs=0.4)
        assert not inked(levels)[:, : levels.shape[1] * 4 // 91].any()  # No outline.


def test_two_decks_are_never_mixed_and_no_picture_is_replaced(discs):
    decks.write_cards(decks.make_deck(2), "cards", diameter=30)
    decks.write_cards(decks.make_deck(2), "cards", diameter=30)
    with pytest.raises(ValueError, match="has card-3.png, which"):
        decks.write_cards(decks.make_deck(2, n_cards=2), "cards")
    with pytest.raises(ValueError, match="that of the images"):
        decks.write_cards(decks.make_deck(2), discs, images=discs)
    Path("cards/card-1.png").rename("cards/back.png")
    with pytest.raises(ValueError, match="the same file as the picture"):
        decks.write_cards(decks.make_deck(2), "cards", back="cards/back.png")
    Path("cards/back.png").rename("back.png")
    with pytest.raises(ValueError, match="has back.png, which"):
        decks.write_cards(decks.make_deck(2), ".", back="navy")


def test_a_flag_keeps_its_white_half_in_a_frame():
    Path("art").mkdir()
    flag = Image.new("RGB", (300, 200), "white")
    flag.paste("red", (0, 100, 300, 200))
    flag.save("art/flag.png")
    levels = card_of(["flag"], images="art")
    whole = ndimage.binary_fill_holes(ndimage.binary_dilation(inked(levels)))
    assert (levels[..., 1] < 60).sum() / whole.sum() == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("name", "ground", "least"),
    [("a.png", "white", 0.95), ("a.jpg", "#f6f6f2", 0.75), ("a.png", "yellow", 0.3)],
)
def test_a_plain_margin_is_cut_off(name, ground, least):
    def area_of_a_disc(side, **options):
        picture = Image.new("RGB", (side, side), ground)
        ImageDraw.Draw(picture).ellipse(
            (side / 2 - 200, side / 2 - 200, side / 2 + 199, side / 2 + 199), "blue"
        )
        picture.save(Path("art", name))
        return (card_of(["a"], images="art", **options)[..., 0] < 60).sum()

    Path("art").mkdir()
    (spot,) = lay_out([1], SHAPES["circle"], 1, 0)
    whole_disc = np.pi * (spot.radius * 15 / 25.4 * 300) ** 2
    assert area_of_a_disc(3000, trim=False) < 0.02 * whole_disc
    assert least * whole_disc < area_of_a_disc(3000) < whole_disc * 1.01


@pytest.mark.parametrize(
    ("ground", "box"), [("white", (0, 0, 80, 80)), ((0, 0, 0, 0), (400, 400, 480, 480))]
)
def test_a_picture_may_touch_its_edge_and_its_own_colour_is_no_margin(ground, box):
    Path("art").mkdir()
    door = Image.new("RGBA", (80, 80), "blue")
    door.paste("red", (60, 30, 70, 40))
    door.save("art/alone.png")
    picture = Image.new("RGBA", (900, 900), ground)
    picture.paste(door, box)
    picture.save("art/door.png")
    expected = card_of(["alone"], images="art", trim=False)
    assert np.array_equal(card_of(["door"], images="art"), expected)


def test_a_faint_part_of_a_picture_is_no_margin():
    Path("art").mkdir()
    picture = Image.new("RGB", (900, 900), "white")
    picture.paste("#f5f5f5", (400, 200, 500, 700))
    picture.paste("black", (400, 200, 500, 300))
    picture.save("art/snowman.png")
    levels = card_of(["snowman"], images="art")[..., 0]
    assert (abs(levels - 0xF5) < 4).sum() == pytest.approx(4 * (levels < 99).sum(), rel=0.1)


def test_words_go_beside_pictures_only_if_asked(discs):
    with pytest.raises(ValueError, match="no picture for 'blue'.*words=True"):
        card_of(["1", "blue"], images=discs)
    levels = card_of(["1", "blue"], images=discs, words=True)
    assert {0, 2} <= set(levels[inked(levels)].argmax(axis=1).tolist())
    Path(discs, "blue.heic").touch()
    with pytest.raises(ValueError, match="convert blue.heic"):
        card_of(["1", "blue"], images=discs, words=True)
