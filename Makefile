PYTHON ?= python3
TEST_PROCESSES ?= 2
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run serve site test lint lowest bench forecasts policies

run: .venv/installed
	$(BIN)/sunkcost bench exact random density --games 2000
	$(BIN)/sunkcost advise "E5 miss, F6 hit, F7 hit, F8 miss"

serve: .venv/installed
	$(BIN)/sunkcost serve

site: .venv/installed
	$(BIN)/python site/build.py

test: lint
	$(BIN)/sunkcost compile
	$(BIN)/pytest --numprocesses $(TEST_PROCESSES) --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests on the oldest versions that pyproject.toml allows. The second install adds the test tools,
# and overrides their wishes for newer versions of what the first installed.
LOWEST := build/lowest/bin
# Two versions of Numba in one cache would each throw out the other's kernels.
lowest: export SUNKCOST_CACHE := $(CURDIR)/build/lowest/cache
lowest:
	$(PYTHON) -m venv --clear build/lowest
	$(LOWEST)/python -m pip install --quiet uv
	$(LOWEST)/uv pip install --python $(LOWEST)/python --resolution lowest-direct --only-binary :all: \
		--requirements pyproject.toml --extra train --extra lab --extra envs --extra cluster
	$(LOWEST)/uv pip freeze --python $(LOWEST)/python > build/lowest/versions.txt
	$(LOWEST)/uv pip install --python $(LOWEST)/python --overrides build/lowest/versions.txt --editable ".[dev]"
	$(LOWEST)/sunkcost compile
	$(LOWEST)/pytest --numprocesses $(TEST_PROCESSES) --dist loadfile

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed

# The shipped estimates of the shots left. The preset gamepigeon-10 shares the one for russian.
FORECAST := $(BIN)/sunkcost train-forecast --out src/sunkcost/data/forecast --rules
forecasts: .venv/installed-dev
	$(FORECAST) classic --games 60000
	$(FORECAST) classic --games 24000 --habits
	@# milton-bradley shares its model with hasbro, as gamepigeon-10 does with russian.
	for rules in hasbro salvo gamepigeon-8 gamepigeon-9 sploosh-kaboom; do $(FORECAST) $$rules || exit; done
	for rules in russian german; do $(FORECAST) $$rules --games 10000 || exit; done

# The champion's shipped policies. Presets that differ only in what a sinking announces share one.
POLICY := $(BIN)/sunkcost tune-policy --out src/sunkcost/data/policy --rules
policies: .venv/installed-dev
	$(POLICY) classic --games 400000
	$(POLICY) sploosh-kaboom --games 400
	for rules in gamepigeon-8 gamepigeon-9 german russian; do $(POLICY) $$rules --games 30000 || exit; done

$(BIN)/python:
	@$(PYTHON) -c 'import platform, sys; sys.exit((sys.platform, platform.machine()) == ("darwin", "x86_64") \
		and "pip has no Numba 0.68 for a Python on an Intel Mac: see \"Intel Macs\" in docs/reference/python.md")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable ".[dev,train,lab,envs,cluster]"
	touch $@ .venv/installed
