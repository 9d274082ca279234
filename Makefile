PYTHON ?= python3
BIN := .venv/bin
CXX_SOURCES = $(shell find src -name '*.h' -o -name '*.hpp' -o -name '*.cpp')

.PHONY: setup demo test lint format

setup: .venv/installed

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

# The second kernel has a bug, so its run must end with status 1.
demo: setup
	$(BIN)/kernscope run examples/add.asc
	$(BIN)/kernscope run examples/bugs/missing_flag.asc; test $$? = 1

test: setup
	$(BIN)/pytest -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(CXX_SOURCES) </dev/null

format: setup
	$(BIN)/ruff check --fix --quiet .
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(CXX_SOURCES) </dev/null
