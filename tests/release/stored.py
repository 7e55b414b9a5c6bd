"""The planes and decks of which the release wrote a file in each format."""

from fastcore import decks, planes

PLANE_SUFFIXES = ["txt", "csv", "tsv", "json", "xlsx", "npy", "mtx", "npz"]
DECK_SUFFIXES = ["txt", "csv", "tsv", "json", "xlsx"]
AWKWARD_NAMES = [
    "ice cube",
    "a,b",
    'say "hi"',
    "=1+1",
    "érable",
    "#tag",
    "[x]",
    "007",
    "雪",
    "it's",
]
AWKWARD_NAMES += ["a;b", "-x", "a|b"]

PLANES = {"projective": planes.projective_plane(3), "affine": planes.affine_plane(3)}
DECKS = {
    "numbers": decks.make_deck(4, rng=1),
    "names": decks.make_deck(4, symbols=AWKWARD_NAMES, rng=1),
}
