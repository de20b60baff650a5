"""A lane for each player's move: its score over time, and a mark for each event."""

import numpy as np
from PyQt6.QtCore import QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from app.appearance import PLAYER_COLOURS, spoken
from app.review.analysis import Analysis
from app.window.widgets.basics import LEFT, painter_of, write
from capture.skeleton import Array

LOWEST_LANE, TALLEST_LANE, RULER = 14, 64, 24  # pixels
SHORTEST_VIEW = 2.0  # seconds
NEAR_MISS = 80
"""A score, out of 255, that earns a move its lane even with no event."""
TICKS = (0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 36000)


def clock(seconds: float, decimals: int = 0) -> str:
    minutes, rest = divmod(round(seconds, decimals), 60)
    return f"{minutes:.0f}:{rest:0{2 + decimals + bool(decimals)}.{decimals}f}"


class Timeline(QWidget):
    sought = pyqtSignal(float)

    def __init__(self) -> None:
        super().__init__()
        self._analysis: Analysis | None = None
        self._time, self._zoom, self._start = 0.0, 1.0, 0.0
        self._backdrop: tuple[object, QPixmap] | None = None
        self._frames = 0
        self.lanes: list[tuple[int, str]] = []
        self.setAccessibleName("Timeline of moves; the arrow keys step, and plus and minus zoom")
        self.setToolTip("Click to seek, scroll to zoom")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(RULER + 5 * LOWEST_LANE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_analysis(self, analysis: Analysis | None) -> None:
        """Call it again as the analysis grows."""
        if analysis is not self._analysis:
            self._analysis, self._zoom, self._start = analysis, 1.0, 0.0
        self._frames = len(analysis.times) if analysis else 0
        self.update()

    def show_time(self, time: float) -> None:
        self._time = time
        if not self._start <= time <= self._start + self._span():
            self._look_from(time - 0.1 * self._span())
        self.update()

    def zoom(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, 1), max(self._length() / SHORTEST_VIEW, 1))
        self._look_from(self._time - self._span() / 2)
        self.update()

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        assert event
        self.zoom(1.5 ** (event.angleDelta().y() / 120))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        plot = self._plot()
        self.sought.emit(
            self._start + min(max((event.position().x() - plot.left()) / plot.width(), 0), 1) * self._span()
        )

    mouseMoveEvent = mousePressEvent

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if not (self._analysis and self._frames):
            return
        state = (
            self._analysis,
            self._frames,
            self._start,
            self._zoom,
            self.size(),
            self.palette().text().color(),
        )
        if not self._backdrop or self._backdrop[0] != state:
            self._backdrop = state, self._draw(self._analysis)
        with painter_of(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop[1])
            painter.fillRect(
                QRectF(self._x(self._time) - 1, 0, 2, self._plot().height()), self.palette().text()
            )

    def _length(self) -> float:
        if not (self._analysis and self._frames):
            return SHORTEST_VIEW
        return max(self._analysis.source.duration or 0, float(self._analysis.times[self._frames - 1]), 0.1)

    def _span(self) -> float:
        return self._length() / self._zoom

    def _look_from(self, start: float) -> None:
        self._start = min(max(start, 0), self._length() - self._span())

    def _plot(self) -> QRectF:
        names = 9 * self.fontInfo().pixelSize()
        return QRectF(names, 0, self.width() - names - 2, self.height() - RULER)

    def _x(self, time: float) -> float:
        return self._plot().left() + (time - self._start) / self._span() * self._plot().width()

    def _draw(self, analysis: Analysis) -> QPixmap:
        plot, palette, size = self._plot(), self.palette(), self.fontInfo().pixelSize()
        by_lane = {lane: spans[:] for lane, spans in list(analysis.spans_of.items())}
        edges = np.linspace(self._start, self._start + self._span(), int(plot.width()) + 1)
        peaks = analysis.peak_scores(edges)
        for seat, place in np.argwhere(peaks.max(axis=0) > NEAR_MISS).tolist():
            by_lane.setdefault((seat + 1, analysis.setup.moves[place]), [])
        busiest = sorted(by_lane, key=lambda lane: -len(by_lane[lane]))
        self.lanes = sorted(busiest[: int(plot.height() // LOWEST_LANE)])
        height = min(plot.height() / max(len(self.lanes), 1), TALLEST_LANE)
        pixmap = QPixmap(self.size() * self.devicePixelRatio())
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        pixmap.fill(palette.base().color())
        with QPainter(pixmap) as painter:
            for index, (player, move) in enumerate(self.lanes):
                lane = QRectF(plot.left(), index * height + 1, plot.width(), height - 2)
                name = spoken(move) if analysis.setup.players == 1 else f"{player} {spoken(move)}"
                write(
                    painter,
                    QRectF(0, index * height, plot.left() - 8, height),
                    name,
                    min(size, height - 3),
                    palette.text().color(),
                    LEFT,
                )
                painter.fillRect(lane, palette.alternateBase())
                times = np.array([(span.start, span.end) for span in by_lane[player, move]]).reshape(-1, 2)
                going = times[:, 0].searchsorted(edges[1:]) > times[:, 1].searchsorted(edges[:-1])
                scores = peaks[:, player - 1, analysis.setup.moves.index(move)]
                painter.drawImage(lane, _lane_image(scores, going, int(lane.height()), player))
            step = next((tick for tick in TICKS if tick / self._span() * plot.width() > 6 * size), TICKS[-1])
            for time in np.arange(np.ceil(self._start / step) * step, edges[-1], step).tolist():
                painter.fillRect(QRectF(self._x(time), plot.bottom(), 1, RULER), palette.mid())
                box = QRectF(self._x(time) + 4, plot.bottom(), 5 * size, RULER)
                write(
                    painter,
                    box,
                    clock(time, int(step < 1)),
                    0.8 * size,
                    palette.placeholderText().color(),
                    LEFT,
                )
        return pixmap


def _lane_image(scores: Array, going: Array, height: int, player: int) -> QImage:
    """The score as a faint hill, and the events at full strength."""
    hill = np.linspace(255, 8, height)[:, None] <= scores
    alpha = np.where(going | np.roll(going, 1), np.where(hill, 255, 170), np.where(hill, 100, 0)).astype(
        np.uint32
    )
    pixels = alpha << 24 | QColor(PLAYER_COLOURS[player - 1]).rgb() & 0xFFFFFF
    return QImage(pixels.tobytes(), len(scores), height, QImage.Format.Format_ARGB32).copy()
