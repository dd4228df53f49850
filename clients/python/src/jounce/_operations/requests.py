"""Builds requests from plain Python values, laid out as in world files."""

from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf.message import Message

from jounce._errors import invalid_argument
from jounce._types.shape import Shape
from jounce.v1 import protocol_pb2 as pb

_WRITTEN_AS_LISTS = {
    "Vec3": "xyz",
    "Quat": "xyzw",
    "Motor": ("speed", "max_torque"),
    "Spring": ("stiffness", "damping", "rest"),
    "JointLimits": ("min", "max"),
    "Locks": ("linear", "angular"),
    "Quota": ("bodies", "joints", "terrain_tiles"),
}


def request(kind: str, /, **fields: object) -> pb.Request:
    """Leaves out fields that are None. A value that does not fit the schema raises Error."""
    message = pb.Request()
    _fill(getattr(message, kind), fields, "")
    return message


def _as_mapping(message: Message, value: Any, path: str) -> Mapping[str, object]:
    if isinstance(value, Shape):
        return value.definition
    if isinstance(value, Mapping):
        return value
    names = _WRITTEN_AS_LISTS.get(message.DESCRIPTOR.name)
    if names is None:
        raise invalid_argument(path, f"expected a dict, not {value!r}")
    numbers = list(value) if isinstance(value, Iterable) else []
    if len(numbers) != len(names):
        raise invalid_argument(path, f"expected ({', '.join(names)}), not {value!r}")
    return dict(zip(names, numbers, strict=True))


def _fill(message: Message, fields: object, path: str) -> None:
    message.SetInParent()
    known = message.DESCRIPTOR.fields_by_name
    for name, value in _as_mapping(message, fields, path).items():
        inner = f"{path}.{name}" if path else name
        if name not in known:
            raise invalid_argument(inner, f"unknown key; the keys here are {', '.join(known)}")
        if value is not None:
            try:
                _set(message, name, value, inner)
            except (TypeError, ValueError, OverflowError) as problem:
                raise invalid_argument(inner, problem) from None


def _set(message: Message, name: str, value: Any, path: str) -> None:
    member = getattr(message, name)
    if isinstance(value, Shape) and isinstance(member, str):
        setattr(message, name, value.id)
    elif isinstance(member, Message):
        _fill(member, value, path)
    elif hasattr(member, "add"):
        for index, item in enumerate(value):
            _fill(member.add(), item, f"{path}[{index}]")
    elif hasattr(member, "extend"):
        member.extend(value)
    else:
        setattr(message, name, value)
