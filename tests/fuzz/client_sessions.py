"""Inputs for `snapshots`."""

import itertools
import re
import zlib

import inputs_pb2 as inputs
import numpy as np

from daemon import run
from jounce.v1 import protocol_pb2 as pb

NO_PREDICTION = 4  # as in jounce.h


def then_running(script):
    """The script up to its restart, and then 20 ticks in which its world runs."""
    actions = itertools.takewhile(lambda action: not action.restarts, script.actions)
    resume = {"request": {"set_paused": {"world": 2, "paused": False}}}
    return inputs.Script(actions=[*actions, resume, *[{"ticks": 1}] * 20])


def plain_chunk(data):
    planes = np.frombuffer(zlib.decompress(data), np.uint8)
    plain = np.empty_like(planes)
    plain[np.argsort(np.arange(len(planes)) % 4, kind="stable")] = planes
    return plain.tobytes()


def recorded_sessions(program, scripts):
    """The messages that libjounce receives during each script; see client_sessions.c."""
    # To look for a leak it would play a script twice.
    result = run(program, "--target=client_sessions", "-detect_leaks=0", *sorted(scripts.iterdir()))
    assert result.returncode == 0, result.stderr
    for text in result.stdout.split("session\n")[1:]:
        session = inputs.ClientSession(flags=int(text.split()[1]))
        for kind, content in re.findall("^(message|frame) (.*)", text, re.MULTILINE):
            if kind == "frame":
                session.deliveries.add(frame_ms=int(content))
                continue
            message = pb.ServerMessage.FromString(bytes.fromhex(content))
            if message.HasField("asset_chunk"):
                message.asset_chunk.data = plain_chunk(message.asset_chunk.data)
            session.deliveries.add(message=message)
        yield session


def golden_sessions(vectors):
    """The vectors' snapshots, on the stream and on the lane, for a game that only watches."""
    settings = dict(vectors)
    snapshots = [bytes.fromhex(step["message"]) for step in settings.pop("steps")]
    lane = {"id": 1, "client_key": bytes(32), "server_key": bytes(32)}
    replies = [
        {"request_id": 1, "welcome": {"tick_rate": settings.pop("tick_rate"), "lane": lane}},
        {"request_id": 2, "world": {"id": 1}},
        {"request_id": 3, "subscribed": {"subscription": 1, **settings}},
    ]
    for by_datagram in (False, True):
        session = inputs.ClientSession(flags=NO_PREDICTION)
        for reply in replies:
            session.deliveries.add(message=reply, frame_ms=1)
        for message in map(pb.ServerMessage.FromString, snapshots):
            session.deliveries.add(message=message, by_datagram=by_datagram, frame_ms=50)
        yield session
