import pytest
from hypothesis import HealthCheck, settings

from tests.rig.desk import Desk
from tests.rig.fake_model import FakeModel
from tests.rig.program import Program
from tests.rig.screen import virtual_screen
from tests.rig.sound import virtual_microphone

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("long", deadline=None, database=None, max_examples=3000, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

_MARKERS = {
    "both": "a desktop test that runs in the window and in a browser, even without --desk=all",
    "window": "a desktop test of Yuu's own window, which never runs in a browser",
    "speech": "a desktop test that listens in real time, and so has the machine to itself",
    "browser": "a desktop test that runs only in a browser",
}


def pytest_addoption(parser):
    parser.addoption(
        "--desk",
        choices=["marked", "all", "window", "browser"],
        default="marked",
        help="where desktop tests run: in the window, and in a browser if marked `both`; all in both; or only in one",
    )


def pytest_configure(config):
    for name, meaning in _MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def pytest_generate_tests(metafunc):
    if "new_desk" in metafunc.fixturenames:
        marks, chosen = {mark.name for mark in metafunc.definition.iter_markers()}, metafunc.config.getoption("desk")
        places = ["window", "browser"] if chosen != "marked" or marks & {"both", "browser"} else ["window"]
        places = [place for place in places if place in marks or not marks & {"window", "browser"}]
        metafunc.parametrize("new_desk", [p for p in places if chosen in (p, "marked", "all")], indirect=True)


@pytest.fixture
def new_desk(request):
    """`Desk`, or the one that has the canvas in a browser."""
    if request.param == "window":
        return Desk
    from tests.rig.browser import BrowserDesk

    return BrowserDesk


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
def closed_desk(new_desk, tmp_path, screen, microphone, model):
    with new_desk(tmp_path / "home", screen, microphone) as desk:
        desk.use(model)
        yield desk
        assert not desk.faults()


@pytest.fixture
def desk(closed_desk):
    return closed_desk.start()
