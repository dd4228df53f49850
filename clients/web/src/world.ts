// The requests that belong to one world.
import { type FieldSample, type Mesh, readFieldSamples, readMesh, readTrack } from "./assets.js";
import { bytesOf } from "./bytes.js";
import type { Driver } from "./driver.js";
import type { FetchOptions } from "./fetcher.js";
import type { BodyState } from "./jounce/v1/body_pb.js";
import type { Field } from "./jounce/v1/field_pb.js";
import type { Look, Scene } from "./jounce/v1/scene_pb.js";
import type { WorldInfo } from "./jounce/v1/world_pb.js";
import type { Fields, Reply, WorldRequestKind } from "./requests.js";
import type { Session } from "./session.js";
import type { Vec3 } from "./space.js";
import { type Area, Terrain } from "./terrain.js";
import type { View } from "./view.js";

const [LOOKS_PER_REQUEST, STATES_PER_REQUEST, TILES_PER_REQUEST] = [256, 1024, 32];

/** The fields of a request, without its `world`. */
export type WorldFields<K extends WorldRequestKind | "subscribe"> = Omit<Fields<K>, "world">;

function inGroups<T>(items: readonly T[], size: number): T[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** A handle to a world, from `Client.world` or `Client.createWorld`. */
export class World {
  readonly id: number;
  readonly name: string;
  readonly #session: Session;

  /** @internal */
  constructor(
    session: Session,
    /** The world's description at the time when this handle was made. */
    readonly info: WorldInfo,
  ) {
    [this.#session, this.id, this.name] = [session, info.id, info.name];
  }

  /** Sends a request of the schema to this world. */
  request<K extends WorldRequestKind>(kind: K, fields: WorldFields<K>): Promise<Reply<K>> {
    const withWorld = { ...fields, world: this.id } as unknown as Fields<K>;
    return this.#session.connection.call(kind, withWorld, (reply) => reply);
  }

  /** Adds a vehicle, and returns its id. */
  async spawnVehicle(fields: WorldFields<"spawnVehicle">): Promise<bigint> {
    return (await this.request("spawnVehicle", fields)).body;
  }

  /** Adds a prop, and returns its id. */
  async spawnProp(fields: WorldFields<"spawnProp">): Promise<bigint> {
    return (await this.request("spawnProp", fields)).body;
  }

  /** Adds a ragdoll, and returns the ids of its parts by their names, with the root first. */
  async spawnRagdoll(fields: WorldFields<"spawnRagdoll">): Promise<Map<string, bigint>> {
    const { names, bodies } = await this.request("spawnRagdoll", fields);
    return new Map(bodies.map((body, part) => [names[part] ?? "", body]));
  }

  /** Reads the states of bodies at full precision. */
  async states(ids: readonly bigint[]): Promise<BodyState[]> {
    const requests = inGroups(ids, STATES_PER_REQUEST).map((bodies) =>
      this.request("getStates", { bodies }),
    );
    return (await Promise.all(requests)).flatMap((reply) => reply.bodies);
  }

  /** Advances a paused world, and returns its new tick. */
  async step(ticks: number): Promise<number> {
    return Number((await this.request("step", { ticks })).tick);
  }

  /** Relays a message: from a player to logic, or from logic to `players` or to all. */
  async relay(data: Uint8Array, players: string[] = []): Promise<void> {
    await this.request("relay", { data, players });
  }

  /** Starts the client's one view of this world, or replaces all of its settings. */
  subscribe(settings: WorldFields<"subscribe"> = {}): Promise<View> {
    return this.#session.replication.subscribe(this.info, settings);
  }

  /** Ends the view, and stops the driver if it drives in this world. */
  unsubscribe(): Promise<void> {
    const { connection, replication } = this.#session;
    return connection.call("unsubscribe", { world: this.id }, () => replication.endView(this.id));
  }

  /**
   * Starts driving a vehicle. A client drives one at a time. The driver's clock needs a view, so
   * this subscribes if there is none.
   */
  async drive(body: bigint): Promise<Driver> {
    const { replication } = this.#session;
    return replication.drive(replication.views.get(this.id) ?? (await this.subscribe()), body);
  }

  /** Stops driving. The vehicle's controls return to neutral. */
  stopDriving(): Promise<void> {
    const { connection, replication } = this.#session;
    return connection.call("drive", { world: this.id }, () => replication.stopDriver());
  }

  /** Describes looks by their numbers. Looks that no body has any more are left out. */
  async looks(numbers: readonly number[]): Promise<Look[]> {
    const requests = inGroups(numbers, LOOKS_PER_REQUEST).map((looks) =>
      this.request("getLooks", { looks }),
    );
    return (await Promise.all(requests)).flatMap((reply) => reply.looks);
  }

  /** Returns the world's fields, and the terrain tiles that have changed since a version. */
  scene(since = 0): Promise<Scene> {
    return this.request("getScene", { since });
  }

  /** Fetches an asset's content, and checks it against its id, which is its hash. */
  fetch(asset: string, options: FetchOptions = {}): Promise<Uint8Array> {
    return this.#session.fetcher.asset(this.id, asset, options);
  }

  /** Fetches and decodes a mesh asset. */
  async mesh(asset: string, options: FetchOptions = {}): Promise<Required<Mesh>> {
    return readMesh(await this.fetch(asset, options));
  }

  /** Fetches and decodes the tube, ribbon or track of a scene's field. */
  async track(asset: string, options: FetchOptions = {}): Promise<Field["kind"]> {
    return readTrack(await this.fetch(asset, options));
  }

  /** Fetches the terrain with its edits so far, or returns undefined if the world has none. */
  async terrain(options: FetchOptions = {}): Promise<Terrain | undefined> {
    const { terrain: info, terrainOrigin: { x, y, z } = { x: 0, y: 0, z: 0 } } = this.info;
    if (!info) {
      return undefined;
    }
    const terrain = new Terrain(await this.fetch(info.id, options), { x, y, z });
    await this.updateTerrain(terrain, options);
    return terrain;
  }

  /**
   * Applies the latest edits to `terrain`, and returns the areas that changed. Call it when a
   * view's `sceneVersion` changes, one call at a time.
   */
  async updateTerrain(terrain: Terrain, options: FetchOptions = {}): Promise<Area[]> {
    const scene = await this.scene(terrain.version);
    const contents = [];
    for (const tiles of inGroups(scene.tiles, TILES_PER_REQUEST)) {
      contents.push(...(await this.#session.fetcher.tiles(this.id, tiles, options)));
    }
    // A tile with no content means that the world was reset, and then the next scene lists all
    // tiles.
    if (contents.includes(undefined)) {
      return this.updateTerrain(terrain, options);
    }
    const reverted = scene.allTiles ? terrain.revert() : [];
    contents.forEach((content, i) => content && terrain.setTile(scene.tiles[i], content));
    terrain.version = scene.version;
    return [...reverted, ...scene.tiles];
  }

  /** Samples the fields at up to 16,384 points. */
  async queryFields(positions: readonly Vec3[]): Promise<FieldSample[]> {
    const points = bytesOf(Float64Array.from(positions.flatMap(({ x, y, z }) => [x, y, z])));
    return readFieldSamples(
      (await this.request("queryFields", { points })).samples,
      positions.length,
    );
  }
}
