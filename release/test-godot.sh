#!/usr/bin/env bash
# Runs the addon's tests on its zip, and exports and runs the zipped examples. It runs on Linux x64.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
source .ci/godot.sh
work=$(scratch test-godot)

tests=$(godot_project bindings/godot/tests release-tests)
cmake -E chdir "$tests" cmake -E tar xf "$bundles/kasuri-$version-godot.zip"
cmake -E chdir "$work" cmake -E tar xf "$bundles/kasuri-$version-godot-examples.zip"
grep -q '^======== godot [0-9.]*: MPL-2.0' "$tests/addons/kasuri/licenses/rust-crates.txt" || fail "the godot crate has no notice"
for project in "$tests" "$work/kasuri-examples"; do
    # The editor writes this list when it first opens a project. Without a window, it can crash on leaving that first time.
    mkdir "$project/.godot" && echo res://addons/kasuri/kasuri.gdextension >"$project/.godot/extension_list.cfg"
done
godot_tests "$tests"
without_errors "$(godot_export "$work/kasuri-examples")" --headless --fixed-fps 60 --quit-after 300
