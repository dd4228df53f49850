"""Tokens, roles, quotas and seats."""

import asyncio
import json
import secrets
import time

import jwt
import pytest

import jounce
import solids
from daemon import Daemon, cli, run_to_failure, wait_for
from jounce.v1 import error_pb2
from jounce.v1 import protocol_pb2 as pb
from raw import RawClient
from scenes import flat
from secure_daemon import KEY, SPAWN_ANYWHERE, token

WATCHING = {"hello", "input", "leave", "find_world", "list_worlds", "subscribe", "unsubscribe"}
WATCHING |= {"get_looks", "get_scene", "fetch_asset", "fetch_tiles"}
PLAYING = WATCHING | {"drive", "set_controls", "get_states", "spawn_vehicle", "spawn_prop"}
PLAYING |= {"remove_body", "upload", "voxelize", "cancel_job", "release_shape", "describe_shape"}
PLAYING |= {"relay", "create_convex_hull", "create_compound"}
KINDS = {field.name: field for field in pb.Request.DESCRIPTOR.oneofs_by_name["kind"].fields}


def refusal(action, *arguments, **options):
    with pytest.raises(jounce.Error) as caught:
        action(*arguments, **options)
    return f"{caught.value.code.value} {caught.value}"


def with_claims_of(signed, other):
    return ".".join([signed.split(".")[0], other.split(".")[1], signed.split(".")[2]])


def with_claims(**claims):
    """A player's token, in which None is written as null."""
    usual = {"role": "player", "world": "default", "sub": "ann", "exp": time.time() + 600}
    return jwt.encode({**usual, "jti": secrets.token_hex(8), **claims}, KEY)


BAD_TOKENS = {
    "none": (lambda: None, "needs a JSON Web Token"),
    "garbage": (lambda: "a.é.c", "signature"),
    "other key": (lambda: token(key="x" * 64), "signature"),
    "changed claims": (lambda: with_claims_of(token(), token("logic")), "signature"),
    "alg none": (lambda: token(key=None, algorithm="none"), "signature"),
    "HS512": (lambda: token(algorithm="HS512"), "signature"),
    "cut": (lambda: token()[:-1], "signature"),
    "expired": (lambda: token(exp=time.time() - 5), "expired"),
    "eternal": (lambda: token(exp=None), "needs `exp`"),
    "milliseconds": (lambda: token(exp=time.time() * 1000), "counted in seconds"),
    "early": (lambda: token(nbf=time.time() + 300), "`nbf` has not come"),
    "no id": (lambda: token(jti=None), "needs `jti`"),
    "no role": (lambda: token("admin"), "needs `role`"),
    "no name": (lambda: token(sub=None), "needs `sub`"),
    "two lines": (lambda: token(sub="a\nb"), "needs `sub`"),
    "no world": (lambda: token("spectator", None), "needs `world`"),
    "null name": (lambda: with_claims(sub=None), "needs `sub`"),
    "empty name": (lambda: token(sub=""), "needs `sub`"),
    "null expiry": (lambda: with_claims(exp=None), "needs `exp`"),
    "huge expiry": (lambda: token(exp=2**63), "counted in seconds"),
    "empty world": (lambda: token("logic", ""), "needs `world`"),
    "role and more": (lambda: token("logic\0x"), "needs `role`"),
    "name and more": (lambda: token(sub="ann\0x"), "needs `sub`"),
    "misspelt null": (lambda: token(quota={"vehicle": None}), "`quota` is not an object of"),
    "other server": (lambda: token(aud="eu-1"), "`aud`"),
    "misspelt quota": (lambda: token(quota={"vehicle": 1}), "`quota` is not an object of"),
    "quota as text": (lambda: token(quota={"props": "1"}), "`quota.props` is not a number"),
}


@pytest.mark.parametrize("case", BAD_TOKENS)
def test_a_bad_token_is_refused_with_its_cause(secure_server, case):
    make, cause = BAD_TOKENS[case]
    said = refusal(jounce.connect, secure_server.address, make())
    assert (said.startswith("UNAUTHENTICATED token: "), cause in said) == (True, True), said


