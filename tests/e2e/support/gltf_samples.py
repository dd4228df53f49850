"""glTF files of every kind of storage and scene, each with the surface that it holds."""

import base64
import json
import struct
from collections.abc import Iterator
from typing import Any

import DracoPy
import meshopt
import numpy as np

from polygon_samples import BOX, TRIANGLES, VERTICES, Array, Sample
from scenes import rotation_about, rotation_matrix

Json = dict[str, Any]
COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
DRACO, MESHOPT = "KHR_draco_mesh_compression", "EXT_meshopt_compression"
INSTANCING = "EXT_mesh_gpu_instancing"
STORAGES = ("floats", "strided", "normalized", "bytes", "sparse", "meshopt", "draco", "unindexed")


class Builder:
    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0"}}
        self.binary = b""

    def add(self, kind: str, **entry: Any) -> int:
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def require(self, extension: str) -> None:
        names = sorted({*self.json.get("extensionsUsed", []), extension})
        self.json |= {"extensionsUsed": names, "extensionsRequired": names}

    def _range(self, content: bytes) -> Json:
        offset = len(self.binary)
        self.binary += content + bytes(-len(content) % 4)
        return {"buffer": 0, "byteOffset": offset, "byteLength": len(content)}

    def view(self, content: bytes, **more: Any) -> int:
        return self.add("bufferViews", **self._range(content), **more)

    def describe(self, rows: Array, **more: Any) -> int:
        kinds = {"componentType": COMPONENTS[rows.dtype.str[1:]], "type": TYPES[rows.shape[1]]}
        return self.add("accessors", count=len(rows), **kinds, **more)

    def accessor(self, values: Any, dtype: str = "f4", pad: int = 0, **more: Any) -> int:
        """`pad` components come before each row, in a strided view."""
        rows = np.asarray(values).astype(dtype).reshape(len(values), -1)
        wide = np.pad(rows, ((0, 0), (pad, 0)), constant_values=99)
        view = self.view(wide.tobytes(), **({"byteStride": wide[0].nbytes} if pad else {}))
        return self.describe(rows, bufferView=view, byteOffset=pad * rows.itemsize, **more)

    def packed(self, stored: Array, like: Array, mode: Any, kind: str = "NONE", **more: Any) -> int:
        self.require(MESHOPT)
        sizes = {"count": len(stored), "byteStride": stored[:1].nbytes}
        source = self._range(meshopt.encode_gltf_buffer(stored, mode))
        packing = {MESHOPT: source | sizes | {"mode": mode, "filter": kind}}
        view = self.add("bufferViews", buffer=1, byteLength=stored.nbytes, extensions=packing)
        return self.describe(like, bufferView=view, **more)

    def primitive(self, storage: str = "floats", vertices: Array = VERTICES) -> Json:
        """A box's triangles. The quantized kinds need the vertices of `stored_vertices`."""
        floats, indices = vertices.astype("f4"), TRIANGLES.reshape(-1, 1).astype("u2")
        if storage == "unindexed":
            return {"attributes": {"POSITION": self.accessor(floats[TRIANGLES.ravel()])}}
        if storage == "draco":
            self.require(DRACO)
            view = self.view(DracoPy.encode(floats, TRIANGLES, quantization_bits=22))
            return {
                "attributes": {"POSITION": self.describe(floats)},
                "indices": self.describe(indices),
                "extensions": {DRACO: {"bufferView": view, "attributes": {"POSITION": 0}}},
            }
        if storage == "meshopt":
            stored = meshopt.encode_filter_exp(floats, 23)
            return {
                "attributes": {
                    "POSITION": self.packed(stored, floats, "ATTRIBUTES", "EXPONENTIAL")
                },
                "indices": self.packed(indices.ravel(), indices, "TRIANGLES"),
            }
        if storage == "sparse":
            sparse = {
                "count": 2,
                "indices": {"bufferView": self.view(bytes([2, 5])), "componentType": 5121},
                "values": {"bufferView": self.view(floats[[2, 5]].tobytes())},
            }
            floats[[2, 5]] = 9
            position = self.accessor(floats, pad=2, sparse=sparse)
        elif storage in ("normalized", "bytes"):
            self.require("KHR_mesh_quantization")
            scale, dtype = (32767, "i2") if storage == "normalized" else (1, "i1")
            position = self.accessor(np.round(vertices * scale), dtype, 1, normalized=scale > 1)
        else:
            position = self.accessor(floats, pad=3 * (storage == "strided"))
        return {"attributes": {"POSITION": position}, "indices": self.accessor(indices, "u2")}

    def show(self, *primitives: Json, **node: Any) -> "Builder":
        mesh = self.add("meshes", primitives=list(primitives))
        self.add("scenes", nodes=[self.add("nodes", mesh=mesh, **node)])
        return self

    def text(self, **buffer: Any) -> str:
        buffers: list[Json] = [{"byteLength": len(self.binary), **buffer}]
        if MESHOPT in self.json.get("extensionsUsed", []):
            buffers.append({"byteLength": 1 << 16, "extensions": {MESHOPT: {"fallback": True}}})
        return json.dumps(self.json | {"buffers": buffers}, indent=1, ensure_ascii=False)

    def gltf(self, encoding: str = "utf-8") -> bytes:
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return self.text(uri=uri).encode(encoding)

    def glb(self) -> bytes:
        text = self.text().encode()
        chunks = ((text + b" " * (-len(text) % 4), b"JSON"), (self.binary, b"BIN\0"))
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for data, kind in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def stored_vertices(storage: str) -> Array:
    return np.asarray(VERTICES * {"normalized": 0.25, "bytes": 2}.get(storage, 1))


