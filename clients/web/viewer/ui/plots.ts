// The plots of tick time, latency and bandwidth.
import { type Client, Role } from "../../src/index.js";
import { element, setText } from "./page.js";
import type { TaskGroup } from "./task_group.js";

const [SAMPLES, SECONDS_APART] = [60, 0.5];

class Plot {
  readonly #values: number[] = [];
  readonly #output: Element;
  readonly #context: CanvasRenderingContext2D;

  constructor(
    id: string,
    readonly unit: string,
    readonly colour: string,
  ) {
    this.#output = element(id).querySelector("output")!;
    this.#context = element(id).querySelector("canvas")!.getContext("2d")!;
    this.#draw();
  }

  setLabel(text: string): void {
    setText(this.#output, text);
  }

  add(value: number): void {
    this.#values.splice(0, this.#values.push(value) - SAMPLES);
    this.setLabel(`${value.toFixed(value < 100 ? 1 : 0)} ${this.unit}`);
    this.#draw();
  }

  /** The y axis starts at zero, and the newest sample is on the right. */
  #draw(): void {
    const context = this.#context;
    const { width, height } = context.canvas;
    const top = 1.15 * Math.max(...this.#values, 1e-9);
    const xOf = (i: number): number => width * (1 - (this.#values.length - 1 - i) / (SAMPLES - 1));
    const line = new Path2D();
    this.#values.forEach((value, i) => line.lineTo(xOf(i), height * (1 - value / top)));
    context.clearRect(0, 0, width, height);
    Object.assign(context, {
      strokeStyle: this.colour,
      fillStyle: `${this.colour}38`,
      lineWidth: 3,
      lineJoin: "round",
    });
    context.stroke(line);
    line.lineTo(width, height);
    line.lineTo(xOf(0), height);
    context.fill(line);
  }
}

export function startPlots(client: Client, tasks: TaskGroup): void {
  const tick = new Plot("tick", "ms", "#ff8a3d");
  const latency = new Plot("latency", "ms", "#4cc3ff");
  const bandwidth = new Plot("bandwidth", "kbit/s", "#7be08a");
  if (client.welcome.role === Role.LOGIC) {
    tasks.repeat(SECONDS_APART, async () =>
      tick.add((await client.request("getStatus", {})).tickMedianMs),
    );
  } else {
    tick.setLabel("for logic only");
  }
  let last = { bytes: client.traffic.bytesReceived, ms: performance.now() };
  tasks.repeat(SECONDS_APART, () => {
    const next = { bytes: client.traffic.bytesReceived, ms: performance.now() };
    if (client.roundTrip > 0) {
      latency.add(1000 * client.roundTrip);
      bandwidth.add((8 * (next.bytes - last.bytes)) / (next.ms - last.ms));
    }
    last = next;
  });
}