@pytest.mark.parametrize(
    ("claims", "seat"),
    [
        ({"nbf": None, "aud": None, "quota": None}, ("player", "ann", "default")),
        ({"quota": {"vehicles": 1, "range": None}, "aud": []}, ("player", "ann", "default")),
        ({"role": "spectator", "sub": "", "aud": ""}, ("spectator", "", "default")),
        ({"role": "logic", "sub": None, "world": None}, ("logic", "", None)),
        ({"account": 2**63, "ids": [-(10**30)], "note": "a\0b"}, ("player", "ann", "default")),
    ],
    ids=["null", "null in a quota", "empty", "logic", "foreign claims"],
)
def test_a_token_may_be_written_as_common_libraries_write_it(secure_server, claims, seat):
    with jounce.connect(secure_server.address, with_claims(**claims)) as client:
        assert (client.seat.role, client.seat.player, client.seat.world) == seat


def test_a_token_works_once_and_for_a_world_that_exists(secure_server, logic):
    once = token(world="later", jti="the same")
    assert "NOT_FOUND" in refusal(jounce.connect, secure_server.address, once)
    logic.create_world("later")
    with jounce.connect(secure_server.address, once) as player:
        assert (player.seat.role, player.seat.player, player.seat.world) == (
            "player",
            "ann",
            "later",
        )
    for again in (once, token(jti="the same")):
        assert "`jti` has been used" in refusal(jounce.connect, secure_server.address, again)


def test_used_tokens_are_remembered_through_a_sweep_of_the_expired(secure_server):
    kept = token("spectator")
    for each in [kept] + [token("spectator") for _ in range(1100)]:
        with RawClient(secure_server, token=each) as raw:
            raw.send(leave={})
    assert "has been used" in refusal(jounce.connect, secure_server.address, kept)


def test_nothing_sent_behind_a_refused_hello_is_carried_out(secure_server, logic):
    with RawClient(secure_server, hello=False) as raw:
        raw.send(hello={"protocol_version": 1, "token": token(key="x" * 64)})
        raw.send(create_world={"name": "smuggled"})
        assert raw.goodbye().code == error_pb2.ERROR_CODE_UNAUTHENTICATED
    assert "smuggled" not in [world.name for world in logic.worlds()]


def test_an_audience_is_checked():
    with Daemon("--key", KEY, "--audience", "eu-1") as daemon:
        for audience in ("eu-1", ["us-2", "eu-1"]):
            daemon.connect(token=token(aud=audience)).close()
        for audience in (None, "", [], "eu-10", "eu-1\0", ["us-2"]):
            assert "`aud`" in refusal(daemon.connect, token=token(aud=audience))


@pytest.mark.parametrize(("role", "allowed"), [("player", PLAYING), ("spectator", WATCHING)])
def test_every_request_of_the_schema_is_refused_unless_the_role_and_world_allow(
    secure_server, logic, role, allowed
):
    own, other = (logic.create_world(name, paused=True) for name in ("own", "other"))
    assert allowed < set(KINDS)
    with RawClient(secure_server, token=token(role, "own")) as raw:
        for kind, field in KINDS.items():
            names_world = "world" in field.message_type.fields_by_name
            error = raw.ask(**{kind: {"world": own.id} if names_world else {}}).error
            by_role = (
                error.code == error_pb2.ERROR_CODE_FORBIDDEN and "role may not" in error.message
            )
            assert by_role == (kind not in allowed), kind
            for world in (other.id, other.id + 1) if names_world else ():
                assert (
                    raw.ask(**{kind: {"world": world}}).error.code == error_pb2.ERROR_CODE_FORBIDDEN
                )
        for key in ({"name": "other"}, {"name": "absent"}, {"id": other.id}):
            assert raw.ask(find_world=key).error.code == error_pb2.ERROR_CODE_FORBIDDEN
        assert [world.name for world in raw.ask(list_worlds={}).worlds.worlds] == ["own"]
    assert [world.name for world in logic.worlds()] == ["default", "own", "other"]


def test_logic_can_be_held_to_one_world(secure_server, logic):
    world = logic.create_world("match", paused=True)
    with secure_server.join(world, role="logic") as referee:
        assert referee.world("match").step(1) == 1
        assert "FORBIDDEN" in refusal(referee.world, "default")
        assert "FORBIDDEN" in refusal(referee.create_world, "another")


