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

# The pages' checkers need Node.js 26. Where the system has none so new, conda-forge's goes into .venv.
install_node_packages() {
    export PATH="$venv/node/bin:$PATH"
    if ! node -e 'process.exit(+(parseInt(process.versions.node) < 26))' 2>/dev/null || ! command -v npm >/dev/null; then
        from_conda_forge "$venv/bin/python" "nodejs >=26" "$venv/node"
    fi
    [ "$1/node_modules" -nt "$1/package-lock.json" ] || npm ci --silent --no-audit --no-fund --prefix "$1"
}
