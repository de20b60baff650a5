"""Files that ship with the program."""

from pathlib import Path

MODELS = Path(__file__).parent / "models"
PROFILES = Path(__file__).parent / "profiles"
