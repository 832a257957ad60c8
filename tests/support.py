"""What a test needs from the machine. Where it is missing the test skips; under CI=true it fails."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"


def need(available, reason):
    if not available:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    return available


def shared(path):
    """A file or folder of the public data that is kept beside the checkout."""
    need(SHARED_DATA.is_dir(), "the public data is not in ../shared/data")
    return SHARED_DATA / path
