#!/usr/bin/python3
"""Reads and works the real window through AT-SPI, as a screen reader does, on a display and a session bus of its own.

    tests/window/screen_reader.py BINARY

It needs Debian's xvfb, dbus-daemon, dbus-bin, at-spi2-core and python3-pyatspi.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any, TypeVar

from gi.repository import GLib

T = TypeVar("T")
PATIENCE_SECONDS = 90


def expect(what: str, ask: Callable[[], T | None]) -> T:
    """Waits for an answer, so that a slow machine only takes longer."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    fault = None
    while time.monotonic() < deadline:
        try:
            if answer := ask():
                print(f"ok: {what}", flush=True)
                return answer
        # A widget may go away while the tree is being read.
        except (GLib.Error, IndexError) as error:
            fault = error
        time.sleep(0.3)
    sys.exit(f"FAILED: {what} (the last error: {fault})")


def find(role: str, words: str) -> list[Any]:
    """Every widget on the desktop that has this role, and these words in its name. The shortest name comes first."""
    import pyatspi  # It connects to the bus when it is imported.

    return sorted(
        pyatspi.findAllDescendants(
            pyatspi.Registry.getDesktop(0),
            lambda node: node.getRoleName().endswith(role) and words in node.name,
        ),
        key=lambda node: len(node.name),
    )


def press(role: str, words: str) -> None:
    expect(f"it has the {role} {words}", lambda: find(role, words))[0].queryAction().doAction(0)


def is_asleep(window: subprocess.Popen[bytes]) -> bool:
    def ticks() -> int:
        with open(f"/proc/{window.pid}/stat") as stat:
            return sum(int(field) for field in stat.read().split()[13:15])

    before = ticks()
    time.sleep(2)
    return ticks() - before <= 2


def check(window: subprocess.Popen[bytes]) -> None:
    time.sleep(2)
    expect("with no screen reader, the window falls asleep", lambda: is_asleep(window))
    for switch in ["IsEnabled", "ScreenReaderEnabled"]:
        call = (
            "--print-reply --dest=org.a11y.Bus /org/a11y/bus org.freedesktop.DBus.Properties.Set string:org.a11y.Status"
        )
        subprocess.run(
            ["dbus-send", *call.split(), f"string:{switch}", "variant:boolean:true"], check=True, capture_output=True
        )
    expect(
        "a screen reader that starts later finds the window by its title", lambda: find("frame", "pong · Markov Lab")
    )
    expect("with a screen reader, it falls asleep too", lambda: is_asleep(window))
    expect("the lesson's one button can be read", lambda: find("button", "Step 1 of"))
    press("check box", "Full lab")
    press("radio button", "Gridworld")
    expect("a press wakes it and changes the scene", lambda: find("frame", "gridworld · Markov Lab"))
    press("radio button", "Max")
    press("button", "Train")
    expect("the result can be read", lambda: find("label", ": 100%"))
    expect("it has a slider for γ", lambda: find("slider", "discount"))[0].queryValue().currentValue = 0.5
    expect("the slider can be set", lambda: find("slider", "discount")[0].queryValue().currentValue == 0.5)


def main() -> None:
    binary = os.path.realpath(sys.argv[1])
    if "IN_OWN_SESSION" not in os.environ:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            # Nothing here reaches the user's own desktop, settings or kept work.
            own = {
                "IN_OWN_SESSION": "1",
                "GSETTINGS_BACKEND": "memory",
                "XDG_DATA_HOME": folder,
                "XDG_RUNTIME_DIR": folder,
            }
            inherited = {
                key: value for key, value in os.environ.items() if key not in ("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS")
            }
            display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x720x24 -noreset"]
            sys.exit(
                subprocess.call([*display, "dbus-run-session", sys.executable, __file__, binary], env=inherited | own)
            )
    with subprocess.Popen([binary]) as window:
        try:
            check(window)
        finally:
            window.kill()


if __name__ == "__main__":
    main()
