"""The .deb, the wheel and the git URL, each used from outside the checkout."""

import os
import re
import shutil
import stat
import sys
from pathlib import Path

import pytest

import jounce
from daemon import JOUNCED, ROOT, run
from deployment import DEPLOY, TESTING, launch, needs, output, service_settings

BUILD = Path(JOUNCED).parent
DRIVE = """
import sys, jounce
assert jounce.__file__.startswith(sys.prefix)
with jounce.connect(*sys.argv[1:]) as client:
    flat = jounce.Heightmap([[0, 0], [0, 0]], cell_size=200)
    world = client.create_world("mine", terrain=flat, paused=True)
    car = world.spawn_vehicle("car", position=(100, 1, 100))
    car.control(throttle=1.0)
    world.step(120)
    print(*car.state().position)
    world.destroy()
"""


def unpack(folder):
    """Packages the build under test. Gives the daemon's .deb, and where it is unpacked."""
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    (package,) = folder.glob("jounce_*.deb")
    output("dpkg-deb", "--extract", package, folder / "root")
    return package, folder / "root"


def client_sources(folder):
    """Makes a repository of the client as it is now. Gives a wheel, and a git URL."""
    source = folder / "repository"
    leftovers = shutil.ignore_patterns("__pycache__", "*.egg-info", "build")
    shutil.copytree(ROOT / "clients/python", source / "clients/python", ignore=leftovers)
    git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost")
    output(*git, "init")
    output(*git, "add", ".")
    output(*git, "commit", "--no-gpg-sign", "--message", "Add the client")
    output(
        sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, source / "clients/python"
    )
    (wheel,) = folder.glob("jounce-*-py3-none-any.whl")
    url = f"git+file://localhost{source}#subdirectory=clients/python"
    return {"wheel": f"{wheel}[net]", "git": f"jounce[net] @ {url}"}


def check_control(package, root):
    depends = output("dpkg-deb", "--field", package, "Depends")
    for needed in ("libvulkan1", "libprotobuf-c1", "mesa-vulkan-drivers", "libegl1"):
        assert needed in depends
    assert output("dpkg-deb", "--info", package, "conffiles") == "/etc/jounce/jounce.env"
    version = output("dpkg-deb", "--field", package, "Version")
    assert output(root / "usr/bin/jounced", "--version") == f"jounced {version}"
    return version


# This is one test because each pytest worker would otherwise build the package again.
@needs("cpack", "dpkg-shlibdeps", "git")
def test_the_packaged_daemon_and_clients_drive_a_car(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    package, root = unpack(tmp_path)
    version = check_control(package, root)
    (library,) = tmp_path.glob(f"libjounce-dev_{version}_*.deb")
    assert "./usr/include/jounce.h" in output("dpkg-deb", "--contents", library)

    settings = service_settings(root)
    del settings["XDG_CACHE_HOME"]  # with an empty shader cache the kernels would be compiled again
    settings["JOUNCE_WORLD"] = "/usr/share/jounce/worlds/demo.yaml"
    settings = {name: re.sub("^/", f"{root}/", value) for name, value in settings.items()}
    Path(settings["JOUNCE_STATE_DIR"]).mkdir(parents=True)
    key = settings["JOUNCE_KEY_FILE"]
    output(root / "usr/bin/jounce-keygen", key)

    sources = client_sources(tmp_path)
    assert f"jounce-{version}-" in sources["wheel"]
    programs = tmp_path / "venv/bin"
    output(sys.executable, "-m", "venv", "--without-pip", programs.parent)
    pip = (sys.executable, "-m", "pip", "--python", programs / "python")
    with launch([root / "usr/bin/jounced"], {**os.environ, **settings, **TESTING}) as daemon:
        for source in sources.values():
            output(*pip, "install", "--no-compile", source)
            assert list(programs.parent.glob("lib/*/site-packages/jounce/py.typed"))
            token = output(programs / "jounce", "token", "--role", "logic", "--key-file", key)
            place = output(programs / "python", "-c", DRIVE, daemon.address, token)
            x, y, z = map(float, place.split())
            # Straight ahead, on the ground, and no faster than a grip of 1.5 allows in 2 s.
            assert abs(x - 100) < 0.1
            assert 0 < y < 1
            assert 3 < z - 100 < 1.5 * 9.81 * 2**2 / 2
            output(*pip, "uninstall", "--yes", "jounce")
            assert not (programs / "jounce").exists()
        with pytest.raises(jounce.Error, match="needs a JSON Web Token"):
            daemon.connect()


@needs("cmake", "systemd-analyze")
def test_cmake_installs_under_a_prefix_a_unit_that_systemd_accepts(tmp_path):
    output("cmake", "--install", BUILD, "--component", "server", "--prefix", tmp_path)
    assert (tmp_path / "share/jounce/worlds/demo.yaml").is_file()
    unit = tmp_path / "lib/systemd/system/jounce.service"
    # systemd looks for a bare name in /usr/local/bin and /usr/bin.
    unit.write_text(unit.read_text().replace("ExecStart=", f"ExecStart={tmp_path}/bin/"))
    verdict = run("systemd-analyze", "verify", "--man=no", unit)
    assert (verdict.returncode, "jounce" in verdict.stderr) == (0, False), verdict.stderr
    # An exposure of at most 2.0 out of 10.
    output("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)


def test_keygen_makes_a_private_key_once(tmp_path):
    keys = [tmp_path / "a key", tmp_path / "empty"]
    keys[1].touch()
    for key in keys:
        output(DEPLOY / "jounce-keygen", key)
        assert stat.S_IMODE(key.stat().st_mode) == 0o600
    first, second = (key.read_text() for key in keys)
    assert re.fullmatch("[0-9a-f]{64}", first)
    assert first != second
    output(DEPLOY / "jounce-keygen", keys[0])
    assert keys[0].read_text() == first
    assert sorted(tmp_path.iterdir()) == keys


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [([], 2, "usage"), (["--help"], 2, "usage"), (["."], 1, "folder"), (["no/key"], 1, "no/key")],
)
def test_keygen_says_why_it_cannot(tmp_path, monkeypatch, words, code, message):
    monkeypatch.chdir(tmp_path)
    result = run(DEPLOY / "jounce-keygen", *words)
    assert (result.returncode, message in result.stderr) == (code, True)
    assert not list(tmp_path.iterdir())
