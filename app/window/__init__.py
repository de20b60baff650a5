"""The Qt window. It only observes and commands the engine."""

import signal

from PyQt6.QtWidgets import QApplication

from app.engine import Engine
from app.window.main_window import MainWindow
from recognition.model import load_model


def run(source: str | None, *, mirrored: bool, players: int, model: str) -> int:
    application = QApplication(["movecue"])
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: application.quit())
    engine = Engine(load_model(model), mirrored=mirrored, players=players)
    window = MainWindow(engine)
    window.show()
    engine.start(*([source] if source else ["camera", "demo"]))
    try:
        return application.exec()
    finally:
        engine.stop()
