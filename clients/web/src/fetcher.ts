// Fetches assets in chunks, and checks each against its hash.
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { unzlibSync } from "fflate";
import type { Connection } from "./connection.js";
import { protocolError, JounceError } from "./errors.js";
import type { AssetChunk, AssetInfo, SceneTile } from "./jounce/v1/scene_pb.js";

const CHUNK_BYTES = 8192;
/** The largest terrain takes 320 MiB. */
const MAX_BYTES = 512 << 20;

export interface FetchOptions {
  /** The bandwidth in bits per second. Default: the most that the token allows. */
  budget?: number;
  /** Is called with the fraction that has arrived, 0 to 1. */
  progress?: (fraction: number) => void;
  signal?: AbortSignal;
}

export function unpackChunk(data: Uint8Array): Uint8Array {
  const planes = unzlibSync(data, { out: new Uint8Array(CHUNK_BYTES) });
  const plain = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < 4; plane++) {
    for (let to = plane; to < plain.length; to += 4) {
      plain[to] = planes[from++];
    }
  }
  return plain;
}

export function cancelled(): JounceError {
  return new JounceError("CANCELLED", "it was cancelled");
}

class Download {
  readonly complete: Promise<Uint8Array>;
  fail!: (reason: JounceError) => void;
  #finish!: (content: Uint8Array) => void;
  readonly #content: Uint8Array;
  readonly #hash = sha256.create();
  #size = 0;

  constructor(
    readonly info: AssetInfo,
    readonly progress?: (fraction: number) => void,
  ) {
    if (info.size === 0n || info.size > MAX_BYTES) {
      throw protocolError(`an asset has ${info.size} bytes`);
    }
    this.#content = new Uint8Array(Number(info.size));
    this.complete = new Promise(
      (resolve, reject) => ([this.#finish, this.fail] = [resolve, reject]),
    );
    // The connection may end before anything awaits this, which must not be an unhandled rejection.
    this.complete.catch(() => undefined);
  }

  add({ index, data }: AssetChunk): void {
    const plain = unpackChunk(data);
    const expected = Math.min(CHUNK_BYTES, this.#content.length - this.#size);
    if (index * CHUNK_BYTES !== this.#size || plain.length !== expected) {
      throw protocolError("a chunk of an asset is out of order, or has the wrong size");
    }
    this.#content.set(plain, this.#size);
    this.#hash.update(plain);
    const fraction = (this.#size += plain.length) / this.#content.length;
    queueMicrotask(() => this.progress?.(fraction));
    if (fraction === 1) {
      if (bytesToHex(this.#hash.digest()) !== this.info.id) {
        throw protocolError("an asset does not match its hash");
      }
      this.#finish(this.#content);
    }
  }
}

/** Runs one fetch at a time, since the server sends one asset after another. */
export class Fetcher {
  #chunks = 0;
  readonly #connection: Connection;
  readonly #downloads = new Map<number, Download>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** For stall detection: a count of chunks while any are awaited, and otherwise undefined. */
  get progress(): number | undefined {
    return this.#downloads.size > 0 ? this.#chunks : undefined;
  }

  asset(world: number, asset: string, options: FetchOptions): Promise<Uint8Array> {
    const { signal } = options;
    const fields = { world, asset, budgetBitsPerSecond: options.budget };
    return this.#enqueue(signal, async () => {
      const download = await this.#connection.call("fetchAsset", fields, (info) =>
        this.#start({ ...info, id: asset }, options.progress),
      );
      const cancel = (): void => {
        download.fail(cancelled());
        const rest = { ...fields, firstChunk: download.info.chunkCount };
        this.#connection.call("fetchAsset", rest, () => undefined).catch(() => undefined);
      };
      if (signal?.aborted) {
        cancel();
      }
      signal?.addEventListener("abort", cancel);
      return download.complete.finally(() => signal?.removeEventListener("abort", cancel));
    });
  }

  /** Fetches up to 32 tiles. A tile that equals the terrain's asset comes as undefined. */
  tiles(
    world: number,
    wanted: SceneTile[],
    options: FetchOptions,
  ): Promise<(Uint8Array | undefined)[]> {
    const tiles = wanted.map(({ firstColumn, firstRow }) => ({ firstColumn, firstRow }));
    const fields = { world, tiles, budgetBitsPerSecond: options.budget };
    return this.#enqueue(options.signal, async () => {
      const downloads = await this.#connection.call("fetchTiles", fields, ({ assets }) => {
        if (assets.length !== tiles.length) {
          throw protocolError("the tiles are not those that were asked for");
        }
        return assets.map((info) => (info.id ? this.#start(info) : undefined));
      });
      return Promise.all(downloads.map(async (download) => download?.complete));
    });
  }

  onChunk(chunk: AssetChunk): void {
    const download = this.#downloads.get(chunk.fetch);
    download?.add(chunk);
    this.#chunks += download ? 1 : 0;
  }

  end(reason: JounceError): void {
    this.#downloads.forEach((download) => download.fail(reason));
  }

  #start(info: AssetInfo, progress?: (fraction: number) => void): Download {
    const download = this.#downloads.get(info.fetch) ?? new Download(info, progress);
    this.#downloads.set(info.fetch, download);
    return download;
  }

  #enqueue<T>(signal: AbortSignal | undefined, fetch: () => Promise<T>): Promise<T> {
    const result = this.#queue
      .then(() => (signal?.aborted ? Promise.reject(cancelled()) : fetch()))
      .finally(() => this.#downloads.clear());
    this.#queue = result.catch(() => undefined);
    return result;
  }
}
