PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, and each would compile the project anew.
unexport PYTHONDONTWRITEBYTECODE
BENCHMARKS := $(shell grep -l '^if __name__' bench/*.py 2>/dev/null | sed 's|/|.|; s|\.py$$||')
SERVE = $(if $(PORT),--port $(PORT)) $(ARGS)

.PHONY: help demo run test test-all lint bench pins

help:
	@echo 'make demo      Serve a site with generated data (PORT=8001 for another port)'
	@echo 'make run       Serve the real site'
	@echo 'make test      Run the tests'
	@echo 'make test-all  Run the slow journeys and fault tests too'
	@echo 'make lint      Check style, types and imports'
	@echo 'make bench     Run the benchmarks'
	@echo 'make pins      Pin the dependencies of pyproject.toml again (ARGS=--upgrade)'

demo: .venv/requirements.installed
	@POLYBOARD_DATA=polyboard-demo DATABASE_URL= REDIS_URL= POLYBOARD_S3_BUCKET= \
		exec $(BIN)/polyboard serve --demo $(SERVE)

run: .venv/requirements.installed
	@exec $(BIN)/polyboard serve $(SERVE)

PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8

# A file's tests share a site, so they stay in one process, which starts it once.
test: .venv/requirements-dev.installed
	$(PYTEST) --dist loadfile --no-loadscope-reorder -m 'not slow' $(ARGS)

test-all: .venv/requirements-dev.installed
	$(PYTEST) --dist worksteal $(ARGS)

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/requirements-dev.installed
	@status=0; for name in $(BENCHMARKS); do \
		printf '\n## %s\n\n' $$name; $(BIN)/python -m $$name || status=1; \
	done; exit $$status

PIN := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command 'make pins' $(ARGS)

pins: .venv/requirements-dev.installed
	$(PIN) --extra postgres --extra s3 --group dev -o requirements-dev.txt
	$(PIN) --extra postgres --extra s3 -c requirements-dev.txt -o requirements-services.txt
	$(PIN) -c requirements-dev.txt -o requirements.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'Polyboard needs Python 3.11 or newer. Name one: make PYTHON=python3.12 ...'; exit 1; }
	$(PYTHON) -m venv .venv

# `pip install .` puts a copy in place of the link to this clone. It stays: a site may run from it.
ifneq ($(wildcard .venv/lib/*/site-packages/leaderboard),)
$(warning .venv holds a copy of Polyboard, which misses changes to this clone. To follow them, \
	stop its sites and run: $(BIN)/pip install --editable .)
endif

.venv/%.installed: %.txt pyproject.toml | $(BIN)/pip
	@echo 'Installing $< into .venv. This happens once, and takes a minute or so.'
	@$(BIN)/pip install --quiet --disable-pip-version-check --requirement $<
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	@$(BIN)/python -m compileall -q leaderboard scoring
	@touch $@
