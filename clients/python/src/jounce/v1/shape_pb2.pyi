from jounce.v1 import space_pb2 as _space_pb2
from jounce.v1 import terrain_pb2 as _terrain_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Capsule(_message.Message):
    __slots__ = ["height", "radius"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    height: float
    radius: float
    def __init__(self, radius: _Optional[float] = ..., height: _Optional[float] = ...) -> None: ...

class Child(_message.Message):
    __slots__ = ["density", "friction", "orientation", "points", "position", "restitution", "scale", "shape", "tag"]
    DENSITY_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RESTITUTION_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    density: float
    friction: float
    orientation: _space_pb2.Quat
    points: _containers.RepeatedScalarFieldContainer[float]
    position: _space_pb2.Vec3
    restitution: float
    scale: float
    shape: Shape
    tag: int
    def __init__(self, shape: _Optional[_Union[Shape, _Mapping]] = ..., points: _Optional[_Iterable[float]] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., scale: _Optional[float] = ..., friction: _Optional[float] = ..., restitution: _Optional[float] = ..., density: _Optional[float] = ..., tag: _Optional[int] = ...) -> None: ...

class CollisionFilter(_message.Message):
    __slots__ = ["layers", "meets"]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    MEETS_FIELD_NUMBER: _ClassVar[int]
    layers: int
    meets: int
    def __init__(self, layers: _Optional[int] = ..., meets: _Optional[int] = ...) -> None: ...

class CompoundContent(_message.Message):
    __slots__ = ["children", "hull_numbers", "hulls", "numbers"]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    HULLS_FIELD_NUMBER: _ClassVar[int]
    HULL_NUMBERS_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    children: _containers.RepeatedCompositeFieldContainer[Child]
    hull_numbers: _containers.RepeatedScalarFieldContainer[int]
    hulls: _containers.RepeatedCompositeFieldContainer[Child]
    numbers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, children: _Optional[_Iterable[_Union[Child, _Mapping]]] = ..., numbers: _Optional[_Iterable[int]] = ..., hull_numbers: _Optional[_Iterable[int]] = ..., hulls: _Optional[_Iterable[_Union[Child, _Mapping]]] = ...) -> None: ...

class CreateCompound(_message.Message):
    __slots__ = ["children"]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    children: _containers.RepeatedCompositeFieldContainer[Child]
    def __init__(self, children: _Optional[_Iterable[_Union[Child, _Mapping]]] = ...) -> None: ...

class CreateConvexHull(_message.Message):
    __slots__ = ["max_vertices", "offset", "points"]
    MAX_VERTICES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    max_vertices: int
    offset: _space_pb2.Vec3
    points: _terrain_pb2.Blob
    def __init__(self, points: _Optional[_Union[_terrain_pb2.Blob, _Mapping]] = ..., offset: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., max_vertices: _Optional[int] = ...) -> None: ...

class CreateLevel(_message.Message):
    __slots__ = ["materials", "offset", "triangle_materials", "triangles", "vertices"]
    MATERIALS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    TRIANGLES_FIELD_NUMBER: _ClassVar[int]
    TRIANGLE_MATERIALS_FIELD_NUMBER: _ClassVar[int]
    VERTICES_FIELD_NUMBER: _ClassVar[int]
    materials: _containers.RepeatedCompositeFieldContainer[SurfaceMaterial]
    offset: _space_pb2.Vec3
    triangle_materials: _terrain_pb2.Blob
    triangles: _terrain_pb2.Blob
    vertices: _terrain_pb2.Blob
    def __init__(self, vertices: _Optional[_Union[_terrain_pb2.Blob, _Mapping]] = ..., triangles: _Optional[_Union[_terrain_pb2.Blob, _Mapping]] = ..., offset: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., triangle_materials: _Optional[_Union[_terrain_pb2.Blob, _Mapping]] = ..., materials: _Optional[_Iterable[_Union[SurfaceMaterial, _Mapping]]] = ...) -> None: ...

class CylinderShape(_message.Message):
    __slots__ = ["height", "radius"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    height: float
    radius: float
    def __init__(self, radius: _Optional[float] = ..., height: _Optional[float] = ...) -> None: ...

class DescribeShape(_message.Message):
    __slots__ = ["shape"]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    shape: Shape
    def __init__(self, shape: _Optional[_Union[Shape, _Mapping]] = ...) -> None: ...

class LevelMaterials(_message.Message):
    __slots__ = ["materials", "triangle_materials"]
    MATERIALS_FIELD_NUMBER: _ClassVar[int]
    TRIANGLE_MATERIALS_FIELD_NUMBER: _ClassVar[int]
    materials: _containers.RepeatedCompositeFieldContainer[SurfaceMaterial]
    triangle_materials: bytes
    def __init__(self, triangle_materials: _Optional[bytes] = ..., materials: _Optional[_Iterable[_Union[SurfaceMaterial, _Mapping]]] = ...) -> None: ...

class Shape(_message.Message):
    __slots__ = ["box", "capsule", "cylinder", "mesh", "sphere"]
    BOX_FIELD_NUMBER: _ClassVar[int]
    CAPSULE_FIELD_NUMBER: _ClassVar[int]
    CYLINDER_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    SPHERE_FIELD_NUMBER: _ClassVar[int]
    box: _space_pb2.Vec3
    capsule: Capsule
    cylinder: CylinderShape
    mesh: str
    sphere: Sphere
    def __init__(self, box: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., sphere: _Optional[_Union[Sphere, _Mapping]] = ..., capsule: _Optional[_Union[Capsule, _Mapping]] = ..., mesh: _Optional[str] = ..., cylinder: _Optional[_Union[CylinderShape, _Mapping]] = ...) -> None: ...

class ShapeContent(_message.Message):
    __slots__ = ["compound", "hull_max_vertices", "level"]
    COMPOUND_FIELD_NUMBER: _ClassVar[int]
    HULL_MAX_VERTICES_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    compound: CompoundContent
    hull_max_vertices: int
    level: LevelMaterials
    def __init__(self, hull_max_vertices: _Optional[int] = ..., compound: _Optional[_Union[CompoundContent, _Mapping]] = ..., level: _Optional[_Union[LevelMaterials, _Mapping]] = ...) -> None: ...

class Sphere(_message.Message):
    __slots__ = ["radius"]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    radius: float
    def __init__(self, radius: _Optional[float] = ...) -> None: ...

class SurfaceMaterial(_message.Message):
    __slots__ = ["friction", "restitution"]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    RESTITUTION_FIELD_NUMBER: _ClassVar[int]
    friction: float
    restitution: float
    def __init__(self, friction: _Optional[float] = ..., restitution: _Optional[float] = ...) -> None: ...

class Voxelize(_message.Message):
    __slots__ = ["offset", "particles", "resolution", "triangles", "vertices"]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    PARTICLES_FIELD_NUMBER: _ClassVar[int]
    RESOLUTION_FIELD_NUMBER: _ClassVar[int]
    TRIANGLES_FIELD_NUMBER: _ClassVar[int]
    VERTICES_FIELD_NUMBER: _ClassVar[int]
    offset: _space_pb2.Vec3
    particles: int
    resolution: int
    triangles: _terrain_pb2.Blob
    vertices: _terrain_pb2.Blob
    def __init__(self, vertices: _Optional[_Union[_terrain_pb2.Blob, _Mapping]] = ..., triangles: _Optional[_Union[_terrain_pb2.Blob, _Mapping]] = ..., resolution: _Optional[int] = ..., particles: _Optional[int] = ..., offset: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...
