"""Batches, which collect the requests of the operations that they share their names with."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from jounce._errors import read_error
from jounce._operations.asking import Operation
from jounce._operations.body import BodyOperations
from jounce._operations.handles import Handle, Id
from jounce._operations.joints import JointOperations, TriggerOperations
from jounce._operations.world import WorldOperations
from jounce._requests import request
from jounce.v1 import protocol_pb2 as pb

P = ParamSpec("P")
R = TypeVar("R")
_World = WorldOperations[Any, Any, Any]

_POSITION_BYTES = 24


@dataclass(frozen=True)
class BatchResult:
    """The ids are of all that it made, in order. One that waits has none: see BatchOutcome."""

    tick: int
    number: int
    """Not 0 if it has to wait."""
    bodies: tuple[int, ...]
    joints: tuple[int, ...]
    triggers: tuple[int, ...]


def _of_world(
    operation: Callable[Concatenate[Any, P], Operation[R]],
) -> Callable[Concatenate[Any, P], R]:
    @functools.wraps(operation)
    def method(self: BatchOperations, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._collect(operation(self._world, *args, **kwargs))

    return method


def _spawning(
    operation: Callable[Concatenate[Any, P], Operation[Handle]],
) -> Callable[Concatenate[Any, P], int]:
    @functools.wraps(operation)
    def method(self: BatchOperations, /, *args: P.args, **kwargs: P.kwargs) -> int:
        return self._collect(operation(self._world, *args, **kwargs)).id

    return method


def _adding(
    operation: Callable[Concatenate[Any, P], Operation[Handle]],
) -> Callable[Concatenate[Any, P], None]:
    @functools.wraps(operation)
    def method(self: BatchOperations, /, *args: P.args, **kwargs: P.kwargs) -> None:
        self._collect(operation(self._world, *args, **kwargs))

    return method


def _of(
    kind: str, operation: Callable[Concatenate[Any, P], Operation[None]]
) -> Callable[Concatenate[Any, Id, P], None]:
    @functools.wraps(operation)
    def method(self: BatchOperations, target: Id, /, *args: P.args, **kwargs: P.kwargs) -> None:
        self._collect(operation(getattr(self._world, kind)(target), *args, **kwargs))

    return method


class BatchOperations:
    """Commands that take effect together and in order, or else not at all.

    Each takes what the world's method of that name takes, or a body and then what the body's does.
    Spawns return placeholders, which later commands of this batch take in place of ids. They count
    from 1, so that of n becomes `bodies[n - 1]` of the result.
    """

    spawn = _spawning(_World._spawn)
    spawn_vehicle = _spawning(_World._spawn_vehicle)
    spawn_many = _of_world(_World._spawn_many)
    control_many = _of_world(_World._control_many)
    explode = _of_world(_World._explode)
    crater = _of_world(_World._crater)
    set_heights = _of_world(_World._set_heights)
    move_field = _of_world(_World._move_field)
    configure_player = _of_world(_World._configure_player)
    hide = _of_world(_World._hide)
    show = _of_world(_World._show)
    fixed_joint = _adding(_World._fixed_joint)
    ball_joint = _adding(_World._ball_joint)
    hinge_joint = _adding(_World._hinge_joint)
    distance_joint = _adding(_World._distance_joint)
    add_trigger = _adding(_World._add_trigger)
    control = _of("body", BodyOperations._control)
    remove = _of("body", BodyOperations._remove)
    teleport = _of("body", BodyOperations._teleport)
    set_owner = _of("body", BodyOperations._set_owner)
    set_velocity = _of("body", BodyOperations._set_velocity)
    add_impulse = _of("body", BodyOperations._add_impulse)
    set_force = _of("body", BodyOperations._set_force)
    configure = _of("body", BodyOperations._configure)
    freeze = _of("body", BodyOperations._freeze)
    thaw = _of("body", BodyOperations._thaw)
    retune = _of("body", BodyOperations._retune)
    set_motor = _of("joint", JointOperations._set_motor)
    remove_joint = _of("joint", JointOperations._remove)
    remove_trigger = _of("trigger", TriggerOperations._remove)

    def __init__(self, world: _World, tick: int) -> None:
        self._client = world._client
        self._world = world
        self._request = request("batch", world=world.id, tick=tick)
        self._spawned = 0

    def __len__(self) -> int:
        return len(self._request.batch.commands)

    def _collect(self, operation: Operation[R]) -> R:
        """Runs an operation with no server."""
        try:
            requests = next(operation)
            while True:
                requests = operation.send([self._add(each) for each in requests])
        except StopIteration as end:
            result: R = end.value
            return result

    def _add(self, single: pb.Request) -> pb.ServerMessage:
        """Answers as the server would, with placeholders for ids."""
        kind = str(single.WhichOneof("kind"))
        command = getattr(self._request.batch.commands.add(), kind)
        command.CopyFrom(getattr(single, kind))
        command.ClearField("world")
        first = self._spawned + 1
        if kind == "spawn_many":
            self._spawned += len(command.positions) // _POSITION_BYTES
            return pb.ServerMessage(spawned_many={"bodies": range(first, self._spawned + 1)})
        self._spawned += kind in ("spawn_prop", "spawn_vehicle")
        return pb.ServerMessage(spawned={"body": first})

    def _send(self) -> Operation[BatchResult]:
        """A refusal's field starts with "commands[i]". The whole batch must fit in a MiB."""
        (reply,) = yield [self._request]
        if reply.HasField("error"):
            raise read_error(reply.error)
        made = reply.batch
        return BatchResult(
            made.tick, made.number, tuple(made.bodies), tuple(made.joints), tuple(made.triggers)
        )
