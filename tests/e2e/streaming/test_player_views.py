"""What a player may see: its view, fog of war, and the scene around it."""

import contextlib
import random

import numpy as np
import pytest

import jounce
import solids
from checkpoints import CheckpointDaemon
from raw import RawClient
from scenes import flat
from secure_daemon import token

NO_GRAVITY = (0, 0, 0)


class Watcher:
    """A client's open stream of a paused world."""

    def __init__(self, stack, client, world, **settings):
        self.client = stack.enter_context(client)
        self.world, self._stepped = client.world(world.name), world
        stream = self.world.snapshots(timeout=30, **settings)
        self._stream = stack.enter_context(contextlib.closing(stream))
        next(self._stream)

    def look(self):
        tick = self._stepped.step(1)
        return next(snapshot for snapshot in self._stream if snapshot.tick >= tick)

    def sees(self):
        return set(self.look().bodies)


@pytest.fixture
def watch(secure_server):
    with contextlib.ExitStack() as stack:
        yield lambda world, name, role="player", quota=None, **settings: Watcher(
            stack, secure_server.join(world, name, role, quota), world, **settings
        )


def lay_row(client, world, *places):
    return [world.spawn(client.box((1, 1, 1)), (x, 0, 0)) for x in places]


def forbidden(call, *arguments, **options):
    with pytest.raises(jounce.Error) as caught:
        call(*arguments, **options)
    assert caught.value.code == jounce.ErrorCode.FORBIDDEN
    return str(caught.value)


def test_a_view_follows_what_the_player_owns_within_the_tokens_range(logic, watch):
    world = logic.create_world("row", gravity=NO_GRAVITY, paused=True)
    origin, own, near, middling, far = lay_row(logic, world, 0, 1000, 1100, 1240, 1300)
    ann = watch(world, "ann", range=1e6)
    assert ann.sees() == set()
    own.set_owner("ann")
    assert ann.sees() == {own, near, middling}
    ann.world.set_view()
    assert ann.sees() == {own, near}

    assert "free_view" in forbidden(ann.world.set_view, point=(0, 0, 0))
    # The refusal does not tell a body that exists from one that does not.
    for call in (lambda body: ann.world.set_view(follow=body), lambda b: ann.world.body(b).state()):
        said = [forbidden(call, body).replace(str(body), "") for body in (origin.id, far.id + 9)]
        assert said[0] == said[1]

    own.remove()
    assert ann.sees() == {near}
    everything = {origin, near, middling, far}
    assert watch(world, "eve", "spectator").sees() == everything
    assert watch(world, "bob", quota={"free_view": True}).sees() == everything
    assert watch(world, "cy", quota={"free_view": 1}, point=(0, 0, 0)).sees() == {origin}
    assert watch(world, "di", quota={"props": 1}).sees() == {origin}


def test_logic_sets_a_view_and_takes_it_back(logic, watch):
    world = logic.create_world("row", gravity=NO_GRAVITY, paused=True)
    a, b, c, d = lay_row(logic, world, 0, 30, 400, 1000)
    world.configure_player("ann", view={"point": (0, 0, 0), "range": 10})
    ann, bob = watch(world, "ann"), watch(world, "bob", quota={"free_view": 1})
    assert ann.sees() == {a}
    world.configure_player("ann", view={"follow": b, "range": 380})
    assert ann.sees() == {a, b, c}
    world.configure_player("ann", view={})
    assert ann.sees() == set()

    world.configure_player(view={"follow": d})
    assert ann.sees() == bob.sees() == {d}
    world.configure_player(view={"range": 20})
    a.set_owner("ann")
    ann.world.set_view(range=100)
    assert ann.sees() == {a}


def test_the_most_specific_rule_hides_a_body_from_all_but_its_owner(logic, watch):
    world = logic.create_world("fog", gravity=NO_GRAVITY, paused=True)
    bodies = lay_row(logic, world, *range(0, 16, 2))
    teams = {"ann": "red", "bob": "red", "cy": "blue", "di": ""}
    world.configure_player(view={"point": (0, 0, 0)})
    watchers = {name: watch(world, name) for name in teams}
    eve = watch(world, "eve", "spectator")
    bodies[0].set_owner("ann")
    rules, rng = {}, random.Random(17)

    def shows(body, name):
        order = (("players", name), ("teams", teams[name]), None)
        found = [rules[body, whom] for whom in order if (body, whom) in rules]
        return (body, name) == (bodies[0], "ann") or not (found and found[0])

    for name, team in teams.items():
        world.configure_player(name, team=team)
    assert {player.name: player.team for player in world.players()} == teams
    for _ in range(30):
        chosen, hides = rng.sample(bodies, 3), rng.random() < 0.6
        whom = rng.choice(
            [None, ("teams", rng.choice(["red", "blue"])), ("players", rng.choice([*teams]))]
        )
        (world.hide if hides else world.show)(chosen, **dict([whom] if whom else []))
        rules |= {(body, whom): hides for body in chosen}
        for name, watcher in watchers.items():
            snapshot = watcher.look()
            assert set(snapshot.bodies) == {body for body in bodies if shows(body, name)}
            assert not snapshot.removed
    assert eve.sees() == set(bodies)


