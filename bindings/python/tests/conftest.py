from pathlib import Path

import pytest


@pytest.fixture
def top():
    """The top folder of the checkout, or of a copy of its docs, samples and bindings."""
    return Path(__file__).parents[3]


@pytest.fixture
def np():
    return pytest.importorskip("numpy")


@pytest.fixture
def pygame():
    return pytest.importorskip("pygame")
