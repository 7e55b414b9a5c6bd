"""``fastcore plane``."""

from dataclasses import asdict
from pathlib import Path
from typing import Literal

from cyclopts import App

from fastcore.cli._options import Integer, Json, Output, Seed, Sheet, Workers
from fastcore.cli._output import DEFECT, print_json_with_array, report, wants_progress

app = App(name="plane", help="Build and check finite projective planes.")


@app.command
def build(
    q: Integer,
    /,
    *,
    output: Output = None,
    json: Json = False,
) -> None:
    """Build the plane over GF(Q): a line a row, with points from 0.

    Parameters
    ----------
    q
        The order, a prime power.
    output
        Write to this file (.txt, .csv, .tsv, .json or .xlsx) instead of printing.
    """
    from fastcore import planes

    plane = planes.projective_plane(q)
    facts = {"order": q, "affine": plane.affine, "points": plane.n_points}
    if output:
        planes.write_plane(plane, output)
        wrote = f"Wrote {len(plane.lines):,} lines of {plane.lines.shape[1]} points to {output}."
        report(json, {**facts, "file": str(output)}, wrote)
    elif json:
        print_json_with_array(facts, "lines", plane.lines)
    else:
        for line in plane.lines:
            print(*line.tolist())


@app.command
def check(
    file: Path,
    /,
    *,
    method: Literal["auto", "exact", "random"] = "auto",
    sheet: Sheet = None,
    seed: Seed = None,
    workers: Workers = None,
    json: Json = False,
) -> int:
    """Check that a file holds a plane. Exits 1 if it does not.

    Parameters
    ----------
    file
        A line a row, with points from 0 or from 1; or a 0/1 incidence matrix.
    method
        exact is a proof; random errs with probability 2^-64; auto is exact up to order 128.
    """
    from fastcore import planes

    plane = planes.read_plane(file, sheet=sheet)
    verdict = planes.verify(
        plane, method=method, rng=seed, workers=workers, progress=wants_progress()
    )
    if not verdict:
        text = f"{file} is not a plane: {verdict.reason}. These count from 0, even if the file does not."
    elif verdict.method == "exact":
        text = f"{file} is {verdict.reason}, proved by comparing every pair of lines."
    else:
        text = (
            f"{file} is {verdict.reason}, by a random check that errs with probability at most "
            f"{verdict.error_bound:.0e} (seed {verdict.seed})."
        )
    report(json, {"order": plane.order, "affine": plane.affine, "base": 0, **asdict(verdict)}, text)
    return 0 if verdict else DEFECT
