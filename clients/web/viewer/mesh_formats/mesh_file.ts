// Reads a mesh file as triangles.
import type { Mesh } from "../src/index.js";
import { readGltf } from "./mesh_formats/gltf_scene.js";
import { readObj } from "./mesh_formats/obj.js";
import { readPly } from "./mesh_formats/ply.js";
import { readStl } from "./mesh_formats/stl.js";
import { CUT_SHORT } from "./mesh_formats/text.js";

const MOST_MIB = 256;

type Reader = (content: Uint8Array<ArrayBuffer>, files: File[]) => Mesh | Promise<Mesh>;

const READERS: Record<string, Reader> = {
  obj: readObj,
  stl: readStl,
  ply: readPly,
  glb: readGltf,
  gltf: readGltf,
};

function suffixOf({ name }: File): string {
  return name.slice(name.lastIndexOf(".") + 1).toLowerCase();
}

export function isMeshFile(file: File): boolean {
  return Object.hasOwn(READERS, suffixOf(file));
}

/** All of a file's triangles, with its nodes' transforms applied. `files` came with it. */
export async function readMeshFile(file: File, files: File[]): Promise<Mesh> {
  if (file.size > MOST_MIB << 20) {
    throw new Error(`it is over the limit of ${MOST_MIB} MiB`);
  }
  const mesh = await file
    .arrayBuffer()
    .then((content) => READERS[suffixOf(file)](new Uint8Array(content), files))
    .catch((problem) => {
      throw problem instanceof RangeError ? new Error(CUT_SHORT) : problem;
    });
  if (mesh.triangles.length === 0) {
    throw new Error("it has no triangles");
  }
  if (
    !mesh.triangles.every((index) =>
      [0, 1, 2].every((axis) => Number.isFinite(mesh.vertices[3 * index + axis])),
    )
  ) {
    throw new Error("a vertex is not three finite numbers");
  }
  return mesh;
}
