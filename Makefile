PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
BENCH := $(BIN)/python -m benchmarks

.PHONY: install demo test lint check-install tables tables-pdf bench bench-full FORCE

install: .venv/installed

# Only the modules that are imported get compiled, which is much quicker than compiling them all.
demo .venv/core-installed: export PYTHONDONTWRITEBYTECODE :=

# The pip that comes with Python 3.11 is much slower to choose among releases.
.venv/core-installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --no-compile --upgrade pip
	$(PIP) --no-compile --editable .
	touch $@

# Some libraries ship sample files that do not compile, which does no harm.
.venv/installed: .venv/core-installed
	$(PIP) --no-compile --editable '.[encoder,cluster,test]'
	-$(BIN)/python -m compileall -qq -j 0 .venv/lib
	touch $@

.venv/peers-installed: .venv/installed
	$(PIP) --editable '.[bench]'
	touch $@

# AutoGluon needs older libraries than hrml does.
.venv/autogluon/installed: benchmarks/autogluon.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

demo: .venv/core-installed
	$(BIN)/hrml train demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test: lint
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4 --dist loadfile

check-install: install
	PYTHON=$(abspath $(BIN))/python bash tests/check_install.sh

# Builds results/, then brings the figures that the docs quote from it up to date.
tables: install
	$(BIN)/hrml tables
	$(BIN)/python -m tests.quoted

# Needs pdflatex. The second pass settles the long tables' column widths.
tables-pdf:
	cd results && for pass in 1 2; do pdflatex -interaction=batchmode -halt-on-error papers.tex || exit; done

# One table or set of figures, as in `make paper1-table1`.
paper%: install FORCE
	$(BIN)/hrml tables $@

bench: .venv/peers-installed
	$(BENCH).wasd
	$(BENCH).wasdmc
	$(BENCH).coder
	$(BENCH).coder_speed
	$(BENCH).logic
	$(BENCH).bpso
	$(BENCH).quantities
	$(BENCH).default_model
	$(BENCH).commands

bench-full: .venv/peers-installed .venv/autogluon/installed
	$(BENCH).accuracy --python .venv/autogluon/bin/python
	$(BENCH).ratings
	$(BENCH).ranges --seeds 9
	$(BENCH).default_model --folds 5
	$(BENCH).coder
	$(BENCH).coder_held_out
	$(BENCH).coder_speed --full
	$(BENCH).tables
	$(BENCH).commands --full
	$(BENCH).grid
