"""Forms that are not read, and that would pass for a faulty table if they were not refused."""

import re

from fastcore._core.text import fault

_CHARACTERS_JUDGED = 60
_CAUSES = {
    r"^( *)- - \S+\n\1  - \S+$": "this is YAML; save it as JSON or CSV",
    r"^ *<(\?xml|!DOCTYPE|.*</(t[rdh]|li)>|(html|table|[ou]l)\b[^<>]*>$)": (
        "this is HTML or XML; save it as CSV"
    ),
    r"^ *\[1] .*\n *\[(?:[3-9]|\d\d+)] ": "R wrapped these rows; save them with write.csv",
    r"^ *\[,(?:[2-9]|\d\d+)]": "R cut this table into bands; save it with write.csv",
    r"^\[\[1]]\n *\[1] ": "R printed this list; give write.csv its do.call(rbind, ...)",
    r"^\{\w+: \{|^Array\n\($": "a program printed this with its keys; save it as JSON or CSV",
    r"^ *Columns 1 (through|and) \d": "this table was cut into bands; save it with writematrix",
}
_PATTERNS = {re.compile(pattern, re.MULTILINE): cause for pattern, cause in _CAUSES.items()}


def refuse_foreign(sample: list[str], source: str) -> None:
    """Raise if the first lines of a text are in one of them."""
    starts = "\n".join(line[:_CHARACTERS_JUDGED] for line in sample)
    for pattern, cause in _PATTERNS.items():
        if pattern.search(starts):
            raise fault(source, None, cause)
