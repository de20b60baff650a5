"""Slow work, kept off the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PyQt6.QtCore import QObject, Qt, pyqtSignal

Outcome = TypeVar("Outcome")


class Cancelled(Exception):
    """Raised by a job to end with no outcome and no complaint."""


class Jobs(QObject):
    """Runs jobs one after another on a thread, and hands each outcome back on the window's."""

    _ended = pyqtSignal(object, object, object)

    def __init__(self, name: str, failed: Callable[[BaseException], None]) -> None:
        super().__init__()
        self._pool, self._failed = ThreadPoolExecutor(1, name), failed
        self.waiting = 0
        self.closing = False
        """A long job looks at this now and then, and gives up."""
        self._ended.connect(self._hand_back, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[], Outcome],
        done: Callable[[Outcome], object] | None = None,
        always: Callable[[], object] | None = None,
    ) -> None:
        if not self.closing:
            self.waiting += 1
            self._pool.submit(work).add_done_callback(lambda future: self._ended.emit(future, done, always))

    def close(self) -> None:
        """Wait for what was asked for, since it may be a save."""
        self.closing = True
        self._pool.shutdown()

    def _hand_back(
        self, future: Future[Any], done: Callable[[Any], None] | None, always: Callable[[], None] | None
    ) -> None:
        self.waiting -= 1
        if self.closing:
            return
        error = future.exception()
        if error is None and done:
            done(future.result())
        elif error and not isinstance(error, Cancelled):
            self._failed(error)
        if always:
            always()
