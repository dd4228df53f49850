"""World files, as people save them and as they get them wrong."""

import math
from pathlib import Path

import pytest

from daemon import FULL, ROOT, Daemon, eager_environment, run_to_failure
from images import write_png
from jounce import Body, Heightmap
from scenes import uprightness

WORLD = """\
# Un monde à essayer
worlds:
  - name: été
    paused: true
    gravity: [0, -5, 0]
    terrain:
      file: {terrain}
      cell_size: 4
      height_scale: 0.5
    vehicle_models:
      - name: light
        wheeled: {{mass: 700, drag: 0}}
    vehicles:
      - model: light
        position: {{x: 20, z: 8}}
        on_ground: yes
        controls: {{throttle: 0.5}}
"""


def outcome(path):
    with Daemon(path) as daemon, daemon.connect() as client:
        world = client.world("été")
        world.step(30)
        return world.info(), world.state_hash()


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    write_png(folder / "map.png", "grey16")
    (folder / "world.yaml").write_text(WORLD.format(terrain="map.png"), "utf-8")
    return outcome(folder / "world.yaml")


def test_a_file_gives_what_the_same_requests_give(client, clean, tmp_path):
    write_png(tmp_path / "map.png", "grey16")
    ground = Heightmap.from_file(tmp_path / "map.png", 4, 0.5)
    world = client.create_world("by hand", ground, (0, -5, 0), paused=True)
    world.define_vehicle("light", {"mass": 700, "drag": 0})
    world.spawn_vehicle("light", (20, 0, 8), on_ground=True).control(throttle=0.5)
    world.step(30)
    assert world.state_hash() == clean[1]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n")]
)
def test_marks_line_ends_spaces_and_accents_change_nothing(clean, tmp_path, encoding, newline):
    folder = tmp_path / "mes mondes à moi"
    (folder / "cartes d'été").mkdir(parents=True)
    write_png(folder / "cartes d'été" / "côte est.png", "grey16")
    path = folder / "le monde ü.yaml"
    path.write_text(WORLD.format(terrain="cartes d'été/côte est.png"), encoding, newline=newline)
    assert outcome(path) == clean


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("cell_size", "cellsize", 8, "worlds[0].terrain.cellsize: unknown key; the keys here are"),
        (
            "cell_size: 4",
            "cell_size: 4,5",
            8,
            'cell_size: expected a number such as 1.5, not "4,5"',
        ),
        ("cell_size: 4", "cell_size: -4", 8, "terrain.cell_size: -4 is outside 0.05 to 1000"),
        ("height_scale", "cell_size", 9, "terrain.cell_size: it is given twice"),
        ("[0, -5, 0]", "[0, -5]", 5, "gravity: expected [x, y, z], not 2 values"),
        ("[0, -5, 0]", "[0, nan, 0]", 5, "gravity.y: nan is not a finite number"),
        ("[0, -5, 0]", "[0, null, 0]", 5, 'gravity.y: expected a number such as 1.5, not "null"'),
        ("    vehicles:\n", "    vehicles:\n      - ~\n", 14, "vehicles[0]: an item of a list"),
        ("map.png", "gone.png", 7, "terrain.file: cannot open"),
        ("map.png", "world.yaml", 7, "world.yaml: it is not a whole PNG image"),
        ("mass: 700", "mass: 1e38", 12, "vehicle_models[0].wheeled.mass: 1e+38 is beyond"),
        ("model: light", "model: heavy", 14, 'vehicles[0].model: world "été" has no model named'),
        ("throttle: 0.5", "throttle: 50", 17, "controls.throttle: 50 is outside -1 to 1"),
        ("    paused", "\tpaused", 4, "indent with spaces, not tabs"),
        ("name: été", "name:\xa0été", 4, "no-break space"),
        ("# Un", "```yaml\n# Un", 1, "remove the ``` fence"),
        ("on_ground: yes", "on_ground: " + "[" * 99, 16, "nested over 32 deep"),
        ("0.5}\n", "0.5}\n---\nworlds: []\n", 19, "a second document"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_key(tmp_path, old, new, line, message):
    write_png(tmp_path / "map.png", "grey16")
    path = tmp_path / "world.yaml"
    path.write_text(WORLD.format(terrain="map.png").replace(old, new), "utf-8")
    code, said = run_to_failure(path)
    assert code == 1
    assert f"{path}:{line}: " in said
    assert message in said


def test_null_means_absent_and_numbers_may_be_in_any_base(tmp_path: Path) -> None:
    nulls = ["null", "Null", "NULL", "~", ""]
    numbers = {"0xFF": 255, "0o17": 15, "0b101": 5, "010": 10, "+1_000": 1000, "6.4e1": 64}
    lines = ["meshes: null", "worlds:", "- {name: null, paused: true}", "- {name: 'null'}"]
    for i, null in enumerate(nulls):
        lines += [
            f"- name: null {i}\n  paused: true\n  start_tick: {null}\n  record: {null}",
            f"  gravity: {{x: {null}, y: -1}}\n  props: {null}\n  quota: {null}",
            f"  terrain:\n    file: {null}\n    generate: {{size: 9, seed: {null}}}",
            f"    columns: {null}\n    cell_size: {null}\n    material_map: {null}",
        ]
    lines.append("- {name: plain, paused: true, gravity: {y: -1}, terrain: {generate: {size: 9}}}")
    for text in numbers:
        real = f"-{text.lstrip('+')}"
        lines.append(
            f"- {{name: n{text}, paused: on, start_tick: {text}, gravity: [0, {real}, 0]}}"
        )
    lines.append("- {name: exact, paused: true, start_tick: 0xFFFFFFFFFFFFF}")
    (tmp_path / "world.yaml").write_text("\n".join(lines))
    with Daemon(tmp_path / "world.yaml") as daemon, daemon.connect() as client:
        worlds = {world.name: world for world in client.worlds()}
    assert (worlds["default"].paused, worlds["null"].paused) == (True, False)
    for i in range(len(nulls)):
        world, plain = worlds[f"null {i}"], worlds["plain"]
        assert (world.tick, world.gravity, world.terrain) == (0, plain.gravity, plain.terrain)
    for text, value in numbers.items():
        assert (worlds[f"n{text}"].tick, worlds[f"n{text}"].gravity[1]) == (value, -value)
    assert worlds["exact"].tick == 2**52 - 1


def test_a_legacy_encoding_is_named_as_the_cause(tmp_path):
    path = tmp_path / "world.yaml"
    path.write_text("worlds:\n  - name: été\n", "cp1252")
    code, said = run_to_failure(path)
    assert (code, f"{path}:2: " in said, "save the file as UTF-8" in said) == (1, True, True)


def test_the_examples_of_the_docs_run(tmp_path):
    def example(page, language):
        return (ROOT / page).read_text().split(f"```{language}\n")[1].split("```")[0]

    (tmp_path / "race.yaml").write_text(example("docs/build-a-game/worlds.md", "yaml"))
    (tmp_path / "dunes.yaml").write_text(example("docs/build-a-game/fields.md", "yaml"))
    with Daemon(tmp_path / "dunes.yaml") as daemon, daemon.connect() as client:
        assert client.world("default").info().fields == (1,)
    with Daemon(tmp_path / "race.yaml") as daemon, daemon.connect() as client:
        assert client.world("race").info().body_count == 4
        client.world("race").destroy()
        for page in (
            "docs/reference/python.md",
            "docs/build-a-game/props.md",
            "docs/build-a-game/fields.md",
            "README.md",
        ):
            names = {}
            exec(example(page, "python").replace("127.0.0.1:7400", daemon.address), names)
            assert isinstance(names["car"], Body)


def test_the_demo_has_cars_that_keep_driving_and_scatter_its_props():
    demo = ROOT / "server/worlds/demo.yaml"
    with Daemon(demo, env=eager_environment()) as daemon, daemon.connect() as client:
        world = client.world("demo")
        moving = next(s for s in world.snapshots(timeout=60) if s.tick > 90)
        cars = sorted(moving.bodies)[:8]
        props = sorted(moving.bodies)[15:]
        ball, pelvis = sorted(moving.bodies)[13], sorted(moving.bodies)[-14]
        assert min(moving.bodies[car].speed for car in cars) > 0.5
        world.pause()
        world.step(3600 if FULL else 1200)
        for state in world.states(cars):
            assert state.speed > 2
            assert uprightness(state) > 0.8
        assert math.dist(world.body(props[0]).state().position[::2], (-15, 10)) > 2
        assert 7 < math.dist(world.body(ball).state().position[::2], (48, 28)) < 10
        assert world.body(pelvis).state().position.y < 6.5, "the ball has knocked it off its block"
