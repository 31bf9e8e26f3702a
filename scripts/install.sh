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
        fail "uv could not be installed. Check the network connection, then run this again." \
            "If the network is fine, uv may have no build for this machine ($(uname -m))." \
            "Then install Jamaica without it, in a virtual environment: python -m pip install ."
}

# Sets $uv: the machine's own, or else one that keeps itself and its cache under .tools/.
find_uv() {
    uv=$(command -v uv) && return
    uv=$PWD/.tools/uv/bin/uv
    [ -x "$uv" ] || fetch_uv
    export UV_CACHE_DIR="${UV_CACHE_DIR:-$PWD/.tools/cache}"
}

# Given what `uv sync` printed. A package with no wheel for this machine is compiled on the spot.
# For 32-bit ARM that is Pillow, asyncpg, msgspec and, from Python 3.13, audioop-lts.
# shellcheck disable=SC2016  # The backticks are uv's, around a package's name.
explain_failure() {
    package=$(printf '%s\n' "$1" | sed -n 's/.*Failed to build `\([^`=]*\)==.*/\1/p' | head -n 1)
    # A build can also fail before it starts, because its own tools could not be downloaded.
    if [ -n "$package" ] && printf '%s\n' "$1" | grep -qi 'build backend'; then
        # Pillow compiles without FreeType, but cannot then write the words in a picture.
        fail "" "$package has no ready-made wheel for this machine ($(uname -m)), and compiling it failed." \
            "Install a C compiler and the headers of Python, libjpeg, zlib and FreeType." \
            "On Raspberry Pi OS, Debian or Ubuntu:" \
            "  sudo apt install build-essential python3-dev libjpeg-dev zlib1g-dev libfreetype-dev" \
            "Then run this again, and allow some minutes. On a Raspberry Pi 3 or later," \
            "the 64-bit system is another way: it needs nothing compiled."
    fi
    fail "" "The installation failed, for the reason above." \
        "It needs Python 3.11 or newer, a network connection and room on the disk."
}

# Puts the versions in uv.lock into .venv, and .venv on the PATH. Arguments go to `uv sync`.
# Nothing is removed, so running the bot leaves a developer's tools in place.
install_locked() {
    find_uv
    unset VIRTUAL_ENV UV_PROJECT_ENVIRONMENT
    [ -d .venv ] || echo "Installing Jamaica into .venv/ (first run only) ..." >&2
    status=0
    said=$("$uv" sync --quiet --frozen --inexact --all-extras --no-python-downloads "$@" \
        </dev/null 2>&1) || status=$?
    [ -z "$said" ] || printf '%s\n' "$said" >&2
    [ "$status" -eq 0 ] || explain_failure "$said"
    PATH=$PWD/.venv/bin:$PATH
}
