#!/usr/bin/env bash
# Builds the demo as a folder of static files. The output is target/web, or the folder given.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
out=${1:-$here/../../../target/web}
target=wasm32-unknown-unknown

if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
    echo "error: Rust lacks the browser's target; run: rustup target add $target" >&2
    exit 1
fi

# miniquad leaves some functions undefined, because its JavaScript loader supplies them.
messages=$(RUSTFLAGS="-C target-feature=+simd128 -C link-arg=--allow-undefined -C strip=debuginfo" \
    cargo build --release --locked --manifest-path "$here/../Cargo.toml" --target $target \
    --message-format json-render-diagnostics)
module=$(grep -o '"executable":"[^"]*\.wasm"' <<<"$messages" | cut -d '"' -f 4)
miniquad=$(grep -o '"manifest_path":"[^"]*miniquad-[0-9][^"]*"' <<<"$messages" | sed -n 1p | cut -d '"' -f 4)

mkdir -p "$out"
cp "$module" "$here/index.html" "$here/start.js" "${miniquad%Cargo.toml}js/gl.js" "$out"
echo "Built $(cd "$out" && pwd). To play it, serve that folder, as with: python3 -m http.server"