def box(storage: str = "floats", **node: Any) -> Builder:
    builder = Builder()
    return builder.show(builder.primitive(storage, stored_vertices(storage)), **node)


def transform_of(node: Json) -> Array:
    result = np.eye(4)
    result[:3, :3] = rotation_matrix(node.get("rotation", (0, 0, 0, 1))) * node.get("scale", 1)
    result[:3, 3] = node.get("translation", 0)
    return result


def moved(corners: Array, transform: Array) -> Array:
    """A mirrored surface still faces outwards."""
    result = corners @ transform[:3, :3].T + transform[:3, 3]
    return np.asarray(result[:, ::-1] if np.linalg.det(transform) < 0 else result)


def _posed() -> Iterator[Sample]:
    morphed = box()
    lift = np.outer(VERTICES[:, 1] > 0, (0, 2, 0))
    mesh = morphed.json["meshes"][0]
    mesh["primitives"][0]["targets"] = [{"POSITION": morphed.accessor(d)} for d in (lift, VERTICES)]
    mesh["weights"] = [0.5, 0]
    yield Sample("morphed.glb", morphed.glb(), (VERTICES + lift / 2)[TRIANGLES])
    morphed.json["nodes"][0]["weights"] = [0, 1]
    yield Sample("morphed_by_node.glb", morphed.glb(), 2 * BOX)

    # A skin overrides its node's transform. gltfpack keeps the scale of quantized vertices in it.
    skinned = box("bytes", skin=0, translation=[50, 0, 0])
    joints = [skinned.add("nodes", translation=[0, y, 0]) for y in (1, 6)]
    skinned.json["scenes"][0]["nodes"] += joints
    binds = skinned.accessor([transform_of({"scale": 0.5, "translation": (1, 0, 0)}).T] * 2)
    skinned.add("skins", joints=joints, inverseBindMatrices=binds)
    skinned.json["meshes"][0]["primitives"][0]["attributes"] |= {
        "JOINTS_0": skinned.accessor([(0, 1, 0, 0)] * 8, "u1"),
        "WEIGHTS_0": skinned.accessor([(204, 51, 0, 0)] * 8, "u1", normalized=True),
    }
    yield Sample("skinned.glb", skinned.glb(), BOX + np.array((1, 0.8 * 1 + 0.2 * 6, 0)))


