PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint benchmark minimum playthroughs

# Every demo gets a folder of its own under runs/.
demo: $(VENV)/.has-base
	$(BIN)/bitbalance report empire

test: $(VENV)/.has-dev
	$(BIN)/pytest -n auto --dist loadgroup

playthroughs: $(VENV)/.has-dev
	$(BIN)/python -m tests.playthroughs

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

minimum:
	PYTHON=$(PYTHON) .ci/minimum

benchmark: $(VENV)/.has-benchmark
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable "$(if $(filter base,$*),.,.[$*])"
	touch $@
