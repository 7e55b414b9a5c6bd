"""Decks, planes and logs in random forms give the verdict on the data, or advice that does."""

import csv
import gzip
import io
import random
import re
from pathlib import Path

import numpy as np
import pytest

from fastcore import decks, planes, shuffles
from fastcore.errors import FormatError

FORMS_A_SEED = 40
WORDS = [a + b + c for a in ("b", "d", "k", "m", "pl") for b in "aeiou" for c in ("t", "x", "ng")]
SEPARATORS = [",", ";", "\t", " ", "|", " - ", " / ", ", ", "  "]
LABELS = [
    ("id", lambda i: str(i)),
    ("run", lambda i: str(i + 100)),
    ("name", lambda i: f"Row{i}"),
    ("time", lambda i: f"12:{i // 60 % 60:02}:{i % 60:02}"),
]
FRONTS = ["{}:", "{}.", "{})", "row {}:", "#{}"]


def saved(rows, rng):
    """Write rows in a random form. Return it in words, for a failure's message."""
    rows, width = [list(map(str, row)) for row in rows], len(rows[0])
    separator, has_header = rng.choice(SEPARATORS), rng.random() < 0.5
    header, first = [f"p{i + 1}" for i in range(width)], rng.randrange(2)
    if has_header and rng.random() < 0.5:
        order = rng.sample(range(width), width)
        header, *rows = ([row[i] for i in order] for row in [header, *rows])
    if rng.random() < 0.5:
        (heading, label), at = rng.choice(LABELS), rng.choice([0, 0, width, rng.randrange(width)])
        header.insert(at, heading)
        for i, row in enumerate(rows, first):
            row.insert(at, label(i))
    elif not has_header and rng.random() < 0.5:
        front = rng.choice(FRONTS[:-1] if separator.strip() else FRONTS)
        for i, row in enumerate(rows, first):
            row[0] = f"{front.format(i)} {row[0]}"
    text = io.StringIO()
    text.write(
        rng.choice(["", "", "My table\n\n", "# made by a script\n", "Results\nSecond try\n"])
    )
    rows = [header, *rows] if has_header else rows
    if len(separator) == 1 and separator != " ":
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    else:
        ending = "" if has_header else rng.choice(["", "", "", "  # a row"])
        text.writelines(separator.join(row) + ending + "\n" for row in rows)
    text.write(rng.choice(["", "", "\n", "# the end\n", "Finished\n"]))
    data = text.getvalue().replace("\n", rng.choice(["\n", "\r\n"]))
    data = data.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    Path("file").write_bytes(gzip.compress(data) if rng.random() < 0.2 else data)
    return text.getvalue()[:400]


def advised(error):
    """Return the keywords of each choice that an error spells out."""
    choices = [{"columns": spans} for spans in re.findall(r"--columns ([\d,-]*\d)", str(error))]
    choices += [{"layout": "rows"}] * ("--layout rows" in str(error))
    for flag in re.findall(r"--no-(header|labels)", str(error)):
        choices += [{flag: True}, {flag: False}]
    return choices


def readings(read, questions=3, **options):
    """Yield what is read, by each way through the choices that errors give."""
    try:
        yield read(Path("file"), **options)
    except FormatError as error:
        for choice in advised(error) if questions else ():
            yield from readings(read, questions - 1, **options | choice)


def same_or_asked(make, read, seed):
    """Count the forms that were asked about. Each must read as written, by some advice if so."""
    rng, asked = random.Random(seed), 0
    for _ in range(FORMS_A_SEED):
        rows, expected = make(rng)
        form = saved(rows, rng)
        asked += not any(readings(read, questions=0))
        assert expected in readings(read), form
    return asked


def with_fault(rows, rng, labels):
    """Half the time, put a wrong label in one place."""
    if rng.random() < 0.5:
        row = rng.choice(rows)
        at = rng.randrange(len(row))
        row[at] = rng.choice([label for label in labels if label != row[at]])
    return rows


def a_deck(rng):
    size = rng.choice([3, 4, 5, 6, 8])
    full = size * size - size + 1
    names = rng.choice([rng.sample(WORDS, full), range(1, full + 1), range(full)])
    count, seed = (
        rng.choice([full, full, rng.randint(full // 2 + 2, full)]),
        rng.choice([None, 1, 2]),
    )
    deck = decks.make_deck(size, n_cards=count, symbols=names, rng=seed)
    cards = with_fault(list(map(list, deck)), rng, deck.symbols)
    return cards, (decks.Deck(cards), decks.check(cards).ok)


def read_deck(path, **options):
    deck = decks.read_deck(path, **options)
    return deck, decks.check(deck).ok


def a_plane(rng):
    plane = rng.choice([planes.projective_plane, planes.affine_plane])(rng.choice([3, 4, 5, 7, 16]))
    points = rng.sample(range(plane.n_points), plane.n_points)
    lines = np.array(rng.choice([points, sorted(points)]))[plane.lines].tolist()
    lines = with_fault(lines, rng, range(plane.n_points))
    return np.array(lines) + rng.randrange(2), (lines, planes.verify(lines).ok)


def read_plane(path, **options):
    plane = planes.read_plane(path, **options)
    return plane.lines.tolist(), planes.verify(plane).ok


def a_log(rng):
    n, method = rng.choice([4, 6, 12, 52]), rng.choice(["fisher-yates", "fisher-yates", "sattolo"])
    labels = rng.choice([rng.sample(WORDS, n), list(range(1, n + 1)), list(range(n))])
    rows = np.array(labels)[shuffles.permutations(n, 250, method=method, rng=rng.randrange(99))]
    if rng.random() < 0.2:  # An item never moves.
        rows = np.array([[labels[0], *row[row != labels[0]]] for row in rows])
    rows = with_fault(rows.tolist(), rng, labels)
    return rows, (rows, shuffles.audit(rows, rng=1).ok)


def read_log(path, **options):
    return shuffles.read_log(path, **options).tolist(), shuffles.audit(path, rng=1, **options).ok


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("make", "read"), [(a_deck, read_deck), (a_plane, read_plane), (a_log, read_log)]
)
def test_the_form_never_changes_the_answer(make, read, seed):
    assert same_or_asked(make, read, seed) <= FORMS_A_SEED // 10
