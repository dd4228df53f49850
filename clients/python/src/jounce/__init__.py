"""Client for Jounce, a headless GPU physics server. `jounce.aio` offers the same for asyncio."""

from jounce import aio
from jounce._blocking import Body, Client, World, connect
from jounce._errors import Disconnected, Error, ErrorCode
from jounce._heightmap import Heightmap
from jounce._mirror import Bodies, Removal, Snapshot
from jounce._shape import Shape
from jounce._values import (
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
    "Client",
    "Disconnected",
    "Error",
    "ErrorCode",
    "Heightmap",
    "PropState",
    "Quat",
    "Removal",
    "ServerInfo",
    "ServerStatus",
    "Shape",
    "Snapshot",
    "State",
    "TerrainInfo",
    "Vec3",
    "VehicleState",
    "WheelState",
    "World",
    "WorldInfo",
    "aio",
    "connect",
]
