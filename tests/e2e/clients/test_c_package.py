"""libjounce as a game's developer gets it: installed, built against, and bound to."""

import ctypes
import os
import re
import shlex
import shutil

import numpy as np
import pytest

from daemon import FULL, ROOT, run
from libjounce import FUNCTIONS, HEADER, STRUCTS, sanitizers
from libjounce_fixtures import BUILD, LIBRARY
from scenes import flat, random_rotations, rotation_matrix


def output(*words, **env):
    result = run(*words, env={**os.environ, **env})
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installs the library and then moves the folder. The full run builds the library by itself."""
    folder, build = tmp_path_factory.mktemp("installed"), BUILD
    if FULL:
        output("cmake", "-S", ROOT / "clients/c", "-B", build := folder / "build", "-G", "Ninja")
        output("cmake", "--build", build)
    output("cmake", "--install", build, "--prefix", folder / "first", "--component", "library")
    return (folder / "first").rename(folder / "moved")


@pytest.mark.parametrize("way", ["cmake", "pkg-config"])
def test_the_example_builds_against_the_installed_library_and_drives(
    server, client, prefix, tmp_path, way
):
    source = shutil.copytree(prefix / "share/jounce/examples", tmp_path / "game")
    (library,) = prefix.glob("lib*/**/libjounce.so.0")
    if way == "cmake":
        output(
            "cmake", "-S", source, "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}"
        )
        output("cmake", "--build", tmp_path)
    else:
        search = str(library.parent / "pkgconfig")
        flags = shlex.split(
            output("pkg-config", "--cflags", "--libs", "jounce", PKG_CONFIG_PATH=search)
        )
        output("cc", source / "drive.c", *flags, "-o", tmp_path / "drive")
    client.create_world("example", flat())
    env = {"LD_LIBRARY_PATH": str(library.parent), "LD_PRELOAD": " ".join(sanitizers(library))}
    x, _, z = map(float, output(tmp_path / "drive", server.address, "example", **env).split()[-3:])
    assert x < 20
    assert z > 29
    assert client.world("example").info().body_count == 0


def test_it_exports_what_its_header_declares_and_needs_nothing_of_the_daemons():
    symbols = output("nm", "--dynamic", "--defined-only", "--just-symbols", LIBRARY)
    assert set(symbols.split()) == FUNCTIONS.keys()
    needed = set(re.findall(r"NEEDED\s+lib([\w-]+)", output("objdump", "-p", LIBRARY)))
    assert needed - {"asan", "ubsan", "tsan"} == {
        "c",
        "crypto",
        "m",
        "protobuf-c",
        "ssl",
        "uv",
        "z",
    }


def test_the_header_is_plain_c_and_a_binding_sees_its_structs_as_the_compiler_does(tmp_path):
    source = tmp_path / "sizes.c"
    source.write_text(
        f'#include "{HEADER}"\n'
        + "".join(
            f"typedef char {name}[sizeof(Jounce{name}) == {ctypes.sizeof(struct)} ? 1 : -1];\n"
            for name, struct in STRUCTS.items()
        )
    )
    output("cc", "-std=c99", "-pedantic", "-Wpadded", "-Werror", "-fsyntax-only", source)
    assert len(STRUCTS) == HEADER.read_text().count("\n} Jounce")


# Each engine's right, up and forward for a model, and its units in a metre.
ENGINES = {
    "Godot": ((-1, 0, 0), (0, 1, 0), (0, 0, 1), 1),
    "Unity": ((1, 0, 0), (0, 1, 0), (0, 0, 1), 1),
    "Unreal": ((0, 1, 0), (0, 0, 1), (1, 0, 0), 100),
}


@pytest.mark.parametrize("engine", ENGINES)
def test_the_guides_conversions_keep_positions_rotations_and_angular_velocities(engine):
    guide = (ROOT / "docs/reference/c-client.md").read_text()
    row = re.search(rf"^\| {engine} \| `(.*?)` \| `(.*?)` \| `(.*?)` \|", guide, re.M)

    def converter(formula):
        terms = re.findall(r"(-?)(\d*) ?([xyzw])", formula)
        return lambda v: np.array([int(s + (n or "1")) * v["xyzw".index(a)] for s, n, a in terms])

    point, rotation, spin = map(converter, row.groups())
    *axes, unit = ENGINES[engine]
    for ours, theirs in zip([(-1, 0, 0), (0, 1, 0), (0, 0, 1)], axes, strict=True):
        assert point(ours) == pytest.approx(np.multiply(theirs, unit))
    dice = np.random.default_rng(1)
    for orientation in random_rotations(1, 20):
        arm, rate = dice.normal(size=(2, 3))
        assert rotation_matrix(rotation(orientation)) @ point(arm) == pytest.approx(
            point(rotation_matrix(orientation) @ arm)
        )
        assert np.cross(spin(rate), point(arm)) == pytest.approx(point(np.cross(rate, arm)))
