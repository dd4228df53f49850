// Makes a body of each mesh that is dropped on the page.
import * as THREE from "three";
import { messageOf } from "../src/errors.js";
import { isMeshFile, readMeshFile } from "./mesh_file.js";
import { notify } from "./page.js";
import type { Visit } from "./visit.js";

/** Metres. Files come in any unit, so a mesh outside this range is scaled to the usual size. */
const [LEAST_SIZE, USUAL_SIZE, MOST_SIZE] = [0.8, 2.5, 10];
/** In kg/m^3: light enough for a car to push. */
const DENSITY = 150;

/** In the air, ahead of the camera's focus. */
function placeFor({ rig, ground }: Visit, size: number): THREE.Vector3 {
  const { heading } = rig;
  const way = new THREE.Vector3(Math.sin(heading), 0, Math.cos(heading));
  const place = rig.focus.clone().addScaledVector(way, rig.followed ? 5 + size : 0);
  return place.setY(
    Math.max(place.y, ground?.terrain.heightAt(place.x, place.z) ?? -Infinity) + size,
  );
}

async function dropOne(visit: Visit, file: File, files: File[], lift: number): Promise<void> {
  const { client, world, tasks } = visit;
  notify(`Reading ${file.name}`);
  const mesh = await readMeshFile(file, files);
  const bounds = new THREE.Box3().setFromArray(mesh.vertices);
  const longest = Math.max(...bounds.getSize(new THREE.Vector3()));
  const scale = longest < LEAST_SIZE || longest > MOST_SIZE ? USUAL_SIZE / longest : 1;
  // The body's origin is then its middle, and its numbers are of a size that the server takes.
  const middle = bounds.getCenter(new THREE.Vector3()).toArray();
  const vertices = mesh.vertices.map(
    (value, i) => (value - middle[i % 3]) * (longest > 0 ? scale : 1),
  );
  const progress = (share: number): void =>
    notify(`Voxelizing ${file.name}: ${Math.round(100 * share)}%`);
  const { id, volume, voxels } = await client.voxelize(
    { ...mesh, vertices },
    { progress, signal: tasks.signal },
  );
  const { x, y, z } = placeFor(visit, longest * scale);
  const mass = Math.max(DENSITY * volume, 1);
  await world
    .spawnProp({
      shape: { kind: { case: "mesh", value: id } },
      position: { x, y: y + lift, z },
      mass,
    })
    .finally(() => client.request("releaseShape", { shape: id }));
  const facts = [
    `${mesh.triangles.length / 3} triangles`,
    `${Number(volume.toPrecision(3))} m³`,
    `${Math.round(mass)} kg`,
    ...(scale === 1 ? [] : [`scaled by ${Number(scale.toPrecision(3))}`]),
    ...(voxels?.closed ? [] : ["not closed"]),
  ];
  notify(`${file.name} is now a body: ${facts.join(", ")}`);
}

export async function drop(visit: Visit, files: File[]): Promise<void> {
  const meshes = files.filter(isMeshFile);
  if (meshes.length === 0 && files.length > 0) {
    throw new Error(`${files[0].name} is not an OBJ, STL, PLY, glTF or GLB file`);
  }
  for (const [i, file] of meshes.entries()) {
    await dropOne(visit, file, files, i * USUAL_SIZE).catch((problem) => {
      throw new Error(`${file.name}: ${messageOf(problem)}`);
    });
  }
}
