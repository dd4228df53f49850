from jounce.v1 import space_pb2 as _space_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ConfigurePlayer(_message.Message):
    __slots__ = ["clear", "player", "spawn_point", "team", "view", "world"]
    CLEAR_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    SPAWN_POINT_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    clear: bool
    player: str
    spawn_point: _space_pb2.Vec3
    team: str
    view: PlayerView
    world: int
    def __init__(self, world: _Optional[int] = ..., player: _Optional[str] = ..., clear: bool = ..., team: _Optional[str] = ..., view: _Optional[_Union[PlayerView, _Mapping]] = ..., spawn_point: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...

class HideBodies(_message.Message):
    __slots__ = ["bodies", "hidden", "players", "teams", "world"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    hidden: bool
    players: _containers.RepeatedScalarFieldContainer[str]
    teams: _containers.RepeatedScalarFieldContainer[str]
    world: int
    def __init__(self, world: _Optional[int] = ..., bodies: _Optional[_Iterable[int]] = ..., players: _Optional[_Iterable[str]] = ..., teams: _Optional[_Iterable[str]] = ..., hidden: bool = ...) -> None: ...

class PlayerView(_message.Message):
    __slots__ = ["follow", "point", "range"]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    follow: int
    point: _space_pb2.Vec3
    range: float
    def __init__(self, follow: _Optional[int] = ..., point: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., range: _Optional[float] = ...) -> None: ...
