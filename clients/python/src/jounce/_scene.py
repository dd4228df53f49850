"""What a world's bodies and fields look like."""

from collections.abc import Mapping
from dataclasses import dataclass

from google.protobuf.json_format import MessageToDict

from jounce._values import Vec3, read_form, read_vector
from jounce.v1 import scene_pb2


@dataclass(frozen=True)
class WheelLook:
    hub: Vec3
    """At full compression. It hangs `travel` lower at none."""
    radius: float
    travel: float
    steer: float
    """Its share of the steering angle."""
    width: float


@dataclass(frozen=True)
class Look:
    """A prop's shape or a vehicle's hull, with points in the model's axes."""

    shape: Mapping[str, object]
    """With the keys of a world file's `shape`. A `mesh` is the id of an asset."""
    scale: float
    shape_origin: Vec3
    center_of_mass: Vec3
    static: bool
    model: str
    """Empty for a prop."""
    wheels: tuple[WheelLook, ...]
    kinematic: bool = False


@dataclass(frozen=True)
class SceneField:
    definition: Mapping[str, object]
    """With the keys of a world file's field, and the pose that it has at the scene's tick."""
    asset: str
    """Of a tube, ribbon or track: the id of the rest of its definition."""


@dataclass(frozen=True)
class SceneTile:
    """A rectangle of edited samples."""

    first_column: int
    first_row: int
    columns: int
    rows: int
    asset: str
    """The id of its float32 heights. It is gone once the tile changes again."""


@dataclass(frozen=True)
class Scene:
    version: int
    tick: int
    fields: Mapping[int, SceneField]
    tiles: tuple[SceneTile, ...] = ()
    all_tiles: bool = True
    """The tiles are all that differ from the terrain's asset, and not only the latest."""


def read_look(look: scene_pb2.Look) -> Look:
    return Look(
        read_form(look.shape),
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
