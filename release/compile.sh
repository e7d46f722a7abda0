#!/usr/bin/env bash
# Installs the libraries for one Rust target under PREFIX, stripped and without this machine's paths.
# Linux builds every target but MSVC's. Windows and macOS build their own.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
[ $# = 2 ] || fail "usage: $0 PREFIX RUST-TARGET"
prefix=$1 target=$2

# shellcheck source=release/target.sh
source release/target.sh
crates/kasuri-c/install.sh "$prefix" "$target" "${options[@]}"

# Cargo strips only the shared library. The static one has the standard library's debug information and bitcode.
# MSVC's stays as it is, since llvm-objcopy cannot read the import objects in it.
[[ $target = *-msvc ]] || "$(llvm_tools)/llvm-objcopy" --strip-debug --regex \
    --remove-section '\.llvm(bc|cmd)|__LLVM,.*' "$prefix/lib/libkasuri_c.a"

if [[ $target = *-windows-gnu ]]; then
    # MinGW's dlltool names two symbols for each system DLL after the path of its temporary file.
    "$(llvm_tools)/llvm-nm" --quiet --defined-only -j "$prefix/lib/libkasuri_c.a" |
        sed -n 's/.*_deps_\(rustc.*_imports_lib.*\)/& _kasuri_\1/p' | sort -u >"$CARGO_TARGET_DIR/renames"
    "$(llvm_tools)/llvm-objcopy" --redefine-syms "$CARGO_TARGET_DIR/renames" "$prefix/lib/libkasuri_c.a"
fi
