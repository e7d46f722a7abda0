# shellcheck shell=bash
# Sourced from the top folder, it installs what Debian on x86-64 needs to build and test every platform.
.ci/install gcc g++ libc6-dev make cmake pkg-config jq python3-venv shellcheck clang lld llvm mono-devel \
    qemu-user g++-aarch64-linux-gnu g++-mingw-w64-{x86-64,i686}-win32 wine wine64 xz-utils chromium libc6-i386 lib32gcc-s1
source .ci/dotnet.sh
tools=$PWD/target/release-tools
export PATH=$tools/conda/bin:$tools/venv/bin:$PATH

[ -x "$tools/conda/bin/wasm-opt" ] || micromamba create -y -q -p "$tools/conda" -c conda-forge actionlint binaryen=121 \
    rust=1.94 rust-src=1.94 rust-std-{aarch64-unknown-linux-gnu,{aarch64,x86_64}-apple-darwin}=1.94
[ -d "$tools/venv" ] || python3 -m venv "$tools/venv"
"$tools/venv/bin/pip" install -q -r release/requirements.txt

# 32-bit MinGW needs two start-up objects, which -Zbuild-std does not build.
rustlib=$tools/conda/lib/rustlib
mkdir -p "$rustlib/i686-pc-windows-gnu/lib"
for object in rsbegin rsend; do
    RUSTC_BOOTSTRAP=1 rustc --target i686-pc-windows-gnu --emit obj -O --cap-lints allow \
        "$rustlib/src/rust/library/rtstartup/$object.rs" -o "$rustlib/i686-pc-windows-gnu/lib/$object.o"
done

# 32-bit Wine is only unpacked, since installing it would add an architecture to the system and upgrade much of it.
[ -f "$tools/wine32/usr/lib/i386-linux-gnu/wine/i386-windows/zlib1.dll" ] || (
    rm -rf "$tools/wine32" && mkdir -p "$tools/wine32/apt/lists/partial" && cd "$tools/wine32/apt" || exit
    apt=(apt-get -qq -o APT::Architectures::=i386 -o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD")
    "${apt[@]}" update
    "${apt[@]}" download wine32:i386 libwine:i386
    for package in *.deb; do dpkg-deb -x "$package" ..; done
    cd .. && rm -r apt
    # The package's install script makes this file, so it is taken from the 64-bit one.
    cp /usr/lib/x86_64-linux-gnu/wine/i386-windows/zlib1.dll usr/lib/i386-linux-gnu/wine/i386-windows/
)
