// Where a new vehicle starts.
import * as THREE from "three";
import { bytesOf, Role, type WorldFields } from "../src/index.js";
import { viewOf } from "../src/assets.js";
import type { Visit } from "./visit.js";

const { clamp } = THREE.MathUtils;
const CLEARANCE = 4;
const Y = new THREE.Vector3(0, 1, 0);

type Start = Pick<WorldFields<"spawnVehicle">, "position" | "orientation" | "onGround">;

/** The first of the places that has no moving body near it, as seen from above. */
function firstFree(visit: Visit, placeAt: (attempt: number) => THREE.Vector3): THREE.Vector3 {
  const bodies = [...visit.view.bodies.values()];
  const isFree = ({ x, z }: THREE.Vector3): boolean =>
    bodies.every(({ position, look }) => {
      const outfit = visit.wardrobe.outfit(look);
      const reach = CLEARANCE + (outfit && !outfit.look.static ? outfit.radius : 0);
      return Math.hypot(position.x - x, position.z - z) > reach;
    });
  const places = Array.from({ length: 200 }, (_, attempt) => placeAt(attempt));
  return places.find(isFree) ?? places[0];
}

/** On a spiral from the camera's focus or a player's spawn point, and within any terrain. */
function nearFocus({ client, rig, world }: Visit, attempt: number): THREE.Vector3 {
  const way = new THREE.Vector3(0, 0, -4 * Math.sqrt(attempt));
  const { terrain, terrainOrigin, spawnPoint } = world.info;
  const middle = (client.welcome.role === Role.PLAYER && spawnPoint) || rig.focus;
  const place = way.applyAxisAngle(Y, rig.heading + 2.4 * attempt).add(middle);
  if (terrain) {
    const within = (value: number, first: number, samples: number): number => {
      const length = (samples - 1) * terrain.cellSize;
      return first + clamp(value - first, 0.05 * length, 0.95 * length);
    };
    place.x = within(place.x, terrainOrigin?.x ?? 0, terrain.columns);
    place.z = within(place.z, terrainOrigin?.z ?? 0, terrain.rows);
  }
  return place;
}

/** Of whatever is there, if the role may ask. */
async function groundUnder({ client, world }: Visit, { x, y, z }: THREE.Vector3): Promise<number> {
  if (client.welcome.role !== Role.LOGIC) {
    return -Infinity;
  }
  const value = bytesOf(Float64Array.of(x, y + 2, z));
  const { samples } = await world.request("findGround", {
    points: { source: { case: "data", value } },
  });
  return viewOf(samples).getFloat64(0, true);
}

function poseOf({ x, y, z }: THREE.Vector3, turn: THREE.Quaternion): Start {
  return { position: { x, y, z }, orientation: { x: turn.x, y: turn.y, z: turn.z, w: turn.w } };
}

export async function findStart(visit: Visit): Promise<Start> {
  const onField = visit.world.info.terrain ? undefined : visit.fields.start;
  if (onField) {
    const ahead = (attempt: number): THREE.Vector3 =>
      new THREE.Vector3(0, 0, 2 * attempt).applyMatrix4(onField);
    return poseOf(firstFree(visit, ahead), new THREE.Quaternion().setFromRotationMatrix(onField));
  }
  const place = firstFree(visit, (attempt) => nearFocus(visit, attempt));
  const turn = new THREE.Quaternion().setFromAxisAngle(Y, visit.rig.heading);
  if (visit.world.info.terrain) {
    return { ...poseOf(place, turn), onGround: true };
  }
  const ground = await groundUnder(visit, place);
  return poseOf(place.setY(Number.isFinite(ground) ? ground + 1.5 : place.y), turn);
}
