# Every target sets up what it needs, in $(VENV). None installs PyTorch.
PYTHON ?= python3
VENV ?= .venv
SITE ?= site
BIN = $(VENV)/bin
# Each worker takes a run of neighbouring tests, so two seldom compile one kernel at once.
PYTEST = $(BIN)/pytest -q -n auto --dist worksteal
INSTALL = $(BIN)/python -m pip install -q --disable-pip-version-check

.PHONY: demo test test-all test-bounds lint docs experiments bench bench-avx2 bench-sizes

demo: $(VENV)/.run
	$(BIN)/fastcore demo

test: $(VENV)/.dev
	$(PYTEST) -m "not slow"

# Then the experiments, the clusters, recompilations, and more variants of what `test` covers.
test-all: test
	$(PYTEST) -m slow

# The tests of `make test`, with every array access in a kernel checked.
test-bounds: $(VENV)/.dev
	NUMBA_BOUNDSCHECK=1 $(PYTEST) -m "not slow"

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.docs
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict --site-dir $(SITE)

# Each script leaves a table and a figure in results/.
TRAINING = experiments/default_lstm.py
experiments: $(VENV)/.dev
	set -e; for script in $(filter-out $(TRAINING),$(wildcard experiments/*.py)); do \
		$(BIN)/python $$script; done
	if $(BIN)/python -m pip show -q torch; then $(BIN)/python $(TRAINING); \
		else echo "Skipped $(TRAINING), which needs PyTorch."; fi

# Needs a C compiler, and a machine that is doing nothing else. GROUP=josephus runs one file.
GROUP = *
bench: $(VENV)/.dev
	rm -f $(VENV)/bench.json
	$(BIN)/pytest -q benchmarks/test_$(GROUP).py -k "$(ROWS)" --benchmark-quiet --benchmark-json=$(VENV)/bench.json
	$(BIN)/python -m benchmarks.report $(VENV)/bench.json docs/performance.md

# Most of Memory's rows, with Numba and C both held to AVX2.
AVX2 = NUMBA_CPU_NAME=haswell NUMBA_CPU_FEATURES=+avx2,+bmi,+bmi2,+fma,+lzcnt,+popcnt
bench-avx2:
	$(AVX2) $(MAKE) bench GROUP=memory ROWS="not (constant_memory or moves_memory or parameter or boards or deal)"

# The figure of time against board size, likewise.
bench-sizes: $(VENV)/.dev
	$(AVX2) $(BIN)/python -m benchmarks.sizes docs/sizes.png

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	touch $@

$(VENV)/.dev $(VENV)/.docs: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	touch $@ $(VENV)/.run
