"""From move events to what is pressed and steered, safely."""
