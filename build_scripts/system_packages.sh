# Sourced by the scripts that use the desktop rig: an X server, a window manager, browsers and a microphone.
rig_packages=(
    chromium firefox-esr fonts-dejavu-core fonts-inter fonts-noto-color-emoji fonts-wqy-microhei git iproute2 libgl1
    libgl1-mesa-dri openbox pulseaudio pulseaudio-utils python3-venv tk tkdnd wmctrl x11-utils x11-xkb-utils xclip
    dbus-daemon espeak-ng fish libfaketime procps xdotool xvfb zsh
)

install_system_packages() {
    install_with_apt "${rig_packages[@]}" "$@"
}

install_with_apt() {
    if ! command -v apt-get >/dev/null; then
        echo "No apt here. This needs your system's versions of: $*" >&2
        return
    fi
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# The pages' checkers need Node.js 20.19. Where the system has none so new, conda-forge's goes into .venv.
install_node_packages() {
    local new_enough='const [a, b] = process.versions.node.split("."); process.exit(+(a * 100 + +b < 2019))'
    export PATH="$venv/node/bin:$PATH"
    if ! node -e "$new_enough" 2>/dev/null || ! command -v npm >/dev/null; then
        "$venv/bin/python" - "$venv/node" <<'PYTHON'
import asyncio, rattler, sys
system = rattler.VirtualPackage.detect()
records = asyncio.run(rattler.solve(["conda-forge"], ["nodejs >=22"], virtual_packages=system))
asyncio.run(rattler.install(records, sys.argv[1]))
PYTHON
    fi
    [ "$1/node_modules" -nt "$1/package-lock.json" ] || npm ci --silent --no-audit --no-fund --prefix "$1"
}
