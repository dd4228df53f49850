"""libjounce against the daemon: carriers, seats, requests and bad data."""

import json
import random
import socket

import pytest

import jounce
import solids
from daemon import FULL, Daemon, run
from jounce.v1 import protocol_pb2 as pb
from libjounce import C
from libjounce_fixtures import BUILD
from lossy_proxy import LossyProxy
from raw import delimited
from scenes import flat
from secure_daemon import KEY, SPAWN_ANYWHERE, has_ipv6, token
from splines import circle

pytest_plugins = ["libjounce_fixtures"]


def player(world, **claims):
    return token("player", world.name, quota={"vehicles": 1, **SPAWN_ANYWHERE}, **claims)


def drive_off(game, speed=2):
    car = game.join().spawn(position=(99, 0, 99), on_ground=1, drive=1).body
    speed_up(game, car, speed)
    return car


def speed_up(game, car, speed):
    game.controls = {"throttle": 1}
    game.until(lambda: car in game.bodies() and game.bodies()[car].velocity[2] > speed)


def request(game, **kind):
    code, number = game.send("request", pb.Request(id=77, **kind).SerializeToString())
    assert code == C.OK, game.error
    return number


@pytest.mark.parametrize("carrier", ["tcp", "udp", "tls", "tls udp", "ipv6 udp", "name udp"])
def test_a_player_drives_over_each_carrier(secure_server, logic, connect_game, carrier, tmp_path):
    if "ipv6" in carrier and not has_ipv6():
        pytest.skip("this machine has no IPv6 loopback")
    named = secure_server.address.replace("127.0.0.1", "localhost")
    address = {"tls": secure_server.addresses[1], "ipv": secure_server.addresses[-1], "nam": named}
    world = logic.create_world("carried", flat(128, 256))
    (tmp_path / "ca.pem").write_text(
        secure_server.certificate.read_text(), "utf-8-sig", newline="\r\n"
    )
    game = connect_game(
        address.get(carrier[:3], secure_server.address),
        token=f"\ufeff{player(world)}\r\n",
        ca_file=str(tmp_path / "ca.pem") if "tls" in carrier else None,
        flags=0 if "udp" in carrier else C.NO_UDP,
    )
    car = drive_off(game)
    game.until(lambda: game.status.round_trip > 0 and game.status.uses_udp == ("udp" in carrier))
    game.until(lambda: game.bodies(C.DRAWN)[car].flags & C.PREDICTED)
    status = game.status
    assert (status.player, status.role, status.driven) == ("ann", C.PLAYER, car)
    assert 0 < status.input_tick <= status.snapshot_tick <= world.info().tick
    assert world.body(car).state().velocity.z > 2
    assert game.seen(C.EVENT_ERROR) == []
    game.call("leave")
    assert game.event(C.EVENT_CLOSED).code == C.OK
    assert game.frame() == C.WRONG_STATE


def test_a_restarted_daemon_gives_back_the_seat_and_the_car_on_a_unix_socket(
    connect_game, tmp_path
):
    (tmp_path / "key").write_text(KEY)
    address = f"unix:{tmp_path}/socket"
    flags = ["--listen", address, "--key-file", tmp_path / "key", "--grace", 600]
    flags += ["--state-dir", tmp_path / "state", "--drain", 0]
    with Daemon(*flags) as daemon, daemon.connect(token=token("logic", None)) as logic:
        game = connect_game(address, token=player(logic.create_world("kept", flat(128, 256))))
        car = drive_off(game, 1)
    assert game.event(C.EVENT_INTERRUPTED).code == C.UNAVAILABLE
    speed = game.bodies()[car].velocity[2]
    with Daemon(*flags):
        assert game.event(C.EVENT_CONNECTED, number=1)
        assert game.items("owned", None) == [car]
        speed_up(game, car, speed + 2)


def test_tls_refuses_an_unknown_certificate_and_another_hosts(
    secure_server, connect_game, tmp_path
):
    address, trusted = secure_server.addresses[1], str(secure_server.certificate)
    for game, code, words in [
        (connect_game(address), C.UNTRUSTED, "self-signed"),
        (
            connect_game(address.replace("127.0.0.1", "localhost"), ca_file=trusted),
            C.UNTRUSTED,
            "mismatch",
        ),
        (connect_game(address, ca_file=str(tmp_path / "none")), C.INVALID_ARGUMENT, "No such file"),
        (connect_game(address, ca_file=str(secure_server.key_file)), C.INVALID_ARGUMENT, "PEM"),
    ]:
        closed = game.event(C.EVENT_CLOSED)
        assert (closed.code, game.frame()) == (code, code)
        assert words in closed.message
        assert game.error == closed.message


