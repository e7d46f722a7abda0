#!/usr/bin/env bash
# Installs a wheel in an empty folder outside the checkout, and runs the tests there: first without numpy and pygame.
# The examples' pictures go to target/python/pictures. It keeps to Bash 3.2, for macOS.
set -euo pipefail
wheel=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
cd "$(dirname "$0")/../.."
top=$PWD work=$(mktemp -d)
trap 'cd "$top" && rm -rf "$work"' EXIT
export KASURI_PICTURES=$top/target/python/pictures
mkdir -p "$KASURI_PICTURES"

tar -cf - docs/python.md samples bindings/scenario bindings/python/{examples,pyproject.toml,tests} | tar -xf - -C "$work"
cd "$work"
"$(command -v python3 || command -v python)" -m venv venv
python=venv/bin/python
[ -e $python ] || python=venv/Scripts/python

install() {
    $python -m pip install -q --no-compile --constraint "$top/bindings/python/requirements.txt" "$@"
}

install "$wheel" pytest
$python -m pytest -q bindings/python/tests
install numpy pygame-ce
# A test that lacks a package is skipped, so a broken install must fail here.
$python -c 'import numpy, pygame'
$python -m pytest -q bindings/python/tests
