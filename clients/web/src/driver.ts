// Sends a vehicle's controls as inputs that are stamped with the tick that is to apply them.
import type { OwnState } from "./body.js";
import { type Clock, now } from "./clock.js";
import { JounceError } from "./errors.js";

/**
 * The margin is how many ticks early an input should arrive. It rises fast after a late input, and
 * falls slowly.
 */
const [MIN_MARGIN, MAX_MARGIN] = [0.25, 4];
const [MARGIN_RISE, MARGIN_FALL] = [0.2, 0.005];
const MIN_VALUES = { throttle: -1, steer: -1, strafe: -1, brake: 0, handbrake: 0 };

/** A vehicle's controls. Those that are left out are neutral. */
export interface Controls {
  /** -1 (reverse) to 1. */
  throttle?: number;
  /** -1 to 1, positive to the driver's right. */
  steer?: number;
  /** 0 to 1. */
  brake?: number;
  handbrake?: number;
  /** For a hover car, this is its boost. */
  turbo?: boolean;
  /** `jump` and `selfRight` are presses, which act for one tick. */
  jump?: boolean;
  selfRight?: boolean;
  /** For a hover car: -1 to 1, positive to the driver's right. */
  strafe?: number;
}

function validate(controls: Controls): void {
  for (const [name, least] of Object.entries(MIN_VALUES)) {
    const value = controls[name as keyof typeof MIN_VALUES] ?? 0;
    if (!(value >= least && value <= 1)) {
      throw new JounceError("INVALID_ARGUMENT", `${name}: ${value} is outside ${least} to 1`, name);
    }
  }
}

/** Sends one vehicle's controls, at most one set per tick. */
export class Driver {
  /** The tick of the newest input that the server is known to have applied. */
  acknowledged = 0;
  /** How many snapshots have reported a late input. */
  late = 0;
  readonly #send: (tick: number, controls: Controls) => void;
  #margin = MIN_MARGIN;
  #stamp = 0;
  #pending?: Controls;
  #timer?: ReturnType<typeof setTimeout>;
  #ended?: JounceError;

  /** @internal */
  constructor(
    readonly world: number,
    readonly body: bigint,
    readonly clock: Clock,
    send: (tick: number, controls: Controls) => void,
  ) {
    this.#send = send;
  }

  /**
   * Sends the controls, and returns the tick that is to apply them. Call it once per frame: after
   * 250 ms with no call, the controls return to neutral. If there are several calls in one tick,
   * the last one wins, but the presses of all are kept.
   */
  input(controls: Controls): number {
    if (this.#ended) {
      throw this.#ended;
    }
    validate(controls);
    const pending = this.#pending;
    this.#pending = {
      ...controls,
      jump: controls.jump || pending?.jump,
      selfRight: controls.selfRight || pending?.selfRight,
    };
    this.flush();
    return this.#stamp + (this.#pending ? 1 : 0);
  }

  /** @internal */
  flush(): void {
    clearTimeout(this.#timer);
    if (!this.#pending) {
      return;
    }
    const { paused, roundTrip, tickRate } = this.clock;
    const due = this.clock.read(now()) + (paused ? 0 : (roundTrip / 2) * tickRate + this.#margin);
    const earliest = Math.floor(due) + 1;
    // The clock has jumped back, and the server would ignore stamps that are this far ahead.
    if (this.#stamp > earliest + tickRate / 4) {
      this.#stamp = earliest - 1;
    }
    if (this.#stamp < earliest) {
      const controls = this.#pending;
      [this.#stamp, this.#pending] = [earliest, undefined];
      this.#send(earliest, controls);
    } else if (!paused) {
      this.#timer = setTimeout(() => this.flush(), (1000 * (this.#stamp - due)) / tickRate + 1);
    }
  }

  /** @internal */
  onOwnState({ body, inputTick, packed: { feedback } }: OwnState): void {
    if (body !== this.body) {
      return;
    }
    this.acknowledged = inputTick;
    if (feedback.case === "inputSlack") {
      const slack = feedback.value;
      this.late += slack < 0 ? 1 : 0;
      const change = slack < 0 ? MARGIN_RISE : -MARGIN_FALL * (1 + 4 * slack);
      this.#margin = Math.min(Math.max(this.#margin + change, MIN_MARGIN), MAX_MARGIN);
    }
  }

  /** @internal */
  end(reason: JounceError): void {
    clearTimeout(this.#timer);
    [this.#ended, this.#pending] = [reason, undefined];
  }
}
