from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Arrivals(_message.Message):
    __slots__ = ["anchor", "bodies", "looks", "states"]
    ANCHOR_FIELD_NUMBER: _ClassVar[int]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    anchor: _containers.RepeatedScalarFieldContainer[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    looks: _containers.RepeatedScalarFieldContainer[int]
    states: bytes
    def __init__(self, bodies: _Optional[_Iterable[int]] = ..., looks: _Optional[_Iterable[int]] = ..., anchor: _Optional[_Iterable[int]] = ..., states: _Optional[bytes] = ...) -> None: ...

class OwnState(_message.Message):
    __slots__ = ["body", "carried", "center", "collision", "distant", "driver", "frozen", "hull_touches", "input_slack", "input_tick", "locks", "look", "orientation", "teleports", "velocities", "wheel_sums", "wheels"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    CARRIED_FIELD_NUMBER: _ClassVar[int]
    CENTER_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    DISTANT_FIELD_NUMBER: _ClassVar[int]
    DRIVER_FIELD_NUMBER: _ClassVar[int]
    FROZEN_FIELD_NUMBER: _ClassVar[int]
    HULL_TOUCHES_FIELD_NUMBER: _ClassVar[int]
    INPUT_SLACK_FIELD_NUMBER: _ClassVar[int]
    INPUT_TICK_FIELD_NUMBER: _ClassVar[int]
    LOCKS_FIELD_NUMBER: _ClassVar[int]
    LOOK_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    TELEPORTS_FIELD_NUMBER: _ClassVar[int]
    VELOCITIES_FIELD_NUMBER: _ClassVar[int]
    WHEELS_FIELD_NUMBER: _ClassVar[int]
    WHEEL_SUMS_FIELD_NUMBER: _ClassVar[int]
    body: int
    carried: _containers.RepeatedScalarFieldContainer[int]
    center: _containers.RepeatedScalarFieldContainer[int]
    collision: _shape_pb2.CollisionFilter
    distant: bool
    driver: _containers.RepeatedScalarFieldContainer[int]
    frozen: bool
    hull_touches: bool
    input_slack: int
    input_tick: int
    locks: _space_pb2.Locks
    look: int
    orientation: _containers.RepeatedScalarFieldContainer[int]
    teleports: int
    velocities: _containers.RepeatedScalarFieldContainer[int]
    wheel_sums: _containers.RepeatedScalarFieldContainer[int]
    wheels: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, body: _Optional[int] = ..., input_tick: _Optional[int] = ..., input_slack: _Optional[int] = ..., center: _Optional[_Iterable[int]] = ..., orientation: _Optional[_Iterable[int]] = ..., velocities: _Optional[_Iterable[int]] = ..., driver: _Optional[_Iterable[int]] = ..., wheels: _Optional[_Iterable[int]] = ..., wheel_sums: _Optional[_Iterable[int]] = ..., carried: _Optional[_Iterable[int]] = ..., look: _Optional[int] = ..., teleports: _Optional[int] = ..., hull_touches: bool = ..., frozen: bool = ..., distant: bool = ..., collision: _Optional[_Union[_shape_pb2.CollisionFilter, _Mapping]] = ..., locks: _Optional[_Union[_space_pb2.Locks, _Mapping]] = ...) -> None: ...

class Snapshot(_message.Message):
    __slots__ = ["arrivals", "body_count", "least_age", "left", "more", "own", "removed", "scene_version", "sequence", "subscription", "tick", "update_count", "updates", "wheels"]
    ARRIVALS_FIELD_NUMBER: _ClassVar[int]
    BODY_COUNT_FIELD_NUMBER: _ClassVar[int]
    LEAST_AGE_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    OWN_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    SCENE_VERSION_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIPTION_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    UPDATES_FIELD_NUMBER: _ClassVar[int]
    UPDATE_COUNT_FIELD_NUMBER: _ClassVar[int]
    WHEELS_FIELD_NUMBER: _ClassVar[int]
    arrivals: Arrivals
    body_count: int
    least_age: int
    left: _containers.RepeatedScalarFieldContainer[int]
    more: bool
    own: OwnState
    removed: _containers.RepeatedScalarFieldContainer[int]
    scene_version: int
    sequence: int
    subscription: int
    tick: int
    update_count: int
    updates: bytes
    wheels: bytes
    def __init__(self, subscription: _Optional[int] = ..., sequence: _Optional[int] = ..., tick: _Optional[int] = ..., more: bool = ..., update_count: _Optional[int] = ..., least_age: _Optional[int] = ..., updates: _Optional[bytes] = ..., arrivals: _Optional[_Union[Arrivals, _Mapping]] = ..., wheels: _Optional[bytes] = ..., left: _Optional[_Iterable[int]] = ..., removed: _Optional[_Iterable[int]] = ..., own: _Optional[_Union[OwnState, _Mapping]] = ..., body_count: _Optional[int] = ..., scene_version: _Optional[int] = ...) -> None: ...

class Subscribe(_message.Message):
    __slots__ = ["budget_bits_per_second", "follow", "point", "position_steps", "range", "rate", "world"]
    BUDGET_BITS_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    POSITION_STEPS_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    budget_bits_per_second: int
    follow: int
    point: _space_pb2.Vec3
    position_steps: int
    range: float
    rate: int
    world: int
    def __init__(self, world: _Optional[int] = ..., rate: _Optional[int] = ..., budget_bits_per_second: _Optional[int] = ..., follow: _Optional[int] = ..., point: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., range: _Optional[float] = ..., position_steps: _Optional[int] = ...) -> None: ...

class Subscribed(_message.Message):
    __slots__ = ["budget_bits_per_second", "history", "position_steps", "range", "rate", "subscription"]
    BUDGET_BITS_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    POSITION_STEPS_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIPTION_FIELD_NUMBER: _ClassVar[int]
    budget_bits_per_second: int
    history: int
    position_steps: int
    range: float
    rate: int
    subscription: int
    def __init__(self, subscription: _Optional[int] = ..., rate: _Optional[int] = ..., budget_bits_per_second: _Optional[int] = ..., range: _Optional[float] = ..., position_steps: _Optional[int] = ..., history: _Optional[int] = ...) -> None: ...

class Unsubscribe(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: int
    def __init__(self, world: _Optional[int] = ...) -> None: ...
