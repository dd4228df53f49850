// Keeps an outfit for each look in view, fetching what it takes.
import * as THREE from "three";
import { bufferOf } from "../src/assets.js";
import { type Body, type Client, JounceError, type Mesh, type World } from "../src/index.js";
import type { Look } from "../src/jounce/v1/scene_pb.js";
import { type Batch, Batches } from "./batches.js";
import { materials } from "./materials.js";
import { makeOutfit, type Outfit, type Part } from "./outfit.js";
import type { Tasks } from "./tasks.js";

const PARTICLE = new THREE.Color("#ff2bd6");

/** A small octahedron at each point, with the first point as the origin. */
function specks(points: Float64Array, size: number): THREE.BufferGeometry {
  const speck = new THREE.OctahedronGeometry(size).attributes.position.array;
  const corners = new Float32Array((points.length / 3) * speck.length).map((_, i) => {
    const point = 3 * Math.floor(i / speck.length);
    return points[point + (i % 3)] - points[i % 3] + speck[i % speck.length];
  });
  return new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(corners, 3));
}

/** What nothing uses any more is not found, which is no fault. */
function unlessGone(problem: unknown): undefined {
  if (problem instanceof JounceError && problem.code === "NOT_FOUND") {
    return undefined;
  }
  throw problem;
}

export class Wardrobe {
  readonly batches = new Batches();
  /** A look has no outfit while that is being fetched. */
  readonly #outfits = new Map<number, Outfit | undefined>();
  readonly #meshes = new Map<string, Promise<Required<Mesh> | undefined>>();

  constructor(
    readonly client: Client,
    readonly world: World,
    readonly tasks: Tasks,
  ) {}

  outfit(look: number): Outfit | undefined {
    return this.#outfits.get(look);
  }

  /** Starts fetching the looks that are new. */
  provide(bodies: Body[]): void {
    const wanted: number[] = [];
    for (const { look } of bodies) {
      if (!this.#outfits.has(look)) {
        this.#outfits.set(look, undefined);
        wanted.push(look);
      }
    }
    if (wanted.length > 0) {
      this.tasks.run(async () => {
        (await this.world.looks(wanted)).forEach((look) => this.tasks.run(() => this.#dress(look)));
      });
    }
  }

  /** There are none until they have come, and only a voxelized mesh has any. */
  particles(outfit: Outfit): Part[] {
    const { mesh } = outfit;
    if (mesh && !outfit.particles) {
      outfit.particles = [];
      this.tasks.run(async () => void (outfit.particles = await this.#fetchParticles(mesh)));
    }
    return outfit.particles ?? [];
  }

  /** Frees what none of these bodies needs. */
  keep(bodies: Iterable<Body>): void {
    const looks = new Set(Array.from(bodies, (body) => body.look));
    const batches = new Set<Batch>();
    const meshes = new Set<string | undefined>();
    for (const [look, outfit] of this.#outfits) {
      if (!looks.has(look)) {
        this.#outfits.delete(look);
      } else if (outfit) {
        [...outfit.parts, ...(outfit.particles ?? [])].forEach(({ batch }) => batches.add(batch));
        meshes.add(outfit.mesh?.id);
        if (outfit.wheel) {
          batches.add(outfit.wheel);
        }
      }
    }
    this.batches.keep(batches);
    [...this.#meshes.keys()].forEach((id) => meshes.has(id) || this.#meshes.delete(id));
  }

  async #dress(look: Look): Promise<void> {
    const shape = look.shape?.kind;
    const mesh = shape?.case === "mesh" ? await this.#mesh(shape.value) : undefined;
    this.#outfits.set(look.look, makeOutfit(this.batches, look, mesh));
  }

  #mesh(id: string): Promise<Required<Mesh> | undefined> {
    const mesh =
      this.#meshes.get(id) ??
      this.world.mesh(id, { signal: this.tasks.signal }).catch((problem) => {
        this.#meshes.delete(id);
        return unlessGone(problem);
      });
    this.#meshes.set(id, mesh);
    return mesh;
  }

  async #fetchParticles({ id, matrix }: NonNullable<Outfit["mesh"]>): Promise<Part[]> {
    const shape = { kind: { case: "mesh", value: id } } as const;
    const info = await this.client.request("describeShape", { shape }).catch(unlessGone);
    if (!info?.voxels) {
      return [];
    }
    const points = new Float64Array(bufferOf(info.voxels.particles));
    const size = new THREE.Box3().setFromArray(points).getSize(new THREE.Vector3()).length() / 80;
    const batch = this.batches.get(`particles ${id}`, materials.signal, () => specks(points, size));
    const first = new THREE.Matrix4().setPosition(points[0], points[1], points[2]);
    return [{ batch, matrix: first.premultiply(matrix), colour: PARTICLE }];
  }
}
