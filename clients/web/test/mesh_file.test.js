// The viewer's reading of dropped files.
import assert from "node:assert/strict";
import { File } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Box3, Vector3 } from "three";
import { boxMesh, near, objOf, root, viewerModule } from "./support.js";

const { readMeshFile } = await viewerModule("mesh_formats/mesh_file");
const read = (name, content) => readMeshFile(new File([content], name), []);
const data = process.env.JOUNCE_TEST_DATA ?? `${root}../shared/data`;

function total({ vertices, triangles }, measure) {
  let sum = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    sum += measure(
      ...[0, 1, 2].map((i) => new Vector3().fromArray(vertices, 3 * triangles[at + i])),
    );
  }
  return sum;
}

const volumeOf = (mesh) => total(mesh, (a, b, c) => a.dot(b.cross(c)) / 6);
const areaOf = (mesh) => total(mesh, (a, b, c) => b.sub(a).cross(c.sub(a)).length() / 2);

test("an OBJ file reads the same however it was saved", async () => {
  const clean = objOf(boxMesh(1, 2, 3));
  const forms = [
    clean,
    `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    clean.replaceAll("\n", "\r"),
    clean.replaceAll(" ", "\t").replaceAll("\n", " # a remark\n  "),
    clean.replaceAll("f ", "f \\\n"),
    `mtllib gone.mtl\n${clean}l 1 2\n`,
  ];
  for (const text of forms) {
    near(volumeOf(await read("box.OBJ", text)), 6, 1e-6);
  }
});

test("a PLY file may have a byte order mark, and spaces at the ends of its lines", async () => {
  const lines = [
    "\ufeffply",
    "format ascii 1.0",
    "element vertex 3",
    ...[..."xyz"].map((axis) => `property float ${axis}`),
  ];
  lines.push(
    "element face 1",
    "property list uchar int vertex_indices",
    "end_header",
    "0 0 0",
    "2 0 0",
    "0 3 0",
    "3 0 1 2",
    "",
  );
  near(areaOf(await read("a.ply", lines.join("  \r\n"))), 3, 1e-6);
});

test("a concave polygon keeps its area", async () => {
  const text = "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 -1\n";
  near(areaOf(await read("ell.obj", text)), 3, 1e-6);
});

test("a file that cannot be a mesh is refused with its cause", async () => {
  const cloud =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n1 0 0\n0 1 0\n";
  await assert.rejects(
    read("a.obj", "v 0 0 0\nv 1,5 0 0\n"),
    /line 2: a vertex needs three numbers/,
  );
  await assert.rejects(read("a.obj", "v 0 0 0\nf 1 2 3\n"), /line 2: a face names a vertex/);
  await assert.rejects(read("a.obj", ""), /no triangles/);
  await assert.rejects(read("a.stl", "cut"), /empty or cut short/);
  await assert.rejects(read("a.ply", cloud), /no triangles/);
});

const skip = !existsSync(`${data}/meshes.json`) && `${data} has no meshes`;

test("real files have the triangles, bounds and volumes that trimesh finds", { skip }, async () => {
  const { files } = JSON.parse(readFileSync(`${data}/meshes.json`));
  for (const [name, { triangles, bounds, volume, exercises }] of Object.entries(files)) {
    const mesh = await read(name, readFileSync(`${data}/meshes/${name}`));
    const { min, max } = new Box3().setFromArray(mesh.vertices);
    assert.equal(mesh.triangles.length / 3, triangles, name);
    [...min, ...max].forEach((value, i) => near(value, bounds.flat()[i], 1e-5));
    if (volume && !exercises.includes("inconsistently wound")) {
      near(volumeOf(mesh) / volume, 1, 1e-4);
    }
  }
});
