"""OBJ, STL and PLY files as people and exporters write them, each with its surface."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import numpy.typing as npt

import solids
from scenes import random_rotations, rotation_matrix

Array = npt.NDArray[Any]
Faces = Sequence[Sequence[int]] | Array


@dataclass
class Sample:
    name: str
    content: bytes
    # The corners of its triangles, or words of its refusal, with | between alternatives.
    expected: Array | str
    tolerance: float = 1e-4
    companions: dict[str, bytes] = field(default_factory=dict)


VERTICES, TRIANGLES = solids.box((1, 2, 3), (1, 0.5, -2))
BOX = VERTICES[TRIANGLES]


def obj_text(vertices: Array = VERTICES, faces: Faces = TRIANGLES) -> str:
    lines = [f"v {x} {y} {z}\n" for x, y, z in vertices]
    return "".join(lines + [f"f {' '.join(str(i + 1) for i in face)}\n" for face in faces])


def stl_text(corners: Array = BOX, name: str = "box") -> str:
    facets = (
        "facet normal 0 0 0\nouter loop\n"
        + "".join(f"vertex {x} {y} {z}\n" for x, y, z in facet)
        + "endloop\nendfacet\n"
        for facet in corners
    )
    return f"solid {name}\n{''.join(facets)}endsolid {name}\n"


def stl_bytes(header: bytes = b"") -> bytes:
    facets = (struct.pack("<12x9f2x", *facet.ravel()) for facet in BOX)
    return struct.pack("<80sI", header, len(BOX)) + b"".join(facets)


def ply_header(form: str, vertices: int, faces: int, real: str = "float", more: str = "") -> str:
    axes = "".join(f"property {real} {axis}\n" for axis in "xyz")
    return (
        f"ply\nformat {form} 1.0\ncomment by hand\nelement vertex {vertices}\n{axes}"
        f"element face {faces}\nproperty list uchar int vertex_indices\n{more}end_header\n"
    )


def ply_text(vertices: Array = VERTICES, faces: Faces = TRIANGLES) -> str:
    rows = [*vertices, *([len(face), *face] for face in faces)]
    body = "".join(" ".join(map(str, row)) + "\n" for row in rows)
    return ply_header("ascii", len(vertices), len(faces)) + body


def ply_bytes(
    vertices: Array = VERTICES,
    faces: Faces = TRIANGLES,
    order: str = "<",
    real: str = "float",
    newline: str = "\n",
    has_flags: bool = False,
) -> bytes:
    form = f"binary_{'little' if order == '<' else 'big'}_endian"
    header = ply_header(form, len(vertices), len(faces), real, "property int flags\n" * has_flags)
    rows = [struct.pack(f"{order}3{real[0]}", *vertex) for vertex in vertices]
    rows += [struct.pack(f"{order}B{len(f)}i{4 * has_flags}x", len(f), *f) for f in faces]
    return header.replace("\n", newline).encode() + b"".join(rows)


def saved_text() -> Iterator[Sample]:
    name = "Café 上"  # in UTF-16 the last has a byte of 0x0A
    texts = {
        "obj": obj_text().replace("f ", f"o {name}\nusemtl {name}\nf ", 1) + f"# {name}\n",
        "stl": stl_text(name=name),
        "ply": ply_text().replace("by hand", name),
    }
    for suffix, text in texts.items():
        forms = {
            "mark": text.encode("utf-8-sig"),
            "crlf": text.replace("\n", "\r\n").encode(),
            "cr": text.replace("\n", "\r").encode(),
            "latin1": text.encode("latin-1", "replace"),
            "utf16": f"\ufeff{text}".replace("\n", "\r\n").encode("utf-16-le"),
            "utf16be": f"\ufeff{text}".encode("utf-16-be"),
            "indented": ("  " + text.replace("\n", " \n\t  ")).encode(),
            "tabs": text.replace(" ", "\t").encode(),
            "double_spaced": text.replace("\n", "\n\n").replace(" ", "  ").encode(),
            "unended": text.rstrip().encode(),
            "dos": f"{text}\x1a".encode(),
            "short_numbers": text.replace("0.5", ".5").replace("1.5", "15E-1").encode(),
        }
        for form, content in forms.items():
            yield Sample(f"{form}.{suffix}", content, BOX)


def obj_forms() -> Iterator[Sample]:
    clean, points = obj_text(), obj_text(faces=[])
    faces = clean.removeprefix(points)
    textured = "".join(f"f {a}/1/1 {b}//1 {c}/1\n" for a, b, c in TRIANGLES + 1)
    forms = {
        "remarks": clean.replace("\n", " # in C:\\models\\\n"),
        "continued": clean.replace("f ", "f \\\n").replace("\n", "\r\n"),
        "edges": f"mtllib gone.mtl\n{points}l 1 2\np 3\nf 1 2\n{faces}",
        "colours": points.replace("\n", " 1 0 0 1\n", 3).replace("5\n", "5 1\n") + faces,
        "textured": f"{points}vt 0 0\nvn 0 1 0\n{textured}",
        "no_textures": points + textured,
        "capitals": clean.upper(),
    }
    for name, text in forms.items():
        yield Sample(f"{name}.OBJ", text.encode(), BOX)
    parts = [obj_text(VERTICES + shift, TRIANGLES - 9).encode("utf-8-sig") for shift in (0, 4)]
    yield Sample("joined_relative.obj", b"".join(parts), np.vstack([BOX, BOX + 4]))


def stl_forms() -> Iterator[Sample]:
    yield Sample("capitals.STL", stl_text().upper().encode(), BOX)
    yield Sample("keywords.stl", stl_text(name="solid facet vertex 1 2 3").encode(), BOX)
    yield Sample("no_name.stl", stl_text(name="").encode(), BOX)
    yield Sample("nan.stl", stl_text().replace("normal 0 0 0", "normal nan nan nan").encode(), BOX)
    yield Sample("two.stl", (stl_text() + stl_text(BOX + 4)).encode(), np.vstack([BOX, BOX + 4]))
    yield Sample("binary.stl", stl_bytes(), BOX)
    yield Sample("solid.stl", stl_bytes(b"solid faceted"), BOX)
    yield Sample("padded.stl", stl_bytes(b"solid box") + bytes(7), BOX)


def ply_forms() -> Iterator[Sample]:
    for byte in b"\n\r \t\0":
        vertices = VERTICES.astype("<f4")
        vertices.view(np.uint8)[0, 0] = byte
        for name, newline in {"lf": "\n", "crlf": "\r\n", "cr": "\r"}.items():
            yield Sample(f"first_{byte}_{name}.ply", ply_bytes(vertices, newline=newline), BOX)
    yield Sample("doubles.ply", ply_bytes(order=">", real="double", has_flags=True), BOX)
    yield Sample("latin1.ply", ply_bytes().replace(b"by hand", b"cr\xe9\xe9"), BOX)
    yield Sample("no_corners.ply", ply_bytes(faces=[*TRIANGLES, [], [0, 1]]), BOX)
    yield Sample("index.ply", ply_text().replace("vertex_indices", "vertex_index").encode(), BOX)
    edge = "element edge {}\nproperty int vertex1\nproperty int vertex2\n"
    with_edge = ply_text().replace("end_header", edge.format(1) + "end_header") + "0 1\n"
    yield Sample("edge.ply", with_edge.encode(), BOX)
    no_edge = ply_text().replace("element face", edge.format(0) + "element face")
    yield Sample("no_edge.ply", no_edge.encode(), BOX)
    camera = b"element camera 1\nproperty float view\nelement vertex"
    for name, content, data in (
        ("text", ply_text().encode(), b"7\n"),
        ("binary", ply_bytes(), b"7777"),
    ):
        content = content.replace(b"end_header\n", b"end_header\n" + data)
        yield Sample(f"camera_{name}.ply", content.replace(b"element vertex", camera), BOX)


def seeded_prisms() -> Iterator[Sample]:
    """Their ends are concave stars, which spokes from the middle cut into known triangles."""
    random = np.random.default_rng(16)
    for number, orientation in enumerate(random_rotations(16, 24)):
        count = 4 + number % 12
        angles = (np.arange(count) + random.uniform(-0.4, 0.4, count)) * 2 * np.pi / count
        outline = random.uniform(0.2, 2, count) * [np.cos(angles), np.sin(angles), 0 * angles]
        flat = np.vstack([outline.T, np.add(outline.T, (0, 0, 1)), (0, 0, 0), (0, 0, 1)])
        points = flat @ rotation_matrix(orientation).T + random.uniform(-2, 2, 3)
        edges = [(i, (i + 1) % count) for i in range(count)]
        sides = [[a, b, b + count, a + count] for a, b in edges]
        triangles = [part for a, b, c, d in sides for part in ([a, b, c], [a, c, d])]
        triangles += [p for a, b in edges for p in ([-2, b, a], [-1, a + count, b + count])]
        # Quads and triangles among the polygons, as exporters mix them.
        faces = [[*range(count)][::-1], [*range(count, 2 * count)], *triangles[:2], *sides[1:]]
        given, expected = (points[:-2], faces), points[triangles]
        yield Sample(f"{number}.obj", obj_text(*given).encode(), expected)
        yield Sample(f"{number}_text.ply", ply_text(*given).encode(), expected)
        order, has_flags = "<>"[number % 2], number % 3 == 0
        yield Sample(f"{number}.ply", ply_bytes(*given, order, has_flags=has_flags), expected)


def bad_files() -> Iterator[Sample]:
    numbers, short = "a vertex needs three numbers", "cut short|ends inside"
    absent = "a vertex that is not there|has not declared|references vertex|out of range"
    no_faces = "no faces|no triangles"
    texts = {
        "comma.obj": (obj_text().replace("0.5", "0,5", 1), f"line 1: {numbers}"),
        "flat.obj": ("# a\\\n\nv 1 \\\n2 3\r\nv 1 2\n", f"line 5: {numbers}"),
        "minus.obj": (obj_text().replace("-", "\u2212"), f"line 1: {numbers}"),
        "no_break.obj": (obj_text().replace("f ", "f\xa0", 1), "line 9: it has a no-break space"),
        "absent.obj": (obj_text() + "f 1 2 9\n", absent),
        "points.obj": (obj_text(faces=[]), no_faces),
        "empty.obj": ("", no_faces),
        "comma.stl": (stl_text().replace(".", ","), f"line 4: {numbers}"),
        "cut.stl": (stl_text().rpartition("facet normal")[0], short),
        "quad.stl": (
            stl_text().replace("endloop", "vertex 0 0 0\nendloop"),
            "needs three vertices",
        ),
        "empty.stl": ("", short),
        "comma.ply": (ply_text().replace("0.5", "0,5"), "expected numbers|malformed vertex"),
        "cut.ply": (ply_text()[:-16], short),
        "cut_in_line.ply": (ply_text()[:-3], f"{short}|malformed face"),
        "absent.ply": (ply_text(faces=[(0, 1, 8)]), absent),
        "points.ply": (ply_text(faces=[]), no_faces),
        "empty.ply": ("", "end_header"),
        "huge.ply": (ply_header("ascii", 2**31, 2**31), f"{short}|exceeds"),
    }
    for name, (text, refusal) in texts.items():
        yield Sample(name, text.encode(), refusal)
    yield Sample("cut_binary.stl", stl_bytes(b"solid")[:-30], short)
    yield Sample("cut_binary.ply", ply_bytes()[:-5], short)
    yield Sample("cut_at_face.ply", ply_bytes()[:-13], short)
