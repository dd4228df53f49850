// Reads the keyboard and the gamepads as controls.
import type { Controls } from "../../src/index.js";

const DEAD_ZONE = 0.12;

/** Each action has its keys, by physical position, and a button of the standard gamepad. */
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

/** Whether a key press is meant for the browser, or for the focused element. */
export function isReservedKey({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const isTyping = target instanceof HTMLInputElement && target.type === "password";
  const isPressing = code === "Space" && target !== document.body;
  return isTyping || isPressing || ctrlKey || metaKey || altKey;
}

export class Input {
  readonly #down = new Set<string>();
  /** The keys pressed since the last `read`, so that even the shortest tap counts. */
  readonly #tapped = new Set<string>();
  #wasPressed = { jump: false, selfRight: false };

  constructor() {
    addEventListener("keydown", (event) => {
      if (KEYS.has(event.code) && !isReservedKey(event)) {
        event.preventDefault();
        this.#down.add(event.code);
        this.#tapped.add(event.code);
      }
    });
    addEventListener("keyup", (event) => this.#down.delete(event.code));
    addEventListener("blur", () => this.#down.clear());
  }

  /** The brake key is reported as `brake`, even where the vehicle uses it as its handbrake. */
  read(): Required<Omit<Controls, "handbrake">> {
    // A page that is not served securely may have no gamepads.
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad?.mapping === "standard");
    const applyDeadZone = (value = 0): number => (Math.abs(value) > DEAD_ZONE ? value : 0);
    const amount = (action: keyof typeof ACTIONS): number => {
      const [keys, button] = ACTIONS[action];
      const isDown = keys.some((key) => this.#down.has(key) || this.#tapped.has(key));
      return Math.max(
        Number(isDown),
        ...pads.map((pad) => applyDeadZone(pad?.buttons.at(button)?.value)),
      );
    };
    const stick = pads.reduce((sum, pad) => sum + applyDeadZone(pad?.axes.at(0)), 0);
    const pressed = { jump: amount("jump") > 0, selfRight: amount("selfRight") > 0 };
    const controls = {
      throttle: amount("forward") - amount("back"),
      steer: Math.min(Math.max(amount("right") - amount("left") + stick * Math.abs(stick), -1), 1),
      strafe: amount("strafeRight") - amount("strafeLeft"),
      brake: amount("brake"),
      turbo: amount("turbo") > 0,
      jump: pressed.jump && !this.#wasPressed.jump,
      selfRight: pressed.selfRight && !this.#wasPressed.selfRight,
    };
    this.#wasPressed = pressed;
    this.#tapped.clear();
    return controls;
  }
}
