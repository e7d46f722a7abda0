#!/usr/bin/env bash
# Builds the npm package, with its licences.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
package=bindings/js work=$(scratch npm)

(cd $package && npm ci --silent --no-audit --no-fund && CARGO_TARGET_DIR=$root/target/release-js ./build.sh)
cp -R $package/{dist,examples,package.json,README.md} "$work/"
plain_page docs/javascript.md >"$work/MANUAL.md"
add_licenses "$work/licenses" $package/Cargo.toml --all-features -p kasuri-js -p kasuri-js-unpack
# The scripts have the modules in compressed form.
cp target/release-js/*.wasm "$work/"
check_no_local_paths "$work"
mkdir -p "$bundles"
[ "$(npm pack --silent --pack-destination "$bundles" "$work")" = "kasuri-$version.tgz" ] || fail "the package has another version"
