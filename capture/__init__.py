"""Sensors, videos and skeleton files, all turned into frames of 25-joint bodies."""
