"""Published values. Each entry in `reference/` names its source."""

import json
from pathlib import Path

JOSEPHUS, MEMORY, SHUFFLES = (
    json.loads((Path(__file__).parent / "reference" / f"{name}.json").read_text())
    for name in ("josephus", "memory", "shuffles")
)
