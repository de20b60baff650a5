"""The main window: the picture, the skeleton and the current move."""

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QFileDialog, QLabel, QMainWindow, QToolBar, QVBoxLayout, QWidget

from app.engine import Engine
from app.window.stage import Stage

TAP_SHOWN_FOR = 0.8  # seconds


class MainWindow(QMainWindow):
    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine
        self.setWindowTitle("movecue")
        self.resize(960, 720)
        self.stage, self.move_label, self.remark = Stage(), QLabel(), QLabel()
        self.move_label.setStyleSheet("font-size: 48px; font-weight: bold")
        layout = QVBoxLayout(page := QWidget())
        layout.addWidget(self.stage, stretch=1)
        for label in (self.move_label, self.remark):
            label.setTextFormat(Qt.TextFormat.PlainText)
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        self.setCentralWidget(page)

        sources = QToolBar("Sources")
        sources.addAction("Camera", lambda: engine.start("camera"))
        sources.addAction("Open file…", self._open_file)
        sources.addAction("Demo", lambda: engine.start("demo"))
        self.addToolBar(sources)

        self._timer = QTimer(self)
        self._timer.timeout.connect(self._refresh)
        self._timer.start(16)

    def _open_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Open a video or a skeleton file")[0]:
            self._engine.start(path)

    def _refresh(self) -> None:
        status = self._engine.status
        self.stage.show_result(status.result)
        moves = []
        if result := status.result:
            moves = [move for player in result.players for move in player.active]
            recent = [
                e.move for e in list(self._engine.events) if 0 <= result.frame.time - e.t < TAP_SHOWN_FOR
            ]
            moves = moves or recent[-1:]
        self.move_label.setText(" + ".join(moves).replace("_", " ") or " ")
        remarks = [
            status.problem,
            status.source and status.source.synthetic and "Demo: a synthetic figure, not a person",
            status.finished and "The source has ended",
        ]
        self.remark.setText(". ".join(remark for remark in remarks if isinstance(remark, str)))
