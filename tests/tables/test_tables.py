import csv
import io
import itertools
import json
import types
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from fastcore import decks
from fastcore._tables.cells import Row
from fastcore._tables.formats import read_table
from fastcore._tables.options import check_options
from fastcore._tables.streams import source_of
from fastcore._tables.writing import write_table
from fastcore.errors import FormatError

ROWS = [["ice cube", "é", "3"], ["[red]", "a,b", "o'clock"], ["x", "y", "z"]]
CSV = 'ice cube,é,3\n[red],"a,b",o\'clock\nx,y,z\n'


def table_of(stream, **options):
    return read_table(source_of(stream, "file"), check_options(**options))


def cells(data, **options):
    stream = io.BytesIO(data if isinstance(data, bytes) else data.encode())
    return [row.filled for row in table_of(stream, **options).rows()]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
def test_encodings_and_line_ends(encoding, newline):
    assert cells(CSV.replace("\n", newline).encode(encoding)) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        *("\n".join(mark.join(row) for row in ROWS) for mark in [";", "\t", " | ", "   "]),
        "sep=,\n" + CSV,
        '"ice cube" é 3\n[red] "a,b" o\'clock\nx y z',
        ' "ice cube" , é , 3,,\n,,,\n[red], "a,b" ,o\'clock\nx,y,z',
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps({"name": "mine", "cards": [{"id": 1, "symbols": row} for row in ROWS]}),
        json.dumps(dict(enumerate(ROWS))),
        "\n".join(map(json.dumps, ROWS)),
        repr(ROWS),
        "\n".join(f"card {i}: {tuple(row)}" for i, row in enumerate(ROWS)),
        workbook(deck=ROWS, notes=[["made in 2020"]]),
        workbook(pasted=[[line] for line in CSV.splitlines()]),
    ],
    ids=lambda _: "",
)
def test_forms(text):
    assert cells(text) == ROWS


def test_printed_arrays_that_wrap():
    array = np.arange(120).reshape(3, 40)
    expected = array.astype(str).tolist()
    assert cells(str(array)) == cells("\n".join(map(str, array))) == expected
    assert cells("\n".join(str(list(row)) for row in array)) == expected


def test_rows_keep_their_line_numbers_across_blocks():
    table = table_of(io.BytesIO(b"10 20 30\r\n\r\n" * 200_000))
    assert [row.line for row in table.rows()] == list(range(1, 400_000, 2))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "file.*(binary|not .* text)"),
        (b"PK\x03\x04 cut short", "not a readable .xlsx"),
        ('a,b\n"c,d\n', "line 2: a quote is never closed"),
        ("[[1, 2], [3, 4]", "never closed"),
        ('{"a": [1, 2],\n"a": [3, 4]}', "'a' appears twice"),
        ('{"a": [1, 2],\n"b": [3, 4}', "line 2: this is not JSON"),
        (workbook(a=ROWS, b=ROWS), "--sheet"),
        (workbook(a=[["=1+1", 2, 3]]), "formula in A1"),
    ],
    ids=lambda _: "",
)
def test_faults_are_named(data, message):
    with pytest.raises(FormatError, match=message):
        cells(data)


def test_options_settle_what_cannot_be_guessed():
    assert cells("кот,пёс".encode("cp1251"), encoding="cp1251") == [["кот", "пёс"]]
    assert cells(workbook(a=ROWS[::-1], b=ROWS), sheet="b") == ROWS


@pytest.mark.parametrize("text", ["é", "BMW,Citroën\n", "OTTO\n", "a,\x1b\n", "Zoë\r\n\x1a"])
def test_short_utf_8_is_not_taken_for_something_else(text):
    assert cells(text.encode()) == [text.strip("\r\n\x1a").split(",")]


@pytest.mark.parametrize(
    "names", ["Hélène Zoé Agnès Loïc Marc Irène", "José Íñigo Ramón Ana Nuño", "Niccolò Mosè Luca"]
)
def test_western_names_are_never_taken_for_others(names):
    for some in itertools.combinations(names.split(), 3):
        data = "\n".join(some).encode("cp1252")
        try:
            found = cells(data)
        except FormatError as error:
            found = cells(data, **error.choices[0])
        assert found == [[name] for name in some]


def test_windows_text_is_read_or_asked_about():
    assert cells(b"a,b\nc,d\xc4") == [["a", "b"], ["c", "dÄ"]]
    try:
        found = cells("BMW,Citroën\n".encode("cp1252"))
    except FormatError as error:  # To some versions of chardet, this starts a bitmap.
        found = "--encoding" in str(error) and cells(
            "BMW,Citroën\n".encode("cp1252"), encoding="cp1252"
        )
    assert found == [["BMW", "Citroën"]]


def test_a_stream_needs_only_read():
    stream = types.SimpleNamespace(read=io.BytesIO(b"a,b\n").read)
    assert list(table_of(stream).rows()) == [Row(1, ["a", "b"])]


@pytest.mark.parametrize("name", ["é", "雪", "😀"])
@pytest.mark.parametrize("before", [5, *range(2**20 - 3, 2**20 + 5), 2**21])
def test_utf_8_may_follow_any_amount_of_ascii(name, before):
    text = ("a" * 999 + "\n") * (before // 1000) + "a" * (before % 1000 - 1) + f"\n{name}\n"
    assert cells(text)[-1] == [name]


def test_quotes_may_hold_line_breaks_even_between_blocks():
    table = table_of(io.BytesIO(b"a,b\n" * 199 + b'"c\n\nd",e\nf,g\n'))
    assert list(table.rows())[199:] == [Row(200, ["c\n\nd", "e"]), Row(203, ["f", "g"])]


def test_a_stray_quote_does_not_swallow_rows():
    with pytest.raises(FormatError, match="line 2: a quote is never closed"):
        cells('a,b\n"c,d\ne,f\n"g",h\n')
    with pytest.raises(FormatError, match="line 2: a quote is never closed"):
        cells('a,b\n"c,d\ne,f\ng",h\n')


def test_a_cell_may_be_long():
    assert cells("a," + "b" * 200_000) == [["a", "b" * 200_000]]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "txt"])
def test_what_is_written_reads_back(suffix, tmp_path):
    rows = [*ROWS, ['say "hi" , ok', "a\tb", "a;b"], ["=1+1", "-x", "'@a"], ["```", "a|b", "-1"]]
    write_table(path := tmp_path / f"table.{suffix}", rows)
    assert cells(path.read_bytes()) == rows
    assert "'=1+1" in path.read_text("utf-8")


@pytest.mark.parametrize("at", range(0, 30, 3))
def test_a_stray_zero_byte_does_not_make_utf_16(at):
    text = "id,name\n1,Ann\n2,Zoë\n3,Bob Lee\n4,Ray\n5,José\n"
    with pytest.raises(FormatError, match="binary"):
        cells(text[:at] + "\0" + text[at:])


def test_the_process_s_limit_on_a_cell_is_neither_changed_nor_obeyed():
    Path("deck.csv").write_text("sun,moon\nsun,star\nmoon,star\n")
    usual = csv.field_size_limit(2)
    try:
        assert (len(decks.read_deck("deck.csv")), csv.field_size_limit()) == (3, 2)
    finally:
        csv.field_size_limit(usual)
