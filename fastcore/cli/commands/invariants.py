"""``fastcore plane info``, ``isomorphic``, ``classify`` and ``subplanes``."""

from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastcore._core import suffixes
from fastcore._core.text import counted
from fastcore.cli._files import check_output, declare_files, named
from fastcore.cli._options import Integer, Json, Output, Workers
from fastcore.cli._output import DEFECT, report, wants_progress
from fastcore.cli._reading import READING, Reading, noted
from fastcore.errors import LimitError

if TYPE_CHECKING:
    from fastcore.planes import Plane

_HEADINGS = (
    "File",
    "Order",
    "Desarguesian",
    "p-rank",
    "Group order",
    "Point orbits",
    "Line orbits",
    "Certificate",
)


def info(file: Path, /, *more: Path, reading: Reading = READING, json: Json = False) -> None:
    """Tabulate each plane's p-rank, group, orbits and certificate. 5^2 is two orbits of 5.

    Parameters
    ----------
    file
        A plane, in any form that check takes.
    more
        Further files. One that cannot be answered does not stop the others.
    """
    declare_files({}, named("the plane", file, *more))
    files: list[dict[str, Any]] = []
    for path in file, *more:
        try:
            files.append({"file": str(path), **_facts(path, read_verified(path, reading))})
        except (ValueError, OSError) as error:
            files.append({"file": str(path), "error": _in_words(error)})
    known = [facts for facts in files if "order" in facts]
    notes = [line for facts in known for line in noted(facts["file"], facts["notes"])]
    report(json, {"files": files}, *notes, *_table(_HEADINGS, list(map(_row, known))))
    _raise_for_errors(files)


def isomorphic(
    a: Path, b: Path, /, *, output: Output = None, reading: Reading = READING, json: Json = False
) -> int:
    """Say whether two planes are the same but for their numbering. Exits 1 if they are not.

    Parameters
    ----------
    a
        A plane, in any form that check takes.
    b
        Another.
    output
        Write the map here, as .txt, .csv, .tsv, .json, .xlsx or .npy: each point of A and its image
        in B, as those files call them.
    """
    from fastcore import planes

    declare_files({"--output": output}, named("a plane", a, b))
    check_output(output, suffixes.NUMBERS)
    first, second = read_verified(a, reading), read_verified(b, reading)
    is_named = any(isinstance(plane.labels[0], str) for plane in (first, second))
    if output and output.suffix.lower() == ".npy" and is_named:
        raise ValueError(f"{output} cannot hold the names of points; write .csv")
    found = planes.isomorphism(first, second, progress=wants_progress())
    images = None if found is None else found.tolist()
    lines = [*noted(a, first.notes), *noted(b, second.notes)]
    if images is None:
        lines.append(f"{a} and {b} are not isomorphic{_why_not(first, second)}.")
        lines += [f"Nothing was written to {output}."] if output else []
    else:
        lines.append(f"{a} and {b} are isomorphic, by a map that was checked on every line.")
    pairs = [(first.labels[i], second.labels[image]) for i, image in enumerate(images or ())]
    if output and pairs:
        _write_map(output, pairs)
        lines.append(
            f"Wrote each point of {a} ({_span(first)}) and its image in {b} ({_span(second)}) "
            f"to {output}."
        )
    facts = {"isomorphic": images is not None, "map": images, "pairs": pairs or None}
    report(json, facts | {"notes": [first.notes, second.notes]}, *lines)
    return DEFECT if images is None else 0


