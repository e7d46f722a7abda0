#!/usr/bin/env bash
# Builds the addon for this system, and copies it into a Godot project. PROFILE is cargo's: release, or dev.
set -euo pipefail
[ -f "${1:-}/project.godot" ] || { echo "usage: $0 PROJECT-FOLDER [PROFILE]" >&2 && exit 1; }
here=$(dirname "$0") project=$1 profile=${2:-release}
target=$here/../../target/godot

cargo build --locked --manifest-path "$here/Cargo.toml" --target-dir "$target" --profile "$profile"
mkdir -p "$project/addons/kasuri/bin" "$project/.godot"
cp -R "$here/addons" "$project/"
for library in "$target/${profile/dev/debug}"/{libkasuri_godot.{so,dylib},kasuri_godot.dll}; do
    # A running editor has the old file mapped, so that must not be overwritten in place.
    [ ! -f "$library" ] || install "$library" "$project/addons/kasuri/bin/"
done
# Until the editor has listed the extension, scripts do not see its classes.
list=$project/.godot/extension_list.cfg entry=res://addons/kasuri/kasuri.gdextension
grep -qsxF $entry "$list" || echo $entry >>"$list"
