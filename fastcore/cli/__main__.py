"""``python -m fastcore.cli`` is the ``fastcore`` command."""

from fastcore.cli._main import run

if __name__ == "__main__":
    run()
