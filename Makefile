PYTHON ?= python3
BIN := .venv/bin

.PHONY: run site test built lint test-browsers test-installed endurance bench bench-browsers browser

run: .venv/installed
	$(BIN)/perihel serve

site: .venv/installed
	$(BIN)/perihel build dist

test:
	$(MAKE) --jobs 2 --output-sync browser node_modules lint built
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Fills the caches once, for both of pytest's processes.
built: .venv/installed-dev
	$(BIN)/perihel build dist

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --explicit-package-bases py
	$(BIN)/lint-imports

# 100,000 frames, 100 changes of scenario and some thousands of random actions.
endurance: .venv/installed-dev browser
	ENDURANCE=1 $(BIN)/pytest -s tests/e2e/test_endurance.py

bench: .venv/installed-dev browser
	$(BIN)/python -m bench
	$(BIN)/python -m bench.startup

# Firefox and WebKit. docs/hosting.md lists what these two need.
test-browsers: .venv/installed-dev
	xvfb-run --auto-servernum $(BIN)/pytest tests/browsers

bench-browsers: .venv/installed-dev browser
	xvfb-run --auto-servernum $(BIN)/python -m bench.browsers

test-installed: .venv/installed-dev
	$(BIN)/pytest tests/installed

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

# Apart from the rest, because REBOUNDx needs a C compiler and time.
.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@ .venv/installed

node_modules: package-lock.json
	npm ci --silent --ignore-scripts
	touch $@

SUDO = $(if $(filter 0,$(shell id -u)),,sudo)

browser:
ifeq ($(shell command -v chromium || command -v chromium-browser),)
ifneq ($(shell command -v apt-get),)
	$(SUDO) apt-get update -qq
	$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium
else
browser: .venv/installed-dev
	$(BIN)/playwright install chromium
endif
endif
