# shellcheck shell=bash disable=SC2034
# Sourced by each release script. It enters the top folder, and names the files that the scripts share.
# The scripts that run on macOS keep to Bash 3.2.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source .ci/checks.sh

root=$PWD
bundles=$root/target/bundles
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml)
nupkg=$bundles/Kasuri.$version.nupkg
unity=$bundles/kasuri-$version-unity
platforms=(linux-x64 linux-arm64 windows-x64 windows-x86 macos-universal)
godot_platforms=(linux-x64 windows-x64 macos-universal)
godot_libraries=$root/target/godot-libraries
case $(uname) in Linux) host=linux ;; Darwin) host=macos ;; *) host=windows ;; esac

# Prints the path of an empty folder with this name.
scratch() {
    rm -rf "$root/target/release-work/$1" && mkdir -p "$root/target/release-work/$1" && echo "$root/target/release-work/$1"
}

# Prints the path of a platform's archive.
archive() {
    case $1 in
    windows-*) echo "$bundles/kasuri-$version-$1.zip" ;;
    *) echo "$bundles/kasuri-$version-$1.tar.gz" ;;
    esac
}

# Unpacks a platform's archive into a folder, and prints the path of its contents.
unpack() {
    cmake -E chdir "$2" cmake -E tar xf "$(archive "$1")" && echo "$2/kasuri-$version-$1"
}

# Prints the path of a platform's shared library within its archive.
shared_library() {
    case $1 in
    windows-*) echo bin/kasuri_c.dll ;;
    macos-*) echo lib/libkasuri_c.dylib ;;
    *) echo lib/libkasuri_c.so ;;
    esac
}

# Prints the name of a platform's library in the Godot addon.
godot_library() {
    basename "$(shared_library "$1")" | sed s/kasuri_c/kasuri_godot/
}

# Makes one library for macOS from those for each processor, which are the other arguments.
join_libraries() {
    "$(command -v lipo || echo "$(llvm-config --bindir)/llvm-lipo")" -create "${@:2}" -output "$1"
}

# Makes a folder with the licences of Kasuri, and of all that is linked into the package of this manifest.
# Any other arguments go to `cargo tree`.
add_licenses() {
    mkdir -p "$1"
    cp LICENSE-MIT LICENSE-APACHE "$1/"
    release/crate-licenses.sh "${@:2}" >"$1/rust-crates.txt"
    cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$1/rust-standard-library.html"
}

# Prints a page of the manual without its links to other files, which a bundle does not have.
plain_page() {
    sed -E 's/\[([^]]*)\]\(([a-z-]*\.md|\.\.\/)[^)]*\)/\1/g' "$1"
}

add_mingw_license() {
    cp /usr/share/doc/mingw-w64-common/copyright "$1/mingw-w64.txt"
}

# Prints the Rust targets that make up a platform. Only Windows has the libraries to link MSVC's.
rust_targets() {
    local abi=gnu
    [ $host != windows ] || abi=msvc
    case $1 in
    linux-x64) echo x86_64-unknown-linux-gnu ;;
    linux-arm64) echo aarch64-unknown-linux-gnu ;;
    windows-x64) echo x86_64-pc-windows-$abi ;;
    windows-x86) echo i686-pc-windows-$abi ;;
    macos-universal) echo aarch64-apple-darwin x86_64-apple-darwin ;;
    *) fail "the platform must be one of: ${platforms[*]}" ;;
    esac
}

# Prints a path as this system's compilers write it.
native_path() {
    if [ $host = windows ]; then cygpath -w "$1"; else echo "$1"; fi
}

# Fails if a file in this folder names the checkout, cargo's home or the toolchain.
check_no_local_paths() {
    local folder
    for folder in "$root" "${CARGO_HOME:-$HOME/.cargo}" "$(rustc --print sysroot)"; do
        folder=$(native_path "$folder")
        # MinGW makes symbols of paths, with underscores.
        ! LC_ALL=C grep -rlF -e "$folder" -e "${folder//[^A-Za-z0-9]/_}_" "$1" || fail "these files hold the path $folder"
    done
}

# Prints the folder of Rust's llvm-tools, which read the objects of that very compiler.
llvm_tools() {
    echo "$(rustc --print sysroot)/lib/rustlib/$(rustc --print host-tuple)/bin"
}

# Takes every folder that has cargo or rustc off the path, as on the machine of a user of the bundles.
hide_rust() {
    PATH=$(tr : '\n' <<<"$PATH" | while read -r folder; do
        [ -e "$folder/cargo" ] || [ -e "$folder/rustc" ] || printf %s: "$folder"
    done)
    PATH=${PATH%:}
}
