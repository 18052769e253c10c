PYTHON ?= python3
BIN := .venv/bin
RUN_PACKAGES := python3-venv espeak-ng libusb-1.0-0 pulseaudio-utils
installed = dpkg-query -W -f '$${Status}' $(1) 2>/dev/null | grep -q 'ok installed'
# PulseAudio conflicts with a PipeWire desktop's sound. There, the tests that need it are skipped.
TEST_PACKAGES = $(RUN_PACKAGES) $(shell $(call installed,pipewire-alsa) || echo pulseaudio)
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# Asks apt only for what is missing, so a prepared machine needs no password.
define system_packages
	@missing=$$(for p in $(1); do $(call installed,$$p) || echo $$p; done); \
	if [ -n "$$missing" ]; then $(SUDO) apt-get update -qq && \
	$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-remove --no-install-recommends $$missing; fi
endef

.PHONY: demo test lint models run-packages test-packages

demo: .venv/installed
	$(BIN)/intoer-nav demo

test: test-packages .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

models: .venv/installed
	$(if $(PHOTOS),,$(error Name a folder of photos: make models PHOTOS=FOLDER))
	$(BIN)/pip install -q -e '.[train]'
	$(BIN)/python -m models.training "$(PHOTOS)"

run-packages:
	$(call system_packages,$(RUN_PACKAGES))

test-packages:
	$(call system_packages,$(TEST_PACKAGES))

.venv/installed: pyproject.toml | run-packages
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
