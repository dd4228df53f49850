// Reads a mesh file as triangles.
import type { Mesh } from "../../src/index.js";
import { readGltf } from "./gltf_scene.js";
import { readObj } from "./obj.js";
import { readPly } from "./ply.js";
import { readStl } from "./stl.js";
import { CUT_SHORT } from "./text.js";

const MAX_MIB = 256;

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

/** Returns all of a file's triangles, with node transforms applied. `files` came with the file. */
export async function readMeshFile(file: File, files: File[]): Promise<Mesh> {
  if (file.size > MAX_MIB << 20) {
    throw new Error(`it is over the limit of ${MAX_MIB} MiB`);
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
