# shellcheck shell=bash disable=SC2154
# Sourced after common.sh with a Rust `target`, it sets up a stripped build without this machine's paths.
# It puts cargo's options in `options`, and may add the version of glibc to `target`.

# Panic messages name source files. Of the prefixes that match a file, the last one counts.
sysroot=$(rustc --print sysroot)
flags=
for pair in "$root=kasuri" "${CARGO_HOME:-$HOME/.cargo}=cargo" "$sysroot=rust"; do
    flags+="'--remap-path-prefix=$(native_path "${pair%=*}")=${pair##*=}',"
done
# Either variable would replace these flags, and install.sh's.
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS
options=(--config "target.$target.rustflags = [$flags]")
export CARGO_TARGET_DIR=$root/target/release-build CARGO_PROFILE_RELEASE_STRIP=symbols MACOSX_DEPLOYMENT_TARGET=11.0

case $host:$target in
linux:*-linux-gnu)
    export KASURI_CARGO=cargo-zigbuild
    target+=.2.17
    ;;
linux:*-apple-darwin)
    # Zig's list of the system's symbols stands in for Apple's SDK. Zig's linker would export all of Rust's symbols.
    export SDKROOT=$root/target/release-tools/macos-sdk
    zig=$(python3 -c 'import ziglang; print(ziglang.__path__[0])')
    mkdir -p "$SDKROOT/usr/lib"
    for library in System c m iconv; do
        # The list names a processor that this linker does not know.
        sed 's/arm64e\.x1-/arm64e-/g' "$zig/lib/libc/darwin/libSystem.tbd" >"$SDKROOT/usr/lib/lib$library.tbd"
    done
    options+=(--config "target.$target.linker = 'rust-lld'")
    ;;
linux:*-windows-gnu)
    # conda-forge has no standard library for MinGW. In one folder, the variable would make the other builds stale.
    export RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$CARGO_TARGET_DIR-std
    options+=(-Zbuild-std)
    ;;
esac