def test_a_first_connection_that_fails_closes_the_client_with_the_reason(
    secure_server, connect_game
):
    with socket.socket() as shut, socket.create_server(("127.0.0.1", 0)) as mute:
        shut.bind(("127.0.0.1", 0))
        for game, code, words in [
            (
                connect_game("{}:{}".format(*shut.getsockname())),
                C.UNAVAILABLE,
                "connection refused",
            ),
            (
                connect_game("{}:{}".format(*mute.getsockname()), timeout=0.2),
                C.UNAVAILABLE,
                "not answered",
            ),
            (connect_game("nonsense"), C.INVALID_ARGUMENT, 'address: "nonsense" is not'),
            (connect_game(secure_server.address, token="a.b.c"), C.UNAUTHENTICATED, "token"),
        ]:
            closed = game.event(C.EVENT_CLOSED)
            assert closed.code == code
            assert words in closed.message


def test_driving_goes_on_while_the_lane_fails_and_returns(secure_server, logic, connect_game):
    world = logic.create_world("lane", flat(128, 2048, 4))
    with LossyProxy(secure_server.address, loss=1) as middle:
        game = connect_game(middle.address, token=player(world))
        drive_off(game)
        game.controls = {"throttle": 0.01}
        assert not game.status.uses_udp
        for middle.loss in (0, 1, 0):
            game.until(lambda: game.status.uses_udp != middle.loss)
            stamp = game.status.input_stamp
            game.until(lambda stamp=stamp: game.status.input_tick > stamp)
        assert game.seen(C.EVENT_INTERRUPTED) == []


def test_a_cut_connection_resumes_with_its_car_and_every_message_once(
    secure_server, logic, connect_game
):
    world = logic.create_world("cut", flat(128, 2048, 4))
    events, sent = world.events(), []
    with LossyProxy(secure_server.address) as middle:
        game = connect_game(middle.address, token=player(world), flags=C.NO_UDP)
        car = drive_off(game, 1)
        heard = []

        def messages():
            heard.extend(e.data for e in events.poll() if isinstance(e, jounce.PlayerMessage))
            return heard

        # At the first cut the server gets the message and its answer is lost. At the second the
        # message itself is lost.
        for middle.dropped_directions in ("down", "up"):
            sent.append(game.send("relay", middle.dropped_directions.encode())[1])
            lost = request(game, find_world={"name": "cut"})
            world.send(middle.dropped_directions)
            game.until(lambda: b"down" in messages())
            middle.cut()
            assert game.reply(lost).code == C.UNAVAILABLE
            game.event(C.EVENT_INTERRUPTED)
            sent.append(game.send("relay", b"meanwhile")[1])
            game.event(C.EVENT_CONNECTED, number=1)
            game.event(C.EVENT_JOINED)
        assert [game.reply(number).code for number in sent] == [C.OK] * 4
        speed_up(game, car, world.body(car).state().velocity.z + 1)
        assert messages() == [b"down", b"meanwhile", b"up", b"meanwhile"]
        letters = [(event.number, event.data) for event in game.seen(C.EVENT_RELAYED)]
        assert letters == [(1, b"down"), (2, b"up")]


def test_a_kicked_player_stays_out_until_it_has_a_new_token(secure_server, logic, connect_game):
    world = logic.create_world("kick", paused=True)
    game = connect_game(secure_server.address, token=player(world)).join()
    world.kick("ann", "<b>rude</b>")
    closed = game.event(C.EVENT_CLOSED)
    assert (closed.code, closed.message) == (C.KICKED, "<b>rude</b>")
    game.call("reconnect", None)
    assert game.event(C.EVENT_CLOSED).code == C.UNAUTHENTICATED
    game.call("reconnect", player(world))
    game.event(C.EVENT_JOINED)
    heir = connect_game(secure_server.address, resume_ticket=game.status.resume_ticket)
    assert heir.event(C.EVENT_CONNECTED).number == 1
    assert game.event(C.EVENT_CLOSED).code == C.REPLACED