def forms() -> Iterator[Sample]:
    for storage in STORAGES:
        yield Sample(f"{storage}.glb", box(storage).glb(), stored_vertices(storage)[TRIANGLES])
    for encoding in ("utf-8-sig", "utf-16", "latin-1"):
        yield Sample(f"{encoding}.gltf", box(name="Café").gltf(encoding), BOX)
    beside = {"la boîte.bin": box().binary}
    for number, uri in enumerate(("la%20bo%C3%AEte.bin", "./la boîte.bin")):
        yield Sample(f"beside{number}.GLTF", box().text(uri=uri).encode(), BOX, companions=beside)
    yield Sample("real_index.gltf", box().gltf().replace(b'"mesh": 0', b'"mesh": 0.0'), BOX)
    slight = {
        "rotation": rotation_about((0, 0, 1), 0.2),
        "translation": (0.004, 0, 0),
        "scale": [1.003] * 3,
    }
    yield Sample("slight.glb", box(**slight).glb(), moved(BOX, transform_of(slight)))

    dressed = box()
    for name in (
        "KHR_materials_unlit",
        "KHR_texture_basisu",
        "EXT_texture_webp",
        "KHR_lights_punctual",
    ):
        dressed.require(name)
    dressed.json["extensionsUsed"] = [*dressed.json["extensionsUsed"], "ACME_optional"]
    dressed.add("images", name="as gltfpack leaves one that it cannot find")
    image = dressed.add("images", uri="absent.ktx2")
    texture = dressed.add("textures", extensions={"KHR_texture_basisu": {"source": image}})
    material = dressed.add("materials", emissiveTexture={"index": texture})
    dressed.json["meshes"][0]["primitives"][0]["material"] = material
    yield Sample("dressed.glb", dressed.glb(), BOX)

    scenes = box(scale=[3, 3, 3])
    scenes.show(scenes.primitive(), scenes.primitive("floats", VERTICES + 9) | {"mode": 1})
    scenes.json["scene"] = 1
    yield Sample("second_scene.glb", scenes.glb(), BOX)
    del scenes.json["scenes"], scenes.json["scene"]
    yield Sample("no_scene.glb", scenes.glb(), np.vstack([BOX, 3 * BOX]))

    points = np.array([(0, 0, 1), (1, 0, 1), (0, 1, 2), (1, 1, 3), (-1, 2, 1)])
    for mode, faces in {
        5: [(0, 1, 2), (1, 3, 2), (2, 3, 4)],
        6: [(1, 2, 0), (2, 3, 0), (3, 4, 0)],
    }.items():
        builder = Builder()
        builder.show({"attributes": {"POSITION": builder.accessor(points)}, "mode": mode})
        yield Sample(f"mode{mode}.glb", builder.glb(), points[np.array(faces)])
    yield from _posed()


def _random_parts(random: np.random.Generator) -> Json:
    return {
        "translation": random.uniform(-2, 2, 3).tolist(),
        "rotation": rotation_about(
            random.normal(size=3), random.choice([0.3, 170]) * random.random()
        ),
        "scale": (random.uniform(0.7, 1.4, 3) * random.choice([-1, 1, 1], 3)).tolist(),
    }


def _instancing(builder: Builder, instances: list[Json], is_packed: bool) -> Json:
    builder.require(INSTANCING)
    parts = {key.upper(): np.array([each[key] for each in instances]) for key in instances[0]}
    rotations = np.round(32767 * parts["ROTATION"]).astype("i2")
    attributes = {key: builder.accessor(parts[key]) for key in ("TRANSLATION", "SCALE")}
    if is_packed:
        stored = meshopt.encode_filter_quat(parts["ROTATION"], 8, 16)
        rotation = builder.packed(stored, rotations, "ATTRIBUTES", "QUATERNION", normalized=True)
    else:
        rotation = builder.accessor(rotations, "i2", normalized=True)
    return {INSTANCING: {"attributes": attributes | {"ROTATION": rotation}}}


