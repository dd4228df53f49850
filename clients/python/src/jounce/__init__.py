"""Client for Jounce, a headless GPU physics server. `jounce.aio` offers the same for asyncio."""

from jounce import aio
from jounce._assets import Asset
from jounce._blocking import Body, Client, World, connect
from jounce._conditions import Conditions
from jounce._driver import Clock, Driver
from jounce._errors import Disconnected, Error, ErrorCode
from jounce._fields import (
    Box,
    Cylinder,
    Field,
    FieldSamples,
    Floor,
    FunctionField,
    Panel,
    Ribbon,
    Sphere,
    TerrainField,
    Track,
    Tube,
)
from jounce._heightmap import Heightmap
from jounce._interpolation import Interpolator
from jounce._scene import Look, Scene, SceneField, WheelLook
from jounce._shape import Shape
from jounce._snapshot import Bodies, OwnState, Removal, Snapshot, WheelPose
from jounce._token import mint_token, read_key
from jounce._values import (
    HoverState,
    Player,
    PropState,
    Quat,
    Seat,
    ServerInfo,
    ServerStatus,
    State,
    TerrainInfo,
    Vec3,
    VehicleState,
    WheelState,
    WorldInfo,
)

__all__ = [
    "Asset",
    "Bodies",
    "Body",
    "Box",
    "Client",
    "Clock",
    "Conditions",
    "Cylinder",
    "Disconnected",
    "Driver",
    "Error",
    "ErrorCode",
    "Field",
    "FieldSamples",
    "Floor",
    "FunctionField",
    "Heightmap",
    "HoverState",
    "Interpolator",
    "Look",
    "OwnState",
    "Panel",
    "Player",
    "PropState",
    "Quat",
    "Removal",
    "Ribbon",
    "Scene",
    "SceneField",
    "Seat",
    "ServerInfo",
    "ServerStatus",
    "Shape",
    "Snapshot",
    "Sphere",
    "State",
    "TerrainField",
    "TerrainInfo",
    "Track",
    "Tube",
    "Vec3",
    "VehicleState",
    "WheelLook",
    "WheelPose",
    "WheelState",
    "World",
    "WorldInfo",
    "aio",
    "connect",
    "mint_token",
    "read_key",
]
