"""Handles to bodies, joints and triggers, and the base class of a world's mixins."""

from __future__ import annotations

import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from jounce._errors import Error, ErrorCode, invalid_argument
from jounce._operations.arrays import read_whole_numbers


class Handle:
    """A handle compares equal to its id, and every method that takes one accepts the other."""

    _kind: str

    def __init__(self, client: Any, world: int, id: int) -> None:
        self._client = client
        self._world_id = world
        self.id = id

    def __repr__(self) -> str:
        return f"<jounce {self._kind} {self.id}>"

    def __index__(self) -> int:
        return self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Handle):
            return (self._kind, self._world_id, self.id) == (other._kind, other._world_id, other.id)
        return isinstance(other, numbers.Integral) and self.id == int(other)


Id = Handle | int | np.integer[Any]
Ids = Iterable[Id]


class WorldMixin:
    _client: Any
    id: int

    def _id_of(self, given: Any, field: str, kind: str = "body") -> Any:
        """Returns the id for a handle or a number, and checks a handle's kind and world.

        The server cannot check those, since the same ids recur in every world and of every kind.
        """
        if not isinstance(given, Handle):
            return given.item() if isinstance(given, np.generic) else given
        if (given._kind, given._world_id) != (kind, self.id):
            message = f"{field}: {given!r} is not a {kind} of this world"
            raise Error(ErrorCode.NOT_FOUND, message, field)
        return given.id

    def _ids_of(self, bodies: Ids, field: str) -> npt.NDArray[np.uint64]:
        if not isinstance(bodies, Iterable):
            raise invalid_argument(field, f"expected a list of bodies, not {bodies!r}")
        if not isinstance(bodies, np.ndarray):
            bodies = [self._id_of(body, field) for body in bodies]
        return read_whole_numbers(field, bodies)
