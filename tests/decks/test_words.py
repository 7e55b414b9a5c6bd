"""Fonts, scripts, marks and inks. The fonts are made here, of plain boxes."""

import io

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont, newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph as Bitmap
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image
from scipy import ndimage

from fastcore import decks
from fastcore.decks._printing import fonts, inks, shaping, turning, words
from tests.decks.rendering import card_of, colours_in, inked

(DEFAULT,) = fonts.font_files(None)
GREEN = (0, 200, 0)


def font_of_boxes(characters, name="Boxes", width=800, *, is_cff=False):
    builder, names = FontBuilder(1000, isTTF=not is_cff), [".notdef", "box"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "box"))
    pen = T2CharStringPen(1000, None) if is_cff else TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in (0, 800), (width, 800), (width, 0):
        pen.lineTo(corner)
    pen.closePath()
    if is_cff:
        builder.setupCFF(name, {}, dict.fromkeys(names, pen.getCharString()), {})
    else:
        builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": name, "fullName": name})
    builder.setupPost()
    return builder


def emoji_font(kind):
    builder = font_of_boxes("🐱7 ")
    if kind == "bitmap":
        Image.new("RGB", (80, 80), GREEN).save(stream := io.BytesIO(), "PNG")
        table, strike = newTable("sbix"), Strike(ppem=100)
        strike.glyphs["box"] = Bitmap(
            glyphName="box", graphicType="png ", imageData=stream.getvalue()
        )
        table.strikes, builder.font["sbix"] = {100: strike}, table
    else:
        solid = {
            "Format": 10,
            "Glyph": "box",
            "Paint": {"Format": 2, "PaletteIndex": 0, "Alpha": 1},
        }
        builder.setupCOLR({"box": [("box", 0)] if kind == "layers" else solid})
        builder.setupCPAL([[(0, 200 / 255, 0, 1)]])
    builder.save("emoji.ttf")
    return "emoji.ttf"


def glyph_names(text, font=None):
    order = TTFont(DEFAULT.path).getGlyphOrder()
    shaped = shaping.glyphs_of(text, list(map(fonts.Font, fonts.font_files(font))))
    return [order[g.number] if g.font.name == DEFAULT.path.name else g.font.name for g in shaped]


def test_arabic_joins_and_runs_from_the_right_with_numbers_from_the_left():
    final_teh_marbuta, medial_tah, first_qaf = "uniFE94", "uniFEC4", "uniFED7"
    assert glyph_names("قطة") == [final_teh_marbuta, medial_tah, first_qaf]
    assert glyph_names("قطة 12")[:4] == ["one", "two", "space", final_teh_marbuta]
    assert glyph_names("a (אב)") == ["a", "space", "parenleft", "uni05D1", "uni05D0", "parenright"]
    assert glyph_names("ن\u200cن") != glyph_names("نن")


def test_brackets_stay_in_pairs_and_a_new_character_has_a_direction():
    assert glyph_names("אב f(x)")[:5] == ["f", "parenleft", "x", "parenright", "space"]
    font_of_boxes("\U0001faff").save("new.ttf")
    assert glyph_names("a\U0001faff", "new.ttf") == ["a", "new.ttf"]


def test_fonts_are_tried_in_turn_for_each_character():
    font_of_boxes("猫a").save("first.ttf")
    font_of_boxes("猫犬", is_cff=True).save("second.otf")
    names = glyph_names("犬猫ab", ["first.ttf", "second.otf"])
    assert names == ["second.otf", "first.ttf", "first.ttf", "b"]
    assert inked(card_of(["犬"], font="second.otf")).mean() > 0.3
    with pytest.raises(ValueError, match=r"first.ttf or DejaVu.* no '犬' \(U\+72AC\)"):
        card_of(["猫犬"], font="first.ttf")


