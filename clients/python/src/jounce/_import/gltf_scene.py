"""Flattens the default scene of a glTF or GLB file into triangles.

trimesh is not used for this. It ignores normalized and sparse accessors, instancing, skins and
meshopt compression.
"""

from __future__ import annotations

from pathlib import Path

import DracoPy
import numpy as np

from jounce._import.gltf_document import (
    DRACO,
    INSTANCING,
    MAX_TRIANGLES,
    MAX_VERTICES,
    GltfDocument,
    Json,
    extension_of,
)
from jounce._import.polygons import Array

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
# The parts of a transform, with their values when absent.
_TRS_DEFAULTS = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def read_gltf(path: Path) -> tuple[Array, Array]:
    document = GltfDocument(path)
    world_matrices, in_scene = _world_transforms(document)
    vertices, triangles = [np.empty((0, 3))], [np.empty((0, 3), np.int64)]
    vertex_count = triangle_count = 0
    for index in sorted(in_scene):
        node = document.entry("nodes", index)
        mesh = document.entry("meshes", node["mesh"]) if "mesh" in node else {}
        for json in mesh.get("primitives", []):
            if json.get("mode", _TRIANGLES) < _TRIANGLES or "POSITION" not in json["attributes"]:
                continue
            primitive = _Primitive(document, json)
            points = primitive.morphed(node.get("weights", mesh.get("weights")) or [])
            faces = primitive.triangles(len(points))
            if "skin" in node and "JOINTS_0" in json["attributes"]:
                joints = _joint_transforms(document, node["skin"], world_matrices)
                points, transforms = primitive.skinned(points, joints), np.eye(4)[None]
                mirrored = np.linalg.det(joints[:1]) < 0
            else:
                transforms = world_matrices[index] @ _instance_transforms(document, node)
                mirrored = np.linalg.det(transforms) < 0
            first_vertices = vertex_count + len(points) * np.arange(len(transforms))
            vertex_count += len(points) * len(transforms)
            triangle_count += len(faces) * len(transforms)
            if vertex_count > MAX_VERTICES or triangle_count > MAX_TRIANGLES:
                raise ValueError(
                    f"its scene is over the limit of {MAX_TRIANGLES} triangles"
                    f" or {MAX_VERTICES} vertices"
                )
            transformed = (
                points @ transforms[:, :3, :3].transpose(0, 2, 1) + transforms[:, None, :3, 3]
            )
            turned = np.where(mirrored[:, None, None], faces[:, [0, 2, 1]], faces)
            vertices.append(transformed.reshape(-1, 3))
            triangles.append((turned + first_vertices[:, None, None]).reshape(-1, 3))
    return np.concatenate(vertices), np.concatenate(triangles)


