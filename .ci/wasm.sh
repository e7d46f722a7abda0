# shellcheck shell=bash
# Sourced from the top folder, it provides a Rust with the browser's target and the source of its library.
target=wasm32-unknown-unknown

has_wasm() {
    [ -d "$(rustc --print target-libdir --target $target)" ] && [ -d "$(rustc --print sysroot)/lib/rustlib/src" ]
}

# Where rustup cannot fetch them, conda-forge has both, with the least Rust that is supported.
if ! has_wasm && ! timeout 120 rustup component add rust-src rust-std-$target; then
    rust=$PWD/target/rust-wasm
    [ -d "$rust/lib/rustlib/src" ] || micromamba create -y -q -p "$rust" -c conda-forge rust{,-src,-std-$target}=1.94
    export PATH=$rust/bin:$PATH CARGO_TARGET_DIR=$PWD/target/wasm
fi
