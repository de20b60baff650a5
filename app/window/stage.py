"""The picture as a mirror would show it, with each player's skeleton on top."""

from PyQt6.QtCore import QLineF, QRectF, Qt
from PyQt6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QWidget

from capture.skeleton import PARENTS, SEEN, Array, Body
from recognition.pipeline import Result

PLAYER_COLOURS = ("#19c37d", "#ff9f1c", "#4d96ff", "#ff5d8f")


class Stage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._result: Result | None = None
        self.setAccessibleName("Picture and skeleton")
        self.setMinimumSize(320, 240)

    def show_result(self, result: Result | None) -> None:
        if result is not self._result:
            self._result = result
            self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor("#14171c"))
        if self._result is None:
            return
        picture = self._result.frame.picture
        height, width = (480, 640) if picture is None else picture.shape[:2]
        scale = min(self.width() / width, self.height() / height)
        painter.translate(self.width() / 2, self.height() / 2)
        painter.scale(-scale, scale)
        painter.translate(-width / 2, -height / 2)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if picture is not None:
            image = QImage(picture.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888)
            painter.drawImage(QRectF(0, 0, width, height), image)
        for player in self._result.players:
            colour = QColor(PLAYER_COLOURS[player.number - 1])
            painter.setPen(QPen(colour, height / 110, cap=Qt.PenCapStyle.RoundCap))
            points = _in_picture(player.body) * (width, height)
            for joint, parent in enumerate(PARENTS):
                painter.setOpacity(1.0 if player.body.confidence[joint] >= SEEN else 0.25)
                painter.drawLine(QLineF(*points[joint], *points[parent]))


def _in_picture(body: Body) -> Array:
    if body.in_picture is not None:
        return body.in_picture
    return 0.5 - body.joints[:, :2] / body.joints[:, 2:].clip(min=0.5) * (0.75, 1.0)
