"""Rewrite a page's tables from pytest-benchmark's JSON: ``report RESULTS PAGE``.

A group is one file of benchmarks, `test_GROUP.py`, and has its own marked section of the page. A
group with no results keeps its section, and one compiled for another processor has a second. The
exit status is 1 if a result misses its target.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

SPEED = "Work", "fastcore", "Baseline", "Its time", "Speed-up", "Target"
MEMORY = "Work", "Peak memory rises by", "Target", "Process peak", "Process time"
OTHER = "Work", "Measured", "Target"


class Row(NamedTuple):
    work: str
    header: tuple[str, ...]
    cells: tuple[str, ...]
    met: bool


def duration(seconds):
    for unit, scale in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def megabytes(size):
    return f"{size / 1e6:,.0f} MB"


def speed_goal(target):
    """Put the least speed-up in words."""
    if target is None:
        return ""
    if target > 1:
        return f"at least {target:g} times as fast"
    if target < 1:
        return f"at most {1 / target:.3g} times as long"
    return "no slower"


def marked(goal, met):
    return goal if met else f"{goal}: **missed**"


def speed_row(seconds, *, work, baseline, baseline_time, target, per):
    ratio = baseline_time / seconds
    met = target is None or ratio >= target
    count, noun = per or (1, None)
    ours, theirs = duration(seconds / count), duration(baseline_time / count)
    if noun:
        ours += f" a {noun}"
    speed_up = f"**{ratio:,.0f}×**" if ratio >= 100 else f"**{ratio:.3g}×**"
    return Row(
        work, SPEED, (ours, baseline, theirs, speed_up, marked(speed_goal(target), met)), met
    )


def memory_row(seconds, *, work, growth, peak, limit):
    met = growth <= limit
    goal = marked(f"at most {megabytes(limit)}", met)
    return Row(work, MEMORY, (megabytes(growth), goal, megabytes(peak), f"{seconds:.1f} s"), met)


def other_row(*, work, figure, target, met):
    return Row(work, OTHER, (figure, marked(target, met)), met)


def rows_by_group(results):
    groups = defaultdict(list)
    for run in results["benchmarks"]:
        file, _, _ = run["fullname"].partition("::")
        facts = dict(run["extra_info"])
        seconds = facts.pop("seconds", run["stats"]["min"])  # Another process may have timed it.
        if "baseline" in facts:
            row = speed_row(seconds, **facts)
        elif "growth" in facts:
            row = memory_row(seconds, **facts)
        else:
            row = other_row(**facts)
        groups[Path(file).stem.removeprefix("test_")].append(row)
    return groups


def machine_line(machine):
    """Describe the machine that measured, which need not be this one."""
    cpu = machine["cpu"]
    vectors = next((name for name in ("avx512f", "avx2", "asimd") if name in cpu["flags"]), "")
    versions = {"Python": machine["python_version"], **machine.get("versions", {})}
    software = ", ".join(f"{name} {version}" for name, version in versions.items())
    held = f" Numba and C compile for {name}." if (name := machine.get("held_to")) else ""
    return (
        f"{cpu['brand_raw']} (family {cpu.get('family')}, model {cpu.get('model')}, "
        f"{vectors.upper()}), {cpu['count']} cores; {software}.{held}"
    )


def tables(rows):
    for header in SPEED, MEMORY, OTHER:
        if body := [(row.work, *row.cells) for row in rows if row.header == header]:
            lines = [header, ["---"] * len(header), *body]
            yield "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def with_section(page, group, text):
    """Return the page with this text between the group's marks."""
    start, end = f"<!-- make bench: {group} -->", "<!-- make bench: end -->"
    section = re.search(f"{start}(.*?){end}", page, re.DOTALL)
    if section is None:
        raise ValueError(f"the page has no section from {start} to {end}")
    return f"{page[: section.start(1)]}\n{text}\n{page[section.end(1) :]}"


def main(results_file, page_file):
    """Rewrite the sections of the groups that ran, and return the exit status."""
    if not results_file.exists():  # pytest-benchmark writes nothing if every benchmark skips.
        print(f"There are no results in {results_file}, so {page_file} is unchanged.")
        return 0
    results = json.loads(results_file.read_text(encoding="utf-8"))
    page, missed = page_file.read_text(encoding="utf-8"), []
    held = results["machine_info"].get("held_to")
    for group, rows in rows_by_group(results).items():
        text = "\n\n".join([machine_line(results["machine_info"]), *tables(rows)])
        page = with_section(page, f"{group} for {held}" if held else group, text)
        missed += [row.work for row in rows if not row.met]
        print(f"{group}: {text}\n")
    page_file.write_text(page, encoding="utf-8")
    for work in missed:
        print(f"Missed its target: {work}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
