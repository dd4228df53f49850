// A subscription. It checks the sequence of snapshots, and applies whole ticks to its mirror.
import { type Body, type OwnState, readOwn } from "./body.js";
import type { Clock } from "./clock.js";
import { Emitter } from "./emitter.js";
import { protocolError, type JounceError } from "./errors.js";
import type { Snapshot, Subscribed } from "./jounce/v1/stream_pb.js";
import { type Changes, Mirror } from "./mirror.js";

export interface ViewEvents {
  /** A whole tick has been applied. `time` is in seconds of `performance.now()`. */
  snapshot: [changes: Changes, time: number];
  /** The view has ended. `reason` is undefined if the client unsubscribed. */
  end: [reason?: JounceError];
}

/** A mirror of the part of a world that the client has subscribed to. */
export class View extends Emitter<ViewEvents> {
  tick = 0;
  /** The number of bodies in the whole world, in view or not. */
  bodyCount = 0;
  /** Changes whenever the world's fields or terrain do. */
  sceneVersion = 0;
  /** The state of the vehicle that the client drives in this world. */
  own?: OwnState;
  /** The settings that the server granted. */
  settings: Subscribed;
  /** @internal */
  sequence = 0n;
  /** @internal */
  unacknowledged = 0;
  #mirror: Mirror;
  #parts: Snapshot[] = [];
  /** The bodies of a mirror that new settings replaced. The next tick reports them as left. */
  #stale: bigint[] = [];

  /** @internal */
  constructor(
    readonly world: number,
    settings: Subscribed,
    readonly clock: Clock,
  ) {
    super();
    this.settings = settings;
    this.#mirror = new Mirror(settings.history, settings.positionSteps, clock.tickRate);
  }

  /** The bodies in view. Under a budget, each has the state in which it was last sent. */
  get bodies(): ReadonlyMap<bigint, Body> {
    return this.#mirror.bodies;
  }

  /** @internal */
  configure(settings: Subscribed): void {
    if (settings.subscription !== this.settings.subscription) {
      this.#stale = [...this.#stale, ...this.bodies.keys()];
      this.#mirror = new Mirror(settings.history, settings.positionSteps, this.clock.tickRate);
      [this.sequence, this.unacknowledged, this.#parts] = [0n, 0, []];
    }
    this.settings = settings;
  }

  /** @internal */
  receive(snapshot: Snapshot, time: number): void {
    // With a history of 1, the server promises that no message is lost or reordered.
    if (this.settings.history === 1 && snapshot.sequence !== this.sequence + 1n) {
      throw protocolError(`snapshot ${snapshot.sequence} came after ${this.sequence}`);
    }
    if (snapshot.sequence <= this.sequence) {
      return;
    }
    this.sequence = snapshot.sequence;
    this.unacknowledged++;
    this.#parts.push(snapshot);
    if (!snapshot.more) {
      this.#applyTick(this.#parts.splice(0), snapshot, time);
    }
  }

  #applyTick(parts: Snapshot[], last: Snapshot, time: number): void {
    const changes: Changes = { changed: [], left: this.#stale.splice(0), removed: [] };
    this.own = undefined;
    for (const part of parts) {
      this.#mirror.apply(part, changes);
      this.own = part.own ? readOwn(part.own) : this.own;
    }
    this.tick = Number(last.tick);
    this.bodyCount = last.bodyCount;
    this.sceneVersion = last.sceneVersion;
    this.clock.onTick(this.tick, time);
    const { bodies } = this;
    const changed = changes.changed.filter((body) => bodies.get(body.id) === body);
    const left = changes.left.filter((id) => !bodies.has(id));
    this.emit("snapshot", { changed, left, removed: changes.removed }, time);
  }
}
