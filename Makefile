PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal
MATRIX ?= 4.3 4.4 4.5 system
TESTS ?= $(addprefix tests/,system scripts other_data fixes recording draws)
AXE := 4.14.1

.PHONY: parity example browser browsers test test-heavy test-page test-portable test-wine traces mutants lint docs bench matrix record

parity: $(READY)
	$(BIN)/pyport check

# The port has a mistake, so the comparison exits 1.
example: $(READY)
	cd examples/fees && { ../../$(BIN)/pyport compare fees.R fees.py; test $$? -eq 1; }

browser: $(READY)
	tests/install-chromium $(BIN)/python

browsers: browser
	$(BIN)/pip install --quiet --constraint constraints.txt selenium
	command -v firefox-esr || command -v firefox || tests/install-debian firefox-esr
	command -v npm || tests/install-debian npm
	test -e .venv/gecko || $(BIN)/python tests/install_conda.py .venv/gecko geckodriver
	npm install --silent --no-save --no-audit --prefix .venv/axe axe-core@$(AXE)

test: browser
	$(PYTEST) -m "not heavy"

test-heavy: browsers
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[heavy]'
	$(PYTEST) -m heavy

# The page in Chromium and Firefox, and its accessibility.
test-page: browsers
	$(PYTEST) -m browser

# As on macOS: with all that only Linux has turned off. TESTS="tests/scripts" chooses.
test-portable: browser
	PYPORT_PORTABLE=1 $(PYTEST) -m "not heavy" $(TESTS)

# Records here, and replays with a Windows Python under Wine.
test-wine: $(READY)
	tests/platforms/install-wine $(BIN)/python .venv/wine
	$(BIN)/python tests/platforms/record.py .venv/wine/recorded
	PYPORT_RECORDED=.venv/wine/recorded tests/platforms/wine-python .venv/wine -m pytest \
		--confcutdir tests/platforms tests/platforms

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
