"""Builds the images, and runs them as compose.yaml does. That takes minutes."""

import contextlib
import json

import pytest
import yaml

import jounce
from container_engines import find_engine
from daemon import FULL, ROOT, fetch, run
from deployment import TESTING, launch, output

pytestmark = [
    pytest.mark.skipif(not FULL, reason="the image is built when JOUNCE_TEST_FULL=1"),
    pytest.mark.timeout(3600),
]
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
# Installs and removes the package, with its scripts, on a system without systemd.
PACKAGE_LIFE = """
rm -r /etc/jounce
dpkg --install /package/jounce_*.deb
test "$(stat -c '%U %G %a' /etc/jounce/jounce.key)" = 'root jounce 640'
id -Gn jounce | grep -w render | grep -w video
test -L /etc/systemd/system/multi-user.target.wants/jounce.service
setpriv --reuid=jounce --regid=jounce --init-groups test -r /etc/jounce/jounce.key

echo JOUNCE_DRAIN=5 >>/etc/jounce/jounce.env
sha256sum /etc/jounce/* >/tmp/before
rm /etc/systemd/system/multi-user.target.wants/jounce.service
dpkg --install /package/jounce_*.deb
sha256sum --check /tmp/before
test ! -L /etc/systemd/system/multi-user.target.wants/jounce.service

touch /var/lib/jounce/worlds
dpkg --purge jounce
test ! -e /etc/jounce
test ! -e /usr/bin/jounced
test -e /var/lib/jounce/worlds
"""


@pytest.fixture
def engine(tmp_path):
    engine = find_engine(tmp_path)
    yield engine
    engine.close()


def service(engine, name, words=None, **env):
    """The command for a service of compose.yaml. `words` replace its entry point and command."""
    spec = SERVICES[name]
    image = spec.get("build", {}).get("target", "server")
    words = words or spec.get("entrypoint") or engine.config(image)["Entrypoint"]
    return engine.command(image, words, {**spec.get("environment", {}), **env}, spec["volumes"])


@contextlib.contextmanager
def start(engine):
    output(*service(engine, "key"))
    command = service(engine, "jounce", **TESTING, JOUNCE_WEB="127.0.0.1:0")
    with launch(command, has_web=True) as daemon:
        try:
            yield daemon
        finally:
            engine.stop(daemon.process)
            daemon.process.wait(120)


def cli(engine, *words):
    return output(*service(engine, "cli", [*engine.config("client")["Entrypoint"], *words]))


def is_healthy(engine, address):
    kind, *words = engine.config("server")["Healthcheck"]["Test"]
    assert kind == "CMD"
    return run(*service(engine, "jounce", words, JOUNCE_HTTP=address)).returncode == 0


def inside(engine, script):
    return output(*service(engine, "jounce", ["sh", "-c", script])).split()


def check_contents(engine):
    assert inside(engine, "id -u") == ["10001"]
    assert inside(engine, "ls -A /etc/jounce") == []
    writable = "find / \\( -path /proc -o -path /dev \\) -prune -o ! -type l -writable"
    found = inside(engine, f"{writable} -print -prune 2>/dev/null; true")
    assert set(found) == set(engine.config("server")["Volumes"])
    drivers = " ".join(inside(engine, "ls /usr/share/vulkan/icd.d"))
    assert all(driver in drivers for driver in ("radeon", "intel", "lvp"))


# This is one test because each pytest worker would otherwise build the image again.
def test_the_image_serves_confined_and_keeps_its_worlds(engine):
    for stage in ("build", "server", "client"):
        engine.build(stage)
    check_contents(engine)

    with start(engine) as daemon:
        assert is_healthy(engine, daemon.http)
        assert "<script" in fetch(daemon.web, "/")[1]
        load = cli(engine, "load", daemon.address, "--clients=5", "--seconds=2", "--json")
        assert json.loads(load.splitlines()[-1])["connected"] == 5
        with jounce.connect(daemon.address, cli(engine, "token", "--role=logic")) as client:
            assert [world.name for world in client.worlds()] == ["demo"]
            flat = jounce.Heightmap([[0, 0], [0, 0]], cell_size=200)
            world = client.create_world("kept", terrain=flat, paused=True)
            car = world.spawn_vehicle("car", position=(100, 1, 100))
            car.control(throttle=1.0)
            world.step(120)
            assert car.state().position[2] > 103
            before = world.state_hash()
        early_token = cli(engine, "token", "--role=logic", "--seconds=3000")
    assert not is_healthy(engine, daemon.http)
    assert inside(engine, "find /var/cache/jounce -type f")

    with start(engine) as daemon, jounce.connect(daemon.address, early_token) as client:
        assert client.world("kept").state_hash() == before

    engine.run_on_package(PACKAGE_LIFE)
