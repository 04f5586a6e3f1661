BIN := .venv/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
# uv finds the Python that .python-version names, and downloads it if there is none.
UV := $(or $(shell command -v uv),.uv/bin/uv)
INSTALL := $(UV) pip install --quiet --python $(BIN)/python --constraints constraints.txt

.PHONY: train test lint format benchmark chromium

train: .venv/.installed  ## Options go in ARGS, as in: make train ARGS="--minutes 10"
	$(BIN)/python train.py $(ARGS)

test: lint chromium
	$(BIN)/pytest -n 2 $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

chromium:  ## For the browser tests. Where there is no apt-get, install it yourself or set CHROMIUM.
	command -v "$${CHROMIUM:-chromium}" || { $(SUDO) apt-get update -qq && \
		$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium; }

benchmark: .venv/.peers
	$(BIN)/python benchmarks/speed.py $(ARGS)

.uv/bin/uv:
	python3 -m venv .uv
	.uv/bin/pip install --quiet --disable-pip-version-check uv

# Replaces an environment that was made for another version of Python.
.venv/.created: .python-version | $(UV)
	$(UV) venv --quiet --clear .venv
	touch $@

.venv/.installed: .venv/.created pyproject.toml constraints.txt | $(UV)
	@echo "Installing into .venv; this takes about a minute."
	$(INSTALL) --editable .
	touch $@

.venv/.dev: .venv/.installed | $(UV)
	$(INSTALL) --editable ".[dev]"
	touch $@

.venv/.peers: .venv/.installed benchmarks/peers.txt | $(UV)
	$(INSTALL) --requirements benchmarks/peers.txt
	touch $@
