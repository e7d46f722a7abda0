# shellcheck shell=bash
# Sourced from the top folder, it sets GODOT and GODOT_TEMPLATE, unless GODOT is set already.
# Only Debian unstable has Godot 4, so it is unpacked with its libraries, and not installed.
if [ -z "${GODOT:-}" ]; then
    godot_home=$PWD/target/godot-engine
    [ -x "$godot_home/godot" ] || (
        rm -rf "$godot_home" && mkdir -p "$godot_home"/apt/{lists/partial,archives/partial,empty} && cd "$godot_home/apt" || exit
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >sources.list
        : >status
        apt=(apt-get -qq -o "Dir::Etc::sourcelist=$PWD/sources.list" -o "Dir::Etc::sourceparts=$PWD/empty"
            -o "Dir::State::lists=$PWD/lists" -o "Dir::State::status=$PWD/status" -o "Dir::Cache=$PWD")
        "${apt[@]}" update
        "${apt[@]}" install -y --download-only --no-install-recommends godot godot-template-release
        for package in archives/*.deb; do dpkg-deb -x "$package" ..; done
        cd .. && rm -r apt
        lib=$PWD/usr/lib/x86_64-linux-gnu
        for program in godot-template-release godot; do
            # An exported game is a copy of the template, so a wrapper script cannot supply the libraries.
            patchelf --set-interpreter "$lib/ld-linux-x86-64.so.2" --output "$program" "usr/bin/$program"
            patchelf --add-needed "$(echo "$lib"/pulseaudio/libpulsecommon-*.so)" "$program"
            patchelf --force-rpath --set-rpath "$lib" "$program"
        done
    )
    export GODOT=$godot_home/godot GODOT_TEMPLATE=$godot_home/godot-template-release
fi
