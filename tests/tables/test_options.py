"""Containers, open files, and the options that settle a doubt, for every reader."""

import gzip
import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from fastcore import cli, decks, planes, shuffles
from fastcore.errors import FormatError, LimitError

PLANE = planes.projective_plane(3)
DECK = decks.Deck(PLANE.lines.tolist())
LOG = shuffles.permutations(4, 300, rng=1)
FILE = Path("file")

READERS = {
    "deck": (PLANE.lines, lambda **given: np.array(decks.read_deck(FILE, **given).cards, int)),
    "plane": (PLANE.lines, lambda **given: planes.read_plane(FILE, **given).lines),
    "log": (LOG, lambda **given: shuffles.read_log(FILE, **given)),
}
every_reader = pytest.mark.parametrize(("rows", "read"), READERS.values(), ids=READERS)


def text(rows, form="{0},{1},{2},{3}", head=""):
    return head + "".join(form.format(*row) + "\n" for row in rows)


@every_reader
@pytest.mark.parametrize(
    "columns", ["2,3,5-6", "2,3,5-", [2, 3, "d", 6], "B,c,D,e", ["b", "c", "5..6"]]
)
def test_columns(rows, read, columns):
    FILE.write_text(text(rows, "{3},{0},{1},{0},{2},{3}", "A title\na,b,c,x,d,e\n"))
    assert (read(columns=columns) == rows).all()


@every_reader
def test_columns_keep_the_order_given(rows, read):
    FILE.write_text(text(rows))
    assert (read(columns="4-1") == rows[:, ::-1]).all()


@every_reader
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"columns": "2-9"}, FormatError, "names 2-9, but they are from 1 to 4"),
        ({"columns": "0"}, FormatError, "from 1 to 4"),
        ({"columns": "1,2,2"}, FormatError, "a column twice"),
        ({"columns": "a,z"}, FormatError, "headed 'z': the headings are a, b, c, d"),
        ({"columns": "1,,2"}, ValueError, "columns must be"),
        ({"columns": [1.5]}, ValueError, "columns must be"),
        ({"separator": 1}, TypeError, "separator must be text"),
        ({"separator": '"'}, ValueError, "cannot hold a quote"),
        ({"encoding": "martian"}, ValueError, "encoding must name"),
    ],
)
def test_bad_options(rows, read, options, error, message):
    FILE.write_text(text(rows, head="a,b,c,d\n"))
    with pytest.raises(error, match=message):
        read(**options)


@every_reader
@pytest.mark.parametrize("separator", ["::", "x", " and ", "\\t"])
def test_any_separator(rows, read, separator):
    between = separator.replace("\\t", "\t")
    FILE.write_text(text(rows, between.join(["{}"] * 4)))
    assert (read(separator=separator) == rows).all()


@every_reader
@pytest.mark.parametrize(
    "head",
    [
        "// exported on Monday\n",
        "My new table\n",
        "Run of the mill\n",
        "p1 p2 p3 p4\ncm cm cm cm\n",
    ],
)
def test_no_title_makes_labels_of_a_column(rows, read, head):
    FILE.write_text(text(rows, "{0} {1} {2} {3}", head))
    assert (read() == rows).all()


@every_reader
def test_an_encoding(rows, read):
    FILE.write_text(text(rows, head="Таблица\n"), "cp1251")
    assert (read(encoding="cp1251") == rows).all()


@every_reader
def test_sheets_and_hidden_ones(rows, read):
    book = openpyxl.Workbook()
    for name, content in ("old", rows[::-1]), ("new", rows):
        sheet = book.create_sheet(name)
        for row in content.tolist():
            sheet.append(row)
    book.save(FILE)
    with pytest.raises(FormatError, match="'old', give --sheet old; if 'new', give --sheet new"):
        read()
    book["old"].sheet_state = "hidden"
    book.save(FILE)
    assert (read() == rows).all()
    assert (read(sheet="old") == rows[::-1]).all()
    with pytest.raises(FormatError, match="no table 'newer'"):
        read(sheet="newer")


@every_reader
def test_tables_in_json(rows, read):
    FILE.write_text(json.dumps({"old": rows[::-1].tolist(), "new": rows.tolist()}))
    with pytest.raises(FormatError, match="--sheet"):
        read()
    assert (read(sheet="new") == rows).all()


