# shellcheck shell=bash
# Sourced from the top folder after .ci/checks.sh, it installs the pinned tools, and puts their Python on the path.
.ci/install python3-venv gcc libc6-dev
[ -d target/python-tools ] || python3 -m venv target/python-tools
export PATH=$PWD/target/python-tools/bin:$PATH CARGO_TARGET_DIR=$PWD/target/python PYTHONDONTWRITEBYTECODE=1
python -m pip install -q --no-compile -r bindings/python/requirements.txt

# Builds a wheel for this machine into an empty folder. The other arguments are for maturin.
build_wheel() {
    rm -rf "$1"
    quietly maturin build --manifest-path bindings/python/Cargo.toml --compatibility linux --out "$@"
}
