# shellcheck shell=bash
# Sourced from the top folder after checks.sh, it provides Godot and ways to run it.
# To use your own, set GODOT to the editor, version 4.5 or later, and GODOT_TEMPLATE to its Linux release template.
godot_work=$PWD/target/godot-work

# Only Debian unstable has Godot 4, so it is unpacked with its own libraries, and not installed.
if [ -z "${GODOT:-}" ]; then
    .ci/install patchelf debian-archive-keyring
    export GODOT=$PWD/target/godot-engine/godot GODOT_TEMPLATE=$PWD/target/godot-engine/godot-template-release
    [ -x "$GODOT" ] || (
        home=$(dirname "$GODOT")
        rm -rf "$home" && mkdir -p "$home"/apt/{lists/partial,archives/partial,empty} && cd "$home/apt" || exit
        apt=(apt-get -qq -o "Dir::State::lists=$PWD/lists" -o "Dir::State::status=$PWD/status" -o "Dir::Cache=$PWD")
        : >status
        "${apt[@]}" update
        # shellcheck disable=SC2016
        mirror=$("${apt[@]}" indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >sources.list
        apt+=(-o "Dir::Etc::sourcelist=$PWD/sources.list" -o "Dir::Etc::sourceparts=$PWD/empty")
        "${apt[@]}" update
        "${apt[@]}" install -y --download-only --no-install-recommends godot godot-template-release
        for package in archives/*.deb; do dpkg-deb -x "$package" ..; done
        cd .. && rm -r apt
        lib=$PWD/usr/lib/x86_64-linux-gnu
        for program in godot-template-release godot; do
            # An exported game is a copy of the template, so a wrapper script could not supply the libraries.
            patchelf --set-interpreter "$lib/ld-linux-x86-64.so.2" --output patched "usr/bin/$program"
            patchelf --add-needed "$(echo "$lib"/pulseaudio/libpulsecommon-*.so)" patched
            patchelf --force-rpath --set-rpath "$lib" patched
            mv patched "$program"
        done
    )
fi
echo "Godot $("$GODOT" --version)"

# Runs a command that starts Godot, and fails if it prints an error or a warning. Godot's status does not show those.
without_errors() {
    local output
    output=$(godot_sandbox "$@" 2>&1) || fail "$* has failed:"$'\n'"$output"
    # Xvfb has no vertical sync.
    ! grep -v V-Sync <<<"$output" | grep -E -A3 'ERROR|WARNING' >&2 || fail "$* has printed these errors"
}

# Runs a command with a time limit, since a script's error can hang Godot, and away from the user's settings.
godot_sandbox() {
    XDG_DATA_HOME=$godot_work/home XDG_CONFIG_HOME=$godot_work/home XDG_CACHE_HOME=$godot_work/home timeout 600 "$@"
}

# Copies a project to a folder with this name, and prints its path.
godot_project() {
    rm -rf "${godot_work:?}/$2" && mkdir -p "$godot_work" && cp -R "$1" "$godot_work/$2" && echo "$godot_work/$2"
}

# Exports a project for Linux, and prints the path of the game.
godot_export() {
    rm -rf "$1-export" && mkdir "$1-export"
    printf '%s\n' '[preset.0]' 'name="Linux"' 'platform="Linux"' 'runnable=true' 'export_filter="all_resources"' \
        'include_filter=""' 'exclude_filter=""' '[preset.0.options]' "custom_template/release=\"$GODOT_TEMPLATE\"" \
        >"$1/export_presets.cfg"
    without_errors "$GODOT" --headless --path "$1" --export-release Linux "$1-export/game.x86_64"
    echo "$1-export/game.x86_64"
}

# Runs the tests in a copy of their project that has the addon.
godot_tests() {
    cp -R samples bindings/scenario/hash.txt "$1/"
    # Some tests cause errors on purpose, and the runner fails on any other.
    godot_sandbox "$GODOT" --headless --fixed-fps 60 --path "$1" -s run.gd >"$1/log" 2>&1 || fail "$(cat "$1/log")"
    ! grep -iE 'leaked|still in use' "$1/log" || fail "the tests leak"
    grep passed "$1/log"
}
