import itertools
import math
from pathlib import Path

import numpy as np
import pypdf
import pytest
from PIL import Image

from fastcore import decks

MM = 72 / 25.4


def drawn(path):
    """Read back from the PDF each card's centre and radius, and each symbol's transformation."""
    cards = []
    for page in pypdf.PdfReader(path).pages:
        for operands, operator in page.get_contents().operations:
            if operator == b"cm":
                matrix = np.array(operands, float).reshape(3, 2)
            elif operator == b"m":
                outline = [operands]
            elif operator == b"c":
                outline.append(operands[4:])
            elif operator == b"S":
                low, high = matrix[2] + np.min(outline, 0), matrix[2] + np.max(outline, 0)
                assert (low > 5 * MM).all()
                assert (high < np.array(page.mediabox[2:], float) - 5 * MM).all()
                cards.append(((low + high) / 2, (high - low)[0] / 2, []))
            elif operator == b"Do":
                cards[-1][2].append((matrix, page["/Resources"]["/XObject"][operands[0]]))
    return cards


def picture(form):
    """Return the image in a symbol's form, and its size there."""
    operations = pypdf.generic.ContentStream(form, None).operations
    scale = [operands for operands, operator in operations if operator == b"cm"][-1]
    (image,) = form["/Resources"]["/XObject"].values()
    return image, float(scale[0]), float(scale[3])


@pytest.fixture
def folder():
    folder, rng = Path("images"), np.random.default_rng(1)
    folder.mkdir()
    for i in range(13):
        noise = rng.integers(256, size=(30, 20 + 3 * i, 3), dtype=np.uint8)
        Image.fromarray(noise).resize((40 * noise.shape[1], 1200)).save(folder / f"{i + 1}.jpg")
    return folder


@pytest.mark.parametrize(
    ("size", "paper", "diameter"),
    [(2, "a4", 190), (3, "a4", 30), (8, "a4", 85), (12, "letter", 85)],
)
def test_cards_are_true_to_size_and_symbols_never_touch(size, paper, diameter):
    deck = decks.make_deck(size)
    decks.print_deck(deck, "deck.pdf", paper=paper, diameter=diameter, rng=size)
    cards, angles = drawn("deck.pdf"), []
    assert len(cards) == len(deck)
    for (centre, radius, symbols), names in zip(cards, deck, strict=True):
        assert radius == pytest.approx(diameter / 2 * MM, abs=0.01)
        assert all(
            f"({n})".encode() in form.get_data()
            for n, (_, form) in zip(names, symbols, strict=True)
        )
        discs = [(matrix[2], math.hypot(*matrix[0])) for matrix, _ in symbols]
        assert all(math.dist(at, centre) + r < radius for at, r in discs)
        assert all(math.dist(a, b) > r + s for (a, r), (b, s) in itertools.combinations(discs, 2))
        radii = np.array([r for _, r in discs])
        assert radii.max() > 1.3 * radii.min()
        assert (radii**2).sum() > 0.4 * radius**2
        angles += [math.atan2(*matrix[0]) for matrix, _ in symbols]
    assert np.ptp(angles) > 2


def test_pictures_fit_their_discs_keep_their_aspect_and_are_stored_once(folder):
    deck = decks.make_deck(4)
    decks.print_deck(deck, "deck.pdf", images=folder, rng=1)
    stored, sharpest = set(), {}
    for (_, _, symbols), names in zip(drawn("deck.pdf"), deck, strict=True):
        for (matrix, form), name in zip(symbols, names, strict=True):
            image, width, height = picture(form)
            assert math.hypot(width, height) <= 2.0001
            assert width / height == pytest.approx((17 + 3 * int(name)) / 30, rel=0.01)
            dpi = image["/Width"] / (width * math.hypot(*matrix[0]) / 72)
            sharpest[name] = min(dpi, sharpest.get(name, math.inf))
            stored.add(image.idnum)
    assert len(stored) == 13
    assert all(295 < dpi < 305 for dpi in sharpest.values())


def test_exif_rotation_and_transparency(folder):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (300, 100), "red").save(folder / "1.jpg", exif=exif)
    (folder / "2.jpg").unlink()
    ring = Image.new("RGBA", (90, 90), "blue")
    ring.paste((0, 0, 0, 0), (30, 30, 60, 60))
    ring.save(folder / "2.PNG")
    decks.print_deck([["1", "2"]], "deck.pdf", images=folder)
    (_, width, height), (image, _, _) = (picture(form) for _, form in drawn("deck.pdf")[0][2])
    assert height / width == pytest.approx(3, rel=0.02)
    assert "/SMask" in image


def test_the_seed_repeats_the_file():
    deck = decks.make_deck(3)
    decks.print_deck(deck, "b.pdf", rng=decks.print_deck(deck, "a.pdf"))
    decks.print_deck(deck, "c.pdf")
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes() != Path("c.pdf").read_bytes()


def test_words_stay_text():
    decks.print_deck([["=1+1", "[red]", "<b>Zoë", "Привет"]], "deck.pdf")
    text = pypdf.PdfReader("deck.pdf").pages[0].extract_text()
    assert all(word in text for word in ["=1+1", "[red]", "<b>Zoë", "Привет"])


@pytest.mark.parametrize(
    ("cards", "options", "message"),
    [
        ([["a", "b"], ["c", "d"]], {}, "not valid"),
        ([["a", "猫"]], {}, r"has no '猫' \(U\+732B\)"),
        ([["a", "\u200b"]], {}, "nothing that can be seen"),
        ([["a", "b"]], {"ink": "greenish"}, "ink must be a colour"),
        ([["a", "b"]], {"back": "navvy"}, "or a picture's file"),
        ([["a", "b"]], {"back": "images/broken.png"}, "not a readable image"),
        ([["a", "b"]], {"diameter": 190, "bleed": 3}, "196 by 196 .* does not fit on a4"),
        ([["a", "b" * 99]], {}, "too small"),
        ([["1", "cat"]], {"images": "images"}, "no picture for 'cat'"),
        ([["1", "broken"]], {"images": "images"}, "broken.png: this is not a readable image"),
        ([["a", "b"]], {"font": "images/1.jpg"}, "not a usable TrueType or OpenType font"),
        ([["a", "b"]], {"diameter": 8.5}, "millimetres"),
    ],
)
def test_refusals_leave_no_file(folder, cards, options, message):
    (folder / "broken.png").write_text("not a picture")
    with pytest.raises(ValueError, match=message):
        decks.print_deck(cards, "deck.pdf", **options)
    assert list(Path().iterdir()) == [folder]
