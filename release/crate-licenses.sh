#!/usr/bin/env bash
# Prints the licences of the third-party crates that are linked into a package, on any platform.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
[ $# -ge 1 ] || fail "usage: $0 MANIFEST [OPTION OF CARGO TREE...]"

targets=() filters=()
for platform in "${platforms[@]}"; do
    for target in $(rust_targets "$platform"); do
        targets+=(--target "$target") filters+=(--filter-platform "$target")
    done
done
# Only `cargo tree` resolves the features of one package, and only `cargo metadata` tells where the sources are.
linked=$(cargo tree -q --locked --manifest-path "$1" --edges normal,no-proc-macro --prefix none "${targets[@]}" "${@:2}")
crates=$(cargo metadata -q --locked --manifest-path "$1" --all-features --format-version 1 "${filters[@]}" | jq -r --arg linked "$linked" '
    ($linked | [scan("(\\S+) v(\\S+)")]) as $linked | .packages[] | select(.source and ([.name, .version] | IN($linked[])))
    | ["\(.name) \(.version)", .license, (.manifest_path | gsub("\\\\"; "/"))] | @tsv' | tr -d '\r')

echo "Kasuri's library contains these Rust crates. A text that several of them share is printed once."
seen=$(scratch licenses)
while IFS=$'\t' read -r crate license manifest; do
    printf '\n======== %s: %s\n' "$crate" "$license"
    if [ "$license" = MPL-2.0 ]; then
        # The crates of godot-rust come without the text.
        echo "This crate is unchanged. Its source is at https://docs.rs/crate/${crate/ //}/source, and its licence is in MPL-2.0.txt."
        continue
    fi
    files=$(find "$(dirname "$manifest")" -maxdepth 1 -type f | grep -iE '/(licen[cs]e|copying|copyright|notice)[^/]*$' | sort) ||
        fail "$crate has no licence file"
    while read -r file; do
        first=$seen/$(git hash-object --stdin <"$file")
        printf '\n-------- %s\n' "${file##*/}"
        if [ -f "$first" ]; then
            cat "$first"
        else
            cat "$file"
            echo "See ${file##*/} of $crate, above." >"$first"
        fi
    done <<<"$files"
done <<<"$crates"
