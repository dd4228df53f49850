// One open world: its view, and everything that is drawn of it.
import * as THREE from "three";
import {
  type Client,
  Interpolator,
  Role,
  type View,
  type World,
  type WorldFields,
} from "../../src/index.js";
import { BodyRenderer } from "../render/body_renderer.js";
import { FieldOverlay } from "../render/field_overlay.js";
import { FieldRenderer } from "../render/field_renderer.js";
import { MeshCache } from "../render/mesh_cache.js";
import { OrbitCamera } from "../render/orbit_camera.js";
import type { Renderer } from "../render/renderer.js";
import { TerrainRenderer } from "../render/terrain_renderer.js";
import { isChecked, notify, mainCanvas, showGauge } from "../ui/page.js";
import { TaskGroup } from "../ui/task_group.js";
import { PlayerVehicle } from "./player_vehicle.js";
import type { SceneContext } from "./scene_context.js";

const [RANGE, UNLIMITED_RANGE] = [4000, 4e6];
const SNAPSHOTS_BEHIND = 2.5;
/** In a world with more bodies than this, even logic sees only the nearest, within a budget. */
const [MAX_BODIES, BUDGET] = [20000, 8e6];

function settingsFor(client: Client, bodyCount: number): WorldFields<"subscribe"> {
  const needsBudget = client.welcome.role === Role.LOGIC && bodyCount > MAX_BODIES;
  return { rate: bodyCount > 2000 ? 30 : 0, budgetBitsPerSecond: needsBudget ? BUDGET : 0 };
}

export class WorldScene implements SceneContext {
  readonly tasks: TaskGroup;
  readonly meshCache: MeshCache;
  readonly bodyRenderer: BodyRenderer;
  readonly fields: FieldRenderer;
  readonly orbitCamera: OrbitCamera;
  readonly playerVehicle: PlayerVehicle;
  readonly loaded: Promise<void>;
  terrainRenderer?: TerrainRenderer;
  readonly #group = new THREE.Group();
  readonly #interpolator: Interpolator;
  readonly #fieldOverlay = new FieldOverlay();
  #sceneVersion = -1;
  #sceneLoad: Promise<void> = Promise.resolve();
  #isLoading = false;
  #drawnTick = 0;
  #hasFramed = false;
  #settings = "";

  static async begin(renderer: Renderer, client: Client, world: World): Promise<WorldScene> {
    const view = await world.subscribe(settingsFor(client, world.info.bodyCount));
    return new WorldScene(renderer, client, world, view);
  }

  private constructor(
    readonly renderer: Renderer,
    readonly client: Client,
    readonly world: World,
    readonly view: View,
  ) {
    const tasks = (this.tasks = new TaskGroup(() => (renderer.needsRedraw = true)));
    this.meshCache = new MeshCache(client, world, tasks);
    this.bodyRenderer = new BodyRenderer(this.meshCache);
    this.fields = new FieldRenderer(view.clock.tickRate);
    this.orbitCamera = new OrbitCamera(renderer.camera, mainCanvas, tasks.signal);
    this.playerVehicle = new PlayerVehicle(this);
    this.#interpolator = new Interpolator(view);
    this.#group.add(
      this.meshCache.batches.group,
      this.fields.group,
      this.#fieldOverlay.batches.group,
    );
    renderer.scene.add(this.#group);
    this.loaded = this.#start();
  }

  /** Makes the camera follow the next vehicle in view. */
  followNext(): void {
    const vehicles = [...this.view.bodies.values()].filter(
      ({ look }) => this.meshCache.renderModel(look)?.look.model,
    );
    const next = vehicles.findIndex(({ id }) => id === this.orbitCamera.followed) + 1;
    if (vehicles.length > 0) {
      this.orbitCamera.follow(vehicles[next % vehicles.length].id);
    }
  }

