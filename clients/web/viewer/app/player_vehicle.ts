// The vehicle that this page drives.
import { type Driver, Role } from "../src/index.js";
import type { Hands } from "./hands.js";
import { notify } from "./page.js";
import { findStart } from "./start.js";
import type { Visit } from "./visit.js";

/**
 * What logic spawns outlives its connection. So the page gives its vehicle this lifetime, in the
 * world's seconds, and renews it while it is open.
 */
const LEASE = 30;

export class Pilot {
  driver?: Driver;
  readonly #visit: Visit;
  /** What the page has spawned, and the tick at which to renew its lease. */
  #own?: { body: bigint; renewal: number };
  #isBusy = false;
  #wasAccelerating = false;

  constructor(visit: Visit) {
    this.#visit = visit;
    visit.view.on("snapshot", ({ removed }) => this.#noteSnapshot(removed));
  }

  get #isLogic(): boolean {
    return this.#visit.client.welcome.role === Role.LOGIC;
  }

  /** Drives a new vehicle, in place of the page's last. */
  spawn(model?: string): void {
    this.#change(async ({ world, view, fields, loaded }) => {
      await loaded;
      await this.#removeOwn();
      const body = await world.spawnVehicle({
        ...(await findStart(this.#visit)),
        model: model ?? (world.info.terrain || fields.isEmpty ? "car" : "hover"),
        lifetime: this.#isLogic ? LEASE : 0,
      });
      this.#own = { body, renewal: this.#isLogic ? view.tick : Infinity };
      if (this.#visit.tasks.signal.aborted) {
        return this.end();
      }
      await this.#drive(body);
    });
  }

  takeOver(body: bigint): void {
    this.#change(() => this.#drive(body));
  }

  /** Drives a vehicle that the player's seat already has, if there is one. */
  resume(): void {
    this.#change(async ({ client, world }) => {
      const body = (await world.states(client.welcome.bodies)).find((state) => state.vehicle)?.body;
      if (body) {
        this.#own = { body, renewal: Infinity };
        await this.#drive(body);
      }
    });
  }

  /** For each tick or so. With no vehicle, the throttle asks for one. */
  steer({ brake, ...controls }: ReturnType<Hands["read"]>): void {
    const { view, wardrobe } = this.#visit;
    const { driver } = this;
    if (driver) {
      const body = view.bodies.get(driver.body);
      const hasWheels = body && wardrobe.outfit(body.look)?.wheel;
      const { x = 0, z = 0 } = body?.velocity ?? {};
      // Left alone, it would roll off down the slope.
      const parks = controls.throttle === 0 && !controls.turbo && Math.hypot(x, z) < 1.5;
      driver.input(
        hasWheels
          ? { ...controls, handbrake: brake, brake: Number(parks) }
          : { ...controls, brake },
      );
    } else if (controls.throttle !== 0 && !this.#wasAccelerating) {
      this.spawn();
    }
    this.#wasAccelerating = controls.throttle !== 0;
  }

  /** A player's vehicle stays with its seat, for a page that is reloaded. */
  end(): void {
    this.driver = undefined;
    if (this.#isLogic) {
      void this.#removeOwn();
    }
  }

  #change(change: (visit: Visit) => Promise<void>): void {
    if (!this.#isBusy) {
      this.#isBusy = true;
      this.#visit.tasks.run(() => change(this.#visit).finally(() => (this.#isBusy = false)));
    }
  }

  async #drive(body: bigint): Promise<void> {
    this.driver = await this.#visit.world.drive(body);
    this.#visit.rig.follow(body);
  }

  /** It may be gone already, or be one that logic gave the player, which then stays. */
  async #removeOwn(): Promise<void> {
    const body = this.#own?.body;
    this.#own = undefined;
    if (body) {
      const { driver } = this;
      this.driver = driver?.body === body ? undefined : driver;
      await this.#visit.world.request("removeBody", { body }).catch(() => (this.driver = driver));
    }
  }

  #noteSnapshot(removed: bigint[]): void {
    const { view, world, tasks } = this.#visit;
    if (this.driver && removed.includes(this.driver.body)) {
      this.driver = undefined;
      notify("Your vehicle has left the world. Press W for a new one.");
    }
    const own = (this.#own = this.#own && removed.includes(this.#own.body) ? undefined : this.#own);
    if (own && view.tick >= own.renewal) {
      own.renewal = view.tick + (LEASE / 6) * view.clock.tickRate;
      tasks.run(() => world.request("configureBody", { body: own.body, lifetime: LEASE }));
    }
  }
}
