import os
import shutil
import subprocess
import sys

import pytest

from tests.app.support import Recorder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test reads the user's settings or reaches the user's desktop."""
    monkeypatch.setenv("MOVECUE_HOME", str(tmp_path / "home"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture
def recorder(monkeypatch):
    """Stands in for the system's keyboard, gamepad and desktop."""
    recorder = Recorder()
    for opener in ("open_keyboard", "open_gamepad", "open_desktop"):
        monkeypatch.setattr(f"app.outputs.system.{opener}", lambda: recorder)
    return recorder


@pytest.fixture
def x_server(home, monkeypatch):
    """An X server of this test's own, and a connection from which to watch it."""
    if sys.platform != "linux" or not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    from app.outputs.x11 import X11

    reader, writer = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(writer),
        "-screen",
        "0",
        "1280x720x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        try:
            os.close(writer)
            with os.fdopen(reader) as number:
                monkeypatch.setenv("DISPLAY", f":{int(number.readline())}")
            watcher = X11()
            yield watcher
            watcher.close()
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def kicks(data):
    """A real Kinect recording of two punches, then kicks with the right, the left and the right leg."""
    return data / "precog" / "Dataset" / "CSV" / "Seq1_1.csv"
