import { messageOf } from "../src/errors.js";
import { Disconnected } from "../src/index.js";
import { notify } from "./page.js";

/** Work in the background that ends with a world's visit. A failure is shown on the page. */
export class Tasks {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;

  /** `onDone` follows each task. */
  constructor(readonly onDone: () => void = () => undefined) {}

  run(task: () => Promise<unknown>): void {
    task().then(this.onDone, (problem) => {
      // The end of a connection has a message of its own.
      if (!this.signal.aborted && !(problem instanceof Disconnected)) {
        notify(messageOf(problem), "bad");
      }
    });
  }

  /** Runs it now, and again so long after each run. */
  repeat(seconds: number, task: () => unknown): void {
    const again = async (): Promise<void> => {
      while (!this.signal.aborted) {
        await task();
        await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
      }
    };
    this.run(again);
  }

  end(): void {
    this.#controller.abort();
  }
}
