# Sourced by the other scripts: keeps .venv in step with setup.cfg.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"
# Without Python's cache of compiled source, each start of a checkout takes 0.1 s longer.
unset PYTHONDONTWRITEBYTECODE

find_python() {
    local python
    for python in python3 python3.13 python3.12 python3.11; do
        if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "Yuu needs Python 3.11 or later with its venv module (on Debian and Ubuntu: python3-venv)." >&2
    return 1
}

# install_python_packages [EXTRA]: does nothing, and needs no network, when they are there.
install_python_packages() {
    local stamp="$venv/installed-${1:-run}" wanted
    wanted="$root $(cat "$root/setup.cfg" "$root/build_scripts/constraints.txt" | cksum)"
    (
        set -e
        # Two starts at once take turns. The lock lasts as long as this subshell holds the descriptor.
        [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && exit
        python=$(find_python)
        exec 9>"$venv.lock"
        "$python" -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'
        [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && exit
        echo "Installing Yuu's Python packages into $venv (once)" >&2
        "$python" -m venv "$venv"
        "$venv/bin/python" -m pip install --disable-pip-version-check --quiet uv >&2
        "$venv/bin/python" -m uv pip install --python "$venv/bin/python" --compile-bytecode \
            --constraint "$root/build_scripts/constraints.txt" --editable "$root${1:+[$1]}" >&2
        "$venv/bin/python" -m compileall -q "$root/yuu_shell"
        echo "$wanted" | tee "$venv/installed-run" >"$stamp"
    )
}
