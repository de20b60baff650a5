"""Video files, decoded with PyAV."""

from collections.abc import Iterator
from pathlib import Path

import av
import cv2
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from capture.errors import SourceError
from capture.pose.estimator import estimate_poses
from capture.skeleton import Array
from capture.source import Frames, Source, timed

LARGEST_SIDE = 8192
WORKING_SIDE = 1280
"""Larger pictures are shrunk to this: the pose network sees 256 pixels of a person in any case."""

_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def open_video(path: Path, *, mirrored: bool = False, people: int = 1) -> Source:
    with _open(path) as container:
        duration = _duration(container, picture_track(container, path))

    def frames() -> Frames:
        yield from estimate_poses(pictures(path), mirrored=mirrored, people=people)

    return Source(str(path), "webcam", frames, duration)


def pictures(path: Path) -> Iterator[tuple[float, Array]]:
    """Each picture upright, in RGB, with its time. Damage is raised after the pictures before it."""
    time, step, count = 0.0, 0.0, 0
    with _open(path) as container:
        stream, reformatter = picture_track(container, path), VideoReformatter()
        promised = _duration(container, stream)
        try:
            for now, frame in timed((frame.time, frame) for frame in container.decode(stream)):
                time, step, count = now, now - time, count + 1
                yield time, upright(frame, stream, reformatter)
        except av.FFmpegError as error:
            raise SourceError(path, f"the video is damaged or cut off after {time:.1f} s") from error
    if not count:
        raise SourceError(path, "the video has no frames that can be decoded")
    if promised and promised - time > max(0.5, 3 * step) and count != stream.frames:
        raise SourceError(path, f"the video is cut off after {time:.1f} s of {promised:.1f} s")


def _open(path: Path) -> InputContainer:
    try:
        # A playlist may name addresses, and opening a file must not reach them.
        return av.open(f"file:{path}", options={"protocol_whitelist": "file"}, metadata_errors="replace")
    except av.FFmpegError as error:
        raise SourceError(path, "this is not a video or a skeleton file, or it is cut off") from error


def picture_track(container: InputContainer, name: object) -> av.VideoStream:
    """The track that holds the video, as opposed to a cover picture."""
    tracks = [track for track in container.streams.video if not track.disposition & Disposition.attached_pic]
    if not tracks or tracks[0].codec_context is None:
        raise SourceError(name, "it holds no video that can be decoded")
    width, height = tracks[0].width, tracks[0].height
    if max(width, height) > LARGEST_SIDE:
        raise SourceError(name, f"the picture is {width}x{height}; the limit is {LARGEST_SIDE} a side")
    return tracks[0]


def _duration(container: InputContainer, stream: av.VideoStream) -> float | None:
    """The length of the picture track, which a sound track may outlast."""
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    start = float((stream.start_time or 0) * (stream.time_base or 0))
    if end := stream.metadata.get("DURATION"):  # Matroska and WebM
        hours, minutes, seconds = map(float, end.split(":"))
        return hours * 3600 + minutes * 60 + seconds - start
    return (
        container.duration / av.time_base - start
        if container.duration and len(container.streams) == 1
        else None
    )


def upright(frame: av.VideoFrame, track: av.VideoStream, reformatter: VideoReformatter) -> Array:
    """The frame in RGB, as a player would show it, and no larger than is of use."""
    width, height = frame.width * float(track.sample_aspect_ratio or 1), frame.height
    shrink = min(1.0, WORKING_SIDE / max(width, height))
    size = max(round(width * shrink), 1), max(round(height * shrink), 1)
    picture = reformatter.reformat(frame, *size, format="rgb24").to_ndarray()
    turns = round(frame.rotation / 90) % 4
    return cv2.rotate(picture, _TURNS[turns]) if turns else picture
