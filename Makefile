# Every target sets up what it needs, in $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test test-bounds lint experiments bench

demo: $(VENV)/.run
	$(BIN)/fastcore demo

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto

# The same tests, with every array access in a kernel checked.
test-bounds: $(VENV)/.dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n auto

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each script leaves a table and a figure in results/.
experiments: $(VENV)/.dev
	set -e; for script in experiments/*.py; do $(BIN)/python $$script; done

# Needs a C compiler, and a machine that is doing nothing else.
bench: $(VENV)/.dev
	$(BIN)/pytest -q benchmarks --benchmark-quiet --benchmark-json=$(VENV)/bench.json
	$(BIN)/python -m benchmarks.report $(VENV)/bench.json docs/performance.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[dev]'
	touch $@ $(VENV)/.run
