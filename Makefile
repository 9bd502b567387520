PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal
MATRIX ?= 4.3 4.4 4.5 system

.PHONY: parity example browser test test-heavy traces mutants lint docs bench matrix record

parity: $(READY)
	$(BIN)/pyport check

# The port has a mistake, so the comparison exits 1.
example: $(READY)
	cd examples/fees && { ../../$(BIN)/pyport compare fees.R fees.py; test $$? -eq 1; }

browser: $(READY)
	tests/install-chromium $(BIN)/python

test: browser
	$(PYTEST) -m "not heavy"

test-heavy: $(READY)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[heavy]'
	$(PYTEST) -m heavy

# CASES="wage_gap fund_risk" chooses.
traces: $(READY)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[heavy]'
	$(BIN)/python tests/migrations/recorded.py $(CASES)

# MODULES="comparison.walk recording" chooses.
mutants: $(READY)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[mutation]'
	$(BIN)/python tests/mutation/run.py $(MODULES)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python docs/generate.py

bench: browser
	$(BIN)/python benchmarks/harness.py
	$(BIN)/python benchmarks/watching.py
	$(BIN)/python benchmarks/experiments.py
	$(BIN)/python benchmarks/draws.py
	$(BIN)/python benchmarks/other_data.py
	$(BIN)/python benchmarks/large_files.py
	$(BIN)/python benchmarks/matching.py
	$(BIN)/python benchmarks/figures.py
	$(BIN)/python benchmarks/packages.py
	$(BIN)/python benchmarks/page.py
	$(BIN)/python benchmarks/ports.py

# Verify mode runs every case live, and also holds that R to the recordings.
matrix: $(READY)
	set -e; for r in $(MATRIX); do $(BIN)/pyport check --mode verify --r $$r; done

record: $(READY)
	$(BIN)/pyport check --mode record --r 4.5

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q pyport
	touch $@
