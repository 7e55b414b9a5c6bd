"""No form of a file changes the verdict on its data, and no fault is read away."""

import csv
import gzip
import io
import itertools
import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fastcore import decks, planes, shuffles
from fastcore.errors import FormatError

FILE = Path("file")
WORDS = [a + b + c for a in ("b", "d", "k", "m", "pl") for b in "aeiou" for c in ("t", "x", "ng")]
SEPARATORS = [",", ";", "\t", " ", "|", " - ", " / ", ", ", "  "]
LABELS = {
    "id": str,
    "run": lambda i: str(i + 100),
    "name": lambda i: f"Row{i}",
    "time": lambda i: f"12:{i // 60 % 60:02}:{i % 60:02}",
}


def lines(rows, rng, form="{row}", separator=None):
    separator = separator or rng.choice(SEPARATORS)
    rows = (separator.join(map(str, row)) for row in rows)
    return "".join(form.format(row=row, i=i) + "\n" for i, row in enumerate(rows, 1))


def headings(rows):
    return [f"p{i + 1}" for i in range(max(map(len, rows)))]


def with_labels(rows, rng, *, has_header):
    (heading, label), at = rng.choice(list(LABELS.items())), rng.choice([0, 0, 1, 99])
    header = [[*headings(rows)[:at], heading, *headings(rows)[at:]]] * has_header
    rows = [[*row[:at], label(i), *row[at:]] for i, row in enumerate(rows, rng.randrange(2))]
    return lines(header + rows, rng)


def quoted(rows, rng):
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
    return text.getvalue()


def long_form(rows, rng):
    cells = [(i, j, cell) for i, row in enumerate(rows, 1) for j, cell in enumerate(row, 1)]
    return lines([("run", "place", "item"), *cells], rng, separator=",")


def frame(rows):
    padded = zip(*itertools.zip_longest(*rows), strict=True)
    return pd.DataFrame(list(padded), columns=headings(rows), dtype=object)


def workbook(rows, rng):
    frame(rows).to_excel(data := io.BytesIO(), index=rng.random() < 0.5)
    return data.getvalue()


def parquet(rows, rng):
    return frame(rows).convert_dtypes().to_parquet()


LINES = {
    "bare": lines,
    "quoted": quoted,
    "header": lambda rows, rng: lines([headings(rows), *rows], rng),
    "labels": lambda rows, rng: with_labels(rows, rng, has_header=False),
    "headed labels": lambda rows, rng: with_labels(rows, rng, has_header=True),
    "in front": lambda rows, rng: lines(
        rows, rng, rng.choice(["{i}:", "{i}.", "{i})", "row {i}:", "-"]) + " {row}", ", "
    ),
    "behind": lambda rows, rng: lines(
        rows, rng, "{row}" + rng.choice([".", ";", "  # row {i}"]), " "
    ),
    "one cell": lambda rows, rng: "id,all\n" + lines(rows, rng, "{i},{row}", " "),
    "pandas": lambda rows, rng: frame(rows).to_csv(),
    "long form": long_form,
    "lists": lambda rows, rng: "".join(f"deal {i}: {row}\n" for i, row in enumerate(rows)),
}
"""Forms that may have titles and footers too."""
FORMS = LINES | {
    "nested": lambda rows, rng: repr(rows),
    "JSON": lambda rows, rng: json.dumps(rows, indent=rng.choice([None, 1])),
    "JSON Lines": lambda rows, rng: "\n".join(json.dumps({"n": 1, "all": row}) for row in rows),
    "records": lambda rows, rng: frame(rows).to_json(orient="records"),
    "workbook": workbook,
    "Parquet": parquet,
}


def save(rows, form, rng):
    data = FORMS[form](rows, rng)
    if form in LINES:
        title = rng.choice(
            ["", "", "My table\n\n", "# made by a script\n", "Results\nSecond try\n"]
        )
        data = title + data + rng.choice(["", "", "\n", "# the end\n", "Finished\n"])
    if isinstance(data, str):
        data = data.replace("\n", rng.choice(["\n", "\r\n"]))
        data = data.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    FILE.write_bytes(gzip.compress(data) if rng.random() < 0.2 else data)
    return data[:300], data[-100:]