def test_any_request_can_be_sent_encoded_and_mistakes_cost_nothing(server, client, connect_game):
    game = connect_game(server.address)
    assert game.send("request", b"")[0] == C.WRONG_STATE
    game.event(C.EVENT_CONNECTED)
    made = game.reply(request(game, create_world={"name": "raw", "paused": True}))
    world = pb.ServerMessage.FromString(made.data).world.id
    assert game.join("raw").get("World").id == world == client.world("raw").id
    request(game, follow_events={"world": world})
    game.call("remove_body", game.spawn().body, None)
    news = lambda: [pb.ServerMessage.FromString(e.data) for e in game.seen(C.EVENT_MESSAGE)]  # noqa: E731
    game.until(lambda: any(e.HasField("bodies_removed") for m in news() for e in m.events.events))

    uploads = [request(game, upload={"upload": 1, "data": bytes(1_000_000)}) for _ in range(12)]
    assert [game.reply(number).code for number in uploads] == [C.OK] * 12
    refused = game.spawn(position=(float("nan"), 0, 0))
    assert (refused.code, refused.field) == (C.INVALID_ARGUMENT, "position.x")
    assert game.put("input", "Controls", steer=1.5) == C.INVALID_ARGUMENT
    assert game.error == "steer: 1.5 is outside -1 to 1"
    assert game.send("request", b"\xff")[0] == C.MALFORMED
    assert game.send("request", bytes(1 << 20))[0] == C.TOO_LARGE
    assert game.send("relay", bytes(8193))[0] == C.TOO_LARGE
    assert game.send("request", pb.Request(drive={}).SerializeToString())[0] == C.INVALID_ARGUMENT
    game.call("drive", 12345)
    assert game.event(C.EVENT_ERROR).code == C.NOT_FOUND
    game.call("join", "absent")
    assert "absent" in game.event(C.EVENT_ERROR).message
    assert game.status.state == C.CONNECTED


def test_a_stream_that_is_cut_short_anywhere_gives_an_error(server, client, connect_game):
    client.create_world("short", flat(), paused=True).spawn_vehicle("car", (9, 1, 9))
    with LossyProxy(server.address) as middle:
        whole = connect_game(middle.address, flags=C.NO_UDP).join("short")
        whole.event(C.EVENT_LOOK)
        whole.until(lambda: whole.status.pending_assets == 0)
        for middle.bytes_left in random.Random(1).sample(range(whole.status.bytes_received), 12):
            game = connect_game(middle.address, flags=C.NO_UDP | C.NO_RECONNECT)
            game.call("join", "short")
            assert game.event(C.EVENT_CLOSED).code == C.UNAVAILABLE


@pytest.mark.parametrize(
    "answer",
    [
        b"HTTP/1.1 400 Bad Request\r\n" * 9,
        b"\xff" * 9,
        delimited(pb.ServerMessage(request_id=1, welcome={})),
        delimited(pb.ServerMessage(request_id=1, done={})),
        delimited(pb.ServerMessage(request_id=1, welcome={"tick_rate": 60, "lane": {"id": 1}})),
    ],
    ids=["http", "length", "no rate", "no welcome", "no keys"],
)
def test_a_server_of_something_else_gives_an_error(connect_game, answer):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        game = connect_game("{}:{}".format(*listener.getsockname()))
        with listener.accept()[0] as connection:
            connection.sendall(answer)
            closed = game.event(C.EVENT_CLOSED)
    assert closed.code == C.MALFORMED
    assert "not Jounce's protocol" in closed.message


def test_a_garbled_session_gives_errors_and_never_a_crash(server, client):
    if not (BUILD / "jounce-garble").exists():
        pytest.skip("jounce-garble is built with JOUNCE_TESTS")
    world = client.create_world("garbled", flat(40, 40))
    world.crater(9, 9, 3, 1)
    world.spawn(client.level(solids.box((2, 1, 2))), (30, 1, 9))
    world.spawn(client.sphere(1), (9, 9, 30), restitution=1)
    world.add_field(jounce.Ribbon(circle(20, 4, center=(0, 30, 0)), 4, closed=True))
    world.add_field(jounce.Floor(-9, velocity=(0, 0, 1)))
    plays = 20_000 if FULL else 500
    result = run(BUILD / "jounce-garble", server.address.rsplit(":", 1)[1], "garbled", plays)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["malformed"] > plays / 4
