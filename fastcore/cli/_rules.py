"""The options that vary the Josephus problem."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from fastcore.cli._options import MaybeInteger, parse_integer

if TYPE_CHECKING:
    from fastcore.josephus import Line, Lives, Steps


@Parameter(name="*", group="Variants")
@dataclass(frozen=True)
class Variant:
    """How the counting differs, if it does.

    Parameters
    ----------
    steps
        Counts to take over and over, such as 2,3 or 2,-3, in place of K, which is left out. Here
        commas only part them.
    lives
        Each person leaves only when counted out this many times.
    block
        After passing over K - 1 people, this many in a row each lose a life.
    line
        Count back and forth along a row, rather than round a circle.
    """

    steps: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    lives: MaybeInteger = None
    block: MaybeInteger = None
    line: bool = False

    def rule(self, k: int | None) -> "int | Steps | Lives | Line":
        """Return what goes in place of k."""
        from fastcore import josephus

        has_lives = self.lives is not None or self.block is not None
        if (self.steps is not None) + has_lives + self.line > 1:
            raise ValueError("give only one of --steps, --line, and --lives with --block")
        if (k is None) == (self.steps is None):
            raise ValueError(
                "K is missing"
                if k is None and (has_lives or self.line)
                else "give either K or --steps"
            )
        if k is None:
            return josephus.Steps(self._pattern())
        if has_lives:
            lives, block = (1 if value is None else value for value in (self.lives, self.block))
            return josephus.Lives(k, lives, block=block)
        return josephus.Line(k) if self.line else k

    def _pattern(self) -> list[int]:
        try:
            pattern = [parse_integer(step) for step in (self.steps or "").split(",")]
        except ValueError:
            pattern = [0]
        if 0 in pattern:
            raise ValueError(
                f"--steps must be counts other than 0, such as 2,3, not {self.steps!r}"
            )
        return pattern

    def facts(self, k: int | None) -> dict[str, object]:
        """Return k and the options that were given, for ``--json``."""
        given = {name: value for name, value in asdict(self).items() if value}
        return {"k": k, **given, **({"steps": self._pattern()} if self.steps else {})}

    def in_words(self, k: int | None) -> str:
        """Spell those facts, as in "k = 3, lives = 2"."""
        from fastcore._core.checks import show

        facts = self.facts(k).items()
        words = [f"{name} = {show(value)}" for name, value in facts if value and name != "line"]
        return ", ".join([*words, "in a line"] if self.line else words)


PLAIN = Variant()
