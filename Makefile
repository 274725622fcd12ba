BIN := .venv/bin

.PHONY: install run test lint bench openapi pin

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	python3 -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable .
	touch $@

# The tools for tests and benchmarks are extras, so that serving does not wait for them.
.venv/with-%: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[$*]'
	touch $@

run: install
	$(BIN)/gaintree serve

test: .venv/with-test
	$(BIN)/pytest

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
