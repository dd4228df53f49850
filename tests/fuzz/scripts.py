"""Turns the traffic of a scenario into inputs for `requests`."""

import json
import tempfile
from collections.abc import MutableSequence
from pathlib import Path

import inputs_pb2 as inputs
import jwt
from recording_proxy import RecordingProxy

import checkpoints
import recordings
from jounce.v1 import protocol_pb2 as pb
from recorded_world import RecordingDaemon, hills, record_world

FIXED_TIME = 1800000000  # as in target.h
CLIENTS = 6  # as in embedded_server.h
EXTREMES = {float: (0, -1e12, 1e-30, 1e6, 1e12), int: (0, 2**31 - 1)}
CAPACITIES = ("--max-bodies", 96, "--max-worlds", 4, "--max-joints", 16)


def run_scenario(scenario):
    """Runs a scenario on a new daemon, so that its ids are the ones that a fuzz target gives out.

    Returns the traffic, the recording, a checkpoint, and the log up to that checkpoint.
    """
    with (
        tempfile.TemporaryDirectory() as folder,
        RecordingDaemon(Path(folder), *CAPACITIES, "--state-dir", folder) as daemon,
        RecordingProxy(daemon.address) as proxy,
    ):
        daemon.address = proxy.address
        with record_world(daemon, "take", hills()) as recorded:
            scenario(recorded)
            saved = checkpoints.read(Path(folder, recorded.client.checkpoint().file))
            log = recordings.read_log(min(Path(folder).glob("*.jlog")))
            recorded.finish()
    return proxy.traffic, recorded.records(), saved, log


def kind_of(action):
    return action.request.WhichOneof("kind") or ""


def script_of(traffic):
    script, slots, seats = inputs.Script(), {}, {}
    for origin, message in traffic:
        if isinstance(message, pb.ServerMessage):
            if message.HasField("welcome"):
                seats[message.welcome.resume_ticket] = slots[origin]
        elif message is None:
            script.actions.add(client=slots[origin], disconnects=True)
        elif message.hello.resume_ticket:
            slots[origin] = seats[message.hello.resume_ticket]
            script.actions.add(client=slots[origin], resumes=True)
        elif message.HasField("hello"):
            slots[origin] = len(slots) % CLIENTS
            claims = jwt.decode(message.hello.token, options={"verify_signature": False})
            claims |= {"exp": FIXED_TIME + 600, "jti": f"token {len(slots)}"}
            script.actions.add(client=slots[origin], claims=json.dumps(claims).encode())
        elif message != script.actions[-1].request:
            action = script.actions.add(client=slots[origin], request=message)
            if kind_of(action) in ("input", "subscribe", "drive"):
                action.ticks = 1
            if kind_of(action) == "take_checkpoint":
                action.ClearField("request")
                action.restarts = True
            if kind_of(action) == "cancel_job":
                script.actions[-2].is_pipelined = True
    return script


def excerpts_of(script, known):
    """A short script for each new kind of request: the request, after all that made anything."""
    makers = ("upload", "create", "voxelize", "define", "spawn", "add_j", "add_t", "add_f")
    before = []
    for action in script.actions:
        kind = kind_of(action)
        # A model has too many keys for one to stand for all.
        if kind not in known or kind == "define_vehicle":
            known.add(kind)
            yield inputs.Script(actions=[*before, action, {"restarts": True}])
        if action.claims or kind.startswith(makers):
            before.append(action)


def extremes_of(message):
    """Sets each number and list in `message` to its extremes in turn, and yields after each."""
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
    """Mutation is slow to try each limit of each request, so a long run starts with these."""
    request = excerpt.actions[-2].request
    if kind := request.WhichOneof("kind"):
        for _ in extremes_of(getattr(request, kind)):
            yield excerpt.SerializeToString()
