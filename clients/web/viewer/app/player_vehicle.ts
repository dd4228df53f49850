// The vehicle that this page drives.
import { type Driver, Role } from "../../src/index.js";
import type { Input } from "../ui/input.js";
import { notify } from "../ui/page.js";
import type { SceneContext } from "./scene_context.js";
import { findSpawnPose } from "./spawn_pose.js";

/**
 * A body that logic spawns outlives its connection. So the page gives its vehicle this lifetime, in
 * seconds of the world's time, and renews it while the page is open.
 */
const LEASE_SECONDS = 30;

export class PlayerVehicle {
  driver?: Driver;
  readonly #context: SceneContext;
  /** The vehicle that the page has spawned, and the tick at which to renew its lease. */
  #own?: { body: bigint; renewal: number };
  #isBusy = false;
  #wasAccelerating = false;

  constructor(context: SceneContext) {
    this.#context = context;
    context.view.on("snapshot", ({ removed }) => this.#onSnapshot(removed));
  }

  get #isLogic(): boolean {
    return this.#context.client.welcome.role === Role.LOGIC;
  }

  /** Spawns and drives a new vehicle, which replaces the page's previous one. */
  spawn(model?: string): void {
    this.#runExclusive(async ({ world, view, fields, loaded }) => {
      await loaded;
      await this.#removeOwn();
      const body = await world.spawnVehicle({
        ...(await findSpawnPose(this.#context)),
        model: model ?? (world.info.terrain || fields.isEmpty ? "car" : "hover"),
        lifetime: this.#isLogic ? LEASE_SECONDS : 0,
      });
      this.#own = { body, renewal: this.#isLogic ? view.tick : Infinity };
      if (this.#context.tasks.signal.aborted) {
        return this.end();
      }
      await this.#drive(body);
    });
  }

  takeOver(body: bigint): void {
    this.#runExclusive(() => this.#drive(body));
  }

  /** Drives a vehicle that the player's seat already has, if there is one. */
  resume(): void {
    this.#runExclusive(async ({ client, world }) => {
      const body = (await world.states(client.welcome.bodies)).find((state) => state.vehicle)?.body;
      if (body) {
        this.#own = { body, renewal: Infinity };
        await this.#drive(body);
      }
    });
  }

  /** Call it about once per tick. If there is no vehicle, pressing the throttle spawns one. */
  steer({ brake, ...controls }: ReturnType<Input["read"]>): void {
    const { view, meshCache } = this.#context;
    const { driver } = this;
    if (driver) {
      const body = view.bodies.get(driver.body);
      const hasWheels = body && meshCache.renderModel(body.look)?.wheel;
      const { x = 0, z = 0 } = body?.velocity ?? {};
      // Hold the brake while the car is idle, or it would roll down the slope.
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

  /** Removes logic's vehicle. A player's stays with its seat, in case the page is reloaded. */
  end(): void {
    this.driver = undefined;
    if (this.#isLogic) {
      void this.#removeOwn();
    }
  }

  #runExclusive(action: (context: SceneContext) => Promise<void>): void {
    if (!this.#isBusy) {
      this.#isBusy = true;
      this.#context.tasks.run(() => action(this.#context).finally(() => (this.#isBusy = false)));
    }
  }

  async #drive(body: bigint): Promise<void> {
    this.driver = await this.#context.world.drive(body);
    this.#context.orbitCamera.follow(body);
  }

  /** The server may refuse: the vehicle may be gone, or be one that logic gave to the player. */
  async #removeOwn(): Promise<void> {
    const body = this.#own?.body;
    this.#own = undefined;
    if (body) {
      const { driver } = this;
      this.driver = driver?.body === body ? undefined : driver;
      await this.#context.world.request("removeBody", { body }).catch(() => (this.driver = driver));
    }
  }

  #onSnapshot(removed: bigint[]): void {
    const { view, world, tasks } = this.#context;
    if (this.driver && removed.includes(this.driver.body)) {
      this.driver = undefined;
      notify("Your vehicle has left the world. Press W for a new one.");
    }
    const own = (this.#own = this.#own && removed.includes(this.#own.body) ? undefined : this.#own);
    if (own && view.tick >= own.renewal) {
      own.renewal = view.tick + (LEASE_SECONDS / 6) * view.clock.tickRate;
      tasks.run(() => world.request("configureBody", { body: own.body, lifetime: LEASE_SECONDS }));
    }
  }
}
