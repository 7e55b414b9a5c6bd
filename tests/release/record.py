"""Record what a release promises: ``python -m tests.release.record FOLDER``, in its checkout.

The files beside this one came from the first release, commit e93837c. Of its names and flags they
keep those that the manual or the API reference shows. Never record over them to make a test pass:
they are the promise.
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

from fastcore import decks, planes
from tests.release import interface, seeded, stored


def write(path, entries):
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record(folder):
    write(folder / "names.json", interface.public_names())
    write(folder / "commands.json", interface.commands())
    write(folder / "seeded.json", {name: call() for name, call in seeded.CALLS.items()})
    (folder / "files").mkdir(exist_ok=True)
    for name, plane in stored.PLANES.items():
        for suffix in stored.PLANE_SUFFIXES:
            planes.write_plane(plane, folder / "files" / f"{name}.{suffix}")
    for name, deck in stored.DECKS.items():
        for suffix in stored.DECK_SUFFIXES:
            decks.write_deck(deck, folder / "files" / f"{name}.{suffix}")


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        record(target)
