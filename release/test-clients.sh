#!/usr/bin/env bash
# Builds the C++ clients against one platform's archive, with no Rust on the path, and runs them.
# On Linux, another processor's programs run under qemu, and those of Windows under Wine.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
[ $# = 1 ] || fail "usage: $0 PLATFORM"
work=$(scratch "clients-$1")
prefix=$(unpack "$1" "$work")
hide_rust

clients() {
    build bindings/c/examples/walk
    for program in walk walk_static; do
        prints "$(tr -d '\r' <bindings/c/examples/walk/walk.txt)" run $program samples/crypt.{kseal,key}
    done
    build bindings/cpp/tests
    # The tests write files into the current folder.
    (cd "$work" && prints "$(tr -d '\r' <"$root/bindings/scenario/hash.txt")" run tests)
}

# Builds the CMake project in a folder. Its programs go to $work/bin.
build() {
    quietly cmake -S "$1" -B "$work/$1" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE="$work/bin" "${options[@]}"
    quietly cmake --build "$work/$1" --config Release
}

run() {
    "${runner[@]}" "$work/bin/$1$suffix" "${@:2}"
}

cross() {
    options=(-DCMAKE_SYSTEM_NAME="$1" -DCMAKE_C_COMPILER="$2-gcc" -DCMAKE_CXX_COMPILER="$2-g++" "${@:3}")
}

options=(--no-warn-unused-cli) runner=(env) suffix=
[[ $1 != windows-* ]] || suffix=.exe
case $host-$(uname -m):$1 in
linux-x86_64:linux-x64 | linux-aarch64:linux-arm64) ;;
linux-*:linux-arm64)
    cross Linux aarch64-linux-gnu
    runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
    ;;
linux-*:windows-*)
    target=$(rust_targets "$1")
    cross Windows "${target%%-*}-w64-mingw32" -DCMAKE_EXE_LINKER_FLAGS=-static
    runner=("$root/release/wine.sh" "${target%%-*}")
    ;;
windows-*:windows-x64) options=(-A x64) ;;
windows-*:windows-x86) options=(-A Win32) ;;
macos-*:macos-universal) options=("-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64") ;;
*) fail "this machine cannot run the programs of $1" ;;
esac
clients
