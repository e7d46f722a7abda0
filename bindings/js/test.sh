#!/usr/bin/env bash
# Installs a packed package in an empty folder, and runs all tests there. It needs Chromium, or CHROMIUM set to its path.
# The pictures of the examples go to target/js-pictures.
set -euo pipefail
[ $# = 1 ] || { echo "usage: $0 PACKAGE.tgz" >&2 && exit 1; }
here=$(cd "$(dirname "$0")" && pwd) work=$(mktemp -d)
root=$here/../..
trap 'rm -rf "$work"' EXIT

cp -R "$here"/{tests,examples} "$root"/{samples,docs/javascript.md,bindings/scenario/hash.txt} "$work/"
cp "$1" "$work/kasuri.tgz"
# shellcheck disable=SC2016
read -ra tools < <(cd "$here" && node -p '["phaser", "playwright-core", "typescript", "vite"].map((name) =>
    `${name}@${require("./package-lock.json").packages[`node_modules/${name}`].version}`).join(" ")')
cd "$work"
echo '{ "type": "module" }' >package.json
npm install --silent --no-audit --no-fund ./kasuri.tgz "${tools[@]}"
node --test --test-reporter=spec tests/*.test.js tests/browser/*.test.js
mkdir -p "$root/target/js-pictures" && cp pictures/* "$root/target/js-pictures/"
