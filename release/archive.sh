#!/usr/bin/env bash
# Builds one platform's archive.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
[ $# = 1 ] || fail "usage: $0 PLATFORM"
targets=$(rust_targets "$1")
work=$(scratch "archive-$1")
name=kasuri-$version-$1
prefix=$work/$name

for target in $targets; do
    release/compile.sh "$work/$target" "$target"
done
cp -R "$work/$target" "$prefix"
if [ "$1" = macos-universal ]; then
    for library in lib/libkasuri_c.{dylib,a}; do
        join_libraries "$prefix/$library" "$work"/*-apple-darwin/"$library"
    done
fi
cp release/archive.cmake "$prefix/CMakeLists.txt"

add_licenses "$prefix/licenses" crates/kasuri-c/Cargo.toml
[[ $target != *-windows-gnu ]] || add_mingw_license "$prefix/licenses"

check_no_local_paths "$prefix"
mkdir -p "$bundles" && cd "$work"
case $1 in
windows-*) cmake -E tar cf "$(archive "$1")" --format=zip "$name" ;;
*) cmake -E tar czf "$(archive "$1")" "$name" ;;
esac
