#!/usr/bin/env bash
# Audits every wheel's use of the stable ABI, and runs the package's tests on the wheel for this machine.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"

case $host:$(uname -m) in
linux:*) tag=manylinux2014_$(uname -m) ;;
macos:*) tag=universal2 ;;
*) tag=win_amd64 ;;
esac
abi3audit --strict "$bundles"/*.whl
hide_rust
bindings/python/test.sh "$bundles/kasuri-$version"-*"$tag.whl"
