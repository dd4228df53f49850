import itertools

import pytest

from daemon import FULL, Daemon, eager_environment
from scenes import Scene
from secure_daemon import SecureDaemon

ORIGINS = {"origin": (0, 0, 0), "8km": (8000.37, 0, -8000.61)}
_names = itertools.count()


@pytest.fixture(scope="session")
def server():
    origins = "https://a.test/, http://b.test:81"
    with Daemon(
        "--web", "127.0.0.1:0", "--allow-origin", origins, env=eager_environment()
    ) as daemon:
        yield daemon


@pytest.fixture(scope="session")
def raster_server():
    with Daemon("--gatherer", "raster") as daemon:
        yield daemon


@pytest.fixture(scope="session")
def secure_server(tmp_path_factory):
    with SecureDaemon(tmp_path_factory.mktemp("secure"), env=eager_environment()) as daemon:
        yield daemon


@pytest.fixture
def logic(secure_server):
    yield from _client_that_destroys_its_worlds(secure_server)


def _client_that_destroys_its_worlds(daemon):
    with daemon.connect() as client:
        yield client
        for world in client.worlds():
            if world.name != "default":
                client.world(world.name).destroy()


@pytest.fixture
def client(server):
    yield from _client_that_destroys_its_worlds(server)


@pytest.fixture(params=["server", "raster_server"], ids=["compute", "raster"])
def client_of_each_gatherer(request):
    yield from _client_that_destroys_its_worlds(request.getfixturevalue(request.param))


# Precision is harder to keep 8 km out, so the quick run tests only there.
@pytest.fixture(params=ORIGINS if FULL else ["8km"])
def origin(request):
    return ORIGINS[request.param]


def _scene_maker(client, origin):
    return lambda ground=None, **options: Scene(
        client, f"scene {next(_names)}", origin, ground, **options
    )


@pytest.fixture
def make_scene(client, origin):
    """Makes a `Scene` 8 km from the origin. The full run repeats the test at the origin."""
    return _scene_maker(client, origin)


@pytest.fixture
def make_scene_at_origin(client):
    """Makes a `Scene` at the origin, for what does not depend on the position."""
    return _scene_maker(client, ORIGINS["origin"])
