import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of unpacked public recordings."""
    folder = os.environ.get("MOVECUE_DATA")
    if not folder or not (Path(folder) / "precog").is_dir():
        pytest.skip("needs real recordings: set MOVECUE_DATA to the folder that holds them")
    return Path(folder)
