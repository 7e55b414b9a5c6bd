"""``fastcore plane``."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import App, Parameter

from fastcore._core import suffixes
from fastcore._core.text import counted, listed
from fastcore.cli._files import check_output, declare_files, named
from fastcore.cli._options import (
    Integer,
    Json,
    MaybeInteger,
    Output,
    Plot,
    RequiredOutput,
    Seed,
    Workers,
    split_names,
    version,
)
from fastcore.cli._output import DEFECT, print_json_with_array, report, say, wants_progress
from fastcore.cli._pictures import check_plot, save_plot
from fastcore.cli._reading import READING, Reading, noted
from fastcore.cli.commands import invariants

if TYPE_CHECKING:
    from fastcore.planes import Plane, Verdict

app = App(
    name="plane",
    version=version,
    help="Build, check and tell apart finite projective and affine planes.",
)
for _command in invariants.info, invariants.isomorphic, invariants.classify, invariants.subplanes:
    app.command(_command)


@app.command
def exists(n: Annotated[Integer, Parameter(help="The order.")], /, *, json: Json = False) -> None:
    """Say whether a plane of order N exists, and why."""
    from fastcore import planes

    found = planes.exists(n)
    answer = {True: "Yes", False: "No", None: "Nobody knows"}[found.answer]
    report(json, asdict(found), f"{answer}: {found.reason}.")


@app.command
def build(
    q: Integer,
    /,
    *,
    kind: Literal["desarguesian", "hall", "hughes", "singer"] = "desarguesian",
    affine: bool = False,
    output: Output = None,
    plot: Plot = None,
    plot_matrix: Plot = None,
    json: Json = False,
) -> None:
    """Build a plane of order Q: a line a row, with points from 0.

    Parameters
    ----------
    q
        The order, a prime power.
    kind
        singer is the plane over GF(Q) with cyclic numbers. hall and hughes need Q to be a square.
    affine
        Build the affine plane over GF(Q) rather than the projective one.
    output
        Write to this file instead: .txt, .csv, .tsv, .json, .xlsx, .npy, .alist, .mtx or .npz;
        .g6, .s6 or .dre for nauty; or .g for GAP.
    plot
        Draw its points and lines, up to order 5, in this .png, .svg or .pdf file.
    plot_matrix
        Draw its incidence matrix, up to order 47, in such a file.
    """
    from fastcore import plots

    check_plot(plot)
    check_plot(plot_matrix, "--plot-matrix")
    declare_files({"--output": output, "--plot": plot, "--plot-matrix": plot_matrix})
    check_output(output, suffixes.PLANE)
    plane = _built(q, kind, affine=affine)
    save_plot(plot, lambda: plots.points_and_lines(plane))
    save_plot(plot_matrix, lambda: plots.incidence(plane))
    if output:
        _write(plane, output, json)
    elif json:
        print_json_with_array(_facts(plane), "lines", plane.lines)
    elif not (plot or plot_matrix):
        for line in plane.lines:
            print(*line.tolist())


def _facts(plane: "Plane") -> dict[str, object]:
    return {"order": plane.order, "affine": plane.affine, "points": plane.n_points}


def _write(plane: "Plane", output: Path, json: bool, *notes: str) -> None:
    from fastcore import planes

    planes.write_plane(plane, output)
    n_lines, line_size = plane.lines.shape
    wrote = f"Wrote {n_lines:,} lines of {line_size} points (order {plane.order}) to {output}."
    report(json, _facts(plane) | {"file": str(output)}, *notes, wrote)


@app.command
def convert(
    file: Path,
    /,
    *,
    output: RequiredOutput,
    dual: bool = False,
    projective: bool = False,
    without_line: MaybeInteger = None,
    canonical: bool = False,
    reading: Reading = READING,
    json: Json = False,
) -> None:
    """Write a plane in another format, or its dual, or its canonical form. Points count from 0.

    Parameters
    ----------
    file
        A plane, in any form that check takes.
    output
        The file, in any format that build writes.
    dual
        Exchange the points and the lines.
    projective
        Add the line at infinity to an affine plane, before anything else.
    without_line
        Leave out this line, counted from 0, and its points: an affine plane.
    canonical
        Number it so that isomorphic planes give the same file.
    """
    from fastcore import planes

    declare_files({"--output": output}, named("the plane", file))
    check_output(output, suffixes.PLANE)
    given = invariants.read_verified(file, reading)
    plane = given.completion() if projective else given
    plane = plane.dual() if dual else plane
    plane = plane if without_line is None else plane.without_line(without_line)
    plane = planes.canonical_form(plane, progress=wants_progress()) if canonical else plane
    _write(plane, output, json, *noted(file, given.notes))


@app.command
def derive(
    file: Path,
    /,
    *,
    points: str | None = None,
    output: Output = None,
    reading: Reading = READING,
    json: Json = False,
) -> None:
    """Derive a plane of square order at some points, or without them list where it can be.

    Parameters
    ----------
    file
        A projective plane, in any form that check takes.
    points
        A derivation set, with commas, as the file calls its points.
    output
        The file for the derived plane, in any format that build writes. Its points count from 0.
    """
    from fastcore import planes

    if (points is None) != (output is None):
        raise ValueError("give both --points and --output, or neither to list the derivation sets")
    declare_files({"--output": output}, named("the plane", file))
    check_output(output, suffixes.PLANE)
    plane = invariants.read_verified(file, reading)
    notes = noted(file, plane.notes)
    if points is not None and output is not None:
        number_of = {str(label): point for point, label in enumerate(plane.labels)}
        if unknown := [name for name in split_names(points) if name not in number_of]:
            raise ValueError(
                f"--points has {unknown[0]!r}, which is no point of {file}; use commas"
            )
        derived = _derived(plane, [number_of[name] for name in split_names(points)])
        _write(derived, output, json, *notes)
        return
    found = planes.derivation_sets(plane, progress=wants_progress())
    sets = [[plane.labels[point] for point in each] for each in found]
    verdict = (
        f"Up to its collineations, {file} can be derived at:"
        if sets
        else f"{file} cannot be derived."
    )
    lines = (f"  --points {','.join(map(str, each))}" for each in sets)
    report(json, {"sets": sets, "notes": plane.notes}, *notes, verdict, *lines)


def _derived(plane: "Plane", points: list[int]) -> "Plane":
    """Have an error call the points of its witness what the file does."""
    from fastcore import planes

    try:
        return planes.derive(plane, points)
    except ValueError as error:
        before, mark, witness = str(error).rpartition("points ")
        if not (mark and witness[:1].isdecimal()):
            raise
        witness = re.sub(r"\d+", lambda number: str(plane.labels[int(number[0])]), witness)
        raise ValueError(before + mark + witness) from None


def _built(q: int, kind: str, *, affine: bool) -> "Plane":
    from fastcore import planes

    if affine and kind != "desarguesian":
        raise ValueError(f"--affine cannot be given with --kind {kind}")
    if kind == "singer":
        return planes.Plane.from_difference_set(planes.difference_set(q))
    if kind == "desarguesian":
        return planes.affine_plane(q) if affine else planes.projective_plane(q)
    return planes.hall_plane(q) if kind == "hall" else planes.hughes_plane(q)


@app.command
def check(
    file: Path,
    /,
    *more: Path,
    method: Literal["auto", "exact", "random"] = "auto",
    reading: Reading = READING,
    seed: Seed = None,
    workers: Workers = None,
    json: Json = False,
) -> int:
    """Check that each file holds a plane. Exits 1 if one does not, or 2 if one cannot be read.

    Parameters
    ----------
    file
        A line a row, with points from 0 or from 1 or named; an incidence matrix; or alist.
    more
        Further files. With them, --json gives ok and a list of files.
    method
        exact is a proof; random errs with probability 2^-64; auto is exact up to order 128.
    """
    from fastcore import planes

    declare_files({}, named("the plane", file, *more))

    def checked(path: Path) -> dict[str, object]:
        plane = planes.read_plane(path, **asdict(reading))
        verdict = planes.verify(
            plane, method=method, rng=seed, workers=workers, progress=wants_progress()
        )
        if not json:
            say(*noted(path, plane.notes), _in_words(path, verdict))
        facts = {"order": plane.order, "affine": plane.affine, "base": 0, "notes": plane.notes}
        return facts | asdict(verdict)

    if not more:
        facts = checked(file)
        report(json, facts)
        return 0 if facts["ok"] else DEFECT
    files: list[dict[str, object]] = []
    for path in file, *more:
        try:
            files.append({"file": str(path), **checked(path)})
        except (ValueError, OSError) as error:  # The other files are still worth checking.
            files.append({"file": str(path), "ok": False, "error": str(error)})
    is_ok = all(facts["ok"] for facts in files)
    report(json, {"ok": is_ok, "files": files})
    if errors := [str(facts["error"]) for facts in files if "error" in facts]:
        raise ValueError(f"{counted(len(errors), 'file')} could not be read: {listed(errors, 3)}")
    return 0 if is_ok else DEFECT


def _in_words(file: Path, verdict: "Verdict") -> str:
    if not verdict:
        return f"{file} is not a plane: {verdict.reason}, counting both from 0."
    if verdict.method == "exact":
        return f"{file} is {verdict.reason}, proved exactly."
    return (
        f"{file} is {verdict.reason}, by a random check that errs with probability at most "
        f"{verdict.error_bound:.0e} (seed {verdict.seed})."
    )
