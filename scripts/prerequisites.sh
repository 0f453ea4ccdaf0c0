# shellcheck shell=bash
# Installs what is missing on Debian and Ubuntu, and names it elsewhere.

missing=()

# need PACKAGE COMMAND...: notes the Debian package unless the command succeeds.
need() {
    "${@:2}" >/dev/null 2>&1 || missing+=("$1")
}

has_postgres() {
    compgen -G '/usr/lib/postgresql/*/bin/initdb' || command -v initdb
}

need_to_build() {
    if ! command -v cargo >/dev/null; then
        echo "Rust is missing: install it from https://rustup.rs" >&2
        exit 1
    fi
    need build-essential command -v cc
    need pkg-config command -v pkg-config
    need libnetcdf-dev command -v nc-config
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_missing() {
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Please install your system's equivalent of: ${missing[*]}" >&2
        exit 1
    fi
    echo "Installing ${missing[*]}" >&2
    # An unrelated source that fails should not stop us; a package that is not found will.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
    missing=()
}

target=${CARGO_TARGET_DIR:-$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target}

# use_python NAME REQUIREMENTS: puts a Python environment with those packages first on the PATH.
# It lives with the build, so that `cargo clean` removes it.
use_python() {
    local home=$target/tools/$1
    if ! cmp -s "$2" "$home/requirements.txt"; then
        python3 -m venv --clear "$home"
        "$home/bin/pip" install --quiet --disable-pip-version-check --requirement "$2"
        cp "$2" "$home/requirements.txt"
    fi
    export PATH=$home/bin:$PATH
}