def test_a_player_touches_only_what_it_owns(secure_server, logic):
    world = logic.create_world("owned", paused=True)
    given = world.spawn_vehicle("car", (0, 0, 0))
    with (
        secure_server.join(world) as ann,
        secure_server.join(world, "bob", quota={"vehicles": 1}) as bob,
    ):
        bobs = bob.world("owned").spawn_vehicle("car", (9, 0, 0))
        hers, his = (ann.world("owned").body(body.id) for body in (given, bobs))
        for action in (his.control, his.drive, his.remove, his.state, hers.drive):
            assert "is not this player's" in refusal(action)
        given.set_owner("ann")
        hers.drive().input(steer=1)
        hers.state()
        world.step(3)
        turned = hers.state().vehicle.steer_angle
        assert turned > 0
        assert "only what it has spawned" in refusal(hers.remove)
        given.set_owner("bob")
        ann.world("owned").info()
        world.step(10)
        assert given.state().vehicle.steer_angle < turned
        assert "is not this player's" in refusal(hers.control)
        assert {p.name: p.bodies for p in world.players()} == {
            "ann": (),
            "bob": (bobs.id, given.id),
        }
        assert "no player" in refusal(given.set_owner, "cy")
    wait_for(lambda: world.players() == [])
    assert world.info().body_count == 1, "what logic gave stays"


def test_a_player_makes_only_what_its_quota_allows(secure_server, logic):
    world = logic.create_world("quota", paused=True)
    cube = solids.box((1, 1, 1))
    with secure_server.join(world, "none") as player:
        assert "`vehicles` is 0" in refusal(player.world("quota").spawn_vehicle, "car", (0, 0, 0))
        assert "`props` is 0" in refusal(player.world("quota").spawn, player.box(1), (0, 0, 0))
        assert "`meshes` is 0" in refusal(player.voxelize, cube)
    quota = {"vehicles": 1, "props": 2, "prop_size": 3, "meshes": 1, "triangles": 12}
    with secure_server.join(world, quota=quota) as player:
        mine, box = player.world("quota"), player.box(1)
        car = mine.spawn_vehicle("car", (0, 0, 0))
        assert "`vehicles` is 1" in refusal(mine.spawn_vehicle, "hover", (9, 0, 0))
        car.remove()
        assert "collision" in refusal(mine.spawn_vehicle, "car", (9, 0, 0), meets=0)
        mine.spawn_vehicle("hover", (9, 0, 0))
        for options, cause in [
            ({"static": True}, "static"),
            ({"scale": 4}, "prop_size"),
            ({"mass": 1e7}, "prop_mass"),
        ]:
            assert cause in refusal(mine.spawn, box, (0, 9, 0), **options)
        assert "`triangles`" in refusal(player.voxelize, (cube[0], [*cube[1], cube[1][0]]))
        assert "`triangles`" in refusal(player.voxelize, (cube[0], [*cube[1]] * 9))
        assert "`triangles`" in refusal(player.compound, [(box, (i, 0, 0)) for i in range(9)])
        mine.spawn(player.voxelize(cube, 8), (0, 9, 0))
        assert "`meshes` is 1" in refusal(player.hull, cube[0])
        assert "`meshes` is 1" in refusal(player.voxelize, cube, 9)
        mine.spawn(box, (0, 19, 0))
        assert "`props` is 2" in refusal(mine.spawn, box, (0, 29, 0))
        with secure_server.join(world, quota=quota) as again:
            assert len(again.seat.bodies) == 3
            assert "`props` is 2" in refusal(again.world("quota").spawn, box, (0, 29, 0))
        assert refusal(mine.info).startswith("REPLACED")


def test_a_token_caps_a_view_and_a_budget(secure_server, logic):
    world = logic.create_world("capped", paused=True)
    asked = {"world": world.id, "budget_bits_per_second": 9_000_000, "range": 900}
    with RawClient(secure_server, token=token("spectator", "capped", quota={"range": 70})) as raw:
        usual = raw.ask(subscribe={"world": world.id}).subscribed
        greedy = raw.ask(subscribe=asked).subscribed
    assert (usual.rate, usual.budget_bits_per_second, usual.position_steps) == (30, 256_000, 512)
    assert (greedy.budget_bits_per_second, greedy.range) == (256_000, 70)


