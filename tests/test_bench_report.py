"""The benchmarks' tables, from made-up results."""

import json
from pathlib import Path

import pytest

from benchmarks import report
from tests.processes import ROOT

PAGE = """\
Before.
<!-- make bench: planes -->
Old planes, on the old machine.
<!-- make bench: end -->
Between.
<!-- make bench: long_runs -->
Old runs, on the old machine.
<!-- make bench: end -->
After.
"""
MACHINE = {
    "cpu": {"brand_raw": "Abacus", "family": 1, "model": 2, "flags": ["avx2"], "count": 3},
    "python_version": "3.0",
    "versions": {"NumPy": "0.1"},
}


def speed(target, per=None):
    """Return a row in which the baseline takes 4 seconds."""
    return {"work": "a job", "baseline": "C", "baseline_time": 4, "target": target, "per": per}


def memory(growth):
    return {"work": "a job", "growth": growth, "peak": 9e6, "limit": 5e6}


def other(met):
    return {"work": "a job", "figure": "7 s", "target": "under 9 s", "met": met}


def rewrite(group, *rows, seconds=2, page=PAGE):
    name = f"benchmarks/test_{group}.py::test_job[a::b]"
    runs = [{"fullname": name, "stats": {"min": seconds}, "extra_info": row} for row in rows]
    Path("results").write_text(json.dumps({"machine_info": MACHINE, "benchmarks": runs}))
    Path("page").write_text(page, encoding="utf-8")
    status = report.main(Path("results"), Path("page"))
    return status, Path("page").read_text(encoding="utf-8")


def test_a_group_rewrites_its_own_section_with_its_own_machine():
    section = """\
Abacus (family 1, model 2, AVX2), 3 cores; Python 3.0, NumPy 0.1.

| Work | fastcore | Baseline | Its time | Speed-up | Target |
| --- | --- | --- | --- | --- | --- |
| a job | 2 µs a game | C | 4 µs | **2×** |  |"""
    expected = PAGE.replace("Old planes, on the old machine.", section)
    assert rewrite("planes", speed(None, per=(10**6, "game"))) == (0, expected)


@pytest.mark.parametrize(
    ("row", "seconds", "cell", "status"),
    [
        (speed(2), 2, "at least 2 times as fast", 0),
        (speed(2), 2.1, "at least 2 times as fast: **missed**", 1),
        (speed(1), 4, "no slower", 0),
        (speed(1 / 1.5), 5.9, "at most 1.5 times as long", 0),
        (speed(1 / 1.5), 6.1, "at most 1.5 times as long: **missed**", 1),
        (memory(5e6), 1, "at most 5 MB", 0),
        (memory(6e6), 1, "at most 5 MB: **missed**", 1),
        (other(True), 1, "under 9 s", 0),
        (other(False), 1, "under 9 s: **missed**", 1),
    ],
)
def test_a_missed_target_is_marked_and_fails(row, seconds, cell, status):
    found, page = rewrite("long_runs", row, other(True), seconds=seconds)
    assert found == status
    assert f"| {cell} |" in page


def test_skipped_benchmarks_leave_the_page_alone():
    Path("page").write_text(PAGE)
    assert report.main(Path("never written"), Path("page")) == 0
    assert Path("page").read_text() == PAGE


def test_a_group_needs_a_section():
    with pytest.raises(ValueError, match="make bench: decks"):
        rewrite("decks", other(True))


@pytest.mark.parametrize("file", sorted(ROOT.glob("benchmarks/test_*.py")), ids=lambda f: f.stem)
def test_every_group_has_a_section_in_the_manual(file):
    manual = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
    _, page = rewrite(file.stem.removeprefix("test_"), other(True), page=manual)
    assert page.count("Abacus") == 1