  /** Draws a frame, if it would differ from the last. */
  draw(seconds: number): void {
    const { renderer, orbitCamera, view } = this;
    const tick = this.#interpolator.tickAt();
    if (!Number.isFinite(tick)) {
      return;
    }
    this.#chase(tick, seconds);
    if (
      !orbitCamera.updateTransform(this.terrainRenderer?.terrain) &&
      tick === this.#drawnTick &&
      !renderer.needsRedraw
    ) {
      return;
    }
    const eye = renderer.camera.position;
    const overlays = { particles: isChecked("particles"), centres: isChecked("centres") };
    const elapsed = (tick - this.#drawnTick) / view.clock.tickRate;
    this.bodyRenderer.draw(this.#interpolator.bodies(tick), elapsed, eye, overlays);
    this.fields.update(tick, eye);
    this.terrainRenderer?.update(eye);
    renderer.draw(orbitCamera.focus);
    this.#drawnTick = tick;
  }

  end(): void {
    this.tasks.end();
    this.playerVehicle.end();
    this.world.stopDriving().catch(() => undefined);
    this.world.unsubscribe().catch(() => undefined);
    this.#group.removeFromParent();
    this.meshCache.retainOnly([]);
    this.#fieldOverlay.batches.retainOnly(new Set());
    this.fields.dispose();
    this.terrainRenderer?.dispose();
    showGauge(undefined);
  }

  #start(): Promise<void> {
    const { tasks, view, meshCache, world, client } = this;
    const { terrain, terrainOrigin: corner = { x: 0, y: 0, z: 0 } } = world.info;
    const { columns = 1, rows = 1, cellSize = 0, minHeight = 0, maxHeight = 0 } = terrain ?? {};
    const size = new THREE.Vector3(columns - 1, 0, rows - 1).multiplyScalar(cellSize);
    this.renderer.setVisibility(terrain ? Math.max(0.8 * size.length(), 500) : 1500);
    this.orbitCamera.focusOn(
      size
        .setY(minHeight + maxHeight)
        .divideScalar(2)
        .add(corner),
      60,
    );
    view.on("snapshot", ({ changed, left }) => {
      meshCache.fetchMissing(changed);
      this.renderer.needsRedraw ||= changed.length + left.length > 0;
      this.#syncScene();
    });
    meshCache.fetchMissing([...view.bodies.values()]);
    tasks.repeat(0.5, () => this.#updateSubscription());
    tasks.repeat(20, () =>
      meshCache.retainOnly([...view.bodies.values(), ...this.#interpolator.bodies()]),
    );
    if (client.welcome.role === Role.LOGIC) {
      tasks.repeat(0.5, () => this.#updateFieldOverlay());
    } else if (client.welcome.bodies.length > 0) {
      this.playerVehicle.resume();
    }
    this.#syncScene();
    const loaded = this.#sceneLoad;
    tasks.run(() => loaded.then(() => this.#loadTerrain()));
    return loaded;
  }

  async #loadTerrain(): Promise<void> {
    const start = performance.now();
    const progress = (fraction: number): void => {
      if (performance.now() - start > 1000) {
        notify(`Loading the terrain: ${Math.floor(100 * fraction)}%`);
      }
    };
    const terrain = await this.world.terrain({ signal: this.tasks.signal, progress });
    if (terrain) {
      this.terrainRenderer = new TerrainRenderer(terrain, this.renderer.isHighQuality);
      this.#group.add(this.terrainRenderer.group);
      this.#sceneVersion = -1;
      this.#syncScene();
    }
  }

  /**
   * Loads the scene if its version has changed. One load runs at a time, and checks again after.
   */
  #syncScene(): void {
    const { world, tasks, terrainRenderer } = this;
    if (this.#isLoading || this.#sceneVersion === this.view.sceneVersion || tasks.signal.aborted) {
      return;
    }
    [this.#isLoading, this.#sceneVersion] = [true, this.view.sceneVersion];
    const load = async (): Promise<void> => {
      await this.fields.load(
        world,
        await world.scene(terrainRenderer?.terrain.version),
        tasks.signal,
      );
      terrainRenderer?.refresh(
        await world.updateTerrain(terrainRenderer.terrain, { signal: tasks.signal }),
      );
    };
    const loading = load();
    tasks.run(() => loading);
    this.#sceneLoad = loading
      .catch(() => undefined)
      .then(() => {
        this.#isLoading = false;
        this.#syncScene();
      });
  }

  #center(): NonNullable<WorldFields<"subscribe">["center"]> {
    const { followed, focus } = this.orbitCamera;
    // The server decides where a player looks.
    if (this.client.welcome.role === Role.PLAYER) {
      return { case: undefined };
    }
    if (
      followed &&
      (this.view.bodies.has(followed) || followed === this.playerVehicle.driver?.body)
    ) {
      return { case: "follow", value: followed };
    }
    const { x, y, z } = focus.clone().divideScalar(20).round().multiplyScalar(20);
    return { case: "point", value: { x, y, z } };
  }

  /** Keeps the view centred near the camera, and its settings suited to the world's body count. */
  async #updateSubscription(): Promise<void> {
    const { client, view } = this;
    const settings = settingsFor(client, view.bodyCount || this.world.info.bodyCount);
    const isUnlimited = client.welcome.role === Role.LOGIC && !settings.budgetBitsPerSecond;
    const wanted = {
      ...settings,
      center: this.#center(),
      range: isUnlimited ? UNLIMITED_RANGE : RANGE,
    };
    const name = JSON.stringify(wanted, (_, value: unknown) =>
      typeof value === "bigint" ? `${value}` : value,
    );
    if (this.#hasFramed && name !== this.#settings) {
      this.#settings = name;
      // The followed body may be gone by now. If so, the next call picks another centre.
      await this.world.subscribe(wanted).catch(() => undefined);
    }
    const rate = Math.min(view.settings.rate || Infinity, view.clock.tickRate);
    this.#interpolator.delay = 0.01 + SNAPSHOTS_BEHIND / rate;
  }

  async #updateFieldOverlay(): Promise<void> {
    const [arrows, surfaces] = [isChecked("directions"), this.fields.hasFunction];
    const { group } = this.#fieldOverlay.batches;
    if (arrows || surfaces) {
      await this.#fieldOverlay.refresh(this.world, this.orbitCamera.focus, arrows, surfaces);
    }
    this.renderer.needsRedraw ||= arrows || surfaces || group.visible;
    group.visible = arrows || surfaces;
  }

  #chase(tick: number, seconds: number): void {
    const { orbitCamera, playerVehicle, view } = this;
    if (!this.#hasFramed) {
      this.#frameBodies();
    }
    const body = orbitCamera.followed
      ? this.#interpolator.body(orbitCamera.followed, tick)
      : undefined;
    const renderModel = body && this.meshCache.renderModel(body.look);
    orbitCamera.recentres = body !== undefined && body.id === playerVehicle.driver?.body;
    if (body && renderModel) {
      orbitCamera.chase(body, renderModel, seconds);
    }
    const turbo = orbitCamera.recentres ? view.own?.turbo : undefined;
    showGauge(
      body &&
        renderModel && {
          body,
          model: renderModel.look.model,
          isDriven: orbitCamera.recentres,
          turbo,
        },
    );
  }

  /** Once the first looks have loaded, it frames all the bodies, and follows a vehicle if any. */
  #frameBodies(): void {
    const bodies = [...this.view.bodies.values()];
    const isKnown = ({ look }: { look: number }): boolean =>
      this.meshCache.renderModel(look) !== undefined;
    this.#hasFramed = bodies.some(isKnown) || this.orbitCamera.followed !== undefined;
    if (this.#hasFramed && !this.orbitCamera.followed) {
      const bounds = new THREE.Box3().setFromPoints(
        bodies.map((body) => new THREE.Vector3().copy(body.position)),
      );
      this.orbitCamera.focusOn(
        bounds.getCenter(new THREE.Vector3()),
        15 + Math.min(bounds.min.distanceTo(bounds.max), 300),
      );
      this.followNext();
    }
  }
}
