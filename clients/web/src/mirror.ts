// The client's copy of the bodies in view, and how a snapshot's message changes it.
import { readBlock, unzigzag } from "./block_reader.js";
import { type Body, readBody } from "./body.js";
import { applyRow, POSITION, readRows, type DeltaRow } from "./delta_coding.js";
import { protocolError } from "./errors.js";
import type { Arrivals, Snapshot } from "./jounce/v1/stream_pb.js";

const MAX_HISTORY = 32;

/** What one tick's snapshot changed in a view. */
export interface Changes {
  /** The new states, including those of bodies that have entered the view. */
  readonly changed: Body[];
  /** The bodies that are no longer in the view. `removed` has those that left the world too. */
  readonly left: bigint[];
  readonly removed: bigint[];
}

/** The body that a handle refers to, with its recent states, which are the baselines. */
interface BodyHistory {
  id: bigint;
  look: number;
  /** The newest is last. */
  states: { tick: number; numbers: number[] }[];
}

type DecodedRow = [BodyHistory, DeltaRow, number[]];

export class Mirror {
  readonly bodies = new Map<bigint, Body>();
  readonly #entries = new Map<number, BodyHistory>();
  /** The current handle of each body. One that returns may get it before its old one is dropped. */
  readonly #handles = new Map<bigint, number>();

  constructor(
    readonly history: number,
    readonly positionSteps: number,
    readonly tickRate: number,
  ) {
    if (!(history > 0 && history <= MAX_HISTORY && positionSteps > 0 && tickRate > 0)) {
      throw protocolError("a subscription has impossible settings");
    }
  }

  /** Applies one message, and appends its effects to `changes`. */
  apply(snapshot: Snapshot, changes: Changes): void {
    const tick = Number(snapshot.tick);
    if (!Number.isSafeInteger(tick) || snapshot.updateCount > this.#entries.size) {
      throw protocolError("a snapshot has too high a tick, or updates too many bodies");
    }
    for (const handle of snapshot.left) {
      this.#forget(handle, changes.left);
    }
    for (const handle of snapshot.removed) {
      this.#forget(handle, changes.left, changes.removed);
    }
    const decoded = this.#readUpdates(snapshot, tick).concat(
      snapshot.arrivals ? this.#readArrivals(snapshot.arrivals, changes) : [],
    );
    const wheelCount = decoded.reduce((sum, [, row]) => sum + row.wheelCount, 0);
    const [packed] = readBlock(snapshot.wheels, wheelCount, 2);
    let at = 0;
    for (const [entry, row, numbers] of decoded) {
      const wheels = [];
      while (wheels.length < row.wheelCount) {
        wheels.push({ compression: packed[at++] / 15, slip: unzigzag(packed[at++]) / 2 });
      }
      this.#pushState(entry, tick, numbers);
      if (this.#handles.get(entry.id) === row.handle) {
        const body = readBody(entry, tick, numbers, this.positionSteps, wheels);
        this.bodies.set(body.id, body);
        changes.changed.push(body);
      }
    }
  }

  #forget(handle: number, ...lists: bigint[][]): void {
    const id = this.#entries.get(handle)?.id;
    this.#entries.delete(handle);
    if (id !== undefined && this.#handles.get(id) === handle) {
      this.#handles.delete(id);
      this.bodies.delete(id);
      lists.forEach((list) => list.push(id));
    }
  }

  #pushState({ states }: BodyHistory, tick: number, numbers: number[]): void {
    if (states.at(-1)?.tick === tick) {
      states.pop();
    }
    if (states.push({ tick, numbers }) > this.history) {
      states.shift();
    }
  }

  #readUpdates(snapshot: Snapshot, tick: number): DecodedRow[] {
    return readRows(snapshot.updates, snapshot.updateCount, snapshot.leastAge).map((row) => {
      const entry = this.#entries.get(row.handle);
      const baseline = entry?.states.find((state) => state.tick === tick - row.age);
      if (!entry || !baseline) {
        throw protocolError("a snapshot builds on a state that has not arrived");
      }
      return [entry, row, applyRow(row, baseline.numbers, this.positionSteps, this.tickRate)];
    });
  }

  #readArrivals({ bodies, looks, anchor, states }: Arrivals, changes: Changes): DecodedRow[] {
    if (bodies.length > 0 && (looks.length !== bodies.length || anchor.length !== 3)) {
      throw protocolError("a snapshot's arrivals do not fit together");
    }
    return readRows(states, bodies.length, 0).map((row, i) => {
      let entry = this.#entries.get(row.handle);
      if (entry?.id !== bodies[i]) {
        this.#forget(row.handle, changes.left);
        entry = { id: bodies[i], look: 0, states: [] };
        this.#entries.set(row.handle, entry);
      }
      this.#handles.set(entry.id, row.handle);
      entry.look = looks[i];
      anchor.forEach((steps, axis) => (row.residuals[POSITION + axis] += steps));
      return [entry, row, row.residuals];
    });
  }
}
