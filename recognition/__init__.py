"""From bodies to move events. Only `recognition.training` needs torch."""
