"""Turns the traffic of a scene into inputs for `requests`."""

import json
import tempfile
from collections.abc import MutableSequence
from pathlib import Path

import inputs_pb2 as inputs
import jwt
from tap import Tap

import checkpoints
import recordings
from jounce.v1 import protocol_pb2 as pb
from recorded_world import RecordingDaemon, hills, record_world

FIXED_TIME = 1800000000  # as in target.h
CLIENTS = 6  # as in theatre.h
EXTREMES = {float: (0, -1e12, 1e-30, 1e6, 1e12), int: (0, 2**31 - 1)}
CAPACITIES = ("--max-bodies", 96, "--max-worlds", 4, "--max-joints", 16)


def perform(scene):
    """On a new daemon, so that its ids are those that a target gives.

    Gives its traffic, its recording, its checkpoint and its log up to there.
    """
    with (
        tempfile.TemporaryDirectory() as folder,
        RecordingDaemon(Path(folder), *CAPACITIES, "--state-dir", folder) as daemon,
        Tap(daemon.address) as tap,
    ):
        daemon.address = tap.address
        with record_world(daemon, "take", hills()) as recorded:
            scene(recorded)
            saved = checkpoints.read(Path(folder, recorded.client.checkpoint().file))
            log = recordings.read_log(min(Path(folder).glob("*.jlog")))
            recorded.finish()
    return tap.heard, recorded.records(), saved, log


def kind_of(move):
    return move.request.WhichOneof("kind") or ""


def script_of(heard):
    script, slots, seats = inputs.Script(), {}, {}
    for origin, message in heard:
        if isinstance(message, pb.ServerMessage):
            if message.HasField("welcome"):
                seats[message.welcome.resume_ticket] = slots[origin]
        elif message is None:
            script.moves.add(client=slots[origin], hangs_up=True)
        elif message.hello.resume_ticket:
            slots[origin] = seats[message.hello.resume_ticket]
            script.moves.add(client=slots[origin], resumes=True)
        elif message.HasField("hello"):
            slots[origin] = len(slots) % CLIENTS
            claims = jwt.decode(message.hello.token, options={"verify_signature": False})
            claims |= {"exp": FIXED_TIME + 600, "jti": f"token {len(slots)}"}
            script.moves.add(client=slots[origin], claims=json.dumps(claims).encode())
        elif message != script.moves[-1].request:
            move = script.moves.add(client=slots[origin], request=message)
            if kind_of(move) in ("input", "subscribe", "drive"):
                move.ticks = 1
            if kind_of(move) == "take_checkpoint":
                move.ClearField("request")
                move.restarts = True
            if kind_of(move) == "cancel_job":
                script.moves[-2].is_hasty = True
    return script


def excerpts_of(script, known):
    """A short script for each new kind of request: that, and what was made before it."""
    makers = ("upload", "create", "voxelize", "define", "spawn", "add_j", "add_t", "add_f")
    before = []
    for move in script.moves:
        kind = kind_of(move)
        # A model has too many keys for one to stand for all.
        if kind not in known or kind == "define_vehicle":
            known.add(kind)
            yield inputs.Script(moves=[*before, move, {"restarts": True}])
        if move.claims or kind.startswith(makers):
            before.append(move)


def extremes_of(message):
    """Takes each number and list within to its extremes in turn, and yields while it is there."""
    for field, value in message.ListFields():
        if isinstance(value, MutableSequence):
            count = len(value)
            for longer in (9, 70):
                value.extend([value[0]] * (longer - len(value)))
                yield
            del value[count:]
            if field.message_type:
                yield from extremes_of(value[0])
        elif field.message_type:
            yield from extremes_of(value)
        elif type(value) in EXTREMES and field.name != "world":
            for extreme in EXTREMES[type(value)]:
                setattr(message, field.name, extreme)
                yield
            setattr(message, field.name, value)


def sweep(excerpt):
    """Chance takes long to try each limit of each request, so a long run starts with these."""
    request = excerpt.moves[-2].request
    if kind := request.WhichOneof("kind"):
        for _ in extremes_of(getattr(request, kind)):
            yield excerpt.SerializeToString()
