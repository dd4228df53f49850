// A connection's views and driver. It receives snapshots and pongs, and sends inputs,
// acknowledgements and pings.
import { Clock, now } from "./clock.js";
import type { Connection } from "./connection.js";
import { Driver } from "./driver.js";
import { JounceError } from "./errors.js";
import type { Pong } from "./jounce/v1/input_pb.js";
import type { Snapshot } from "./jounce/v1/stream_pb.js";
import type { WorldInfo } from "./jounce/v1/world_pb.js";
import type { Fields } from "./requests.js";
import { View } from "./view.js";

/** Acknowledgements ride on the next input or ping, unless this many are due. */
const MAX_DELAYED_ACKS = 8;

export class Replication {
  tickRate = 0;
  /** The round-trip time of the latest ping, in seconds. */
  roundTrip = 0;
  /** Keyed by world id. */
  readonly views = new Map<number, View>();
  readonly #bySubscriptionId = new Map<number, View>();
  readonly #connection: Connection;
  #driver?: Driver;
  #pings = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  subscribe(info: WorldInfo, fields: Fields<"subscribe">): Promise<View> {
    return this.#connection.call("subscribe", { ...fields, world: info.id }, (settings) => {
      const clock = new Clock(this.tickRate, 0, info.paused, now());
      const view = this.views.get(info.id) ?? new View(info.id, settings, clock);
      this.#bySubscriptionId.delete(view.settings.subscription);
      view.configure(settings);
      this.views.set(info.id, view);
      this.#bySubscriptionId.set(settings.subscription, view);
      return view;
    });
  }

  drive(view: View, body: bigint): Promise<Driver> {
    return this.#connection.call("drive", { world: view.world, body }, (info) => {
      this.stopDriver();
      view.clock.onTick(Number(info.tick), now());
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
      this.#bySubscriptionId.delete(view.settings.subscription);
      if (this.#driver?.world === world) {
        this.stopDriver(reason);
      }
      view.emit("end", reason);
    }
  }

  /** Pings one view: the driven world on every other call, and all views in turn otherwise. */
  ping(): void {
    const count = this.#pings++;
    const driven = count % 2 === 0 ? this.views.get(this.#driver?.world ?? 0) : undefined;
    this.#ping(driven ?? [...this.views.values()].at((count >> 1) % this.views.size));
  }

  onPong(pong: Pong): void {
    this.roundTrip = Math.max(now() - Number(pong.stamp) / 1e6, 0);
    this.#bySubscriptionId.get(pong.subscription)?.clock.onPong(pong, now());
    this.#driver?.flush();
  }

  onSnapshot(snapshot: Snapshot): void {
    const view = this.#bySubscriptionId.get(snapshot.subscription);
    if (!view) {
      return;
    }
    view.receive(snapshot, now());
    if (view.own && !snapshot.more && this.#driver?.world === view.world) {
      this.#driver.onOwnState(view.own);
      this.#driver.flush();
    }
    // The server answers pings with the world's clock only after the first snapshot.
    if (view.sequence === 1n) {
      this.#ping(view);
    } else if (view.unacknowledged >= MAX_DELAYED_ACKS) {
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
    this.#connection.sendWithoutReply({ case: "input", value: { ...fields, acks } });
  }
}
