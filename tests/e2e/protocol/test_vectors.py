"""The golden vectors, read by the Python client and by a decoder written from the docs."""

import json
import random

import numpy as np
import pytest

import jounce
import reference_decoder
from daemon import ROOT
from jounce._replication.block_reader import read_block
from jounce._replication.mirror import Mirror
from jounce._transport import wire
from jounce._transport.lane import Lane
from jounce._types.assets import unpack_chunk
from jounce.v1 import protocol_pb2 as pb

VECTORS = json.loads((ROOT / "proto/vectors.json").read_text())
SNAPSHOTS = VECTORS["snapshots"]


def snapshot_of(step):
    return pb.ServerMessage.FromString(bytes.fromhex(step["message"])).snapshot


def new_mirror():
    mirror = Mirror()
    settings = {name: SNAPSHOTS[name] for name in ("position_steps", "history")}
    granted = pb.ServerMessage(subscribed={"subscription": 1, **settings}).subscribed
    mirror.configure(granted, pb.Welcome(tick_rate=SNAPSHOTS["tick_rate"]))
    return mirror


def test_frames_match_the_vectors():
    for each in VECTORS["frames"]:
        content, data = (
            pb.Request(**each["request"]).SerializeToString(),
            bytes.fromhex(each["bytes"]),
        )
        assert (wire.frame(content), list(wire.Deframer().feed(data))) == (data, [content])
    assert VECTORS["frames"][0]["bytes"] in (
        ROOT / "docs/reference/protocol.md"
    ).read_text().replace(" ", "")


def test_blocks_match_the_vectors():
    for each in VECTORS["blocks"]:
        data, shape = bytes.fromhex(each["bytes"]) + b"rest", np.shape(each["values"])
        values, rest = read_block(data, *shape)
        assert (
            (values.tolist(), rest)
            == reference_decoder.read_block(data, *shape)
            == (each["values"], b"rest")
        )
    assert VECTORS["blocks"][0]["bytes"] in (
        ROOT / "docs/reference/protocol.md"
    ).read_text().replace(" ", "")


def test_the_datagram_and_the_chunk_match_the_vectors():
    key, message, data = (
        bytes.fromhex(VECTORS["datagram"][k]) for k in ("key", "message", "bytes")
    )
    lane = Lane(pb.Lane(id=VECTORS["datagram"]["lane"], client_key=key, server_key=key))
    assert [lane.seal(message) for _ in range(VECTORS["datagram"]["counter"])][-1] == data
    assert [lane.open(each) for each in (data[:-1] + b"?", data, data)] == [None, message, None]
    assert len(lane.probe()) == 1200
    assert (
        unpack_chunk(bytes.fromhex(VECTORS["chunk"]["data"])).hex() == VECTORS["chunk"]["content"]
    )


def test_both_decoders_match_the_snapshot_vectors():
    ours = new_mirror()
    theirs = reference_decoder.Mirror(
        *(SNAPSHOTS[k] for k in ("position_steps", "tick_rate", "history"))
    )
    most_ages = 0
    for step in SNAPSHOTS["steps"]:
        ours.receive(snapshot_of(step), 0)
        most_ages = max(most_ages, len(theirs.apply(snapshot_of(step))))
        expected = {body["id"]: body for body in step["bodies"]}
        ids, _, states = ours.table.latest()
        found = {
            body: state for body, state in zip(ids.tolist(), states.tolist(), strict=True) if body
        }
        assert found == {body: each["state"] for body, each in expected.items()}, step["about"]
        assert found == {each["id"]: theirs.state_of(each["id"]) for each in theirs.bodies.values()}
        bodies = ours.table.read()
        for row, body in enumerate(bodies):
            wheels = np.column_stack([bodies.compressions[row] * 15, bodies.slips[row] * 2]).round()
            assert wheels[: bodies.wheel_counts[row]].tolist() == expected[body]["wheels"]
        assert all(
            each["wheels"] == expected[each["id"]]["wheels"] for each in theirs.bodies.values()
        )
    assert most_ages > 1


@pytest.mark.filterwarnings("error")
def test_a_damaged_snapshot_gives_an_error_and_never_a_crash():
    rng, errors = random.Random(2), 0
    for _ in range(600):
        mirror, last = new_mirror(), rng.randrange(len(SNAPSHOTS["steps"]))
        for step in SNAPSHOTS["steps"][:last]:
            mirror.receive(snapshot_of(step), 0)
        data = bytearray.fromhex(SNAPSHOTS["steps"][last]["message"])
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(4, len(data))] = rng.choice([0, 255, rng.randrange(256)])
        try:
            mirror.receive(wire.parse_message(bytes(data)).snapshot, 0)
            mirror.table.read()
        except jounce.Disconnected:
            errors += 1
    assert 100 < errors < 600
