"""Client for Jounce, a headless GPU physics server. `jounce.aio` offers the same for asyncio."""

from jounce import aio
from jounce._blocking import Body, Client, World, connect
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
from jounce._mirror import Bodies, Removal, Snapshot
from jounce._shape import Shape
from jounce._values import (
    HoverState,
    PropState,
    Quat,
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
    "Bodies",
    "Body",
    "Box",
    "Client",
    "Cylinder",
    "Disconnected",
    "Error",
    "ErrorCode",
    "Field",
    "FieldSamples",
    "Floor",
    "FunctionField",
    "Heightmap",
    "HoverState",
    "Panel",
    "PropState",
    "Quat",
    "Removal",
    "Ribbon",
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
    "WheelState",
    "World",
    "WorldInfo",
    "aio",
    "connect",
]
