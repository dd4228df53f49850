"""Terrains, meshes and tracks, as they are fetched from a server."""

import hashlib
import struct
import zlib
from typing import Any

import numpy as np
import numpy.typing as npt
from google.protobuf.json_format import MessageToDict

from jounce._errors import protocol_error
from jounce._types.heightmap import Heightmap
from jounce.v1 import field_pb2, scene_pb2

CHUNK_BYTES = 8192
_TERRAIN_HEADER = struct.Struct("<3Id256f")
_MESH_HEADER = struct.Struct("<4I3d")


def unpack_chunk(data: bytes) -> bytes:
    """Inflates a chunk, and interleaves its four byte planes again."""
    try:
        planes = zlib.decompressobj().decompress(data, CHUNK_BYTES)
    except zlib.error as problem:
        raise protocol_error(problem) from None
    plain, at = bytearray(len(planes)), 0
    for plane in range(4):
        count = len(range(plane, len(planes), 4))
        plain[plane::4] = planes[at : at + count]
        at += count
    return bytes(plain)


class Asset:
    """A terrain, mesh or track that `World.fetch` downloads.

    If a fetch is interrupted, pass the same Asset to `World.fetch` again to resume it.
    """

    def __init__(self, asset_id: str) -> None:
        self.id = asset_id
        self.content = bytearray()
        self.size: int | None = None

    @property
    def whole(self) -> bool:
        """Whether all of the content has arrived."""
        return len(self.content) == self.size

    def _next_chunk(self) -> int:
        return -(-len(self.content) // CHUNK_BYTES)

    def _chunk_count(self) -> int:
        return -(-(self.size or 0) // CHUNK_BYTES)

    def _add(self, chunk: scene_pb2.AssetChunk) -> None:
        # Another fetch of the same asset on this connection may be ahead of this one, or behind.
        if chunk.index != self._next_chunk() or self.size is None:
            return
        plain = unpack_chunk(chunk.data)
        if len(plain) != min(CHUNK_BYTES, self.size - len(self.content)):
            raise protocol_error("a chunk of an asset has the wrong size")
        self.content += plain
        if self.whole and hashlib.sha256(self.content).hexdigest() != self.id:
            self.content.clear()
            raise protocol_error("an asset does not match its hash")

    def heightmap(self) -> Heightmap:
        """Decodes the content as a terrain."""
        columns, rows, has_materials, cell_size, *frictions = _TERRAIN_HEADER.unpack_from(
            self.content
        )
        heights = np.frombuffer(self.content, "<f4", rows * columns, _TERRAIN_HEADER.size)
        if not has_materials:
            return Heightmap(heights.reshape(rows, columns), cell_size, frictions[0])
        materials = np.frombuffer(self.content, "u1", offset=_TERRAIN_HEADER.size + heights.nbytes)
        return Heightmap(
            heights.reshape(rows, columns),
            cell_size,
            material_map=materials.reshape(rows, columns),
            materials=dict(enumerate(frictions)),
        )

    def mesh(self) -> tuple[npt.NDArray[np.float64], npt.NDArray[np.uint32]]:
        """Decodes the content as a mesh, and returns its vertices and triangles."""
        vertex_count, _, _, _, *offset = _MESH_HEADER.unpack_from(self.content)
        vertices = np.frombuffer(self.content, "<f4", 3 * vertex_count, _MESH_HEADER.size)
        triangles = np.frombuffer(self.content, "<u4", offset=_MESH_HEADER.size + vertices.nbytes)
        return vertices.reshape(-1, 3) + np.array(offset), triangles.reshape(-1, 3)

    def track(self) -> dict[str, Any]:
        """Decodes the content as the `tube`, `ribbon` or `track` of a field's definition."""
        field = field_pb2.Field.FromString(bytes(self.content))
        return MessageToDict(field, preserving_proto_field_name=True)
