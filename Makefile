# Each target makes the virtual environment and installs what it needs.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint bench

demo: $(VENV)/.cardsim
	$(BIN)/cardsim run configs/demo.yaml

test: $(VENV)/.extra-test
	$(BIN)/pytest

lint: $(VENV)/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.extra-cluster
	-$(BIN)/pip install --quiet eval7
	$(BIN)/python -m benchmarks $(ROWS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.cardsim: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.extra-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
