"""Labels that read alike, though an accent is one character with its letter or follows it."""

import unicodedata
from collections.abc import Iterable

_MOST_KEPT = 2**16


class Spellings(dict[str, str]):
    """The spelling that stands for each label: an item's own, or else the first that was met."""

    def __init__(self, items: Iterable[str]) -> None:
        super().__init__({item: item for item in sorted(items)})
        for item in list(self):
            self.setdefault(unicodedata.normalize("NFC", item), item)

    def __missing__(self, label: str) -> str:
        composed = unicodedata.normalize("NFC", label)
        usual = self.get(composed, label)
        if len(self) < _MOST_KEPT:
            self[label] = self[composed] = usual
        return usual

    def of(self, cells: list[str]) -> list[str]:
        """Respell a row."""
        return cells if "".join(cells).isascii() else [self[cell] for cell in cells]
