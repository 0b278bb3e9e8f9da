# shellcheck shell=bash
# Sourced by the tests of the real window, which take a binary and a folder for screenshots. It reruns them under Xvfb.

binary=$(realpath "$1")
shots=${2:-$(mktemp -d)}
if [[ -z ${IN_XVFB:-} ]]; then
    IN_XVFB=1 exec xvfb-run --auto-servernum --server-args='-screen 0 1280x720x24' "$0" "$binary" "$shots"
fi
mkdir -p "$shots"
unset WAYLAND_DISPLAY
# The window keeps its work here, and not in the user's own folder.
XDG_DATA_HOME=$(mktemp -d)
export XDG_DATA_HOME
app=
trap 'kill "$app" 2>/dev/null || true; rm -rf "$XDG_DATA_HOME"' EXIT
passed=0
scene=window

fail() {
    echo "FAILED: $1 (screenshots are in $shots)" >&2
    exit 1
}

# Waits for a command to succeed, so that a slow machine only takes longer.
expect() {
    local what=$1 deadline=$((SECONDS + 90))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || fail "$what"
        sleep 0.2
    done
    passed=$((passed + 1))
    echo "ok: $what"
}

# How many pixels of a colour there are in a part of the window.
count() {
    import -window root "$shots/$scene.png"
    convert "$shots/$scene.png" -crop "$2" +repage -fuzz 7% -fill black +opaque "$1" -fill white -opaque "$1" \
        -format '%[fx:round(mean*w*h)]' info:
}
shows() { (($(count "$1" "$2") >= $3)); }
lacks() { (($(count "$1" "$2") < $3)); }
