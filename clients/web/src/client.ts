// Connects to a server, and makes the requests that are outside any world.
import type { Mesh } from "./assets.js";
import type { Socket } from "./connection.js";
import { Emitter } from "./emitter.js";
import { Disconnected, JounceError, messageOf } from "./errors.js";
import type { ShapeInfo, Welcome } from "./jounce/v1/protocol_pb.js";
import type { TerrainInfo, WorldInfo } from "./jounce/v1/world_pb.js";
import type { Fields, Reply, RequestKind } from "./requests.js";
import { type ClientEvents, type Seat, Session } from "./session.js";
import type {
  HullOptions,
  JobOptions,
  LevelOptions,
  TerrainDefinition,
  VoxelizeOptions,
} from "./uploader.js";
import { World } from "./world.js";

function arraysOf(mesh: Mesh): ArrayBufferView[] {
  return [Float32Array.from(mesh.vertices), Uint32Array.from(mesh.triangles)];
}

export interface ConnectOptions {
  /** A server that has a key needs either this or `resume`. */
  token?: string;
  /** The `seat` of an earlier client, to resume within the grace period. */
  resume?: Seat;
  /** The seconds of silence from the server after which the connection ends. Default: 30. */
  timeout?: number;
  /** Opens the WebSocket. Give this if it needs settings, such as a certificate authority. */
  socket?: (url: string) => Socket;
}

async function defaultSocketFactory(): Promise<(url: string) => Socket> {
  // Node has no WebSocket of its own before version 22.
  const SocketClass = typeof WebSocket === "undefined" ? (await import("ws")).WebSocket : WebSocket;
  return (url) => new SocketClass(url);
}

function openSocket(address: string, open: (url: string) => Socket): Socket {
  try {
    return open(address.includes("://") ? address.replace(/^http/i, "ws") : `ws://${address}`);
  } catch (problem) {
    throw new JounceError("INVALID_ARGUMENT", `address: ${messageOf(problem)}`, "address");
  }
}

/**
 * Connects to a server. `address` is that of the daemon's `--web`: `HOST:PORT`, or a `ws`, `wss`,
 * `http` or `https` URL.
 */
export async function connect(address: string, options: ConnectOptions = {}): Promise<Client> {
  if (typeof address !== "string") {
    const message = `address: expected HOST:PORT or a URL, not ${typeof address}`;
    throw new JounceError("INVALID_ARGUMENT", message, "address");
  }
  const { token, resume, timeout = 30 } = options;
  const relayed = BigInt(resume?.relayed ?? 0);
  const socket = openSocket(address, options.socket ?? (await defaultSocketFactory()));
  const session = new Session(socket, address, timeout);
  try {
    const welcome = await session.handshake({ token, resumeTicket: resume?.ticket, relayed });
    return new Client(session, welcome);
  } catch (problem) {
    session.connection.end(new Disconnected("UNAVAILABLE", messageOf(problem)));
    throw problem;
  }
}

/** One connection to a server. A refused request rejects with a `JounceError`. */
export class Client extends Emitter<ClientEvents> {
  readonly #session: Session;

  /** @internal */
  constructor(
    session: Session,
    /** The server's tick rate, limits and device, and this client's role and bodies. */
    readonly welcome: Welcome,
  ) {
    super();
    this.#session = session;
    session.attach(this);
  }

  /**
   * Pass it as `resume` to `connect`. It is plain data, works once, and is as secret as a token.
   */
  get seat(): Seat {
    return { ...this.#session.seat };
  }

  /** Why the connection has ended, or undefined while it is open. */
  get failure(): Disconnected | undefined {
    return this.#session.connection.failure;
  }

  /** The round-trip time of the latest ping, in seconds. */
  get roundTrip(): number {
    return this.#session.replication.roundTrip;
  }

  /** The bytes of all messages so far, without the overhead of WebSocket, TLS and TCP. */
  get traffic(): { bytesReceived: number; bytesSent: number } {
    return { ...this.#session.connection.traffic };
  }

  /** Sends a request of the schema. The server carries out requests in the order sent. */
  request<K extends RequestKind>(kind: K, fields: Fields<K>): Promise<Reply<K>> {
    return this.#session.connection.call(kind, fields, (reply) => reply);
  }

  async worlds(): Promise<WorldInfo[]> {
    return (await this.request("listWorlds", {})).worlds;
  }

  async world(name: string): Promise<World> {
    const info = await this.request("findWorld", { key: { case: "name", value: name } });
    return new World(this.#session, info);
  }

  /** Creates a world, which outlives the connection. `terrain` is a definition or an id. */
  async createWorld(
    fields: Omit<Fields<"createWorld">, "terrain"> & { terrain?: TerrainDefinition | string },
  ): Promise<World> {
    const { terrain } = fields;
    if (typeof terrain !== "object") {
      return new World(this.#session, await this.request("createWorld", { ...fields, terrain }));
    }
    const { id } = await this.createTerrain(terrain);
    try {
      return await this.createWorld({ ...fields, terrain: id });
    } finally {
      // Another call with an equal terrain may have released it already.
      await this.request("releaseTerrain", { terrain: id }).catch(() => undefined);
    }
  }

  /** Uploads a terrain. The client holds a reference to it until a `releaseTerrain` request. */
  createTerrain(definition: TerrainDefinition): Promise<TerrainInfo> {
    return this.#session.uploader.terrain(definition);
  }

  /** Makes a shape for props and hulls. The client holds it until a `releaseShape` request. */
  voxelize(mesh: Mesh, options: VoxelizeOptions = {}): Promise<ShapeInfo> {
    const { resolution, particles } = options;
    return this.#session.uploader.shape(
      "voxelize",
      arraysOf(mesh),
      ([vertices, triangles]) => ({
        vertices,
        triangles,
        offset: mesh.offset,
        resolution,
        particles,
      }),
      options,
    );
  }

  /** Like `voxelize`, but makes a shape that collides by its own triangles. */
  createLevel(mesh: Mesh, options: LevelOptions = {}): Promise<ShapeInfo> {
    const { materials, triangleMaterials } = options;
    const arrays = [...arraysOf(mesh), ...(triangleMaterials ? [triangleMaterials] : [])];
    return this.#session.uploader.shape(
      "createLevel",
      arrays,
      (blobs) => ({
        vertices: blobs[0],
        triangles: blobs[1],
        triangleMaterials: blobs.at(2),
        offset: mesh.offset,
        materials,
      }),
      options,
    );
  }

  /** Like `voxelize`, but makes the convex hull of points, which are x, y and z in turn. */
  createConvexHull(points: ArrayLike<number>, options: HullOptions = {}): Promise<ShapeInfo> {
    const { offset, maxVertices } = options;
    return this.#session.uploader.shape(
      "createConvexHull",
      [Float32Array.from(points)],
      (blobs) => ({ points: blobs[0], offset, maxVertices }),
      options,
    );
  }

  /** Like `voxelize`, but joins exact shapes into one. */
  createCompound(
    children: Fields<"createCompound">["children"],
    options: JobOptions = {},
  ): Promise<ShapeInfo> {
    return this.#session.uploader.shape("createCompound", [], () => ({ children }), options);
  }

  /** Gives up the seat with no grace period, and closes the connection. */
  async leave(): Promise<void> {
    await this.request("leave", {}).finally(() => this.close());
  }

  /** Closes the connection, and rejects pending requests. A seat stays for its grace period. */
  close(): void {
    this.#session.connection.end(new Disconnected("CANCELLED", "the client has been closed"));
  }
}