def a_deck(rng):
    size = rng.choice([3, 4, 5, 6, 8])
    full = size * size - size + 1
    names = rng.choice([rng.sample(WORDS, full), range(1, full + 1), range(full)])
    count = rng.choice([full, full, rng.randint(full // 2 + 3, full)])
    deck = decks.make_deck(size, n_cards=count, symbols=range(full), rng=rng.choice([None, 1, 2]))
    return [[names[int(symbol)] for symbol in card] for card in deck]


def a_plane(rng):
    plane = rng.choice([planes.projective_plane, planes.affine_plane])(rng.choice([3, 4, 5, 7]))
    points = rng.sample(range(plane.n_points), plane.n_points)
    return np.array(rng.choice([points, sorted(points)]))[plane.lines].tolist()


def a_log(rng):
    n = rng.choice([5, 6, 12, 52])
    labels = rng.choice(
        [rng.sample(WORDS, n), range(1, n + 1), range(n), range(100, 100 + 10 * n, 10)]
    )
    return np.array(labels)[shuffles.permutations(n, 120, rng=rng.randrange(99))].tolist()


def plant(fault, rows, at, rng):
    row, place = rows[at], rng.randrange(len(rows[at]))
    is_text = isinstance(row[0], str)
    match fault:
        case "lost":
            del row[place]
        case "repeated":
            row[place] = row[place - 1]
        case "foreign":
            row[place] = "zebra" if is_text else max(map(max, rows)) + rng.choice([1, 1000])
        case "half":
            del row[(len(row) + 1) // 2 :]
        case "stuck":  # In the first, a middle or the last place of every row.
            item, place = row[place], at and (len(row) // 2 if at > 0 else len(row) - 1)
            for other in rows:
                other[other.index(item) if item in other else place] = other[place]
                other[place] = item


def plane_verdict(lines):
    return len(set(map(len, lines))) == 1 and planes.verify(lines).ok


def audit_verdict(source, **options):
    found = shuffles.audit(source, rng=1, **options)
    return found.ok, found.n, found.samples, found.pvalue


KINDS = {
    "deck": (a_deck, decks.Deck, lambda **options: decks.read_deck(FILE, **options)),
    "plane": (
        a_plane,
        plane_verdict,
        lambda **given: plane_verdict(planes.read_plane(FILE, **given).lines),
    ),
    "log": (a_log, audit_verdict, lambda **options: audit_verdict(FILE, **options)),
}


QUICK = ["bare", "labels", "pandas", "long form", "lists", "JSON"]
every_form = pytest.mark.parametrize(
    "form", [pytest.param(form, marks=() if form in QUICK else pytest.mark.slow) for form in FORMS]
)


def verdicts(read, questions=3, **options):
    """Yield the verdict at the end of each way through the choices that questions give."""
    try:
        yield read(**options)
    except FormatError as error:
        if not questions:
            raise
        yield from [error] * (not error.choices)
        for choice in error.choices:
            yield from verdicts(read, questions - 1, **options | choice)


@every_form
@pytest.mark.parametrize("kind", KINDS)
def test_a_clean_file_is_never_asked_about(kind, form):
    (make, judge, read), rng = KINDS[kind], random.Random(kind + form)
    for _ in range(6):
        saved = save(rows := make(rng), form, rng)
        assert read() == judge(rows), saved


@every_form
@pytest.mark.parametrize("kind", KINDS)
def test_no_fault_is_read_away(kind, form):
    (make, judge, read), rng = KINDS[kind], random.Random(kind + form)
    for fault, at in itertools.product(
        ["lost", "repeated", "foreign", "half", "stuck"], [0, 3, -1]
    ):
        plant(fault, rows := make(rng), at, rng)
        saved, found = save(rows, form, rng), list(verdicts(read))
        if kind == "plane":  # One that lacks a plane's shape is refused, which is its verdict.
            found = [not isinstance(each, FormatError) and each for each in found]
        assert judge(rows) in found, (fault, at, saved)
