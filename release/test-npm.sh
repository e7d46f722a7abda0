#!/usr/bin/env bash
# Tests the npm package.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"

bindings/js/test.sh "$bundles/kasuri-$version.tgz"
tar -tzf "$bundles/kasuri-$version.tgz" package/licenses/rust-crates.txt >/dev/null
