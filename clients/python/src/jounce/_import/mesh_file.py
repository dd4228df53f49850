"""Reads the triangles of a mesh file. Everything here needs the `mesh` extra.

The libraries get OBJ, STL and PLY in the plainest form of their format, since they would skip or
misread some of what people and exporters write.
"""

from __future__ import annotations

import io
import re
import sys
import warnings
from pathlib import Path

import numpy as np
import trimesh

from jounce._import.gltf_scene import read_gltf
from jounce._import.polygons import Array, triangulate, unfold
from jounce._import.text import decode_text

_STL_HEADER_BYTES, _STL_FACET_BYTES, _STL_START_BYTES = 84, 50, 1024
_PLY_MAX_HEADER_BYTES = 1 << 16
_CUT_SHORT = "it is empty or cut short"


def read_mesh_file(path: Path) -> tuple[Array, Array]:
    """Returns vertices and triangles, with the transforms of a glTF file's nodes applied."""
    try:
        reader = _READERS.get(path.suffix.lower())
        if reader is None:
            raise ValueError("its name must end in .obj, .stl, .ply, .gltf or .glb")
        with warnings.catch_warnings():
            # The libraries warn about materials, lines and points.
            warnings.simplefilter("ignore")
            vertices, triangles = reader(path)
    # Each library raises its own kind of exception.
    except Exception as problem:
        raise ValueError(f"{path}: cannot read it as a mesh: {problem}") from None
    if len(triangles) == 0:
        raise ValueError(f"{path}: it has no faces")
    return vertices, triangles


def _read_polygons(content: bytes, suffix: str) -> tuple[Array, Array]:
    # polyxios needs Python 3.11.
    if sys.version_info < (3, 11):
        vertices, triangles = _read_triangles(content, suffix)
        return vertices, unfold(vertices, triangles) if len(triangles) else triangles

    import polyxios

    try:
        mesh = polyxios.read(io.BytesIO(content), fmt=f".{suffix}")
    except polyxios.exceptions.CodecError as problem:
        raise ValueError(re.sub(r"^\.\w+: ('.*?' )?", "", str(problem))) from None
    return mesh.vertices, triangulate(mesh.vertices, mesh.connectivity, mesh.offsets)


def _read_triangles(content: bytes, suffix: str) -> tuple[Array, Array]:
    scene = trimesh.load_scene(io.BytesIO(content), suffix, process=False, skip_materials=True)
    mesh = scene.to_mesh()
    return np.asarray(mesh.vertices), np.asarray(mesh.faces)


def _reject_matching_line(text: str, pattern: str, cause: str) -> None:
    if found := re.search(pattern, text, re.MULTILINE):
        number = text.count("\n", 0, found.start()) + 1
        raise ValueError(f"line {number}: {cause}")


def _normalize_lines(text: str) -> str:
    """Leaves one space between words, and none around them. Lines keep their numbers."""
    text = re.sub(r"[\t\v\f\x1a\ufeff]", " ", text)
    text = re.sub(r" ?\n ?", "\n", re.sub(r"  +", " ", text)).strip(" ")
    # A keyword next to a no-break space would be skipped as an unknown statement.
    _reject_matching_line(
        text, r"^[^ \n]*\xa0", "it has a no-break space (U+00A0); use a plain one"
    )
    return text + "\n"


def _check_vertices(text: str, keyword: str) -> None:
    number = r" [-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
    pattern = rf"^{keyword}(?=[ \n])(?!(?:{number}){{3}}[ \n])"
    _reject_matching_line(text, pattern, "a vertex needs three numbers, such as 1.5")


def _read_obj(path: Path) -> tuple[Array, Array]:
    text = re.sub(r"#.*", "", decode_text(path.read_bytes())).lower()
    if "\\\n" in text:
        text = re.sub(
            r"(?m)^(?:.*\\\n)+.*",
            lambda lines: lines[0].replace("\\\n", " ") + "\n" * lines[0].count("\n"),
            text,
        )
    text = _normalize_lines(text)
    _check_vertices(text, "v")
    # Only the positions of vertices and of faces' corners matter.
    text = re.sub(r"(?m)^(?![vf] ).+", "", text)
    return _read_polygons(re.sub(r"/\S*", "", text).encode(), "obj")


def _read_stl(path: Path) -> tuple[Array, Array]:
    content = path.read_bytes()
    facets = int.from_bytes(content[_STL_HEADER_BYTES - 4 : _STL_HEADER_BYTES], "little")
    binary_size = _STL_HEADER_BYTES + facets * _STL_FACET_BYTES
    # A binary file may start with "solid" too.
    start = decode_text(content[:_STL_START_BYTES]).lower()
    if len(content) == binary_size or not re.search(r"solid[\s\S]*facet|endsolid", start):
        if len(content) < binary_size:
            raise ValueError(_CUT_SHORT)
        return _read_triangles(content[:binary_size], "stl")

    text = _normalize_lines(decode_text(content).lower())
    _check_vertices(text, "vertex")
    if text.rfind("\nendsolid") <= text.rfind("\nvertex "):
        raise ValueError(_CUT_SHORT)
    corners = re.findall(r"(?m)^vertex \S+ \S+ \S+", text)
    if len(corners) != 3 * text.count("\nendfacet"):
        raise ValueError("a facet needs three vertices")
    return _read_triangles("\n".join(["solid", *corners, "endsolid"]).encode(), "stl")


def _read_ply(path: Path) -> tuple[Array, Array]:
    content = path.read_bytes()
    head, ending, _ = decode_text(content[:_PLY_MAX_HEADER_BYTES]).partition("end_header")
    if not ending:
        raise ValueError("it has no PLY header that ends in end_header")
    statements = re.findall(r"(?m)^(?:format|element|property) .*\n", _normalize_lines(head))
    header = "".join(["ply\n", *statements, "end_header\n"])
    if "\nformat ascii" in header:
        text = _normalize_lines(decode_text(content).partition("end_header")[2])
        return _read_polygons((header + re.sub(r"\n\n+", "\n", text).lstrip()).encode(), "ply")
    # The header's last line is taken to end like its first, since the first byte of the binary data
    # may look like a line end.
    line_end = rb"\r?[\r\n]" if re.match(rb".*?ply[ \t]*\r\n", content) else rb"[\r\n]"
    data = re.split(rb"end_header[ \t]*" + line_end, content, maxsplit=1)[-1]
    return _read_polygons(header.encode() + data, "ply")


_READERS = {
    ".obj": _read_obj,
    ".stl": _read_stl,
    ".ply": _read_ply,
    ".gltf": read_gltf,
    ".glb": read_gltf,
}
