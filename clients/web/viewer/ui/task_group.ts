import { messageOf } from "../../src/errors.js";
import { Disconnected } from "../../src/index.js";
import { notify } from "./page.js";

/** A group of background tasks that are cancelled together. A failure is shown on the page. */
export class TaskGroup {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;

  /** `onDone` is called after each task that succeeds. */
  constructor(readonly onDone: () => void = () => undefined) {}

  run(task: () => Promise<unknown>): void {
    task().then(this.onDone, (problem) => {
      // A lost connection is reported by its own dialog.
      if (!this.signal.aborted && !(problem instanceof Disconnected)) {
        notify(messageOf(problem), "bad");
      }
    });
  }

  /** Runs a task now, and again `seconds` after each run has finished. */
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