def _compose(parts: list[Array]) -> Array:
    """Returns a matrix per row of translations, rotations and scales. A single row is broadcast."""
    translation, rotation, scale = parts
    if len({len(part) for part in parts} - {1}) > 1:
        raise ValueError("a node's instances differ in length")
    # Quantization leaves a quaternion's length a little off.
    rotation = rotation / np.maximum(np.linalg.norm(rotation, axis=1, keepdims=True), 1e-300)
    cross = np.cross(np.eye(3), rotation[:, None, :3])
    basis = np.eye(3) + 2 * rotation[:, 3, None, None] * cross + 2 * cross @ cross
    matrices = np.tile(np.eye(4), (max(map(len, parts)), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = basis * scale[:, None], translation
    return matrices


def _local_transform(node: Json) -> Array:
    def numbers(key: str, default: tuple[int, ...]) -> Array:
        found = np.array([node.get(key, default)], np.float64)
        if found.shape != (1, len(default)) or not np.isfinite(found).all():
            raise ValueError(f"a node's {key} needs {len(default)} numbers")
        return found

    if "matrix" in node:
        return numbers("matrix", (0,) * 16).reshape(4, 4).T
    return _compose([numbers(key, default) for key, default in _TRS_DEFAULTS.items()]).reshape(4, 4)


def _instance_transforms(document: GltfDocument, node: Json) -> Array:
    """A node without instancing has one instance."""
    attributes = extension_of(node, INSTANCING).get("attributes", {})
    return _compose(
        [
            document.accessor(attributes[key.upper()], len(default))
            if key.upper() in attributes
            else np.array([default], np.float64)
            for key, default in _TRS_DEFAULTS.items()
        ]
    )


def _world_transforms(document: GltfDocument) -> tuple[list[Array], set[int]]:
    """Returns each node's world transform, and the nodes of the default scene.

    In a file with no scenes, all nodes count as part of it.
    """
    nodes = document.json.get("nodes", [])
    children = [child for node in nodes for child in node.get("children", [])]
    queue = list(set(range(len(nodes))) - set(children))
    if len(queue) + len(children) != len(nodes):
        raise ValueError("its nodes do not form trees")
    in_scene = set(queue)
    if document.json.get("scenes"):
        in_scene = set(document.entry("scenes", document.json.get("scene", 0)).get("nodes", []))
    world_matrices = [_local_transform(node) for node in nodes]
    for parent in queue:
        for child in nodes[parent].get("children", []):
            world_matrices[child] = world_matrices[parent] @ world_matrices[child]
            queue.append(child)
            if parent in in_scene:
                in_scene.add(child)
    if len(queue) != len(nodes):
        raise ValueError("its nodes do not form trees")
    return world_matrices, in_scene


def _joint_transforms(document: GltfDocument, index: int, world_matrices: list[Array]) -> Array:
    skin = document.entry("skins", index)
    joints = np.array([world_matrices[joint] for joint in skin["joints"]])
    if "inverseBindMatrices" in skin:
        binds = document.accessor(skin["inverseBindMatrices"], 16)[: len(joints)]
        joints = joints @ binds.reshape(-1, 4, 4).transpose(0, 2, 1)
    return joints


class _Primitive:
    def __init__(self, document: GltfDocument, json: Json) -> None:
        self._document, self._json = document, json
        self._draco = None
        self._decoded: dict[str, Array] = {}
        if draco := extension_of(json, DRACO):
            packed = bytes(document.view(draco["bufferView"]))
            try:
                self._draco = DracoPy.decode(packed)
            # DracoPy raises several kinds of exception, with no common base.
            except Exception:
                raise ValueError(f"its {DRACO} data do not decode") from None
            by_id = {each["unique_id"]: each["data"] for each in self._draco.attributes}
            self._decoded = {name: by_id[key] for name, key in draco["attributes"].items()}

    def _attribute(self, name: str, width: int) -> Array:
        index = self._json["attributes"][name]
        return self._document.accessor(index, width, self._decoded.get(name))

    def morphed(self, weights: list[float]) -> Array:
        points = self._attribute("POSITION", 3)
        for weight, target in zip(weights, self._json.get("targets", []), strict=False):
            if weight != 0 and "POSITION" in target:
                points += weight * self._document.accessor(target["POSITION"], 3)
        return points

    def skinned(self, points: Array, transforms: Array) -> Array:
        sums, totals = np.zeros_like(points), np.zeros((len(points), 1))
        sets = [name[7:] for name in self._json["attributes"] if name.startswith("JOINTS_")]
        for number in sets:
            weights = self._attribute(f"WEIGHTS_{number}", 4)
            joints = np.where(weights != 0, self._attribute(f"JOINTS_{number}", 4), 0).astype(int)
            if np.any(joints >= len(transforms)):
                raise ValueError("a vertex names a joint that is not there")
            for joint, weight in zip(joints.T, weights.T[:, :, None], strict=True):
                turned = np.einsum("nij,nj->ni", transforms[joint, :3, :3], points)
                sums += weight * (turned + transforms[joint, :3, 3])
                totals += weight
        return np.asarray(np.divide(sums, totals, out=points, where=totals > 0))

    def triangles(self, vertex_count: int) -> Array:
        if self._draco is not None:
            return np.asarray(self._draco.faces, np.int64).reshape(-1, 3)
        indices: Array = np.arange(vertex_count)
        if "indices" in self._json:
            indices = self._document.accessor(self._json["indices"], 1)[:, 0].astype(np.int64)
        mode = self._json.get("mode", _TRIANGLES)
        first = np.arange(0, len(indices) - 2, 3 if mode == _TRIANGLES else 1)
        swap = first % 2 * (mode == _STRIP)
        faces = indices[np.transpose([first * (mode != _FAN), first + 1 + swap, first + 2 - swap])]
        if np.any((faces < 0) | (faces >= vertex_count)):
            raise ValueError("a face names a vertex that is not there")
        return np.asarray(faces)
