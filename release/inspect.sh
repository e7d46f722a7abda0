#!/usr/bin/env bash
# Checks what the shared library in one platform's archive exports, and what it needs from a player's system.
# With a second argument, it checks that library of the Godot addon instead.
# It runs on Linux for every platform, with Rust's llvm-tools.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
case $# in
1)
    library=$(unpack "$1" "$(scratch inspect)")/$(shared_library "$1")
    exports=$(awk '/^ / { print $1 }' crates/kasuri-c/package/kasuri_c.def)
    ;;
2)
    library=$2 exports=gdext_rust_init
    # The godot crate wraps this function of glibc, so that an editor can unload the library.
    [[ $1 != linux-* ]] || exports+=$'\n__cxa_thread_atexit_impl'
    ;;
*) fail "usage: $0 PLATFORM [LIBRARY]" ;;
esac
PATH=$(llvm_tools):$PATH

# Fails unless there are lines of input, and each matches the pattern.
all() {
    local lines
    lines=$(cat)
    [ -n "$lines" ] || fail "$library has no $1"
    ! grep -viE "^($2)$" <<<"$lines" || fail "$library has these unexpected $1"
}

exports_the_api() {
    diff <(sort <<<"$exports") <(sort) || fail "$library has other exports"
}

needed() {
    llvm-readobj --needed-libs "$library" | awk '/^  / { print $1 }'
}

case $1 in
linux-*)
    llvm-nm -D --defined-only -j "$library" | exports_the_api
    needed | all libraries 'lib(c|m|dl|rt|util|pthread)\.so\.[0-9]|ld-linux.*'
    # A function that glibc 2.17 lacks would have a later version, or none. Only a weak symbol may be missing.
    llvm-nm -D --undefined-only "$library" | awk '$1 == "U" || /@/ { print $2 }' |
        all imports '.*@GLIBC_2\.([0-9]|1[0-7])(\.[0-9]+)?'
    ! grep -E ' \.(symtab|debug)' <(llvm-objdump -h "$library") || fail "$library is not stripped"
    ;;
windows-*)
    llvm-readobj --coff-exports "$library" | awk '$1 == "Name:" { print $2 }' | exports_the_api
    # These are all part of Windows 10. The runtimes of Visual C++ and GCC are not.
    needed | all libraries '(kernel32|ntdll|advapi32|bcryptprimitives|userenv|ws2_32|msvcrt|api-ms-win-core-.*)\.dll'
    llvm-readobj --file-headers "$library" | awk '$1 == "SymbolCount:" { print $2 }' | all symbols 0
    ;;
macos-*)
    for arch in arm64 x86_64; do
        # A stripped library has no symbols but its exports.
        llvm-nm --arch=$arch --defined-only -j "$library" | sed 's/^_//' | exports_the_api
        headers=$(llvm-objdump --macho --arch=$arch --private-headers "$library")
        awk '$1 == "name" { print $2 }' <<<"$headers" |
            all libraries '@rpath/libkasuri_(c|godot)\.dylib|/usr/lib/lib(System\.B|iconv\.2|charset\.1)\.dylib'
        awk '$1 == "minos" { print $2 }' <<<"$headers" | all "minimum versions" '11\.0'
        [ $arch != arm64 ] || grep -q LC_CODE_SIGNATURE <<<"$headers" || fail "Apple's processors load only signed code"
    done
    ;;
esac
