// Prints a line of JSON for each mesh file named: what the viewer reads of it, or its error.
// Each is dropped together with the .bin files beside it.
import { File } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { viewerModule } from "./support.js";

const { readMeshFile } = await viewerModule("mesh_formats/mesh_file");
const fileAt = (path) => new File([readFileSync(path)], basename(path));

for (const path of process.argv.slice(2)) {
  const buffers = readdirSync(dirname(path))
    .filter((name) => name.endsWith(".bin"))
    .map((name) => fileAt(join(dirname(path), name)));
  const line = await readMeshFile(fileAt(path), buffers).then(
    ({ vertices, triangles }) => ({ vertices: [...vertices], triangles: [...triangles] }),
    ({ message }) => ({ error: message }),
  );
  console.log(JSON.stringify(line));
}