def classify(
    file: Path,
    /,
    *more: Path,
    reading: Reading = READING,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Sort planes into isomorphism classes, and say which classes are dual.

    Parameters
    ----------
    file
        A plane, in any form that check takes.
    more
        Further files. One that cannot be answered does not stop the others.
    """
    from fastcore import planes

    declare_files({}, named("the plane", file, *more))
    files, read = list[dict[str, Any]](), list["Plane"]()
    for path in file, *more:
        try:
            read.append(_within_the_limit(path, read_verified(path, reading)))
            files.append({"file": str(path), "notes": read[-1].notes})
        except (ValueError, OSError) as error:
            files.append({"file": str(path), "error": _in_words(error)})
    known, options = [facts for facts in files if "notes" in facts], {"progress": wants_progress()}
    members = planes.classify(read, workers=workers, **options)
    duals = [None if read[first].affine else read[first].dual() for first, *_ in members]
    planes.classify(filter(None, duals), workers=workers, **options)  # Each keeps its certificate.
    numbers = {planes.certificate(read[first]): i for i, (first, *_) in enumerate(members)}
    classes, rows = [], list[Sequence[str]]()
    for (certificate, i), indices, plane in zip(numbers.items(), members, duals, strict=True):
        dual = None if plane is None else numbers.get(planes.certificate(plane))
        names = [known[j]["file"] for j in indices]
        classes.append({"certificate": certificate, "dual": dual, "files": names})
        absent = "not here" if plane else "none"
        said = absent if dual is None else "itself" if dual == i else str(dual + 1)
        rows.append((str(i + 1), said, certificate, ", ".join(names)))
    mended = [facts for facts in known if len(facts["notes"]) > 1]  # The first only names the form.
    report(
        json,
        {"classes": classes, "files": files},
        *(line for facts in mended for line in noted(facts["file"], facts["notes"])),
        *_table(("Class", "Dual", "Certificate", "Files"), rows),
        f"{counted(len(known), 'plane')} in {len(classes):,} class{'es' * (len(classes) != 1)}.",
    )
    _raise_for_errors(files)


def _within_the_limit(path: Path, plane: "Plane") -> "Plane":
    from fastcore import planes

    if plane.order > planes.MAX_SEARCHED_ORDER and not planes.is_desarguesian(plane):
        raise LimitError(
            f"{path} has order {plane.order}, past the limit of {planes.MAX_SEARCHED_ORDER} "
            "if not Desarguesian"
        )
    return plane


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def _raise_for_errors(files: list[dict[str, Any]]) -> None:
    if errors := [facts["error"] for facts in files if "error" in facts]:
        raise ValueError(f"{counted(len(errors), 'file')} had no full answer: {'; '.join(errors)}")


def subplanes(
    file: Path,
    /,
    *,
    order: Integer = 2,
    reading: Reading = READING,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Count a projective plane's subplanes of order 2 or 3.

    Parameters
    ----------
    file
        A plane, in any form that check takes.
    order
        That of the subplanes: 2 or 3.
    """
    from fastcore import planes

    declare_files({}, named("the plane", file))
    plane = read_verified(file, reading)
    count = planes.count_subplanes(plane, order, workers=workers, progress=wants_progress())
    facts = {"order": order, "subplanes": count, "notes": plane.notes}
    found = f"{file} has {counted(count, 'subplane')} of order {order}."
    report(json, facts, *noted(file, plane.notes), found)


def _why_not(first: "Plane", second: "Plane") -> str:
    from fastcore import planes

    if (first.order, first.affine) != (second.order, second.affine):
        return ": they differ in order, or only one is affine"
    if not first.affine and planes.isomorphism(first, second.dual()) is not None:
        return ", but each is the other's dual: one file may list a point a row"
    return ""


def _span(plane: "Plane") -> str:
    return f"{plane.labels[0]} to {plane.labels[-1]}"


def _write_map(path: Path, pairs: list[tuple[int | str, int | str]]) -> None:
    import numpy as np

    from fastcore._core import files
    from fastcore._tables.writing import write_table

    if path.suffix.lower() == ".npy":
        files.write_array(path, np.array(pairs))
    else:
        write_table(path, ([str(point), str(image)] for point, image in pairs))


def read_verified(path: Path, reading: Reading) -> "Plane":
    """Read a file, and refuse what is no plane."""
    from fastcore import planes

    plane = planes.read_plane(path, **asdict(reading))
    if not (verdict := planes.verify(plane)):
        raise ValueError(f"{path} is not a plane: {verdict.reason}, counting both from 0")
    return plane


def _facts(path: Path, plane: "Plane") -> dict[str, Any]:
    """Return all that is within the limits."""
    from fastcore import planes

    facts: dict[str, Any] = {"order": plane.order, "affine": plane.affine, "notes": plane.notes}
    facts["desarguesian"] = planes.is_desarguesian(plane)
    try:
        facts["p_rank"] = planes.p_rank(plane, progress=wants_progress())
        group = planes.automorphisms(plane, progress=wants_progress())
    except LimitError as error:
        what = "group" if "p_rank" in facts else "p-rank"
        return facts | {"error": f"for the {what} of {path}, {error}"}
    orbits = {"point_orbits": _sizes(group.point_orbits), "line_orbits": _sizes(group.line_orbits)}
    return facts | {"group_order": group.order, **orbits, "certificate": planes.certificate(plane)}


def _sizes(orbits: Iterable[Sized]) -> list[int]:
    return list(map(len, orbits))


def _table(headings: Sequence[str], body: list[Sequence[str]]) -> list[str]:
    rows = [headings, *body] if body else []
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _row(facts: dict[str, Any]) -> tuple[str, ...]:
    def spelled(sizes: list[int]) -> str:
        counts = Counter(sizes).items()
        return " ".join(f"{size}^{count}" if count > 1 else str(size) for size, count in counts)

    return (
        facts["file"],
        f"{facts['order']}, affine" if facts["affine"] else str(facts["order"]),
        "yes" if facts["desarguesian"] else "no",
        *(f"{facts[name]:,}" if name in facts else "?" for name in ("p_rank", "group_order")),
        *(spelled(facts.get(name, [])) or "?" for name in ("point_orbits", "line_orbits")),
        facts.get("certificate", "?"),
    )