def test_a_dropped_player_gets_its_car_back_once_for_each_ticket(secure_server, logic):
    world = logic.create_world("dropped", flat(), paused=True)
    first = secure_server.join(world, quota={"vehicles": 1})
    car = first.world("dropped").spawn_vehicle("car", (30, 0, 30), on_ground=True)
    car.control(throttle=1)
    first.close(keep_seat=True)
    wait_for(lambda: not world.players()[0].connected)
    second = jounce.connect(secure_server.address, ticket=first.seat.ticket)
    assert (second.seat.player, second.seat.bodies) == ("ann", (car.id,))
    world.step(10)
    assert second.world("dropped").body(car.id).state().speed < 0.05
    assert "resume_ticket" in refusal(
        jounce.connect, secure_server.address, ticket=first.seat.ticket
    )
    # The server still believes that the previous connection is alive.
    third = jounce.connect(secure_server.address, ticket=second.seat.ticket)
    assert refusal(second.worlds).startswith("REPLACED")
    second.close()
    third.close(keep_seat=True)
    wait_for(lambda: world.info().body_count == 0)
    assert "resume_ticket" in refusal(
        jounce.connect, secure_server.address, ticket=third.seat.ticket
    )


def test_200_joins_at_once_drop_nobody(secure_server, logic):
    world = logic.create_world("rush", paused=True)

    async def join(number):
        await asyncio.sleep(number / 200)
        join_token = token(world="rush", sub=f"p{number}", quota={"vehicles": 1, **SPAWN_ANYWHERE})
        client = await jounce.aio.connect(
            secure_server.addresses[1], join_token, tls=secure_server.tls, udp=True
        )
        mine = await client.world("rush")
        car = await mine.spawn_vehicle("car", (6 * number, 0, 0))
        await car.drive()
        async for snapshot in mine.snapshots(timeout=60):
            if snapshot.own is not None and car.id in snapshot.bodies:
                return client

    async def main():
        clients = await asyncio.gather(*map(join, range(200)))
        assert [player.connected for player in world.players()] == [True] * 200
        await asyncio.gather(*(client.close() for client in clients))

    asyncio.run(main())


def test_a_flood_of_requests_is_refused_and_then_cut_off(secure_server):
    with RawClient(secure_server, token=token("spectator")) as raw:
        codes = [reply.error.code for reply in raw.ask_all("list_worlds", [{}] * 2000)]
        assert (set(codes[:400]), codes[-100:].count(error_pb2.ERROR_CODE_TOO_FAST) > 50) == (
            {0},
            True,
        )
        raw.socket.sendall(b"\x02\x22\x00" * 20_000)
        assert raw.goodbye().code == error_pb2.ERROR_CODE_TOO_FAST


def test_one_address_cannot_fill_the_server_with_handshakes():
    with Daemon("--max-handshakes", 3) as daemon, daemon.connect(), daemon.connect() as client:
        waiting = [RawClient(daemon, hello=False) for _ in range(3)]
        with RawClient(daemon, hello=False) as late:
            assert "--max-handshakes" in late.goodbye().message
        for raw in waiting:
            with raw:
                assert raw.ask(hello={"protocol_version": 1}).HasField("welcome")
        with daemon.connect():
            assert client.status().connections >= 3


def test_a_name_stays_text_in_logs_replies_and_errors(secure_server, logic):
    name = "%s<b>\u2028forged info: \u202e😀"
    world = logic.create_world(name, paused=True)
    with secure_server.join(world, name):
        assert [player.name for player in world.players()] == [name]
    assert not any(line.startswith("forged") for line in secure_server.log().splitlines())
    assert "\\xe2\\x80\\xa8forged" in secure_server.log()
    # The message quotes the first 128 bytes, which end within a character.
    assert "é?" in refusal(world.add_field, {"function": "x" + "é" * 100})


def test_the_commands_mint_tokens_from_the_daemons_key_file(secure_server, logic):
    logic.create_world("minted")
    key = ("--key-file", secure_server.key_file)
    minted = cli("token", *key, "--world", "minted", "--player", "zoë", "--vehicles", 1).stdout
    with jounce.connect(secure_server.address, minted) as player:
        assert player.seat.player == "zoë"
        player.world("minted").spawn_vehicle("car", (0, 0, 0))
    status = cli(
        "status", secure_server.addresses[1], *key, "--ca", secure_server.certificate, "--json"
    )
    assert json.loads(status.stdout)["status"]["worlds"] == 2
    assert "needs a JSON Web Token" in cli("status", secure_server.address).stderr
    assert "needs a world" in cli("token", *key).stderr


def test_a_key_saved_as_utf_16_is_refused_by_name(tmp_path):
    (tmp_path / "key").write_text(KEY, "utf-16")
    assert "not UTF-16" in run_to_failure("--key-file", tmp_path / "key")[1]
    assert "not UTF-16" in cli("token", "--key-file", tmp_path / "key", "--role", "logic").stderr
