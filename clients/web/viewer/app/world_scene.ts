// One world on the stage: its view, and all that is drawn of it.
import * as THREE from "three";
import {
  type Client,
  Interpolator,
  Role,
  type View,
  type World,
  type WorldFields,
} from "../src/index.js";
import { Crowd } from "./crowd.js";
import { Fields } from "./fields.js";
import { Ground } from "./ground.js";
import { isChecked, notify, picture, showGauge } from "./page.js";
import { Pilot } from "./pilot.js";
import { Rig } from "./rig.js";
import { Soundings } from "./soundings.js";
import type { Stage } from "./stage.js";
import { Tasks } from "./tasks.js";
import { Wardrobe } from "./wardrobe.js";

const [RANGE, WHOLE_RANGE] = [4000, 4e6];
const SNAPSHOTS_BEHIND = 2.5;
/** Of a world with more bodies, logic too sees only the nearest, within a budget. */
const [MOST_BODIES, BUDGET] = [20000, 8e6];

function settingsFor(client: Client, bodyCount: number): WorldFields<"subscribe"> {
  const isCrowded = client.welcome.role === Role.LOGIC && bodyCount > MOST_BODIES;
  return { rate: bodyCount > 2000 ? 30 : 0, budgetBitsPerSecond: isCrowded ? BUDGET : 0 };
}

export class Visit {
  readonly tasks: Tasks;
  readonly wardrobe: Wardrobe;
  readonly crowd: Crowd;
  readonly fields: Fields;
  readonly rig: Rig;
  readonly pilot: Pilot;
  /** Settles once the fields are known. */
  readonly loaded: Promise<void>;
  ground?: Ground;
  readonly #group = new THREE.Group();
  readonly #interpolator: Interpolator;
  readonly #soundings = new Soundings();
  #sceneVersion = -1;
  #sceneTurn: Promise<void> = Promise.resolve();
  #isLoading = false;
  #drawnTick = 0;
  #hasLooked = false;
  #settings = "";

  static async begin(stage: Stage, client: Client, world: World): Promise<Visit> {
    const view = await world.subscribe(settingsFor(client, world.info.bodyCount));
    return new Visit(stage, client, world, view);
  }

