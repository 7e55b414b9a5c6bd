"""Which symbols of a deck a turn could confuse, such as 6 and 9, or 18 and 81."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence

_UPSIDE_DOWN = "00 11 69 88 bq dp mw nu ll oo ss xx zz HH II MW NN OO SS XX ZZ ٧٨ ۷۸ 由甲 干士"
"""Pairs of characters that a half turn exchanges."""
_ON_ITS_SIDE = (
    "NZ zN HI 8∞ CU cu cn 3EMWmwШЗЕ +×xX VvΛ<>^∧∨٧٨۷۸ ∪∩⊂⊃ Il|-−–—/\\一丨ー =‖ T⊥ ∈∋ ∀A ∃E Δ∇ "
    "!¡i ?¿ () [] {} LΓ7 ㅏㅓㅗㅜ ㅑㅕㅛㅠ ㅡㅣ ㄱㄴ 三川 工H ■◆ □◇ ➕✖❌ ▲►◄ "
    "🙂🙃 🌒🌘 🌓🌗 🌔🌖 🔶🟧 🔷🟦"
)
"""Groups of characters that some turn makes alike, when each stands alone."""
_FLAGS = [("🇮🇩", "🇲🇨", "🇵🇱"), ("🇮🇪", "🇨🇮"), ("🇲🇱", "🇬🇳"), ("🇫🇷", "🇳🇱")]
_DIRECTIONS = {"UP", "DOWN", "LEFT", "RIGHT", "NORTH", "SOUTH", "EAST", "WEST", "BLACK"}
"""What the names of turned signs differ in. Some arrows of one set are called black."""
_EMOJI_STYLES = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")

_HALF_TURN = {pair[i]: pair[1 - i] for pair in _UPSIDE_DOWN.split() for i in (0, 1)}


def confusable(texts: Sequence[str]) -> set[str]:
    """Return the texts that could be taken for another of them."""
    looks = {text: _looks(text) for text in texts}
    sharers = Counter(look for own in looks.values() for look in own)
    return {text for text, own in looks.items() if any(sharers[look] > 1 for look in own)}


def _looks(text: str) -> set[Hashable]:
    """Return keys that a text shares with each of those that it can be turned into."""
    text, looks = _EMOJI_STYLES.sub("", text), set[Hashable]()
    if all(character in _HALF_TURN for character in text):
        looks.add(frozenset([text, "".join(map(_HALF_TURN.__getitem__, text[::-1]))]))
    looks |= {flags for flags in _FLAGS if text in flags}
    if len(text) == 1:
        looks |= {group for group in _ON_ITS_SIDE.split() if text in group}
        if unicodedata.category(text)[0] in "SP":  # Arrows, triangles and pointing hands.
            words = unicodedata.name(text, text).replace("WARDS", "").replace("-", " ").split()
            if rest := frozenset(words) - _DIRECTIONS:
                looks.add(("named", rest))
    return looks


def takes_an_underline(text: str) -> bool:
    """Say whether a line leaves a text what it is. It would make 干 into 王, and < into ≤."""
    return text.isalnum() and unicodedata.east_asian_width(text[-1]) != "W"
