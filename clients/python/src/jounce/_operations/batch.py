"""Batches. Each batch method runs the operation of the same name, and collects its requests."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from jounce._errors import read_error
from jounce._operations.body import BodyOperations
from jounce._operations.calls import Operation
from jounce._operations.handles import Handle, Id
from jounce._operations.joints import JointOperations, TriggerOperations
from jounce._operations.ragdolls import BUILT_IN_PARTS
from jounce._operations.requests import request
from jounce._operations.world import WorldOperations
from jounce.v1 import protocol_pb2 as pb

P = ParamSpec("P")
R = TypeVar("R")
_World = WorldOperations[Any, Any, Any]

_POSITION_BYTES = 24


@dataclass(frozen=True)
class BatchResult:
    """The reply to a batch, with the ids of everything that it created, in order.

    A batch that is scheduled for a later tick has no ids yet. They come in its BatchOutcome event.
    """

    tick: int
    number: int
    """Identifies a scheduled batch in its BatchOutcome. It is 0 for one applied at once."""
    bodies: tuple[int, ...]
    joints: tuple[int, ...]
    triggers: tuple[int, ...]


def _world_command(
    operation: Callable[Concatenate[Any, P], Operation[R]],
) -> Callable[Concatenate[Any, P], R]:
    @functools.wraps(operation)
    def method(self: BatchOperations, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._collect(operation(self._world, *args, **kwargs))

    return method


def _spawn_command(
    operation: Callable[Concatenate[Any, P], Operation[Handle]],
) -> Callable[Concatenate[Any, P], int]:
    @functools.wraps(operation)
    def method(self: BatchOperations, /, *args: P.args, **kwargs: P.kwargs) -> int:
        return self._collect(operation(self._world, *args, **kwargs)).id

    return method


def _add_command(
    operation: Callable[Concatenate[Any, P], Operation[Handle]],
) -> Callable[Concatenate[Any, P], None]:
    @functools.wraps(operation)
    def method(self: BatchOperations, /, *args: P.args, **kwargs: P.kwargs) -> None:
        self._collect(operation(self._world, *args, **kwargs))

    return method


def _handle_command(
    kind: str, operation: Callable[Concatenate[Any, P], Operation[None]]
) -> Callable[Concatenate[Any, Id, P], None]:
    @functools.wraps(operation)
    def method(self: BatchOperations, target: Id, /, *args: P.args, **kwargs: P.kwargs) -> None:
        self._collect(operation(getattr(self._world, kind)(target), *args, **kwargs))

    return method


class BatchOperations:
    """Commands that take effect together and in order, or else not at all.

    Each method takes the arguments of the World method of the same name, or a body followed by the
    arguments of the Body method. Spawns return placeholders, which later commands of this batch
    accept as ids. Placeholders count from 1, and placeholder n becomes `bodies[n - 1]` of the
    result.
    """

    spawn = _spawn_command(_World._spawn)
    spawn_vehicle = _spawn_command(_World._spawn_vehicle)
    spawn_many = _world_command(_World._spawn_many)
    control_many = _world_command(_World._control_many)
    explode = _world_command(_World._explode)
    crater = _world_command(_World._crater)
    set_heights = _world_command(_World._set_heights)
    move_field = _world_command(_World._move_field)
    configure_player = _world_command(_World._configure_player)
    hide = _world_command(_World._hide)
    show = _world_command(_World._show)
    fixed_joint = _add_command(_World._fixed_joint)
    ball_joint = _add_command(_World._ball_joint)
    hinge_joint = _add_command(_World._hinge_joint)
    distance_joint = _add_command(_World._distance_joint)
    slider_joint = _add_command(_World._slider_joint)
    general_joint = _add_command(_World._general_joint)
    gear_joint = _add_command(_World._gear_joint)
    pulley_joint = _add_command(_World._pulley_joint)
    spawn_ragdoll = _world_command(_World._spawn_ragdoll)
    drive_ragdoll = _world_command(_World._drive_ragdoll)
    add_trigger = _add_command(_World._add_trigger)
    control = _handle_command("body", BodyOperations._control)
    remove = _handle_command("body", BodyOperations._remove)
    teleport = _handle_command("body", BodyOperations._teleport)
    set_owner = _handle_command("body", BodyOperations._set_owner)
    set_velocity = _handle_command("body", BodyOperations._set_velocity)
    add_impulse = _handle_command("body", BodyOperations._add_impulse)
    set_force = _handle_command("body", BodyOperations._set_force)
    configure = _handle_command("body", BodyOperations._configure)
    freeze = _handle_command("body", BodyOperations._freeze)
    thaw = _handle_command("body", BodyOperations._thaw)
    retune = _handle_command("body", BodyOperations._retune)
    set_motor = _handle_command("joint", JointOperations._set_motor)
    remove_joint = _handle_command("joint", JointOperations._remove)
    remove_trigger = _handle_command("trigger", TriggerOperations._remove)

    def __init__(self, world: _World, tick: int) -> None:
        self._client = world._client
        self._world = world
        self._request = request("batch", world=world.id, tick=tick)
        self._spawned = 0

    def __len__(self) -> int:
        return len(self._request.batch.commands)

    def _collect(self, operation: Operation[R]) -> R:
        """Runs an operation against `_add` instead of a server."""
        try:
            requests = next(operation)
            while True:
                requests = operation.send([self._add(each) for each in requests])
        except StopIteration as end:
            result: R = end.value
            return result

    def _add(self, single: pb.Request) -> pb.ServerMessage:
        """Appends a request as a command, and makes up the reply, with placeholders for ids."""
        kind = str(single.WhichOneof("kind"))
        command = getattr(self._request.batch.commands.add(), kind)
        command.CopyFrom(getattr(single, kind))
        command.ClearField("world")
        first = self._spawned + 1
        if kind == "spawn_many":
            self._spawned += len(command.positions) // _POSITION_BYTES
            return pb.ServerMessage(spawned_many={"bodies": range(first, self._spawned + 1)})
        if kind == "spawn_ragdoll":
            names = [part.name for part in command.skeleton.parts] or BUILT_IN_PARTS
            self._spawned += len(names)
            bodies = range(first, self._spawned + 1)
            return pb.ServerMessage(spawned_ragdoll={"bodies": bodies, "names": names})
        self._spawned += kind in ("spawn_prop", "spawn_vehicle")
        return pb.ServerMessage(spawned={"body": first})

    def _send(self) -> Operation[BatchResult]:
        """Sends the batch, of at most 1 MiB. A refusal's `field` starts with "commands[i]"."""
        (reply,) = yield [self._request]
        if reply.HasField("error"):
            raise read_error(reply.error)
        result = reply.batch
        return BatchResult(
            result.tick,
            result.number,
            tuple(result.bodies),
            tuple(result.joints),
            tuple(result.triggers),
        )
