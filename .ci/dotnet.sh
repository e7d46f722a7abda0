# shellcheck shell=bash
# Sourced from the top folder, it installs .NET 8 and puts it on the path.
# Later SDKs lack the reference pack of .NET Standard 2.1.
export DOTNET_ROOT=$PWD/target/dotnet/lib/dotnet
[ -x "$DOTNET_ROOT/dotnet" ] || micromamba create -y -q -p "$PWD/target/dotnet" -c conda-forge dotnet-sdk=8
export PATH=$DOTNET_ROOT:$PATH DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
# No build server outlives the script.
export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
