import pytest
from hypothesis import settings

from tests.rig.desk import Desk
from tests.rig.fake_model import FakeModel
from tests.rig.program import Program
from tests.rig.screen import virtual_screen
from tests.rig.sound import virtual_microphone

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture
def model():
    fake = FakeModel()
    yield fake
    fake.close()


@pytest.fixture
def yuu(tmp_path, model):
    """Not started, with no display, and set to use the fake remote model."""
    with Program(tmp_path / "home") as program:
        program.use(model)
        yield program


@pytest.fixture
def app(yuu):
    return yuu.start("--headless")


@pytest.fixture(scope="session")
def screen():
    with virtual_screen() as running:
        yield running


@pytest.fixture(scope="session")
def microphone():
    with virtual_microphone() as running:
        yield running


@pytest.fixture
def closed_desk(tmp_path, screen, microphone, model):
    with Desk(tmp_path / "home", screen, microphone) as desk:
        desk.use(model)
        yield desk
        assert not desk.faults()


@pytest.fixture
def desk(closed_desk):
    return closed_desk.start()
