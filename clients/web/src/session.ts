// The state behind a Client. It routes each message to its handler, and detects timeouts.
import { Connection, type Socket } from "./connection.js";
import type { Emitter } from "./emitter.js";
import { Disconnected, protocolError, JounceError, readError } from "./errors.js";
import { Fetcher } from "./fetcher.js";
import type { Event, Relayed } from "./jounce/v1/event_pb.js";
import type { ServerMessage, Welcome } from "./jounce/v1/protocol_pb.js";
import { Replication } from "./replication.js";
import type { Fields } from "./requests.js";
import { Uploader } from "./uploader.js";

const HEARTBEATS_PER_SECOND = 4;
/** A job may be queued behind those of other clients, so its timeout is this many times longer. */
const JOB_TIMEOUT_FACTOR = 20;

export interface ClientEvents {
  /** An event of a world that the client follows by a `followEvents` request. */
  event: [event: Event];
  /** A message from game logic to this player. */
  relayed: [message: Relayed];
  /** The server has refused an input. */
  refusal: [reason: JounceError];
  /** The connection has ended, for any reason. */
  close: [reason: Disconnected];
}

/** What a client needs to resume a seat on a new connection. */
export interface Seat {
  ticket: string;
  /** The number of the last relayed message that has been received. */
  relayed: number;
}

/**
 * Measures how long a value stays unchanged. It counts heartbeats instead of reading the clock, so
 * that a stall of this process is not blamed on the server.
 */
class StallTimer {
  #value?: number;
  #heartbeats = 0;

  /** Call it on each heartbeat. Returns the seconds since the value changed, or 0 for undefined. */
  update(value: number | undefined): number {
    this.#heartbeats = value !== undefined && value === this.#value ? this.#heartbeats + 1 : 0;
    this.#value = value;
    return this.#heartbeats / HEARTBEATS_PER_SECOND;
  }
}

export class Session {
  readonly connection: Connection;
  readonly replication: Replication;
  readonly fetcher: Fetcher;
  readonly uploader: Uploader;
  readonly seat: Seat = { ticket: "", relayed: 0 };
  #events?: Emitter<ClientEvents>;
  /** Events that arrived before the caller of `connect` could add listeners. */
  readonly #earlyEvents: ((events: Emitter<ClientEvents>) => void)[] = [];
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #silence = new StallTimer();
  readonly #fetchStall = new StallTimer();
  readonly #jobStall = new StallTimer();
  readonly #replyStall = new StallTimer();
  #probe?: number;

  constructor(socket: Socket, address: string, timeout: number) {
    this.connection = new Connection(socket, address, {
      onMessage: (message) => this.#onMessage(message),
      onEnd: (reason) => this.#end(reason),
    });
    this.replication = new Replication(this.connection);
    this.fetcher = new Fetcher(this.connection);
    this.uploader = new Uploader(this.connection);
    this.#timer = setInterval(
      () => this.#heartbeat(address, timeout),
      1000 / HEARTBEATS_PER_SECOND,
    );
  }

  handshake(hello: Fields<"hello">): Promise<Welcome> {
    return this.connection.call("hello", { ...hello, protocolVersion: 1 }, (welcome) => {
      if (welcome.tickRate === 0 || !welcome.limits) {
        throw protocolError("its welcome is impossible");
      }
      this.replication.tickRate = welcome.tickRate;
      this.seat.ticket = welcome.resumeTicket;
      this.seat.relayed = welcome.resumed ? Number(hello.relayed ?? 0) : 0;
      return welcome;
    });
  }

  /** Starts emitting on the next turn of the event loop, once the caller has added listeners. */
  attach(events: Emitter<ClientEvents>): void {
    setTimeout(() => {
      this.#earlyEvents.splice(0).forEach((emit) => emit(events));
      this.#events = events;
    });
  }

  #emitOrQueue(emit: (events: Emitter<ClientEvents>) => void): void {
    if (this.#events) {
      emit(this.#events);
    } else {
      this.#earlyEvents.push(emit);
    }
  }

  #onMessage(message: ServerMessage["kind"]): void {
    switch (message.case) {
      case "snapshot":
        return this.replication.onSnapshot(message.value);
      case "pong":
        return this.replication.onPong(message.value);
      case "assetChunk":
        return this.fetcher.onChunk(message.value);
      case "jobUpdate":
        return this.uploader.onJobUpdate(message.value);
      case "event":
        if (message.value.kind.case === "worldDestroyed") {
          const reason = new JounceError("NOT_FOUND", "the world has been destroyed");
          this.replication.endView(message.value.world, reason);
        }
        return;
      case "events":
        return this.#emitOrQueue((events) =>
          message.value.events.forEach((e) => events.emit("event", e)),
        );
      case "relayed":
        return this.#emitOrQueue((events) => {
          this.seat.relayed = Number(message.value.number);
          events.emit("relayed", message.value);
        });
      case "error":
        return this.#emitOrQueue((events) =>
          events.emit("refusal", readError(message.value, JounceError)),
        );
    }
  }

  #heartbeat(address: string, timeout: number): void {
    const { connection, fetcher, uploader } = this;
    const waits = [
      ["nothing", this.#silence.update(connection.traffic.bytesReceived), timeout],
      ["no more of an asset", this.#fetchStall.update(fetcher.progress), timeout],
      ["no word of a job", this.#jobStall.update(uploader.progress), JOB_TIMEOUT_FACTOR * timeout],
    ] as const;
    for (const [what, seconds, limit] of waits) {
      if (seconds > limit) {
        connection.end(new Disconnected("UNAVAILABLE", `${address} sent ${what} for ${limit} s`));
      }
    }
    if (this.replication.tickRate > 0) {
      this.replication.ping();
      // A request may take any length of time. But replies come in order, so if its reply was lost
      // to corruption, the reply to a later probe request reveals that.
      if (
        this.#replyStall.update(connection.newestPendingId) === 1 &&
        connection.newestPendingId !== this.#probe
      ) {
        connection.call("findWorld", {}, () => undefined).catch(() => undefined);
        this.#probe = connection.newestPendingId;
      }
    }
  }

  #end(reason: Disconnected): void {
    clearInterval(this.#timer);
    this.fetcher.end(reason);
    this.uploader.end(reason);
    [...this.replication.views.keys()].forEach((world) => this.replication.endView(world, reason));
    this.#emitOrQueue((events) => events.emit("close", reason));
  }
}
