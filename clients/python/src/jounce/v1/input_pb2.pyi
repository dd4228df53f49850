from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Ack(_message.Message):
    __slots__ = ["missing", "sequence", "subscription"]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIPTION_FIELD_NUMBER: _ClassVar[int]
    missing: int
    sequence: int
    subscription: int
    def __init__(self, subscription: _Optional[int] = ..., sequence: _Optional[int] = ..., missing: _Optional[int] = ...) -> None: ...

class Challenge(_message.Message):
    __slots__ = ["number", "padding"]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PADDING_FIELD_NUMBER: _ClassVar[int]
    number: int
    padding: bytes
    def __init__(self, number: _Optional[int] = ..., padding: _Optional[bytes] = ...) -> None: ...

class Controls(_message.Message):
    __slots__ = ["brake", "handbrake", "jump", "self_right", "steer", "strafe", "throttle", "turbo"]
    BRAKE_FIELD_NUMBER: _ClassVar[int]
    HANDBRAKE_FIELD_NUMBER: _ClassVar[int]
    JUMP_FIELD_NUMBER: _ClassVar[int]
    SELF_RIGHT_FIELD_NUMBER: _ClassVar[int]
    STEER_FIELD_NUMBER: _ClassVar[int]
    STRAFE_FIELD_NUMBER: _ClassVar[int]
    THROTTLE_FIELD_NUMBER: _ClassVar[int]
    TURBO_FIELD_NUMBER: _ClassVar[int]
    brake: float
    handbrake: float
    jump: bool
    self_right: bool
    steer: float
    strafe: float
    throttle: float
    turbo: bool
    def __init__(self, throttle: _Optional[float] = ..., steer: _Optional[float] = ..., brake: _Optional[float] = ..., handbrake: _Optional[float] = ..., turbo: bool = ..., jump: bool = ..., self_right: bool = ..., strafe: _Optional[float] = ...) -> None: ...

class Drive(_message.Message):
    __slots__ = ["body", "world"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    body: int
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ...) -> None: ...

class Input(_message.Message):
    __slots__ = ["acks", "challenge", "controls", "padding", "ping"]
    ACKS_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    PADDING_FIELD_NUMBER: _ClassVar[int]
    PING_FIELD_NUMBER: _ClassVar[int]
    acks: _containers.RepeatedCompositeFieldContainer[Ack]
    challenge: int
    controls: _containers.RepeatedCompositeFieldContainer[StampedControls]
    padding: bytes
    ping: Ping
    def __init__(self, controls: _Optional[_Iterable[_Union[StampedControls, _Mapping]]] = ..., acks: _Optional[_Iterable[_Union[Ack, _Mapping]]] = ..., ping: _Optional[_Union[Ping, _Mapping]] = ..., challenge: _Optional[int] = ..., padding: _Optional[bytes] = ...) -> None: ...

class Ping(_message.Message):
    __slots__ = ["stamp", "subscription"]
    STAMP_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIPTION_FIELD_NUMBER: _ClassVar[int]
    stamp: int
    subscription: int
    def __init__(self, subscription: _Optional[int] = ..., stamp: _Optional[int] = ...) -> None: ...

class Pong(_message.Message):
    __slots__ = ["fraction", "paused", "stamp", "subscription", "tick"]
    FRACTION_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    STAMP_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIPTION_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    fraction: float
    paused: bool
    stamp: int
    subscription: int
    tick: int
    def __init__(self, subscription: _Optional[int] = ..., stamp: _Optional[int] = ..., tick: _Optional[int] = ..., fraction: _Optional[float] = ..., paused: bool = ...) -> None: ...

class StampedControls(_message.Message):
    __slots__ = ["controls", "tick"]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    controls: Controls
    tick: int
    def __init__(self, tick: _Optional[int] = ..., controls: _Optional[_Union[Controls, _Mapping]] = ...) -> None: ...
