// Reads the keyboard and the gamepads as controls.
import type { Controls } from "../src/index.js";

const DEAD_ZONE = 0.12;

/** Each has its keys, by place on the keyboard, and a button of the standard gamepad. */
const ACTIONS = {
  forward: [["KeyW", "ArrowUp"], 7],
  back: [["KeyS", "ArrowDown"], 6],
  left: [["KeyA", "ArrowLeft"], 14],
  right: [["KeyD", "ArrowRight"], 15],
  brake: [["Space"], 0],
  turbo: [["ShiftLeft", "ShiftRight"], 1],
  jump: [["KeyF"], 2],
  selfRight: [["KeyR"], 3],
  strafeLeft: [["KeyQ"], 4],
  strafeRight: [["KeyE"], 5],
} satisfies Record<string, [string[], number]>;

const KEYS = new Set(Object.values(ACTIONS).flatMap(([keys]) => keys));

/** Whether a key is meant for the browser, or for what has the focus. */
export function isForOthers({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const isTyping = target instanceof HTMLInputElement && target.type === "password";
  const isPressing = code === "Space" && target !== document.body;
  return isTyping || isPressing || ctrlKey || metaKey || altKey;
}

export class Hands {
  readonly #down = new Set<string>();
  /** Since the last reading, so that the shortest tap counts. */
  readonly #tapped = new Set<string>();
  #wasPressed = { jump: false, selfRight: false };

  constructor() {
    addEventListener("keydown", (event) => {
      if (KEYS.has(event.code) && !isForOthers(event)) {
        event.preventDefault();
        this.#down.add(event.code);
        this.#tapped.add(event.code);
      }
    });
    addEventListener("keyup", (event) => this.#down.delete(event.code));
    addEventListener("blur", () => this.#down.clear());
  }

  /** The brake is given as `brake`, whatever the vehicle. */
  read(): Required<Omit<Controls, "handbrake">> {
    // A page that is not served securely may have no gamepads.
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad?.mapping === "standard");
    const live = (value = 0): number => (Math.abs(value) > DEAD_ZONE ? value : 0);
    const level = (action: keyof typeof ACTIONS): number => {
      const [keys, button] = ACTIONS[action];
      const isDown = keys.some((key) => this.#down.has(key) || this.#tapped.has(key));
      return Math.max(Number(isDown), ...pads.map((pad) => live(pad?.buttons.at(button)?.value)));
    };
    const stick = pads.reduce((sum, pad) => sum + live(pad?.axes.at(0)), 0);
    const pressed = { jump: level("jump") > 0, selfRight: level("selfRight") > 0 };
    const controls = {
      throttle: level("forward") - level("back"),
      steer: Math.min(Math.max(level("right") - level("left") + stick * Math.abs(stick), -1), 1),
      strafe: level("strafeRight") - level("strafeLeft"),
      brake: level("brake"),
      turbo: level("turbo") > 0,
      jump: pressed.jump && !this.#wasPressed.jump,
      selfRight: pressed.selfRight && !this.#wasPressed.selfRight,
    };
    this.#wasPressed = pressed;
    this.#tapped.clear();
    return controls;
  }
}
