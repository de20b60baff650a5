"""Runs the pipeline on a thread of its own, in real time. It knows nothing of Qt."""

import threading
import time
from collections import deque
from contextlib import closing
from dataclasses import dataclass

from capture.errors import SourceError
from capture.source import Source
from capture.sources import open_source
from recognition.pipeline import Pipeline, Result
from recognition.scorer import Model
from recognition.spotter import Event


@dataclass(frozen=True)
class Status:
    source: Source | None = None
    result: Result | None = None
    finished: bool = False
    problem: str | None = None


class Engine:
    def __init__(self, model: Model, *, mirrored: bool = False, players: int = 1) -> None:
        self._model, self._mirrored, self._players = model, mirrored, players
        self.status = Status()
        """Replaced whole, never changed, so any thread may read it."""
        self.events: deque[Event] = deque(maxlen=100)
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, *choices: str) -> None:
        """Play the first of the named sources that works."""
        self.stop()
        self._stopping.clear()
        self.status = Status()
        self._thread = threading.Thread(target=self._run, args=(choices,), name="engine")
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()

    def _run(self, choices: tuple[str, ...]) -> None:
        problem = None
        for name in choices:
            try:
                self._play(open_source(name, mirrored=self._mirrored, people=self._players), problem)
                problem = None
            except SourceError as error:
                problem = str(error)
            if self.status.result or not problem:
                break
        self.status = Status(self.status.source, self.status.result, finished=True, problem=problem)

    def _play(self, source: Source, problem: str | None) -> None:
        began = None
        with closing(source.frames()) as frames:
            for result in Pipeline(self._model, self._players).run(frames):
                began = began or time.monotonic()
                if self._stopping.wait(0 if source.live else began + result.frame.time - time.monotonic()):
                    return
                self.events += result.events
                if result.players or result.frame.picture is not None:
                    self.status = Status(source, result, problem=problem)
