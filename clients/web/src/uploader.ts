// Uploads terrains and meshes, and follows the jobs that cook meshes into shapes.
import { bytesOf } from "./bytes.js";
import type { Connection } from "./connection.js";
import { protocolError, JounceError, readError } from "./errors.js";
import { cancelled } from "./fetcher.js";
import type { JobUpdate, ShapeInfo } from "./jounce/v1/protocol_pb.js";
import type { TerrainInfo } from "./jounce/v1/world_pb.js";
import type { Fields, JobKind } from "./requests.js";

/** The size of one upload request, small enough that an input does not wait long behind it. */
const UPLOAD_BYTES = 64 << 10;

export interface JobOptions {
  /** Is called with the fraction that is done, 0 to 1. */
  progress?: (fraction: number) => void;
  signal?: AbortSignal;
}

export type VoxelizeOptions = JobOptions & Pick<Fields<"voxelize">, "resolution" | "particles">;

export type LevelOptions = JobOptions &
  Pick<Fields<"createLevel">, "materials"> & {
    /** For each triangle, its place in `materials`. */
    triangleMaterials?: Uint8Array;
  };

export type HullOptions = JobOptions & Pick<Fields<"createConvexHull">, "offset" | "maxVertices">;

export type TerrainDefinition = Omit<Fields<"createTerrain">, "heights" | "materialMap"> & {
  /** The heights in metres, in row-major order. */
  heights: Float32Array;
  materialMap?: Uint8Array;
};

interface CookJob {
  progress?: (fraction: number) => void;
  resolve(shape: ShapeInfo): void;
  reject(reason: JounceError): void;
}

interface Uploaded {
  source: { case: "upload"; value: number };
}

function ignore(): void {}

export class Uploader {
  readonly #connection: Connection;
  readonly #jobs = new Map<number, CookJob>();
  #queue: Promise<unknown> = Promise.resolve();
  #updates = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** For stall detection: a count of job updates while a job runs, and otherwise undefined. */
  get progress(): number | undefined {
    return this.#jobs.size > 0 ? this.#updates : undefined;
  }

  terrain({ heights, materialMap, ...rest }: TerrainDefinition): Promise<TerrainInfo> {
    const arrays = materialMap ? [heights, materialMap] : [heights];
    return this.#withUploads(arrays, undefined, (blobs) => {
      const fields = { ...rest, heights: blobs[0], materialMap: blobs.at(1) };
      return this.#connection.call("createTerrain", fields, (info) => info);
    });
  }

  /** Uploads the arrays, and starts a job with the fields that `describe` makes of the uploads. */
  async shape<K extends JobKind>(
    kind: K,
    arrays: ArrayBufferView[],
    describe: (blobs: Uploaded[]) => Fields<K>,
    { signal, progress }: JobOptions,
  ): Promise<ShapeInfo> {
    const { job, outcome } = await this.#withUploads(arrays, signal, (blobs) =>
      this.#connection.call(kind as JobKind, describe(blobs), ({ job }) =>
        this.#follow(job, progress),
      ),
    );
    // The reply is ignored, since the job's last update says how it ended.
    const cancel = (): void =>
      void this.#connection.call("cancelJob", { job }, ignore).catch(ignore);
    if (signal?.aborted) {
      cancel();
    }
    signal?.addEventListener("abort", cancel);
    return outcome.finally(() => signal?.removeEventListener("abort", cancel));
  }

  onJobUpdate({ job: number, percent, outcome }: JobUpdate): void {
    const job = this.#jobs.get(number);
    if (!job) {
      throw protocolError(`there is no job ${number}`);
    }
    this.#updates++;
    if (outcome.case === "error") {
      job.reject(readError(outcome.value, JounceError));
    } else if (outcome.case === "shape") {
      job.resolve(outcome.value);
    } else {
      queueMicrotask(() => job.progress?.(percent / 100));
    }
    if (outcome.case) {
      this.#jobs.delete(number);
    }
  }

  end(reason: JounceError): void {
    this.#jobs.forEach((job) => job.reject(reason));
  }

  #follow(
    job: number,
    progress: CookJob["progress"],
  ): { job: number; outcome: Promise<ShapeInfo> } {
    const outcome = new Promise<ShapeInfo>((resolve, reject) =>
      this.#jobs.set(job, { progress, resolve, reject }),
    );
    // The connection may end before anything awaits this, which must not be an unhandled rejection.
    outcome.catch(ignore);
    return { job, outcome };
  }

  /** Runs one caller at a time, since all share the upload numbers. A failure frees the uploads. */
  #withUploads<T>(
    arrays: ArrayBufferView[],
    signal: AbortSignal | undefined,
    use: (blobs: Uploaded[]) => Promise<T>,
  ): Promise<T> {
    const result = this.#queue.then(async () => {
      const blobs = [];
      for (const array of arrays) {
        blobs.push(await this.#upload(blobs.length + 1, bytesOf(array), signal));
      }
      return use(blobs);
    });
    this.#queue = result.catch(() =>
      Promise.allSettled(
        arrays.map((_, i) => this.#connection.call("upload", { upload: i + 1 }, ignore)),
      ),
    );
    return result;
  }

  async #upload(upload: number, bytes: Uint8Array, signal?: AbortSignal): Promise<Uploaded> {
    const piece = (at: number): Promise<void> => {
      const data = bytes.subarray(at, at + UPLOAD_BYTES);
      return this.#connection.call("upload", { upload, offset: BigInt(at), data }, ignore);
    };
    for (let at = 0; at < bytes.length;) {
      if (signal?.aborted) {
        throw cancelled();
      }
      const pieces = [];
      for (; at < bytes.length && pieces.length < 4; at += UPLOAD_BYTES) {
        pieces.push(piece(at));
      }
      await Promise.all(pieces);
    }
    return { source: { case: "upload", value: upload } };
  }
}
