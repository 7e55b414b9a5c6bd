import errno
from pathlib import Path

import pytest

from fastcore._core import files


def test_a_failed_write_leaves_the_old_file_and_no_other():
    path = Path("kept.txt")
    path.write_text("old")

    def fail():
        with files.replacing(path) as stream:
            stream.write(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space.*kept.txt"):
        fail()
    assert path.read_text() == "old"
    assert list(Path().iterdir()) == [path]


def test_links_and_permissions_survive():
    target, link = Path("target"), Path("link")
    target.touch(0o600)
    link.symlink_to(target)
    with files.replacing(link) as stream:
        stream.write(b"new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)
