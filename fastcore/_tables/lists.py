"""Lists as programs print them: ``[3, 1, 2]``, ``[3 1]``, ``('AS', 'KH')``, nested or wrapped."""

import re
from collections.abc import Iterator

from fastcore._core.text import fault
from fastcore._tables.cells import TIME, Row, is_number, mostly
from fastcore._tables.streams import MAX_LINE

EMPTY_LIST = "this list holds nothing, and so is no row; delete it if that is no fault"
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_STRING = r"""(?<![^\s,;\[({])(?:"[^"\n]*+"|'[^'\n]*+')(?![^\s,;\])}])"""
_INNERMOST = {
    a: re.compile(rf"\{a}((?:{_STRING}|[^\{a}\{b}])*+)\{b}|{_STRING}") for a, b in _CLOSING.items()
}
"""For each bracket, an innermost list; or a string, which is matched so as to be passed over."""
_BY_COMMAS, _BY_SPACES = re.compile(rf"{_STRING}|[^,;\s][^,;]*"), re.compile(rf"{_STRING}|\S+")
_TYPE_NAME = re.compile(r"np\.\w+\(([^()]*)\)")
_MORE_CELLS, _MORE_TEXT = re.compile(r"[^\n#,;|\t]{0,80}[,;|\t] *\w"), re.compile(r":? ?[\w\[({=]")
_PLAIN_LINES = re.compile(r"(?: *+\[[-\d, ]++],?\n)++")


def items(inside: str) -> list[str]:
    """Return the items of a list, given the text between its brackets."""
    has_commas = re.search("[,;]", re.sub(_STRING, "", inside))
    found = map(str.strip, (_BY_COMMAS if has_commas else _BY_SPACES).findall(inside))
    return [x[1:-1].strip() if x[0] in "'\"" and re.fullmatch(_STRING, x) else x for x in found]


def bracket_of(sample: list[str], source: str) -> str | None:
    """Return the bracket that holds the rows, if lines are lists and not cells with brackets."""
    text = _TYPE_NAME.sub(r"\1", "\n".join(sample))
    if mostly(re.search(r'(^|[,;\t])"[\[(]|^[^,]*],\[[^,]*$', line) for line in sample):
        return None  # They are cells of a CSV file.
    for bracket in (bracket for bracket in _CLOSING if bracket in text):
        found = [each for each in _INNERMOST[bracket].finditer(text) if _is_list(each)]
        inside = sum(len(each[0]) for each in found)
        end_lines = sum(not _MORE_CELLS.match(text, each.end()) for each in found)
        if len(found) == 2 * len(sample) > 4 and bracket == "[":
            raise fault(source, None, "each line holds two lists; give each a line, or save as CSV")
        if 2 * inside > len(text) or 2 * end_lines > len(sample):
            return bracket
    return "[" if text.lstrip().startswith("[") and "]" not in text else None


def _is_list(found: re.Match[str]) -> bool:
    """Say whether brackets hold items, rather than other lists, a log's time or a remark."""
    inside = found[1] or ""
    is_remark = found[0][0] == "(" and "," not in inside
    holds_lists = re.match(r"\s*[\[({][^\])}]*,", inside)
    return len(items(inside)) > 1 and not (is_remark or holds_lists or TIME.search(inside))


def plain_lists(text: str) -> tuple[str, str] | None:
    """Return a block and its separator for NumPy, if each line is one list of numbers."""
    is_plain = _PLAIN_LINES.fullmatch(text)
    return (text.translate(str.maketrans(",[]", "   ")), " ") if is_plain else None


class Lists:
    """A parser that makes a row of each innermost list, and a lone cell of any other line."""

    form = "printed lists"

    def __init__(self, source: str, bracket: str) -> None:
        self._source, self._bracket, self.headings = source, bracket, list[str]()
        self._depth, self._open = 0, ""

    def plain(self, text: str) -> tuple[str, str] | None:
        return None if self._open else plain_lists(text)

    def rows(self, first: int, text: str, is_last: bool) -> Iterator[Row]:
        """Parse a block, which starts on line `first`. A list may stay open until the next."""
        line, at = first - self._open.count("\n"), 0
        text = self._open + _TYPE_NAME.sub(r"\1", text)
        if self._open and not is_last and _CLOSING[self._bracket] not in text[len(self._open) :]:
            self._open = text
            if len(text) < MAX_LINE:
                return
            is_last = True
        for found in _INNERMOST[self._bracket].finditer(text):
            if found[1] is None or (_MORE_TEXT.match(text, found.end()) and not _is_list(found)):
                continue
            *above, prefix = text[at : found.start()].split("\n")
            yield from self._outside(above, line, at > 0, prefix)
            line += len(above)
            for cells in _parts(found[1]):
                if not cells:
                    raise fault(self._source, line, EMPTY_LIST)
                yield Row(line, cells, prefix)
            line, at = line + found[1].count("\n"), found.end()
        start = text.rfind(self._bracket, at)
        is_open = start >= 0 and _CLOSING[self._bracket] not in text[start:]
        cut = max(at, text.rfind("\n", 0, start) + 1) if is_open else len(text)
        yield from self._outside(text[at:cut].split("\n"), line, at > 0, "")
        self._open = text[cut:]
        if is_last and (self._open or self._depth > 0):
            line += text.count("\n", at, cut)
            raise fault(self._source, line, "a list is never closed; is the file cut short?")

    def _outside(self, lines: list[str], first: int, follows: bool, prefix: str) -> Iterator[Row]:
        """Yield the lines between two lists, but for the rest of a line that one ended on."""
        text = "".join(lines) + prefix
        self._depth += text.count(self._bracket) - text.count(_CLOSING[self._bracket])
        after_opening = text.rpartition("[")[2] if "[" in text and self._bracket == "[" else ""
        if self._depth < 0 or re.fullmatch(r"[^\w\]({#]*+\w[^\]({]*+", after_opening):
            raise fault(
                self._source, first + ("[" not in "".join(lines[:1])), "a bracket is not matched"
            )
        for number, line in enumerate(map(str.strip, lines[follows:]), first + follows):
            if re.search(r"\w", line) and not (line.endswith(self._bracket) or "```" in line):
                yield Row(number, [line])


def _parts(inside: str) -> list[list[str]]:
    """Split a list into rows, if semicolons part them as in ``[1 2 3; 4 5 6]``."""
    parts = inside.split(";") if ";" in re.sub(_STRING, "", inside) else []
    rows = list(filter(None, map(items, parts)))
    return rows if mostly(len(row) > 2 - is_number(row[0]) for row in rows) else [items(inside)]