def test_a_body_spawned_hidden_gives_nothing_away(logic, watch):
    world = logic.create_world("fog", gravity=NO_GRAVITY, paused=True)
    (crate,) = lay_row(logic, world, 0)
    world.configure_player(view={"point": (0, 0, 0)})
    ann, eve = watch(world, "ann"), watch(world, "eve", "spectator")
    batch = world.batch()
    batch.hide([batch.spawn(logic.sphere(2), (9, 0, 0))])
    (secret,) = batch.send().bodies
    world.show([secret], players=[])
    assert ann.sees() == {crate}
    assert len(ann.world.looks(range(1, 9))) == 1
    assert len(eve.world.looks(range(1, 9))) == 2

    spy = watch(world, "spy", quota={"free_view": 1})
    world.configure_player(clear=True)
    spy.world.set_view(point=(500, 0, 0))
    assert spy.sees() == set()
    spy.world.set_view(follow=secret, range=1)
    assert secret not in spy.sees()

    batch = world.batch()
    batch.show([secret])
    batch.remove(crate.id + 9)
    with pytest.raises(jounce.Error, match=r"commands\[1\]"):
        batch.send()
    spy.world.set_view()
    assert spy.sees() == {crate}


def test_a_player_has_the_edits_in_its_view_and_none_far_off(secure_server, logic, watch):
    size, reach, rng = 768, 60, random.Random(3)
    world = logic.create_world("craters", flat(size, size), NO_GRAVITY, paused=True)
    own = world.spawn(logic.box((1, 1, 1)), (9, 5, 9))
    ann = watch(world, "ann", quota={"range": reach})
    own.set_owner("ann")
    z, x = np.mgrid[0 : size + 1, 0 : size + 1]
    place, version, known, visited = np.array([9.0, 9.0]), None, None, False
    for _ in range(40):
        if rng.random() < 0.5:
            world.crater(*(place + [rng.uniform(-99, 99) for _ in "xz"]).clip(0, size), 5, 1)
        if rng.random() < 0.8:
            place = (place + [rng.uniform(-50, 80) for _ in "xz"]).clip(0, size)
            own.teleport((place[0], 5, place[1]))
        if (latest := ann.look().scene_version) != version:
            version, known = latest, ann.world.terrain().heights
        distance = np.hypot(x - place[0], z - place[1])
        truth = world.terrain().heights
        assert np.array_equal(known[distance <= reach], truth[distance <= reach])
        # A tile comes whole, and has a diagonal of under 92 m.
        visited |= distance <= 1.3 * reach + 92
        assert not known[~visited].any()
    assert truth.any()

    world.crater(760, 8, 5, 1)
    far = world.scene().tiles[-1]
    assert far not in ann.world.scene().tiles
    corner = {"first_column": far.first_column, "first_row": far.first_row}
    with RawClient(secure_server, token=token(world=world.name, sub="bob")) as bob:
        reply = bob.ask(fetch_tiles={"world": world.id, "tiles": [corner]})
        assert reply.tile_assets.assets[0].id == ""


def test_a_players_scene_has_only_the_fields_and_levels_near_its_view(secure_server, logic):
    world = logic.create_world("scenery", gravity=NO_GRAVITY, paused=True)
    wall = logic.level(solids.box((4, 4, 4)))
    near, far, hidden = (world.spawn(wall, (x, 0, 0), static=True) for x in (20, 900, 40))
    world.hide([hidden])
    floor = world.add_field({"floor": {"height": -50}})
    ball = {"sphere": {"radius": 2}, "position": (900, 0, 0), "velocity": (-300, 0, 0)}
    comet = world.add_field(ball)
    world.configure_player(view={"point": (0, 0, 0), "range": 100})
    with RawClient(secure_server, token=token(world=world.name)) as ann:

        def ask_scene(since):
            scene = ann.ask(get_scene={"world": world.id, "since": since, "levels": True}).scene
            return scene.version, {f.field for f in scene.fields}, {v.body for v in scene.levels}

        def version_after(ticks):
            tick = world.step(ticks)
            while True:
                snapshot = ann.read_until("snapshot")
                ack = {"subscription": snapshot.subscription, "sequence": snapshot.sequence}
                ann.send(input={"acks": [ack]})
                if snapshot.tick >= tick:
                    return snapshot.scene_version

        ann.ask(subscribe={"world": world.id})
        version, *contents = ask_scene(0)
        assert contents == [{floor}, {near}]
        assert version_after(61) == version
        assert version_after(118) != version
        version, *contents = ask_scene(version)
        assert contents == [{floor, comet}, set()], "the levels are listed only if they change"
        world.configure_player(view={"follow": far, "range": 100})
        assert version_after(1) != version
        assert ask_scene(version)[1:] == ({floor}, {far})


WORLD_FILE = """
worlds:
  - name: default
    paused: true
    gravity: [0, 0, 0]
    props:
      - {shape: {box: [1, 1, 1]}, position: [500, 0, 0]}
      - {shape: {box: [1, 1, 1]}, position: [510, 0, 0]}
      - {shape: {box: [1, 1, 1]}, position: [520, 0, 0]}
      - {shape: {box: [1, 1, 1]}, position: [590, 0, 0]}
    players:
      - {view: {follow: 1, range: 50}, spawn_point: [7, 8, 9]}
      - {player: ann, team: red, spawn_point: [1, 2, 3]}
    fog:
      - {bodies: [2, 3]}
      - {bodies: [3], teams: [red], hidden: false}
"""


def test_settings_come_from_a_world_file_and_outlast_a_restart(tmp_path):
    path = tmp_path / "world.yaml"
    path.write_text(WORLD_FILE)
    for arguments in ([path], []):
        with (
            CheckpointDaemon(tmp_path / "state", *arguments) as daemon,
            daemon.connect() as logic,
            contextlib.ExitStack() as stack,
        ):
            world = logic.world("default")
            for name, places, start in (("ann", {500, 520}, (1, 2, 3)), ("bob", {500}, (7, 8, 9))):
                player = Watcher(stack, jounce.connect(daemon.address, token(sub=name)), world)
                assert {state.position.x for state in player.look().bodies.values()} == places
                assert player.world.info().spawn_point == start
