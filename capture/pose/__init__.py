"""From pictures to bodies: MediaPipe's two pose networks, run on OpenVINO."""
