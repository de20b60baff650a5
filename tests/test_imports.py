"""Every module imports on every system, whichever devices and outputs it has."""

import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("package", ["app", "assets", "capture", "recognition"])
def test_every_module_imports(package):
    paths = [path for path in (ROOT / package).rglob("*.py") if path.stem != "__main__"]
    names = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in paths
    ]
    assert [importlib.import_module(name).__name__ for name in names] == names