def test_a_face_of_a_collection_is_picked_by_name():
    collection = TTCollection()
    collection.fonts = [font_of_boxes("猫", *face).font for face in [("Wide", 800), ("Thin", 99)]]
    collection.save("both.ttc")
    wide, thin = (inked(card_of(["猫"], font=f"both.ttc{face}")).mean() for face in ("", "#thin"))
    assert wide > 3 * thin > 0
    with pytest.raises(ValueError, match="no face named 'SC', only Wide.*Thin"):
        card_of(["猫"], font="both.ttc#SC")


@pytest.mark.parametrize("kind", ["bitmap", "layers", "paints"])
def test_emoji_keep_their_colours_and_leave_digits_to_other_fonts(kind):
    (colour,) = colours_in(card_of(["🐱"], font=emoji_font(kind), ink="red"))
    assert colour == pytest.approx(GREEN, abs=3)
    assert glyph_names("7 🐱", "emoji.ttf") == ["seven", "space", "emoji.ttf"]


def test_a_subset_of_the_default_font_leaves_it_whole():
    from fontTools import subset

    before = card_of(["xyz"])
    font, subsetter = TTFont(DEFAULT.path), subset.Subsetter()
    subsetter.populate(text="ab")
    subsetter.subset(font)
    font.save("subset.ttf")
    decks.print_deck([["a", "b"]], "deck.pdf", font="subset.ttf")
    assert np.array_equal(card_of(["xyz"]), before)


@pytest.mark.parametrize(
    ("symbols", "marked"),
    [
        ("6 9 12 21 8 1", "6 9"),
        ("6 7 18 16 61", ""),
        ("18 81 16 91 69 96 11", "18 81 16 91"),
        ("N Z O a dog", "N Z"),
        ("mom wow pod b q", "mom wow b q"),
        ("一 二 三 十 土", ""),
        ("← ↑ ▲ ▼ ★ ☆ 👍🏽 👎 < >", "← ↑ ▲ ▼ 👍🏽 👎 < >"),
    ],
)
def test_only_what_a_turn_could_confuse_is_marked(symbols, marked):
    assert turning.confusable(symbols.split()) == set(marked.split())


def test_a_mark_is_a_line_unless_that_would_change_the_symbol():
    def pieces(symbols):
        return ndimage.label(inked(card_of(symbols)))[1]

    assert (pieces(["6", "7"]), pieces(["6", "9"])) == (2, 4)
    typeset = words.typeset(["6", "9", "<", ">"], [fonts.Font(DEFAULT)], None)
    lengths = [
        (mark.right - mark.left) / (mark.top - mark.bottom) for _, _, mark, *_ in typeset.values()
    ]
    assert [length > 3 for length in lengths] == [True, True, False, False]
    assert not turning.takes_an_underline("干")


@pytest.mark.parametrize(
    ("word", "channel"),
    [
        ("green", 1),
        ("(green?)", 1),
        ("GRÜN", 1),
        ("red apple", 0),
        ("dark blue", 2),
        ("Синий", 2),
        ("أحمر", 0),
    ],
)
def test_the_name_of_a_colour_has_that_colour(word, channel):
    (colour,) = colours_in(card_of([word]))
    assert colour[channel] > 2 * min(colour) + 50
    assert np.argmax(colour) == channel


def test_white_can_be_seen_and_one_ink_holds_for_all():
    assert inked(card_of(["white"])).any()
    assert colours_in(card_of(["green", "7", "dog"], ink="navy")) == {(0, 0, 128)}
    assert len(colours_in(card_of(["cat", "7", "dog"]))) == 3


def test_a_word_that_may_name_a_colour_gets_none():
    assert inks.inks_for(["rot", "grün", "ocker", "black and white"])[2:] == [inks.NEUTRAL] * 2
    assert inks.inks_for(["dog", "lilac", "hellblau", "red–green"])[1:] == [inks.NEUTRAL] * 3
    assert (
        inks.inks_for(["dog", "წითელი"])[1] == inks.NEUTRAL != inks.inks_for(["orange", "dog"])[1]
    )
