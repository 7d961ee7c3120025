# Sourced by the other scripts: keeps .venv in step with setup.cfg.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"
constraints="$root/build_scripts/constraints.txt"
# Without Python's cache of compiled source, each start of a checkout takes 0.1 s longer.
unset PYTHONDONTWRITEBYTECODE

# from_conda_forge PYTHON SPEC FOLDER, where PYTHON has py-rattler.
from_conda_forge() {
    "$1" - "$2" "$3" <<'PYTHON'
import asyncio, rattler, sys
system = rattler.VirtualPackage.detect()
records = asyncio.run(rattler.solve(["conda-forge"], [sys.argv[1]], virtual_packages=system))
asyncio.run(rattler.install(records, sys.argv[2], show_progress=False))
PYTHON
}

# With the Python that .python-version names: the system's if it has that one, and otherwise conda-forge's.
make_venv() {
    local version python
    version=$(cat "$root/.python-version")
    python="python$version"
    [ -d "$venv/lib/$python" ] && "$venv/bin/python" -c 'import pip' 2>/dev/null && return
    rm -rf "$venv"
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        if ! python3 -m venv "$venv/fetcher" >&2; then
            echo "Installing Yuu needs python3 with its venv module (on Debian and Ubuntu: python3-venv)." >&2
            return 1
        fi
        echo "Downloading Python $version from conda-forge" >&2
        "$venv/fetcher/bin/pip" install --disable-pip-version-check --quiet --constraint "$constraints" py-rattler >&2
        from_conda_forge "$venv/fetcher/bin/python" "python $version.*" "$venv/base"
        rm -r "$venv/fetcher"
        python="$venv/base/bin/$python"
    fi
    "$python" -m venv "$venv"
}

# install_python_packages [EXTRA]: does nothing, and needs no network, when they are there.
install_python_packages() {
    local stamp="$venv/installed-${1:-run}" wanted
    wanted="$root $(cat "$root/.python-version" "$root/setup.cfg" "$constraints" | cksum)"
    (
        set -e
        # Two starts at once take turns. The lock lasts as long as this subshell holds the descriptor.
        [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && exit
        exec 9>"$venv.lock"
        python3 -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'
        [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && exit
        echo "Installing Yuu's Python packages into $venv (once)" >&2
        make_venv
        "$venv/bin/python" -m pip install --disable-pip-version-check --quiet uv >&2
        "$venv/bin/python" -m uv pip install --python "$venv/bin/python" --compile-bytecode \
            --constraint "$constraints" --editable "$root${1:+[$1]}" >&2
        "$venv/bin/python" -m compileall -q "$root/yuu_shell"
        echo "$wanted" | tee "$venv/installed-run" >"$stamp"
    )
}
