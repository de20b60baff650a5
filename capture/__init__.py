"""Sensors, videos and skeleton files, all turned into frames of 25-joint bodies."""

import os

# Read when OpenCV loads. Without it a camera takes up to 20 s to open on Windows.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
