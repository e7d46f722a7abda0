#!/usr/bin/env bash
# Builds the package into dist. It needs Node.js, `npm ci`, xz, Binaryen's wasm-opt, and Rust with rust-src.
set -euo pipefail
cd "$(dirname "$0")"
root=$(cd ../.. && pwd) sysroot=$(rustc --print sysroot) out=src/wasm
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/js}

if [ ! -d "$sysroot/lib/rustlib/src" ]; then
    echo "error: Rust lacks the source of its library; run: rustup component add rust-src" >&2
    exit 1
fi

flags=(
    -Ctarget-feature=+simd128
    # The messages of panics are a tenth of the module, and no input causes one.
    -Zunstable-options -Cpanic=immediate-abort
    # These optimize for size, as crates/kasuri-c/small.toml explains.
    --cfg=optimize_for_size
    -Cllvm-args=-{force-attribute=optsize,inline-threshold=25,unroll-optsize-threshold=24,inlinehint-threshold=100}
    "--remap-path-prefix="{"$root=kasuri","${CARGO_HOME:-$HOME/.cargo}=cargo","$sysroot=rust"}
)

# Builds a package of this workspace as the module with a name, and writes its glue. Any other arguments go to cargo.
module() {
    RUSTC_BOOTSTRAP=1 CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
        cargo build -q --locked --release -p "$1" "${@:3}" --target wasm32-unknown-unknown \
        -Zbuild-std=std,panic_abort -Zbuild-std-features=optimize_for_size
    cargo run -q --locked -p kasuri-js-generate -- "$CARGO_TARGET_DIR/wasm32-unknown-unknown/release/${1//-/_}.wasm" $out "$2"
    # Inlining would make the module compress worse.
    wasm-opt -O2 --gufa -Os --one-caller-inline-max-function-size=0 --flexible-inline-max-function-size=0 --low-memory-unused \
        --zero-filled-memory --strip-producers "$out/$2_bg.wasm" -o "$out/$2_bg.wasm"
}

# Writes a script with a module's glue and its bytes, which the command in the other arguments compresses.
embed() {
    local bytes=$out/$1_bg.wasm
    {
        echo "export * as glue from \"./$1.js\";"
        echo "export const length = $(($(wc -c <"$bytes")));"
        echo "export const base64 = \"$("${@:2}" <"$bytes" | base64 | tr -d '\n')\";"
    } >"$out/$1-embedded.js"
    printf '%s\n' "export * as glue from \"./$1.js\";" 'export const length: number, base64: string;' >"$out/$1-embedded.d.ts"
    mv "$bytes" "$CARGO_TARGET_DIR/$1.wasm" && rm "$bytes.d.ts"
}

rm -rf $out dist
module kasuri-js-unpack unpack
embed unpack cat
module kasuri-js core
embed core xz --format=lzma --lzma1=preset=9e,dict=4MiB,lc=4,pb=0
module kasuri-js full --features full
embed full xz --format=lzma --lzma1=preset=9e,dict=4MiB,lc=4,pb=0
npx tsc
mkdir dist/wasm && cp $out/*.js dist/wasm/
