#!/usr/bin/env bash
# Runs a Windows program under Wine, in the current folder. It needs release/tools.sh.
start=$PWD
# shellcheck source=release/common.sh
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || fail "usage: $0 x86_64|i686 PROGRAM [ARGUMENT...]"
tools=$root/target/release-tools
export WINEPREFIX=$tools/wine-$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
if [ "$1" = i686 ]; then
    wine=$tools/wine32/usr/lib/wine/wine
    export WINEARCH=win32 WINESERVER=${wine}server32
else
    wine=wine
    export WINESERVER=/usr/lib/wine/wineserver64
fi
# No server outlives the script.
trap '"$WINESERVER" -k || true' EXIT

# Wine 8 lacks this part of Windows 10, from which Rust takes its random numbers.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -f "$random" ]; then
    "$wine" wineboot --init >/dev/null 2>&1
    "$WINESERVER" -w
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$WINEPREFIX/random.def"
    "$1-w64-mingw32-gcc" -shared -o "$random" "$WINEPREFIX/random.def"
fi
cd "$start"
# A console program needs none of the services that wineboot starts.
WINEDLLOVERRIDES='mscoree,mshtml,wineboot.exe=' "$wine" "${@:2}"
