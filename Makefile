# Each target creates the environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PURE := build/pure
COMPILED := build/compiled
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint bench wheel test-wheel fuzz upstream docs clean

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/tools: $(VENV)/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

# The last command must fail: its plugin miscompiles, and --validate catches that.
demo: $(VENV)/installed
	$(BIN)/pip install --quiet numpy
	$(BIN)/pyopt docs/examples/sum.mlir --peel-loops --canonicalize --keep-names --remarks
	$(BIN)/python docs/examples/call_gemm.py
	! $(BIN)/pyopt docs/examples/divide.mlir --load-pass-plugin=docs/examples/shift_wrong.py \
		--divide-by-shift --validate

lint: $(VENV)/tools
	$(BIN)/ruff check . utils/update-checks
	$(BIN)/ruff format --check . utils/update-checks
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/python -m compileall -q pyopt
	$(BIN)/pytest -q -n auto
	$(BIN)/lit -sv test

wheel: $(VENV)/tools
	$(BIN)/python utils/build_wheel.py

$(COMPILED): wheel
	$(PYTHON) -m venv --clear $@
	$@/bin/pip install --quiet "$$(echo dist/*.whl)[dev]"

# What goes through the compiled modules in every way: each op's syntax, each pass, each plugin hook.
WHEEL_TESTS := api assembly_formats broken_inputs bytecode command generated_programs input_files \
	ir limits long_chains nothing_is_lost output printing_flags saved_work shared_state \
	value_bounds

test-wheel: $(COMPILED)
	PATH="$(abspath $(COMPILED))/bin:$$PATH" $(COMPILED)/bin/pytest -q -n auto \
		$(WHEEL_TESTS:%=test/unit/test_%.py)
	$(COMPILED)/bin/lit -sv test/IR test/Dialect test/Conversion test/Transforms

# `make bench DIR=folder` adds real programs. The compiled wheel joins in after `make test-wheel`.
# It installs pyopt as a user would, since an editable install starts more slowly.
bench:
	$(PYTHON) -m venv --clear $(PURE)
	$(PURE)/bin/pip install --quiet .
	$(PYTHON) utils/bench.py --pyopt $(PURE)/bin/pyopt $(addprefix --compiled ,$(wildcard $(COMPILED)/bin/pyopt)) \
		$(if $(DIR),--programs '$(DIR)')

fuzz: $(VENV)/tools
	$(BIN)/python utils/fuzz_passes.py 30 --native 500
	$(BIN)/python utils/fuzz_optimizer.py 200

upstream: $(VENV)/tools
	$(BIN)/python utils/run_upstream.py '$(DIR)' -s

docs: $(VENV)/installed
	$(BIN)/python utils/generate_docs.py

clean:
	rm -rf $(VENV) build dist
