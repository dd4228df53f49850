// The page's state for one connection: the list of worlds, and the scene of the open one.
import { type Client, Role } from "../../src/index.js";
import type { Renderer } from "../render/renderer.js";
import { setEnabled, element, notify, setText, showWorlds } from "../ui/page.js";
import { startPlots } from "../ui/plots.js";
import { TaskGroup } from "../ui/task_group.js";
import { WorldScene } from "./world_scene.js";

const LIST_SECONDS = 3;

export class WorldBrowser {
  worldScene?: WorldScene;
  readonly #tasks = new TaskGroup();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly renderer: Renderer,
    readonly client: Client,
  ) {
    const { role, player, device } = client.welcome;
    const who = role === Role.PLAYER ? player : role === Role.LOGIC ? "logic" : "spectator";
    setText(element("status"), `Connected as ${who}`);
    element("status").title = `Simulated on ${device?.name}`;
    setEnabled(["drive-car", "drive-hover", "take", "files", "particles"], role !== Role.SPECTATOR);
    setEnabled(["directions"], role === Role.LOGIC);
    client.on("close", () => this.end());
    startPlots(client, this.#tasks);
    this.#tasks.repeat(LIST_SECONDS, () => this.#enqueue(() => this.#refreshList()));
  }

  choose(name: string): void {
    this.#tasks.run(() =>
      this.#enqueue(() => this.#openWorld(name).then(() => this.#refreshList())),
    );
  }

  end(): void {
    this.#tasks.end();
    this.#closeWorld();
  }

  #enqueue(task: () => Promise<void>): Promise<void> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  #closeWorld(): void {
    this.worldScene?.end();
    this.worldScene = undefined;
  }

  /** Refreshes the list. If no world is open, it opens the one in the URL, or else the first. */
  async #refreshList(): Promise<void> {
    const worlds = await this.client.worlds();
    const wanted = new URLSearchParams(location.search).get("world");
    const first = worlds.find(({ name }) => name === wanted) ?? worlds.at(0);
    if (!this.worldScene && first) {
      // The world may have been destroyed meanwhile. If so, the next refresh picks another.
      await this.#openWorld(first.name).catch(() => undefined);
    } else if (!first) {
      notify("The server has no world.");
    }
    showWorlds(worlds, this.worldScene?.world.name);
  }

  async #openWorld(name: string): Promise<void> {
    const world = await this.client.world(name);
    this.#closeWorld();
    const worldScene = (this.worldScene = await WorldScene.begin(
      this.renderer,
      this.client,
      world,
    ));
    worldScene.view.on("end", (reason) => {
      if (reason?.code === "NOT_FOUND" && !this.client.failure) {
        notify(`The world "${name}" has been destroyed.`, "bad");
        this.#closeWorld();
      }
    });
    const address = new URL(location.href);
    address.searchParams.set("world", name);
    history.replaceState(history.state, "", address);
  }
}