@every_reader
def test_gzip(rows, read):
    FILE.write_bytes(data := gzip.compress(text(rows).encode()))
    assert (read() == rows).all()
    FILE.write_bytes(data[:-20])
    with pytest.raises(FormatError, match="damaged or cut short"):
        read()


@pytest.mark.parametrize("suffix", ["npy", "mtx", "alist"])
@pytest.mark.parametrize("plane", [PLANE, planes.affine_plane(4)], ids=str)
def test_matrices_and_their_gzips(suffix, plane):
    planes.write_plane(plane, name := Path(f"plane.{suffix}"))
    FILE.write_bytes(gzip.compress(name.read_bytes()))
    assert planes.read_plane(name) == planes.read_plane(FILE) == plane


@pytest.mark.parametrize(
    ("line", "spelled", "message"),
    [
        (4, "1 2 3 4", "halves disagree"),
        (4, "1 2 3", "line 5: it should list 4"),
        (9, "", "25 lists"),
    ],
)
def test_a_damaged_alist(line, spelled, message):
    planes.write_plane(PLANE, "plane.alist")
    lines = Path("plane.alist").read_text().splitlines()
    lines[line] = spelled
    FILE.write_text("\n".join(lines))
    with pytest.raises(FormatError, match=message):
        planes.read_plane(FILE)


def test_the_limit_is_on_what_is_unpacked():
    FILE.write_bytes(gzip.compress(b"a,b\nb,c\n" + (b" " * 2**12 + b"\n") * 2**13))
    assert FILE.stat().st_size < 2**20
    with pytest.raises(LimitError, match="32 MiB for a deck"):
        decks.read_deck(FILE)


@pytest.mark.parametrize(("rows", "cells"), [(100_001, 2), (30_000, 140)])
def test_a_deck_has_only_so_many_rows_and_cells(rows, cells):
    FILE.write_text(("a," * cells + "\n") * rows)
    with pytest.raises(LimitError, match="100,000 rows or 4,000,000 cells"):
        decks.read_deck(FILE)


def test_a_gzipped_log_is_read_only_as_far_as_needed():
    class Counting(io.BytesIO):
        def read(self, size):
            assert size >= 0
            return super().read(size)

    stream = Counting(gzip.compress(text(LOG).encode() * 4000, compresslevel=0))
    assert shuffles.audit(stream, samples=200).samples == 200
    assert stream.tell() < len(stream.getvalue()) / 4


@pytest.mark.parametrize("mode", ["r", "rb"])
@pytest.mark.parametrize("taken", [0, 1, 5])
def test_an_open_file_is_read_on_from_where_it_stands(mode, taken):
    rows = shuffles.permutations(4, 3000, rng=2)
    FILE.write_text(text(rows))
    with FILE.open(mode) as stream:
        for _ in range(taken):
            next(stream)
        assert shuffles.audit(stream, rng=1) == shuffles.audit(rows[taken:], rng=1)


def test_an_open_file_keeps_the_encoding_that_it_was_given():
    rows = np.array(["кот", "пёс", "уж", "ёж"])[LOG]
    FILE.write_text(text(rows), "cp1251")
    with FILE.open(encoding="cp1251") as stream:
        assert shuffles.audit(stream, rng=1) == shuffles.audit(rows, rng=1)
    FILE.write_text(text(rows), "utf-16")
    with FILE.open() as stream:
        assert shuffles.audit(stream, rng=1) == shuffles.audit(rows, rng=1)


@pytest.mark.parametrize(
    "form",
    ["{0},{1},{2},{3}", "{0} {1}  {2} {3}", "north: {0} {1} {2} {3}", "9:15;{0}; {1};;{2};{3};"],
)
@pytest.mark.parametrize("labels", [["AS", "KH", "2D", "TC"], [f"{i:.18e}" for i in range(4)]])
def test_the_fast_way_through_text_misses_no_fault(form, labels):
    rows = np.array(labels)[shuffles.permutations(4, 2000, rng=3)]
    FILE.write_text(text(rows, form))
    read = shuffles.read_log(FILE)
    assert (read == rows.astype(float if read.dtype.kind == "i" else str)).all()
    rows[1500, 0] = rows[1500, 1]
    FILE.write_text(text(rows, form))
    assert "on line 1,501, loses" in shuffles.audit(FILE).flaw


def test_an_item_in_a_column_that_was_empty_is_not_passed_over():
    FILE.write_text(text(LOG, "{0},{1},{2},{3},") * 9 + "0,1,2,3,junk\n")
    with pytest.raises(FormatError, match="line 2701: 'junk'"):
        shuffles.audit(FILE)


