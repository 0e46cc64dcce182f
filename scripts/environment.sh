# Shared by ./run and ./check, which set $here to the checkout. It prints only to standard error.

find_python() {
    for python in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    echo "Tableside needs Python 3.11 or newer, and none was found. Install it, or set PYTHON to its path." >&2
    exit 1
}

find_bin() {
    bin="$venv/bin"
    [ ! -d "$venv/Scripts" ] || bin="$venv/Scripts"
}

# prepare NAME EXTRAS: installs the checkout into .venv, unless that is done and nothing has changed or moved since.
prepare() {
    venv="$here/.venv"
    stamp="$venv/$1.installed"
    wanted="$here $(cksum <"$here/pyproject.toml")"
    find_bin
    if [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && [ -x "$bin/python" ]; then
        return
    fi
    if ! "$bin/pip" --version >/dev/null 2>&1 || [ "$(cat "$venv/checkout" 2>/dev/null)" != "$here" ]; then
        find_python
        echo "Making an environment in .venv ..." >&2
        "$python" -m venv --clear "$venv" >&2 || {
            echo "Python could not make an environment. On Debian or a Pi: sudo apt install python3-venv" >&2
            exit 1
        }
        echo "$here" >"$venv/checkout"
        find_bin
    fi
    echo "Installing Tableside's libraries. This needs the internet, and takes a minute or two ..." >&2
    (cd "$here" && "$bin/python" -m pip install --quiet --disable-pip-version-check --editable ".$2" >&2) || {
        echo "The libraries could not be installed: see pip's message above. A Pi needs its 64-bit system." >&2
        exit 1
    }
    echo "$wanted" >"$stamp"
}
