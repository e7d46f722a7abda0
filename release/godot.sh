#!/usr/bin/env bash
# Zips the Godot addon with the libraries of all platforms, alone and within the example project.
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
work=$(scratch godot)
project=$work/kasuri-examples
addon=$project/addons/kasuri

# The example project may have been opened in the checkout, so only its own files are taken.
mkdir -p "$addon/bin" "$bundles"
git -C bindings/godot/examples ls-files | tar -C bindings/godot/examples -cT - | tar -C "$project" -x
cp -R bindings/godot/addons "$project/"
for platform in "${godot_platforms[@]}"; do
    cp "$godot_libraries/$(godot_library "$platform")" "$addon/bin/"
    release/inspect.sh "$platform" "$addon/bin/$(godot_library "$platform")"
done
plain_page docs/godot.md >"$addon/README.md"
cp LICENSE-MIT "$addon/LICENSE"
add_licenses "$addon/licenses" bindings/godot/Cargo.toml
cp /usr/share/common-licenses/MPL-2.0 "$addon/licenses/MPL-2.0.txt"
! grep -qi mingw "$addon/bin/kasuri_godot.dll" || add_mingw_license "$addon/licenses"

cmake -E chdir "$project" cmake -E tar cf "$bundles/kasuri-$version-godot.zip" --format=zip addons
cmake -E chdir "$work" cmake -E tar cf "$bundles/kasuri-$version-godot-examples.zip" --format=zip kasuri-examples
