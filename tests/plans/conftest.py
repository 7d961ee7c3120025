import pytest

from tests.rig.planning import Task


@pytest.fixture
def task():
    return Task()
