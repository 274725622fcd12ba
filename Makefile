BIN := .venv/bin

.PHONY: install run test test-fast test-bounds lint bench openapi pin

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	python3 -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable .
	touch $@

# The tools for tests and benchmarks are extras, so that serving does not wait for them.
.venv/with-%: .venv/installed client/pyproject.toml
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[$*]' --editable client
	touch $@

run: install
	$(BIN)/gaintree serve

test: .venv/with-test
	$(BIN)/pytest --numprocesses auto

# Leaves out the tests that need servers, a browser, Java or PostgreSQL.
test-fast: .venv/with-test
	$(BIN)/pytest --numprocesses auto -m 'not slow' -k 'not postgresql'

# Kernels do not check their indices, so a mistake in one may otherwise go unseen.
test-bounds: .venv/with-test
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --numprocesses auto tests/learn tests/tree tests/table

lint: .venv/with-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/with-bench
	$(BIN)/python -m benchmarks

openapi:
	$(BIN)/flask --app gaintree.app openapi write --format yaml openapi.yaml

pin:
	uv pip compile --quiet --all-extras --no-header --no-annotate pyproject.toml --output-file requirements.txt
