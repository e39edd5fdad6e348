PYTHON ?= python3
VENV ?= .venv
CORPUS ?= examples
BIN := $(VENV)/bin

.PHONY: demo test lint docs benchmark

# The store is a temporary one, so the demo can be run again on other files.
demo: $(VENV)/.core
	@folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && \
	$(BIN)/structdb experiment "$(CORPUS)" --db "$$folder/demo.duckdb" \
		--method lead,lead-articles,random,tfidf,structextsum,learned

test: $(VENV)/.test
	$(BIN)/python -m pytest -n auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/.core
	$(BIN)/python scripts/update_docs.py

benchmark: $(VENV)/.bench
	$(BIN)/python scripts/benchmarks/everything.py $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "structdb needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	@touch $@

$(VENV)/.test $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[$*]"
	@touch $@
