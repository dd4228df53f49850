"""Descriptions of a world's bodies and fields, for drawing them."""

from collections.abc import Mapping
from dataclasses import dataclass

from google.protobuf.json_format import MessageToDict

from jounce._types.values import Vec3, read_shape_definition, read_vector
from jounce.v1 import scene_pb2


@dataclass(frozen=True)
class WheelLook:
    """The geometry of one wheel."""

    hub: Vec3
    """The wheel's centre at full compression. With no compression it is `travel` lower."""
    radius: float
    travel: float
    steer: float
    """The fraction of the vehicle's steering angle by which this wheel turns."""
    width: float


@dataclass(frozen=True)
class Look:
    """A prop's shape or a vehicle's hull, with points in the model's axes."""

    shape: Mapping[str, object]
    """Has the keys of a world file's `shape`. A `mesh` is the id of an asset."""
    scale: float
    shape_origin: Vec3
    center_of_mass: Vec3
    static: bool
    model: str
    """The name of the vehicle's model, or "" for a prop."""
    wheels: tuple[WheelLook, ...]
    kinematic: bool = False


@dataclass(frozen=True)
class SceneField:
    """One of a scene's fields."""

    definition: Mapping[str, object]
    """Has the keys of a world file's field, and the field's pose at the scene's tick."""
    asset: str
    """For a tube, ribbon or track, the id of the asset that has the rest of its definition."""


@dataclass(frozen=True)
class SceneTile:
    """A rectangle of edited terrain samples."""

    first_column: int
    first_row: int
    columns: int
    rows: int
    asset: str
    """The id of the tile's float32 heights. The asset is dropped when the tile changes again."""


@dataclass(frozen=True)
class Scene:
    """A world's fields and terrain edits, from `World.scene`."""

    version: int
    tick: int
    fields: Mapping[int, SceneField]
    tiles: tuple[SceneTile, ...] = ()
    all_tiles: bool = True
    """Whether `tiles` has every tile that differs from the terrain's asset, not only the latest."""


def read_look(look: scene_pb2.Look) -> Look:
    return Look(
        read_shape_definition(look.shape),
        look.scale,
        read_vector(look.shape_origin),
        read_vector(look.center_of_mass),
        look.static,
        look.model,
        tuple(
            WheelLook(read_vector(w.hub), w.radius, w.travel, w.steer, w.width) for w in look.wheels
        ),
        look.kinematic,
    )


def read_scene(scene: scene_pb2.Scene) -> Scene:
    fields = {
        each.field: SceneField(
            MessageToDict(each.definition, preserving_proto_field_name=True), each.asset
        )
        for each in scene.fields
    }
    tiles = tuple(
        SceneTile(tile.first_column, tile.first_row, tile.columns, tile.rows, tile.asset)
        for tile in scene.tiles
    )
    return Scene(scene.version, scene.tick, fields, tiles, scene.all_tiles)
