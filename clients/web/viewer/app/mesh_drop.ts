// Makes a body of each mesh that is dropped on the page.
import * as THREE from "three";
import { messageOf } from "../../src/errors.js";
import { isMeshFile, readMeshFile } from "../mesh_formats/mesh_file.js";
import { notify } from "../ui/page.js";
import type { WorldScene } from "./world_scene.js";

/**
 * In metres. Files come in any unit, so a mesh outside this range is scaled to the default size.
 */
const [MIN_SIZE, DEFAULT_SIZE, MAX_SIZE] = [0.8, 2.5, 10];
/** In kg/m^3: light enough for a car to push. */
const DENSITY = 150;

/** Returns a position in the air, ahead of the camera's focus. */
function dropPosition({ orbitCamera, terrainRenderer }: WorldScene, size: number): THREE.Vector3 {
  const { heading } = orbitCamera;
  const forward = new THREE.Vector3(Math.sin(heading), 0, Math.cos(heading));
  const position = orbitCamera.focus
    .clone()
    .addScaledVector(forward, orbitCamera.followed ? 5 + size : 0);
  return position.setY(
    Math.max(position.y, terrainRenderer?.terrain.heightAt(position.x, position.z) ?? -Infinity) +
      size,
  );
}

async function dropOne(
  worldScene: WorldScene,
  file: File,
  files: File[],
  lift: number,
): Promise<void> {
  const { client, world, tasks } = worldScene;
  notify(`Reading ${file.name}`);
  const mesh = await readMeshFile(file, files);
  const bounds = new THREE.Box3().setFromArray(mesh.vertices);
  const longest = Math.max(...bounds.getSize(new THREE.Vector3()));
  const scale = longest < MIN_SIZE || longest > MAX_SIZE ? DEFAULT_SIZE / longest : 1;
  // Centre and scale the mesh, so that the body's origin is its middle and the server accepts its
  // coordinates.
  const middle = bounds.getCenter(new THREE.Vector3()).toArray();
  const vertices = mesh.vertices.map(
    (value, i) => (value - middle[i % 3]) * (longest > 0 ? scale : 1),
  );
  const progress = (fraction: number): void =>
    notify(`Voxelizing ${file.name}: ${Math.round(100 * fraction)}%`);
  const { id, volume, voxels } = await client.voxelize(
    { ...mesh, vertices },
    { progress, signal: tasks.signal },
  );
  const { x, y, z } = dropPosition(worldScene, longest * scale);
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

export async function dropMeshFiles(worldScene: WorldScene, files: File[]): Promise<void> {
  const meshes = files.filter(isMeshFile);
  if (meshes.length === 0 && files.length > 0) {
    throw new Error(`${files[0].name} is not an OBJ, STL, PLY, glTF or GLB file`);
  }
  for (const [i, file] of meshes.entries()) {
    await dropOne(worldScene, file, files, i * DEFAULT_SIZE).catch((problem) => {
      throw new Error(`${file.name}: ${messageOf(problem)}`);
    });
  }
}
