"""Labelled clips in one compact array, and the file that keeps them."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np

from capture.errors import SourceError
from capture.saving import replacing
from capture.skeleton import JOINTS, Array
from capture.source import Sensor
from recognition.clips import inputs

VERSION = 1
Side = Literal["train", "test"]
_ARRAYS = ("frames", "lengths", "classes", "people", "labels", "sensors")


@dataclass(frozen=True, eq=False)
class Take:
    """One labelled clip as its data set has it."""

    joints: Array
    """(frames, persons, 25, 3), with zeros for a person who is absent."""
    label: str
    person: str = ""
    """Who performs it; empty where the data set does not say."""
    confidence: Array | None = None
    sensor: Sensor = "kinect"
    span: slice | None = None
    """The labelled frames. Those before them still show the person's rest pose."""

    def described(self, features: str, persons: int) -> Array:
        clip = np.zeros((len(self.joints), persons, JOINTS, inputs.CHANNELS[features]), np.float32)
        confidence = np.ones(self.joints.shape[:-1]) if self.confidence is None else self.confidence
        for slot in range(min(persons, self.joints.shape[1])):
            if (present := self.joints[:, slot].any(axis=(1, 2))).any():
                describe = inputs.describer(features)
                clip[present, slot] = describe(self.joints[present, slot], confidence[present, slot])
        return inputs.centred(features, clip[self.span or slice(None)])


@dataclass(frozen=True, eq=False)
class Clips:
    frames: Array
    """Every clip's frames, end to end. In float16, NTU 120's training side takes under 2 GB."""
    lengths: Array
    classes: Array
    """Indices into `labels`."""
    people: Array
    labels: Array
    sensors: Array

    @classmethod
    def of(cls, takes: Iterable[Take], features: str, persons: int) -> Self:
        store, lengths, names, people, sensors = bytearray(), [], [], [], set()
        for take in takes:
            clip = take.described(features, persons)
            store += clip.astype(np.float16).tobytes()  # grows in place, where joining arrays would copy
            lengths.append(len(clip))
            names.append(take.label)
            people.append(take.person)
            sensors.add(take.sensor)
        frames = np.frombuffer(store, np.float16).reshape(-1, persons, JOINTS, inputs.CHANNELS[features])
        labels, classes = np.unique(names, return_inverse=True)
        return cls(frames, np.array(lengths), classes, np.array(people), labels, np.array(sorted(sensors)))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, index: int) -> Array:
        start = self.lengths[:index].sum()
        return self.frames[start : start + self.lengths[index]]

    def __iter__(self) -> Iterator[Array]:
        return iter(np.split(self.frames, self.lengths.cumsum()[:-1]))

    def digest(self) -> str:
        """Tells this set of clips from another, whatever their features."""
        return f"{zlib.crc32(np.stack([self.lengths, self.classes]).astype('<i4').tobytes()):08x}"


def save_prepared(path: Path, about: dict[str, str | int], sides: dict[Side, Clips]) -> None:
    arrays = {f"{side}_{name}": getattr(clips, name) for side, clips in sides.items() for name in _ARRAYS}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, prepared=json.dumps({"version": VERSION, **about}), **arrays)


def is_prepared(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "prepared.npy" in archive.namelist()


def load_prepared(path: Path, about: dict[str, str | int], side: Side) -> Clips:
    try:
        with np.load(path) as file:
            found = json.loads(file["prepared"].item())
            for key, wanted in {"version": VERSION, **about}.items():
                if found[key] != wanted:
                    raise SourceError(path, f"it was prepared with {key} {found[key]}, not {wanted}")
            return Clips(*(file[f"{side}_{name}"] for name in _ARRAYS))
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise SourceError(path, "the prepared clips are damaged or cut off") from error
