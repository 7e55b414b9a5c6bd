"""File suffixes: no format is written under a name that promises another."""

import mimetypes
from collections.abc import Collection
from functools import cache
from pathlib import Path

TABLE = (".txt", ".csv", ".tsv", ".json", ".xlsx")
GRAPH = (".g6", ".s6", ".dre")
PLANE = (*TABLE, ".npy", ".alist", ".mtx", ".npz", *GRAPH, ".g")
NUMBERS = (*TABLE, ".npy")
RUN = (".json", ".txt")
LOG = (".jsonl", ".ndjson", ".txt")
WEIGHTS = (".npz",)
PDF = (".pdf",)

_OTHERS = (
    ".7z .arrow .db .docx .feather .hdf5 .ipynb .joblib .mat .md .ods .odt .parquet "
    ".pickle .pkl .pptx .pt .pth .rds .rtf .safetensors .sqlite .toml .webp .xlsm "
    ".yaml .yml .zst"
)


def check_suffix(path: Path, own: Collection[str]) -> None:
    """Refuse a suffix that names a format, unless it is one of the writer's `own`."""
    suffix = path.suffix.lower()
    if suffix not in own and suffix in _known():
        raise ValueError(
            f"{path} is named as a {suffix} file, which this is not; "
            f"end its name in {' or '.join(own)}"
        )


@cache
def _known() -> frozenset[str]:
    """Return the suffixes that name a format. Others, such as .dat and .log, promise nothing."""
    table = mimetypes.MimeTypes()  # Python's own, which is the same on every machine.
    _, typed = table.types_map
    vague = ("text/plain", "application/octet-stream")
    named = (suffix for suffix, kind in typed.items() if kind not in vague)
    return frozenset([*named, *table.encodings_map, *PLANE, *LOG, *_OTHERS.split()])
