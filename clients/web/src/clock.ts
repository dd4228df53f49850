import type { Pong } from "./jounce/v1/input_pb.js";

const SMOOTHING = 0.2;

/** The library's time: seconds of `performance.now()`. */
export function now(): number {
  return performance.now() / 1000;
}

/** An estimate of a world's clock on the server, made from pings. */
export class Clock {
  /** The smoothed round-trip time, in seconds. It is 0 until the first pong. */
  roundTrip = 0;
  #tick: number;
  #time: number;

  /** @internal */
  constructor(
    readonly tickRate: number,
    tick: number,
    public paused: boolean,
    time: number,
  ) {
    this.#tick = tick;
    this.#time = time;
  }

  /** Returns the world's time in ticks at `time`, which is in seconds of `performance.now()`. */
  read(time = now()): number {
    return this.paused ? this.#tick : this.#tick + (time - this.#time) * this.tickRate;
  }

  /** @internal */
  onPong(pong: Pong, time: number): void {
    const sample = time - Number(pong.stamp) / 1e6;
    if (!(sample >= 0 && pong.fraction >= 0 && pong.fraction < Infinity)) {
      return;
    }
    const typical = Math.min(this.roundTrip || sample, 2 * sample + 0.01);
    // A pong that was delayed, here or in the network, says little about when it was sent.
    const isTrusted = sample < 1.5 * typical + 0.004;
    this.roundTrip = typical + SMOOTHING * (Math.min(sample, 2 * typical + 0.01) - typical);
    const oneWayTicks = (sample / 2) * this.tickRate;
    const measured = Number(pong.tick) + pong.fraction + (pong.paused ? 0 : oneWayTicks);
    const error = measured - this.read(time);
    if (pong.paused || this.paused || Math.abs(error) > 1 + oneWayTicks) {
      [this.#tick, this.#time, this.paused] = [measured, time, pong.paused];
    } else if (isTrusted) {
      this.#tick += SMOOTHING * error;
    }
  }

  /** @internal */
  onTick(tick: number, time: number): void {
    if (tick > this.read(time)) {
      [this.#tick, this.#time] = [tick, time];
    }
  }
}
