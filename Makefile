PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test test-all lint playthroughs tunings learned picture minimum benchmark

# Every demo gets a folder of its own under runs/.
demo: $(VENV)/.has-base
	$(BIN)/bitbalance report empire

test: $(VENV)/.has-dev
	$(BIN)/pytest -n auto --dist loadgroup -m "not slow"

test-all: $(VENV)/.has-dev
	$(BIN)/pytest -n auto --dist loadgroup

playthroughs: $(VENV)/.has-dev
	$(BIN)/python -m tests.playthroughs

# Tunes each default script again, from the values in its code: strategies/<game>/tuned/<script>.toml.
TUNED = hackers empire mining-war age-of-bitcoin skymines
tunings: $(VENV)/.has-base
	set -e; for game in $(TUNED); do \
	  file=$$(ls strategies/$$(echo $$game | tr - _)/tuned/*.toml); out=runs/tuned-$$game; rm -rf $$out; \
	  $(BIN)/$$(sed -n 's/^command = "\(.*\)"/\1/p' $$file) --out $$out; cp $$out/strategy.toml $$file; \
	done

# Trains the shipped learned players again: strategies/<game>/learned/<seed>.npz.
LEARNED = hackers/400 empire/900 mining-war/300 age-of-bitcoin/480 skymines/200
learned: $(VENV)/.has-base
	set -e; for pair in $(LEARNED); do for seed in 1 2 3; do \
	  game=$${pair%/*}; out=runs/learned-$$game-$$seed; rm -rf $$out; \
	  against=$$(test $$game != empire || echo --against builder); \
	  $(BIN)/bitbalance train $$game --from-scratch --effort $${pair#*/} --seed $$seed $$against --games 100 --out $$out; \
	  cp $$out/weights.npz strategies/$$(echo $$game | tr - _)/learned/$$seed.npz; \
	done; done

picture: $(VENV)/.has-dev
	$(BIN)/python -m tests.bitbalance.studio.picture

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