def test_notes_name_all_that_was_left_out():
    rows = text(LOG, "9:15;{0};{1};{2};{3};3")
    FILE.write_bytes(gzip.compress(f"Café\n{rows}# pause\n{rows}Done\n".encode("utf-16")))
    assert shuffles.audit(FILE).notes == (
        "read as text separated by semicolons",
        "unpacked it with gzip",
        "took the encoding to be utf-16",
        "skipped line 1 ('Café') as a title",
        "skipped line 302 ('# pause') as a comment",
        "skipped line 603 ('Done') as a footer",
        "dropped column 1, which holds '9:15'",
        "column 6 always holds '3', taken as an item that never moves",
        "took the order before each shuffle to be ascending (0, 1, 2, 3 and 1 more); "
        "if it is not, give --items (items=)",
        "found item 3 more than once on each row",
    )


def test_columns_of_arrays_and_no_options_for_other_sources():
    frame = pd.DataFrame(LOG, columns=list("abcd")).assign(run=range(300))
    np.save("log.npy", frame.to_numpy())
    for source, columns in (frame, "a,b,c,d"), (frame.to_numpy(), "1-4"), (Path("log.npy"), "1-4"):
        assert shuffles.audit(source, columns=columns, rng=1) == shuffles.audit(LOG, rng=1)
    for source in "naive", sorted, LOG, LOG.tolist():
        with pytest.raises(ValueError, match="separator says how to read a log"):
            shuffles.audit(source, n=4, separator=",")


def test_a_deck_in_a_data_frame():
    named = decks.make_deck(4, symbols=[f"s{letter}" for letter in "ABCDEFGHIJKLM"], rng=1)
    matrix = pd.DataFrame(named.incidence().toarray(), columns=named.symbols)
    frames = [
        pd.DataFrame(DECK.cards),
        pd.DataFrame(PLANE.lines),
        pd.DataFrame(named.cards, columns=list("wxyz")).assign(card=range(13)),
        pd.DataFrame(named.cards, index=[f"Card {i}" for i in range(13)]),
        matrix,
        matrix.astype(bool),
    ]
    for frame in frames:
        report = decks.check(frame)
        assert (report.ok, sorted(report.symbol_counts.values())) == (True, [4] * 13)
    short = pd.DataFrame([*PLANE.lines[:-1].tolist(), [*PLANE.lines[-1, :3].tolist(), None]])
    assert decks.check(short).uneven == decks.check([*DECK.cards[:-1], DECK.cards[-1][:3]]).uneven


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "xlsx", "txt"])
@pytest.mark.parametrize("symbol", ["full\nmoon", "a,\nb,\nc", 'say "hi" , ok', "a - b - c", "x:"])
def test_an_awkward_symbol_comes_back_or_is_refused(suffix, symbol):
    deck = decks.make_deck(3, symbols=[symbol, *"bcdefg"])
    try:
        decks.write_deck(deck, path := Path(f"deck.{suffix}"))
    except ValueError:
        assert "\n" in symbol
        assert suffix in ("txt", "csv")
        assert not path.exists()
    else:
        assert decks.read_deck(path) == deck


def test_many_planes_at_once(capsys):
    planes.write_plane(PLANE, "good")
    Path("bad").write_text(text([PLANE.lines[0], *PLANE.lines[:-1]]))
    assert cli.main(["plane", "check", "good", "good"]) == 0
    assert cli.main(["plane", "check", "bad", "good"]) == 1
    assert capsys.readouterr().out.count("good is a projective plane") == 3
    assert cli.main(["plane", "check", "absent", "good", "--json"]) == 2
    printed = capsys.readouterr()
    assert [entry["ok"] for entry in json.loads(printed.out)["files"]] == [False, True]
    assert "1 file could not be read" in printed.err


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Ann;31\nBo;40\nCy;22\n", "--columns 1"),
        ("Guests\nwho,age\nAnn,31\nBo,40\nCy,22\n", "--columns who"),
        ("age,name\n31,Ann\n40,Bo\n22,Cy\n", "--columns 2"),
        ("Ann+Bo+Cy", "--separator +"),
    ],
)
def test_names_take_the_options_too(content, options, capsys):
    FILE.write_text(content)
    assert cli.main(f"josephus order 3 1 --names file --json {options}".split()) == 0
    assert json.loads(capsys.readouterr().out)["names"] == ["Ann", "Bo", "Cy"]
