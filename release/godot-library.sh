#!/usr/bin/env bash
# Builds the Godot addon's library for one platform, into target/godot-libraries.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
[ $# = 1 ] || fail "usage: $0 PLATFORM"
name=$(godot_library "$1") work=$(scratch "godot-$1")

for triple in $(rust_targets "$1"); do
    target=$triple
    # shellcheck source=release/target.sh
    source release/target.sh
    # Without this, the DLL needs the Visual C++ Redistributable.
    options+=(--config "target.'cfg(target_env = \"msvc\")'.rustflags = ['-Ctarget-feature=+crt-static']")
    "${KASURI_CARGO:-cargo}" build -q --locked --release --manifest-path bindings/godot/Cargo.toml --target "$target" "${options[@]}"
    cp "$CARGO_TARGET_DIR/$triple/release/$name" "$work/$triple"
done
mkdir -p "$godot_libraries"
case $1 in
macos-*) join_libraries "$godot_libraries/$name" "$work"/* ;;
*) cp "$work/$triple" "$godot_libraries/$name" ;;
esac
check_no_local_paths "$godot_libraries"
