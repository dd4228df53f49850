// Keeps a render model for each look in view, and fetches the looks and meshes that this needs.
import * as THREE from "three";
import { bufferOf } from "../../src/bytes.js";
import { type Body, type Client, JounceError, type Mesh, type World } from "../../src/index.js";
import type { Look } from "../../src/jounce/v1/scene_pb.js";
import type { TaskGroup } from "../ui/task_group.js";
import { type InstanceBatch, InstanceBatches } from "./instance_batches.js";
import { materials } from "./materials.js";
import { makeRenderModel, type RenderModel, type Part } from "./render_model.js";

const PARTICLE = new THREE.Color("#ff2bd6");

/** A small octahedron at each point, with the first point as the origin. */
function particleGeometry(points: Float64Array, size: number): THREE.BufferGeometry {
  const marker = new THREE.OctahedronGeometry(size).attributes.position.array;
  const corners = new Float32Array((points.length / 3) * marker.length).map((_, i) => {
    const point = 3 * Math.floor(i / marker.length);
    return points[point + (i % 3)] - points[i % 3] + marker[i % marker.length];
  });
  return new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(corners, 3));
}

/** Ignores NOT_FOUND, which only means that the server has freed an asset that nothing uses. */
function ignoreNotFound(problem: unknown): undefined {
  if (problem instanceof JounceError && problem.code === "NOT_FOUND") {
    return undefined;
  }
  throw problem;
}

export class MeshCache {
  readonly batches = new InstanceBatches();
  /** Keyed by look. The value is undefined while the look is being fetched. */
  readonly #renderModels = new Map<number, RenderModel | undefined>();
  readonly #meshes = new Map<string, Promise<Required<Mesh> | undefined>>();

  constructor(
    readonly client: Client,
    readonly world: World,
    readonly tasks: TaskGroup,
  ) {}

  renderModel(look: number): RenderModel | undefined {
    return this.#renderModels.get(look);
  }

  /** Starts fetching the looks that are new. */
  fetchMissing(bodies: Body[]): void {
    const wanted: number[] = [];
    for (const { look } of bodies) {
      if (!this.#renderModels.has(look)) {
        this.#renderModels.set(look, undefined);
        wanted.push(look);
      }
    }
    if (wanted.length > 0) {
      this.tasks.run(async () => {
        (await this.world.looks(wanted)).forEach((look) =>
          this.tasks.run(() => this.#loadRenderModel(look)),
        );
      });
    }
  }

  /**
   * Returns the particle overlay's parts: none until they arrive, and only for a voxelized mesh.
   */
  particles(renderModel: RenderModel): Part[] {
    const { mesh } = renderModel;
    if (mesh && !renderModel.particles) {
      renderModel.particles = [];
      this.tasks.run(async () => void (renderModel.particles = await this.#fetchParticles(mesh)));
    }
    return renderModel.particles ?? [];
  }

  /** Frees everything that none of these bodies needs. */
  retainOnly(bodies: Iterable<Body>): void {
    const looks = new Set(Array.from(bodies, (body) => body.look));
    const batches = new Set<InstanceBatch>();
    const meshes = new Set<string | undefined>();
    for (const [look, renderModel] of this.#renderModels) {
      if (!looks.has(look)) {
        this.#renderModels.delete(look);
      } else if (renderModel) {
        [...renderModel.parts, ...(renderModel.particles ?? [])].forEach(({ batch }) =>
          batches.add(batch),
        );
        meshes.add(renderModel.mesh?.id);
        if (renderModel.wheel) {
          batches.add(renderModel.wheel);
        }
      }
    }
    this.batches.retainOnly(batches);
    [...this.#meshes.keys()].forEach((id) => meshes.has(id) || this.#meshes.delete(id));
  }

  async #loadRenderModel(look: Look): Promise<void> {
    const shape = look.shape?.kind;
    const mesh = shape?.case === "mesh" ? await this.#mesh(shape.value) : undefined;
    this.#renderModels.set(look.look, makeRenderModel(this.batches, look, mesh));
  }

  #mesh(id: string): Promise<Required<Mesh> | undefined> {
    const mesh =
      this.#meshes.get(id) ??
      this.world.mesh(id, { signal: this.tasks.signal }).catch((problem) => {
        this.#meshes.delete(id);
        return ignoreNotFound(problem);
      });
    this.#meshes.set(id, mesh);
    return mesh;
  }

  async #fetchParticles({ id, matrix }: NonNullable<RenderModel["mesh"]>): Promise<Part[]> {
    const shape = { kind: { case: "mesh", value: id } } as const;
    const info = await this.client.request("describeShape", { shape }).catch(ignoreNotFound);
    if (!info?.voxels) {
      return [];
    }
    const points = new Float64Array(bufferOf(info.voxels.particles));
    const size = new THREE.Box3().setFromArray(points).getSize(new THREE.Vector3()).length() / 80;
    const batch = this.batches.get(`particles ${id}`, materials.signal, () =>
      particleGeometry(points, size),
    );
    const first = new THREE.Matrix4().setPosition(points[0], points[1], points[2]);
    return [{ batch, matrix: first.premultiply(matrix), colour: PARTICLE }];
  }
}
