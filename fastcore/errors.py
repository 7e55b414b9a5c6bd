"""The exceptions that fastcore adds to `TypeError` and `ValueError`, and its one warning."""

from typing import Any

__all__ = ["BackupWarning", "FormatError", "LimitError"]


class FormatError(ValueError):
    """A file cannot be read. The message names the file, the line and the cause.

    Attributes
    ----------
    choices : tuple of dict
        If the file can be read in several ways, the keywords that choose each of them.

    Examples
    --------
    >>> from pathlib import Path
    >>> from fastcore import planes
    >>> _ = Path("typo.txt").write_text("0 1 2\\n0 3 4\\n0 5 six\\n")
    >>> planes.read_plane("typo.txt")
    Traceback (most recent call last):
    fastcore.errors.FormatError: typo.txt, line 3: 'six' is not a point number; delete it, ...
    """

    choices: tuple[dict[str, Any], ...] = ()


class LimitError(ValueError):
    """The work or the memory would pass a stated limit. The message names the way round.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.survivor(10**18, 10**15)
    Traceback (most recent call last):
    fastcore.errors.LimitError: ... raise max_steps ...
    """


class BackupWarning(UserWarning):
    """A run, a game log or weights were in a file's way, and were kept under a numbered name.

    Examples
    --------
    >>> import warnings
    >>> from fastcore import memory
    >>> memory.simulate(8, 1000).save("run.json")
    >>> with warnings.catch_warnings(record=True, action="always") as said:
    ...     memory.simulate(4, 10).save("run.json")
    >>> print(said[0].message)
    kept the earlier run.json as run.backup-1.json
    """