  private constructor(
    readonly stage: Stage,
    readonly client: Client,
    readonly world: World,
    readonly view: View,
  ) {
    const tasks = (this.tasks = new Tasks(() => (stage.isStale = true)));
    this.wardrobe = new Wardrobe(client, world, tasks);
    this.crowd = new Crowd(this.wardrobe);
    this.fields = new Fields(view.clock.tickRate);
    this.rig = new Rig(stage.camera, picture, tasks.signal);
    this.pilot = new Pilot(this);
    this.#interpolator = new Interpolator(view);
    this.#group.add(this.wardrobe.batches.group, this.fields.group, this.#soundings.batches.group);
    stage.scene.add(this.#group);
    this.loaded = this.#start();
  }

  /** Goes on to the next vehicle in view. */
  followNext(): void {
    const vehicles = [...this.view.bodies.values()].filter(
      ({ look }) => this.wardrobe.outfit(look)?.look.model,
    );
    const next = vehicles.findIndex(({ id }) => id === this.rig.followed) + 1;
    if (vehicles.length > 0) {
      this.rig.follow(vehicles[next % vehicles.length].id);
    }
  }

  /** Draws a frame, if it would differ from the last. */
  draw(seconds: number): void {
    const { stage, rig, view } = this;
    const tick = this.#interpolator.tickAt();
    if (!Number.isFinite(tick)) {
      return;
    }
    this.#chase(tick, seconds);
    if (!rig.place(this.ground?.terrain) && tick === this.#drawnTick && !stage.isStale) {
      return;
    }
    const eye = stage.camera.position;
    const overlays = { particles: isChecked("particles"), centres: isChecked("centres") };
    const passed = (tick - this.#drawnTick) / view.clock.tickRate;
    this.crowd.draw(this.#interpolator.bodies(tick), passed, eye, overlays);
    this.fields.update(tick, eye);
    this.ground?.update(eye);
    stage.draw(rig.focus);
    this.#drawnTick = tick;
  }

  end(): void {
    this.tasks.end();
    this.pilot.end();
    this.world.stopDriving().catch(() => undefined);
    this.world.unsubscribe().catch(() => undefined);
    this.#group.removeFromParent();
    this.wardrobe.keep([]);
    this.#soundings.batches.keep(new Set());
    this.fields.dispose();
    this.ground?.dispose();
    showGauge(undefined);
  }

  #start(): Promise<void> {
    const { tasks, view, wardrobe, world, client } = this;
    const { terrain, terrainOrigin: corner = { x: 0, y: 0, z: 0 } } = world.info;
    const { columns = 1, rows = 1, cellSize = 0, minHeight = 0, maxHeight = 0 } = terrain ?? {};
    const size = new THREE.Vector3(columns - 1, 0, rows - 1).multiplyScalar(cellSize);
    this.stage.setVisibility(terrain ? Math.max(0.8 * size.length(), 500) : 1500);
    this.rig.overlook(
      size
        .setY(minHeight + maxHeight)
        .divideScalar(2)
        .add(corner),
      60,
    );
    view.on("snapshot", ({ changed, left }) => {
      wardrobe.provide(changed);
      this.stage.isStale ||= changed.length + left.length > 0;
      this.#followScene();
    });
    wardrobe.provide([...view.bodies.values()]);
    tasks.repeat(0.5, () => this.#aim());
    tasks.repeat(20, () =>
      wardrobe.keep([...view.bodies.values(), ...this.#interpolator.bodies()]),
    );
    if (client.welcome.role === Role.LOGIC) {
      tasks.repeat(0.5, () => this.#sound());
    } else if (client.welcome.bodies.length > 0) {
      this.pilot.resume();
    }
    this.#followScene();
    const loaded = this.#sceneTurn;
    tasks.run(() => loaded.then(() => this.#loadTerrain()));
    return loaded;
  }

  async #loadTerrain(): Promise<void> {
    const start = performance.now();
    const progress = (share: number): void => {
      if (performance.now() - start > 1000) {
        notify(`Loading the terrain: ${Math.floor(100 * share)}%`);
      }
    };
    const terrain = await this.world.terrain({ signal: this.tasks.signal, progress });
    if (terrain) {
      this.ground = new Ground(terrain, this.stage.isFine);
      this.#group.add(this.ground.group);
      this.#sceneVersion = -1;
      this.#followScene();
    }
  }

  /** One load at a time, and then another if the scene has changed meanwhile. */
  #followScene(): void {
    const { world, tasks, ground } = this;
    if (this.#isLoading || this.#sceneVersion === this.view.sceneVersion || tasks.signal.aborted) {
      return;
    }
    [this.#isLoading, this.#sceneVersion] = [true, this.view.sceneVersion];
    const load = async (): Promise<void> => {
      await this.fields.load(world, await world.scene(ground?.terrain.version), tasks.signal);
      ground?.refresh(await world.updateTerrain(ground.terrain, { signal: tasks.signal }));
    };
    const loading = load();
    tasks.run(() => loading);
    this.#sceneTurn = loading
      .catch(() => undefined)
      .then(() => {
        this.#isLoading = false;
        this.#followScene();
      });
  }

  #center(): NonNullable<WorldFields<"subscribe">["center"]> {
    const { followed, focus } = this.rig;
    // The server decides where a player looks.
    if (this.client.welcome.role === Role.PLAYER) {
      return { case: undefined };
    }
    if (followed && (this.view.bodies.has(followed) || followed === this.pilot.driver?.body)) {
      return { case: "follow", value: followed };
    }
    const { x, y, z } = focus.clone().divideScalar(20).round().multiplyScalar(20);
    return { case: "point", value: { x, y, z } };
  }

  /** Keeps the view's centre near the camera, and its settings fit for the world's size. */
  async #aim(): Promise<void> {
    const { client, view } = this;
    const settings = settingsFor(client, view.bodyCount || this.world.info.bodyCount);
    const isWhole = client.welcome.role === Role.LOGIC && !settings.budgetBitsPerSecond;
    const wanted = { ...settings, center: this.#center(), range: isWhole ? WHOLE_RANGE : RANGE };
    const name = JSON.stringify(wanted, (_, value: unknown) =>
      typeof value === "bigint" ? `${value}` : value,
    );
    if (this.#hasLooked && name !== this.#settings) {
      this.#settings = name;
      // The body may be gone by now, and then the next call names another centre.
      await this.world.subscribe(wanted).catch(() => undefined);
    }
    const rate = Math.min(view.settings.rate || Infinity, view.clock.tickRate);
    this.#interpolator.delay = 0.01 + SNAPSHOTS_BEHIND / rate;
  }

  async #sound(): Promise<void> {
    const [arrows, surfaces] = [isChecked("directions"), this.fields.hasFunction];
    const { group } = this.#soundings.batches;
    if (arrows || surfaces) {
      await this.#soundings.take(this.world, this.rig.focus, arrows, surfaces);
    }
    this.stage.isStale ||= arrows || surfaces || group.visible;
    group.visible = arrows || surfaces;
  }

  #chase(tick: number, seconds: number): void {
    const { rig, pilot, view } = this;
    if (!this.#hasLooked) {
      this.#lookAround();
    }
    const body = rig.followed ? this.#interpolator.body(rig.followed, tick) : undefined;
    const outfit = body && this.wardrobe.outfit(body.look);
    rig.returns = body !== undefined && body.id === pilot.driver?.body;
    if (body && outfit) {
      rig.chase(body, outfit, seconds);
    }
    const turbo = rig.returns ? view.own?.turbo : undefined;
    showGauge(body && outfit && { body, model: outfit.look.model, isDriven: rig.returns, turbo });
  }

  /** Once the first looks are there, it follows a vehicle or else takes in the bodies. */
  #lookAround(): void {
    const bodies = [...this.view.bodies.values()];
    const isKnown = ({ look }: { look: number }): boolean =>
      this.wardrobe.outfit(look) !== undefined;
    this.#hasLooked = bodies.some(isKnown) || this.rig.followed !== undefined;
    if (this.#hasLooked && !this.rig.followed) {
      const bounds = new THREE.Box3().setFromPoints(
        bodies.map((body) => new THREE.Vector3().copy(body.position)),
      );
      this.rig.overlook(
        bounds.getCenter(new THREE.Vector3()),
        15 + Math.min(bounds.min.distanceTo(bounds.max), 300),
      );
      this.followNext();
    }
  }
}
