// One connection: its list of worlds, and the visit to one of them.
import { type Client, Role } from "../src/index.js";
import { allow, element, notify, setText, showWorlds } from "./page.js";
import { plot } from "./plots.js";
import type { Stage } from "./stage.js";
import { Tasks } from "./tasks.js";
import { Visit } from "./visit.js";

const LIST_SECONDS = 3;

export class Tour {
  visit?: Visit;
  readonly #tasks = new Tasks();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly stage: Stage,
    readonly client: Client,
  ) {
    const { role, player, device } = client.welcome;
    const who = role === Role.PLAYER ? player : role === Role.LOGIC ? "logic" : "spectator";
    setText(element("status"), `Connected as ${who}`);
    element("status").title = `Simulated on ${device?.name}`;
    allow(["drive-car", "drive-hover", "take", "files", "particles"], role !== Role.SPECTATOR);
    allow(["directions"], role === Role.LOGIC);
    client.on("close", () => this.end());
    plot(client, this.#tasks);
    this.#tasks.repeat(LIST_SECONDS, () => this.#inTurn(() => this.#list()));
  }

  choose(name: string): void {
    this.#tasks.run(() => this.#inTurn(() => this.#enter(name).then(() => this.#list())));
  }

  end(): void {
    this.#tasks.end();
    this.#leave();
  }

  #inTurn(task: () => Promise<void>): Promise<void> {
    const result = this.#turn.then(task);
    this.#turn = result.catch(() => undefined);
    return result;
  }

  #leave(): void {
    this.visit?.end();
    this.visit = undefined;
  }

  /** With no world open, it opens the one in the page's address, or else the first. */
  async #list(): Promise<void> {
    const worlds = await this.client.worlds();
    const wanted = new URLSearchParams(location.search).get("world");
    const first = worlds.find(({ name }) => name === wanted) ?? worlds.at(0);
    if (!this.visit && first) {
      // It may have been destroyed since, and then the next list has another.
      await this.#enter(first.name).catch(() => undefined);
    } else if (!first) {
      notify("The server has no world.");
    }
    showWorlds(worlds, this.visit?.world.name);
  }

  async #enter(name: string): Promise<void> {
    const world = await this.client.world(name);
    this.#leave();
    const visit = (this.visit = await Visit.begin(this.stage, this.client, world));
    visit.view.on("end", (reason) => {
      if (reason?.code === "NOT_FOUND" && !this.client.failure) {
        notify(`The world "${name}" has been destroyed.`, "bad");
        this.#leave();
      }
    });
    const address = new URL(location.href);
    address.searchParams.set("world", name);
    history.replaceState(history.state, "", address);
  }
}
