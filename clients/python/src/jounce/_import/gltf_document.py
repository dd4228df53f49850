"""A glTF 2.0 file: its JSON, and the numbers of its accessors however they are stored."""

from __future__ import annotations

import base64
import json
import re
import struct
import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from jounce._import.polygons import Array
from jounce._import.text import decode_text

Json = dict[str, Any]

MAX_TRIANGLES = 4_000_000
MAX_VERTICES = 3 * MAX_TRIANGLES
_MAX_VIEW_BYTES = 1 << 30

DRACO, INSTANCING = "KHR_draco_mesh_compression", "EXT_mesh_gpu_instancing"
_MESHOPT = "EXT_meshopt_compression"
_SUPPORTED = {"KHR_mesh_quantization", DRACO, INSTANCING} | (
    # The meshopt decoder needs Python 3.11.
    {_MESHOPT} if sys.version_info >= (3, 11) else set()
)
# These kinds of extension move no vertex of the scene at rest, so they can be ignored.
_IGNORABLE = re.compile(r"[^_]*_(materials_|texture_|lights_|techniques_|xmp|animation_)")

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def extension_of(owner: Json, name: str) -> Json:
    """Returns the object of one of `owner`'s extensions, or an empty one."""
    found: Json = owner.get("extensions", {}).get(name, {})
    return found


def _split_glb(content: bytes) -> list[bytes]:
    """Returns the JSON chunk, followed by the binary chunk if there is one."""
    chunks: list[bytes] = []
    at = 12
    while len(chunks) < 2 and at + 8 <= len(content):
        (size,) = struct.unpack_from("<I", content, at)
        at += 8 + size
        chunks.append(content[at - size : at])
    if not chunks or at > len(content):
        raise ValueError("it is empty or cut short")
    return chunks


def _parse_real(text: str) -> float:
    """Returns an int for a whole number, since an index may be written as 1.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


class GltfDocument:
    """Opens a file. Refuses one that requires an extension that is unsupported and matters."""

    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        is_glb = content.startswith(b"glTF")
        if is_glb and content[4:5] == b"\1":
            raise ValueError("it is not glTF 2")
        text, *binary = _split_glb(content) if is_glb else [content]
        self.json: Json = json.loads(decode_text(text), parse_float=_parse_real)
        if not str(self.json.get("asset", {}).get("version")).startswith("2."):
            raise ValueError("it is not glTF 2")
        for name in self.json.get("extensionsRequired", []):
            if name not in _SUPPORTED and not _IGNORABLE.match(name):
                needs = "needs Python 3.11" if name == _MESHOPT else "is not supported"
                raise ValueError(f"it requires the extension {name}, which {needs}")
        self._folder = path.absolute().parent
        self._binary = b"".join(binary)
        self._buffers: dict[int, bytes] = {}
        self._views: dict[int, memoryview] = {}

    def entry(self, kind: str, index: int) -> Json:
        """Returns an entry of a top-level list such as "meshes"."""
        entries: list[Json] = self.json.get(kind, [])
        if index not in range(len(entries)):
            raise ValueError(f"it names an entry of `{kind}` that is not there")
        return entries[index]

    def view(self, index: int) -> memoryview:
        if index not in self._views:
            view = self.entry("bufferViews", index)
            packed = extension_of(view, _MESHOPT) if _MESHOPT in _SUPPORTED else {}
            self._views[index] = self._decompress(packed) if packed else self._range(view)
        return self._views[index]

    def accessor(self, index: int, width: int, decoded: Array | None = None) -> Array:
        """Returns rows of `width` doubles. For a Draco accessor, `decoded` has the raw values."""
        accessor = self.entry("accessors", index)
        if accessor["type"] != _TYPES[width]:
            raise ValueError(f"an accessor is not of the type {_TYPES[width]}")
        component = np.dtype(_COMPONENTS[accessor["componentType"]])
        stored = self._stored(accessor, component, width) if decoded is None else decoded
        values = stored.astype(np.float64).reshape(-1, width)
        if accessor.get("normalized") and component.kind != "f":
            return np.maximum(values / np.iinfo(component).max, -1)
        return values

    def _stored(self, accessor: Json, component: np.dtype[Any], width: int) -> Array:
        count = accessor["count"]
        if count > MAX_VERTICES:
            raise ValueError(f"an accessor's {count} elements are over the limit of {MAX_VERTICES}")
        values = np.zeros((count, width), component)
        if "bufferView" in accessor:
            values[:] = self._elements(accessor, component, count, width)
        if sparse := accessor.get("sparse"):
            index_component = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            indices = self._elements(sparse["indices"], index_component, sparse["count"], 1)
            if np.any(indices >= count):
                raise ValueError("a sparse index is past its accessor's end")
            values[indices[:, 0]] = self._elements(sparse["values"], component, len(indices), width)
        return values

    def _elements(self, source: Json, component: np.dtype[Any], count: int, width: int) -> Array:
        """`source` has a buffer view and an offset. It is an accessor, or part of one."""
        view, size = self.view(source["bufferView"]), width * component.itemsize
        stride = self.entry("bufferViews", source["bufferView"]).get("byteStride") or size
        offset = source.get("byteOffset", 0)
        if min(offset, stride) < 0 or offset + (count - 1) * stride + size > len(view):
            raise ValueError("an accessor reaches past its buffer view")
        return np.ndarray((count, width), component, view, offset, (stride, component.itemsize))

    def _range(self, owner: Json) -> memoryview:
        """`owner` is a buffer view, or its meshopt extension."""
        index, offset = owner["buffer"], owner.get("byteOffset", 0)
        if index not in self._buffers:
            uri = self.entry("buffers", index).get("uri")
            self._buffers[index] = self._load(uri) if uri else self._binary if index == 0 else b""
        found = memoryview(self._buffers[index])[offset : offset + owner["byteLength"]]
        if len(found) != owner["byteLength"]:
            raise ValueError("a buffer is empty or cut short")
        return found

    def _load(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(";base64,")[2])
        # Otherwise an untrusted file could make the client upload any other file of the user's.
        name = Path(unquote(uri))
        if name.anchor or ".." in name.parts:
            raise ValueError(f"its buffer {uri} is outside its own folder")
        return (self._folder / name).read_bytes()

    def _decompress(self, packed: Json) -> memoryview:
        import meshopt

        source, count, stride = bytes(self._range(packed)), packed["count"], packed["byteStride"]
        try:
            if count * stride > _MAX_VIEW_BYTES:
                raise ValueError("too large")
            mode, kind = packed["mode"], packed.get("filter", "NONE")
            return memoryview(
                meshopt.decode_gltf_buffer(source, count, stride, mode, kind).tobytes()
            )
        except (ValueError, RuntimeError):
            raise ValueError(f"its {_MESHOPT} data do not decode") from None
