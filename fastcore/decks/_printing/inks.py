"""The colours in which words are printed, so that the name of a colour is not in another."""

import itertools
import re
import unicodedata
from collections.abc import Sequence

from fastcore._core import checks

NEUTRAL = "#212121"
_VARIED = "#c62828 #1565c0 #2e7d32 #e65100 #6a1b9a #00838f #ad1457 #283593 #5d4037 #212121".split()  # noqa: SIM905
_BASIC = {
    "#d50000": "red rot rouge rojo roja rosso rossa vermelho vermelha rood röd "
    "rød czerwony červená piros kırmızı punainen roșu merah ruber "
    "coch dearg nyekundu đỏ красный червоний κόκκινο أحمر אדום लाल "
    "红 紅 赤 빨강 빨간 あか 赤い แดง",
    "#1b8a2f": "green grün vert verte verde groen grön grøn grønn zielony "
    "zelená zöld yeşil vihreä hijau viridis gwyrdd kijani зелёный "
    "зелений πράσινο أخضر ירוק हरा 绿 綠 緑 초록 みどり เขียว",
    "#1546d2": "blue blau bleu bleue azul blu azzurro blauw blå niebieski "
    "modrá kék mavi sininen albastru biru caeruleus gorm bluu синий "
    "синій μπλε أزرق כחול नीला 蓝 藍 青 파랑 파란 あお 青い голубой น้ำเงิน",
    "#ffd600": "yellow gelb jaune amarillo amarilla giallo gialla amarelo "
    "amarela geel gul żółty žlutá sárga sarı keltainen galben "
    "kuning flavus melyn buí njano vàng жёлтый жовтий κίτρινο أصفر "
    "צהוב पीला 黄 黃 노랑 노란 きいろ เหลือง",
    "#ff7f00": "orange naranja arancione laranja oranje pomarańczowy turuncu "
    "оранжевый برتقالي 橙 주황",
    "#7b1fa2": "purple violet violette lila morado violeta viola roxo paars "
    "fioletowy фиолетовый بنفسجي 紫 보라",
    "#ff69b4": "pink rosa rosado rose roze różowy pembe розовый وردي 粉 粉红 ピンク 분홍",
    "#7b4a21": "brown braun marron brun marrone marrom castanho bruin brązowy "
    "kahverengi коричневый بني 棕 茶色 갈색",
    "#808080": "grey gray grau gris grigio cinza cinzento grijs grå szary gri серый رمادي 灰 회색",
    "#000000": "black schwarz noir noire negro negra nero preto zwart svart "
    "czarny siyah чёрный أسود काला 黑 黒 검정",
    "#ffffff": "white weiß blanc blanche blanco blanca bianco branco vit hvid "
    "hvit biały beyaz белый أبيض सफ़ेद 白 하양",
}
_PALE = 0.75  # In luma.


def _key(word: str) -> str:
    """Leave out case, and the word for "colour" where that is joined on."""
    return unicodedata.normalize("NFC", re.sub("[色색]$|^สี", "", word.casefold()).replace("ё", "е"))


def _words(text: str) -> list[str]:
    spaced = (each if unicodedata.category(each)[0] in "LM" else " " for each in text)
    return list(map(_key, "".join(spaced).split()))


_BASIC_BY_KEY = {_key(word): ink for ink, words in _BASIC.items() for word in words.split()}
_STEMS = tuple(key for key in _BASIC_BY_KEY if len(key) > 2)


def parse_colour(name: str, colour: object, also: str = "") -> str:
    """Return a user's colour, as CSS would have it, in the form #rrggbb."""
    from PIL import ImageColor

    wanted = f"{name} must be a colour such as 'navy' or '#c62828'{also}, not {checks.show(colour)}"
    if not isinstance(colour, str):
        raise TypeError(wanted)
    try:
        return "#" + bytes(ImageColor.getrgb(colour)[:3]).hex()
    except ValueError:
        raise ValueError(wanted) from None


def inks_for(texts: Sequence[str]) -> list[str]:
    """Give a colour's name that colour, and other texts varied ones where they can name none.

    A word that is not listed here may still be a colour's: if the deck has two that are, if it is
    not in plain Latin letters, or if it is like one. It is then printed in `NEUTRAL`.
    """
    words = list(map(_words, texts))
    colours = list(map(_named_by, words))
    is_of_colours = sum(map(bool, colours)) > 1
    inks = []
    for some, named, varied in zip(words, colours, itertools.cycle(_VARIED), strict=False):
        if len(named) == 1:
            inks.append(named.pop())
        elif named or any(_may_be_a_colour(word, is_of_colours) for word in some):
            inks.append(NEUTRAL)
        else:
            inks.append(varied)
    return inks


def _may_be_a_colour(word: str, is_among_colours: bool) -> bool:
    """Say so of such words as "ochre", "greenish" and "hellblau"."""
    if not word.isascii() or len(word) < 3:
        return not word.isascii()
    from matplotlib.colors import XKCD_COLORS

    is_like_one = word.startswith(_STEMS) or word.endswith(_STEMS) or f"xkcd:{word}" in XKCD_COLORS
    return is_among_colours or is_like_one


def _named_by(words: list[str]) -> set[str]:
    """Return the colours in a name: the whole as in "light blue", or else those of its words."""
    from PIL import ImageColor

    def colour_of(word: str) -> str | None:
        is_css = word in ImageColor.colormap
        return _BASIC_BY_KEY.get(word) or (parse_colour("", word) if is_css else None)

    if whole := colour_of("".join(words)):
        return {whole}
    return set(filter(None, map(colour_of, words)))


def is_pale(ink: str) -> bool:
    """Say whether letters in this colour need a dark edge on white paper."""
    red, green, blue = bytes.fromhex(ink[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue > 255 * _PALE