def seeded_scenes() -> Iterator[Sample]:
    """Trees of turned, stretched, mirrored and instanced nodes, which share meshes."""
    random = np.random.default_rng(16)
    for number in range(32):
        builder, storages = Builder(), random.choice(STORAGES, 2)
        for storage in storages:
            builder.add("meshes", primitives=[builder.primitive(storage, stored_vertices(storage))])
        worlds: list[Array] = []
        surfaces = []
        for index in range(5):
            node, mesh = _random_parts(random), int(random.integers(2))
            world = transform_of(node)
            if random.random() < 0.3:
                node = {"matrix": world.T.ravel().tolist()}
            if index > 0:
                parent = random.integers(index)
                builder.json["nodes"][parent].setdefault("children", []).append(index)
                world = worlds[parent] @ world
            instances = [_random_parts(random) for _ in range(random.choice([0, 0, 1, 3]))]
            if instances:
                node["extensions"] = _instancing(builder, instances, "meshopt" in storages)
            builder.add("nodes", mesh=mesh, **node)
            worlds.append(world)
            corners = stored_vertices(storages[mesh])[TRIANGLES]
            surfaces += [moved(corners, world @ transform_of(each)) for each in instances or [{}]]
        builder.add("scenes", nodes=[0])
        name, content = ("glb", builder.glb()) if number % 2 else ("gltf", builder.gltf())
        yield Sample(f"{number}.{name}", content, np.vstack(surfaces), tolerance=1e-3)


def bad_files() -> Iterator[Sample]:
    for name in ("KHR_meshopt_compression", "ACME_displaced_materials_x", "KHR_node_visibility"):
        builder = box()
        builder.require(name)
        yield Sample(f"{name}.glb", builder.glb(), f"requires the extension {name}")
    for storage, name in (("draco", DRACO), ("meshopt", MESHOPT)):
        builder = box(storage)
        builder.binary = bytes(len(builder.binary))
        yield Sample(f"bad_{storage}.glb", builder.glb(), f"its {name} data do not decode")
    changes = [
        ("accessors", {"count": 9}, "an accessor reaches past its buffer view"),
        ("accessors", {"count": 7}, "a face names a vertex that is not there"),
        ("accessors", {"count": 2**31}, "over the limit of 12000000"),
        ("accessors", {"type": "SCALAR"}, "an accessor is not of the type VEC3"),
        ("bufferViews", {"byteLength": 9999}, "a buffer is empty or cut short"),
        ("nodes", {"mesh": 1}, "an entry of `meshes` that is not there"),
        ("nodes", {"children": [0]}, "its nodes do not form trees"),
        ("nodes", {"scale": [2, 2]}, "a node's scale needs 3 numbers"),
        ("nodes", {"translation": [0, None, 0]}, "a node's translation needs 3 numbers"),
        ("scenes", {"nodes": []}, "no faces|no triangles"),
    ]
    for number, (kind, change, refusal) in enumerate(changes):
        builder = box()
        builder.json[kind][0] |= change
        yield Sample(f"changed{number}.glb", builder.glb(), refusal)
    crowd = box()
    zeros = crowd.describe(np.zeros((340_000, 3), "f4"))
    crowd.json["nodes"][0]["extensions"] = {INSTANCING: {"attributes": {"TRANSLATION": zeros}}}
    yield Sample("crowd.glb", crowd.glb(), "over the limit of 4000000 triangles")
    yield Sample("cut.glb", box().glb()[:-10], "cut short")
    yield Sample("alone.gltf", box().text(uri="gone.bin").encode(), "gone.bin")
    yield Sample("first.gltf", b'{"asset": {"version": "1.0"}}', "it is not glTF 2")
