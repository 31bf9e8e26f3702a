# shellcheck shell=sh
# Shared by scripts/run, scripts/test and .ci/run, which source it from the top of the checkout.

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    fail "Jamaica needs Python 3.11 or newer, and none is on the PATH." \
        "Install it, then run this again."
}

fetch_uv() {
    find_python
    echo "Installing uv, the package installer, into .tools/ ..." >&2
    # Debian packages pip and venv apart from Python itself. Either one will do.
    if ! "$python" -m pip --version >/dev/null 2>&1; then
        "$python" -m venv --clear .tools/pip >/dev/null 2>&1 ||
            fail "This Python has neither pip nor venv, so it cannot install anything." \
                "On Debian or Ubuntu: sudo apt install python3-venv" \
                "Elsewhere, install pip or uv. Then run this again."
        python=.tools/pip/bin/python
    fi
    PIP_REQUIRE_VIRTUALENV=0 PIP_USER=0 PIP_ROOT_USER_ACTION=ignore "$python" -m pip install \
        --quiet --disable-pip-version-check --no-cache-dir --upgrade --only-binary :all: \
        --target .tools/uv 'uv>=0.13,<0.14' >&2 ||
        fail "uv could not be installed. Check the network connection, then run this again."
}

# Sets $uv: the machine's own, or else one that keeps itself and its cache under .tools/.
find_uv() {
    uv=$(command -v uv) && return
    uv=$PWD/.tools/uv/bin/uv
    [ -x "$uv" ] || fetch_uv
    export UV_CACHE_DIR="${UV_CACHE_DIR:-$PWD/.tools/cache}"
}

# Puts the versions in uv.lock into .venv, and .venv on the PATH. Arguments go to `uv sync`.
# Nothing is removed, so running the bot leaves a developer's tools in place.
install_locked() {
    find_uv
    unset VIRTUAL_ENV UV_PROJECT_ENVIRONMENT
    [ -d .venv ] || echo "Installing Jamaica into .venv/ (first run only) ..." >&2
    "$uv" sync --quiet --frozen --inexact --all-extras --no-python-downloads "$@" </dev/null >&2 ||
        fail "The installation failed. It needs Python 3.11 or newer and a network connection."
    PATH=$PWD/.venv/bin:$PATH
}
