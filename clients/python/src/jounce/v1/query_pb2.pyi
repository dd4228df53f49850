from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from jounce.v1 import terrain_pb2 as _terrain_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Cast(_message.Message):
    __slots__ = ["layers", "orientation", "radius", "rays", "shape", "terrain", "world"]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    RAYS_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    layers: int
    orientation: _space_pb2.Quat
    radius: float
    rays: _terrain_pb2.Blob
    shape: _shape_pb2.Shape
    terrain: bool
    world: int
    def __init__(self, world: _Optional[int] = ..., rays: _Optional[_Union[_terrain_pb2.Blob, _Mapping]] = ..., radius: _Optional[float] = ..., layers: _Optional[int] = ..., terrain: bool = ..., shape: _Optional[_Union[_shape_pb2.Shape, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ...) -> None: ...

class FindGround(_message.Message):
    __slots__ = ["layers", "points", "world"]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    layers: int
    points: _terrain_pb2.Blob
    world: int
    def __init__(self, world: _Optional[int] = ..., points: _Optional[_Union[_terrain_pb2.Blob, _Mapping]] = ..., layers: _Optional[int] = ...) -> None: ...

class Ground(_message.Message):
    __slots__ = ["samples", "tick"]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    samples: bytes
    tick: int
    def __init__(self, tick: _Optional[int] = ..., samples: _Optional[bytes] = ...) -> None: ...

class Hits(_message.Message):
    __slots__ = ["hits", "parts", "tick"]
    HITS_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    hits: bytes
    parts: bytes
    tick: int
    def __init__(self, tick: _Optional[int] = ..., hits: _Optional[bytes] = ..., parts: _Optional[bytes] = ...) -> None: ...

class Overlap(_message.Message):
    __slots__ = ["layers", "volumes", "world"]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    VOLUMES_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    layers: int
    volumes: _containers.RepeatedCompositeFieldContainer[Volume]
    world: int
    def __init__(self, world: _Optional[int] = ..., volumes: _Optional[_Iterable[_Union[Volume, _Mapping]]] = ..., layers: _Optional[int] = ...) -> None: ...

class Overlaps(_message.Message):
    __slots__ = ["bodies", "counts", "tick"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    counts: _containers.RepeatedScalarFieldContainer[int]
    tick: int
    def __init__(self, tick: _Optional[int] = ..., counts: _Optional[_Iterable[int]] = ..., bodies: _Optional[_Iterable[int]] = ...) -> None: ...

class Volume(_message.Message):
    __slots__ = ["orientation", "position", "shape"]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    shape: _shape_pb2.Shape
    def __init__(self, shape: _Optional[_Union[_shape_pb2.Shape, _Mapping]] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ...) -> None: ...
