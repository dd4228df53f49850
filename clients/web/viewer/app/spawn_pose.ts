// Chooses the pose at which the page's new vehicle spawns.
import * as THREE from "three";
import { viewOf } from "../../src/bytes.js";
import { bytesOf, Role, type WorldFields } from "../../src/index.js";
import type { SceneContext } from "./scene_context.js";

const { clamp } = THREE.MathUtils;
const CLEARANCE = 4;
const Y = new THREE.Vector3(0, 1, 0);

type SpawnPose = Pick<WorldFields<"spawnVehicle">, "position" | "orientation" | "onGround">;

/** Returns the first candidate position that has no moving body near it, as seen from above. */
function firstFree(
  context: SceneContext,
  candidateAt: (attempt: number) => THREE.Vector3,
): THREE.Vector3 {
  const bodies = [...context.view.bodies.values()];
  const isFree = ({ x, z }: THREE.Vector3): boolean =>
    bodies.every(({ position, look }) => {
      const renderModel = context.meshCache.renderModel(look);
      const reach = CLEARANCE + (renderModel && !renderModel.look.static ? renderModel.radius : 0);
      return Math.hypot(position.x - x, position.z - z) > reach;
    });
  const candidates = Array.from({ length: 200 }, (_, attempt) => candidateAt(attempt));
  return candidates.find(isFree) ?? candidates[0];
}

/** Returns a point on a spiral around the focus or a player's spawn point, within the terrain. */
function nearFocus({ client, orbitCamera, world }: SceneContext, attempt: number): THREE.Vector3 {
  const offset = new THREE.Vector3(0, 0, -4 * Math.sqrt(attempt));
  const { terrain, terrainOrigin, spawnPoint } = world.info;
  const middle = (client.welcome.role === Role.PLAYER && spawnPoint) || orbitCamera.focus;
  const position = offset.applyAxisAngle(Y, orbitCamera.heading + 2.4 * attempt).add(middle);
  if (terrain) {
    const within = (value: number, first: number, samples: number): number => {
      const length = (samples - 1) * terrain.cellSize;
      return first + clamp(value - first, 0.05 * length, 0.95 * length);
    };
    position.x = within(position.x, terrainOrigin?.x ?? 0, terrain.columns);
    position.z = within(position.z, terrainOrigin?.z ?? 0, terrain.rows);
  }
  return position;
}

/** Returns the height of the ground under a point. Only the logic role may query it. */
async function groundUnder(
  { client, world }: SceneContext,
  { x, y, z }: THREE.Vector3,
): Promise<number> {
  if (client.welcome.role !== Role.LOGIC) {
    return -Infinity;
  }
  const value = bytesOf(Float64Array.of(x, y + 2, z));
  const { samples } = await world.request("findGround", {
    points: { source: { case: "data", value } },
  });
  return viewOf(samples).getFloat64(0, true);
}

function poseOf({ x, y, z }: THREE.Vector3, rotation: THREE.Quaternion): SpawnPose {
  return {
    position: { x, y, z },
    orientation: { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w },
  };
}

export async function findSpawnPose(context: SceneContext): Promise<SpawnPose> {
  const onField = context.world.info.terrain ? undefined : context.fields.spawnPose;
  if (onField) {
    const ahead = (attempt: number): THREE.Vector3 =>
      new THREE.Vector3(0, 0, 2 * attempt).applyMatrix4(onField);
    return poseOf(firstFree(context, ahead), new THREE.Quaternion().setFromRotationMatrix(onField));
  }
  const position = firstFree(context, (attempt) => nearFocus(context, attempt));
  const rotation = new THREE.Quaternion().setFromAxisAngle(Y, context.orbitCamera.heading);
  if (context.world.info.terrain) {
    return { ...poseOf(position, rotation), onGround: true };
  }
  const ground = await groundUnder(context, position);
  return poseOf(position.setY(Number.isFinite(ground) ? ground + 1.5 : position.y), rotation);
}
