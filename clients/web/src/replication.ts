// A connection's views and its driver: snapshots and pongs in; inputs, acknowledgements and pings out.
import { Clock, now } from "./clock.js";
import type { Connection } from "./connection.js";
import { Driver } from "./driver.js";
import { JounceError } from "./errors.js";
import type { Pong } from "./jounce/v1/input_pb.js";
import type { Snapshot } from "./jounce/v1/stream_pb.js";
import type { WorldInfo } from "./jounce/v1/world_pb.js";
import type { Fields } from "./requests.js";
import { View } from "./view.js";

/** Acknowledgements wait for an input or a ping to go with, or until so many are due. */
const ACK_COUNT = 8;

export class Stream {
  tickRate = 0;
  /** Seconds, of the latest ping. */
  roundTrip = 0;
  /** By world. */
  readonly views = new Map<number, View>();
  readonly #numbered = new Map<number, View>();
  readonly #connection: Connection;
  #driver?: Driver;
  #pings = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  subscribe(info: WorldInfo, fields: Fields<"subscribe">): Promise<View> {
    return this.#connection.ask("subscribe", { ...fields, world: info.id }, (settings) => {
      const clock = new Clock(this.tickRate, 0, info.paused, now());
      const view = this.views.get(info.id) ?? new View(info.id, settings, clock);
      this.#numbered.delete(view.settings.subscription);
      view.configure(settings);
      this.views.set(info.id, view);
      this.#numbered.set(settings.subscription, view);
      return view;
    });
  }

  drive(view: View, body: bigint): Promise<Driver> {
    return this.#connection.ask("drive", { world: view.world, body }, (info) => {
      this.stopDriver();
      view.clock.noteTick(Number(info.tick), now());
      this.#driver = new Driver(view.world, body, view.clock, (tick, controls) =>
        this.#sendInput({ controls: [{ tick: BigInt(tick), controls }] }),
      );
      return this.#driver;
    });
  }

  stopDriver(reason = new JounceError("WRONG_STATE", "this driver has been stopped")): void {
    this.#driver?.end(reason);
    this.#driver = undefined;
  }

  endView(world: number, reason?: JounceError): void {
    const view = this.views.get(world);
    if (view) {
      this.views.delete(world);
      this.#numbered.delete(view.settings.subscription);
      if (this.#driver?.world === world) {
        this.stopDriver(reason);
      }
      view.emit("end", reason);
    }
  }

  /** An input holds one ping. The driven world has every other, and the rest take turns. */
  ping(): void {
    const turn = this.#pings++;
    const driven = turn % 2 === 0 ? this.views.get(this.#driver?.world ?? 0) : undefined;
    this.#ping(driven ?? [...this.views.values()].at((turn >> 1) % this.views.size));
  }

  notePong(pong: Pong): void {
    this.roundTrip = Math.max(now() - Number(pong.stamp) / 1e6, 0);
    this.#numbered.get(pong.subscription)?.clock.notePong(pong, now());
    this.#driver?.flush();
  }

  noteSnapshot(snapshot: Snapshot): void {
    const view = this.#numbered.get(snapshot.subscription);
    if (!view) {
      return;
    }
    view.receive(snapshot, now());
    if (view.own && !snapshot.more && this.#driver?.world === view.world) {
      this.#driver.noteOwn(view.own);
      this.#driver.flush();
    }
    // The server has a clock to tell from the first snapshot on.
    if (view.sequence === 1n) {
      this.#ping(view);
    } else if (view.unacknowledged >= ACK_COUNT) {
      this.#sendInput({});
    }
  }

  #ping(view?: View): void {
    const stamp = BigInt(Math.floor(now() * 1e6));
    this.#sendInput({ ping: { subscription: view?.settings.subscription, stamp } });
  }

  #sendInput(fields: Fields<"input">): void {
    const acks = [];
    for (const view of this.views.values()) {
      if (view.unacknowledged > 0) {
        acks.push({ subscription: view.settings.subscription, sequence: view.sequence });
        view.unacknowledged = 0;
      }
    }
    this.#connection.tell({ case: "input", value: { ...fields, acks } });
  }
}
