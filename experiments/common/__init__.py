"""What the experiments share: their options, and how they leave a table and a figure."""

import argparse
import sys
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt

matplotlib.use("agg")


class Experiment:
    """A script's command line, and its files in the output folder."""

    def __init__(self, description):
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--quick", action="store_true", help="a small run, in seconds")
        parser.add_argument("--out", type=Path, default=Path("results"), help="the output folder")
        options = parser.parse_args()
        self.seed, self.quick = options.seed, options.quick
        options.out.mkdir(parents=True, exist_ok=True)
        self.stem = options.out / Path(sys.argv[0]).stem
        self.text = ""

    def table(self, header, rows):
        """Print a Markdown table, and add it to the script's .md file."""
        cells = [header, *([f"{c:,}" if type(c) is int else str(c) for c in row] for row in rows)]
        widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        text = "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in cells) + "\n"
        print(text, end="", flush=True)
        self.text += text
        self.stem.with_suffix(".md").write_text(self.text, encoding="utf-8")

    def axes(self, panels=1):
        """Start the figure."""
        self.figure, axes = plt.subplots(
            1, panels, figsize=(6.5 * panels, 4.5), layout="constrained"
        )
        return axes

    def save(self):
        """Write the figure to the script's .png file."""
        self.figure.savefig(self.stem.with_suffix(".png"), dpi=130)
        print(f"Wrote {self.stem}.md and .png (seed {self.seed}).")
