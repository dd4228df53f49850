from jounce.v1 import batch_pb2 as _batch_pb2
from jounce.v1 import space_pb2 as _space_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
PRESENCE_DROPPED: Presence
PRESENCE_JOINED: Presence
PRESENCE_KICKED: Presence
PRESENCE_LEFT: Presence
PRESENCE_RESUMED: Presence
PRESENCE_UNSPECIFIED: Presence
REMOVAL_REASON_EXPIRED: RemovalReason
REMOVAL_REASON_NOT_FINITE: RemovalReason
REMOVAL_REASON_OUT_OF_BOUNDS: RemovalReason
REMOVAL_REASON_REQUESTED: RemovalReason
REMOVAL_REASON_UNSPECIFIED: RemovalReason

class BodiesRemoved(_message.Message):
    __slots__ = ["bodies", "reason", "tags"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    reason: RemovalReason
    tags: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, bodies: _Optional[_Iterable[int]] = ..., reason: _Optional[_Union[RemovalReason, str]] = ..., tags: _Optional[_Iterable[int]] = ...) -> None: ...

class Contact(_message.Message):
    __slots__ = ["body", "impulse", "normal", "other", "other_part", "other_tag", "part", "point", "tag"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    IMPULSE_FIELD_NUMBER: _ClassVar[int]
    NORMAL_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    OTHER_PART_FIELD_NUMBER: _ClassVar[int]
    OTHER_TAG_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    body: int
    impulse: _space_pb2.Vec3
    normal: _space_pb2.Vec3
    other: int
    other_part: Part
    other_tag: int
    part: Part
    point: _space_pb2.Vec3
    tag: int
    def __init__(self, body: _Optional[int] = ..., other: _Optional[int] = ..., tag: _Optional[int] = ..., other_tag: _Optional[int] = ..., point: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., normal: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., impulse: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., part: _Optional[_Union[Part, _Mapping]] = ..., other_part: _Optional[_Union[Part, _Mapping]] = ...) -> None: ...

class Crossing(_message.Message):
    __slots__ = ["body", "entered", "fraction", "tag", "trigger", "trigger_tag"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    ENTERED_FIELD_NUMBER: _ClassVar[int]
    FRACTION_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_TAG_FIELD_NUMBER: _ClassVar[int]
    body: int
    entered: bool
    fraction: float
    tag: int
    trigger: int
    trigger_tag: int
    def __init__(self, trigger: _Optional[int] = ..., body: _Optional[int] = ..., trigger_tag: _Optional[int] = ..., tag: _Optional[int] = ..., entered: bool = ..., fraction: _Optional[float] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ["batch", "bodies_removed", "contact", "crossing", "joint_broken", "number", "pairs_dropped", "player_changed", "player_message", "reports_dropped", "tick", "world", "world_destroyed", "world_reset"]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    BODIES_REMOVED_FIELD_NUMBER: _ClassVar[int]
    CONTACT_FIELD_NUMBER: _ClassVar[int]
    CROSSING_FIELD_NUMBER: _ClassVar[int]
    JOINT_BROKEN_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PAIRS_DROPPED_FIELD_NUMBER: _ClassVar[int]
    PLAYER_CHANGED_FIELD_NUMBER: _ClassVar[int]
    PLAYER_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REPORTS_DROPPED_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    WORLD_DESTROYED_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    WORLD_RESET_FIELD_NUMBER: _ClassVar[int]
    batch: _batch_pb2.BatchResult
    bodies_removed: BodiesRemoved
    contact: Contact
    crossing: Crossing
    joint_broken: JointBroken
    number: int
    pairs_dropped: PairsDropped
    player_changed: PlayerChanged
    player_message: PlayerMessage
    reports_dropped: ReportsDropped
    tick: int
    world: int
    world_destroyed: WorldDestroyed
    world_reset: WorldReset
    def __init__(self, world: _Optional[int] = ..., tick: _Optional[int] = ..., number: _Optional[int] = ..., bodies_removed: _Optional[_Union[BodiesRemoved, _Mapping]] = ..., world_destroyed: _Optional[_Union[WorldDestroyed, _Mapping]] = ..., world_reset: _Optional[_Union[WorldReset, _Mapping]] = ..., contact: _Optional[_Union[Contact, _Mapping]] = ..., crossing: _Optional[_Union[Crossing, _Mapping]] = ..., joint_broken: _Optional[_Union[JointBroken, _Mapping]] = ..., reports_dropped: _Optional[_Union[ReportsDropped, _Mapping]] = ..., player_changed: _Optional[_Union[PlayerChanged, _Mapping]] = ..., player_message: _Optional[_Union[PlayerMessage, _Mapping]] = ..., batch: _Optional[_Union[_batch_pb2.BatchResult, _Mapping]] = ..., pairs_dropped: _Optional[_Union[PairsDropped, _Mapping]] = ...) -> None: ...

class Events(_message.Message):
    __slots__ = ["events"]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[Event]
    def __init__(self, events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ...) -> None: ...

class FollowEvents(_message.Message):
    __slots__ = ["first", "journal", "world"]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    JOURNAL_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    first: int
    journal: int
    world: int
    def __init__(self, world: _Optional[int] = ..., first: _Optional[int] = ..., journal: _Optional[int] = ...) -> None: ...

class Following(_message.Message):
    __slots__ = ["first", "journal", "missed"]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    JOURNAL_FIELD_NUMBER: _ClassVar[int]
    MISSED_FIELD_NUMBER: _ClassVar[int]
    first: int
    journal: int
    missed: int
    def __init__(self, first: _Optional[int] = ..., missed: _Optional[int] = ..., journal: _Optional[int] = ...) -> None: ...

class JointBroken(_message.Message):
    __slots__ = ["body", "joint", "other", "point", "tag"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    body: int
    joint: int
    other: int
    point: _space_pb2.Vec3
    tag: int
    def __init__(self, joint: _Optional[int] = ..., body: _Optional[int] = ..., other: _Optional[int] = ..., tag: _Optional[int] = ..., point: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...

class Kick(_message.Message):
    __slots__ = ["player", "reason", "world"]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    player: str
    reason: str
    world: int
    def __init__(self, world: _Optional[int] = ..., player: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class PairsDropped(_message.Message):
    __slots__ = ["count", "message"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    count: int
    message: str
    def __init__(self, count: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...

class Part(_message.Message):
    __slots__ = ["child", "material", "tag"]
    CHILD_FIELD_NUMBER: _ClassVar[int]
    MATERIAL_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    child: int
    material: int
    tag: int
    def __init__(self, child: _Optional[int] = ..., material: _Optional[int] = ..., tag: _Optional[int] = ...) -> None: ...

class PlayerChanged(_message.Message):
    __slots__ = ["player", "presence"]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    PRESENCE_FIELD_NUMBER: _ClassVar[int]
    player: str
    presence: Presence
    def __init__(self, player: _Optional[str] = ..., presence: _Optional[_Union[Presence, str]] = ...) -> None: ...

class PlayerMessage(_message.Message):
    __slots__ = ["data", "player"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    player: str
    def __init__(self, player: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class Relay(_message.Message):
    __slots__ = ["data", "players", "world"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    players: _containers.RepeatedScalarFieldContainer[str]
    world: int
    def __init__(self, world: _Optional[int] = ..., data: _Optional[bytes] = ..., players: _Optional[_Iterable[str]] = ...) -> None: ...

class Relayed(_message.Message):
    __slots__ = ["data", "number", "tick"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    number: int
    tick: int
    def __init__(self, number: _Optional[int] = ..., tick: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class ReportsDropped(_message.Message):
    __slots__ = ["count", "message"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    count: int
    message: str
    def __init__(self, count: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...

class UnfollowEvents(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: int
    def __init__(self, world: _Optional[int] = ...) -> None: ...

class WorldDestroyed(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class WorldReset(_message.Message):
    __slots__ = ["everything"]
    EVERYTHING_FIELD_NUMBER: _ClassVar[int]
    everything: bool
    def __init__(self, everything: bool = ...) -> None: ...

class RemovalReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Presence(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
