#!/usr/bin/env bash
# Builds the Python wheel for one platform, into target/bundles.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
[ $# = 1 ] || fail "usage: $0 PLATFORM"
case $1 in
linux-x64) tag=manylinux2014_x86_64 ;;
linux-arm64) tag=manylinux2014_aarch64 ;;
windows-x64) tag=win_amd64 ;;
macos-universal) tag=macosx_11_0_universal2 ;;
*) fail "the platform must be one of: linux-x64 linux-arm64 windows-x64 macos-universal" ;;
esac
work=$(scratch "wheel-$1")

for triple in $(rust_targets "$1"); do
    target=$triple
    # shellcheck source=release/target.sh
    source release/target.sh
    # Without this, the module needs the Visual C++ Redistributable.
    [[ $triple != *-msvc ]] || flags+="'-Ctarget-feature=+crt-static',"
    # maturin adds flags of its own to this variable, which replaces those of cargo's options.
    flags=${flags#\'} flags=${flags%\',}
    export CARGO_ENCODED_RUSTFLAGS=${flags//\',\'/$'\x1f'}
    case $host:$1 in
    linux:linux-*) options=(--zig --compatibility manylinux2014) ;;
    # rust-lld does not take the flags that maturin passes.
    linux:macos-*) options=(--zig) && unset SDKROOT ;;
    esac
    quietly maturin build --release --manifest-path bindings/python/Cargo.toml --target "$triple" --out "$work/$triple" "${options[@]}"
    quietly wheel unpack --dest "$work/$triple" "$work/$triple"/*.whl
done

contents=$work/$triple/kasuri-$version
if [ "$1" = macos-universal ]; then
    join_libraries "$work/joined" "$work"/*/"kasuri-$version/kasuri/_kasuri.abi3.so"
    mv "$work/joined" "$contents/kasuri/_kasuri.abi3.so"
fi
licenses=$contents/kasuri-$version.dist-info/licenses
add_licenses "$licenses" bindings/python/Cargo.toml
[[ $triple != *-windows-gnu ]] || add_mingw_license "$licenses"
check_no_local_paths "$contents"

mkdir -p "$bundles"
quietly wheel pack --dest-dir "$work" "$contents"
packed=$(wheel tags --remove --platform-tag "$tag" "$work"/*.whl)
mv "$work/$packed" "$bundles/"
