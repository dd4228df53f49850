// The clock, the stamps of inputs, and interpolation, with made-up times.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../dist/library/clock.js";
import { Driver } from "../dist/library/driver.js";
import { Emitter } from "../dist/library/emitter.js";
import { Interpolator } from "../dist/library/index.js";
import { distance, near, seeded, xyz } from "./support.js";

const RATE = 60;

test("the clock finds the server's through a jittery round trip of 100 ms", () => {
  const random = seeded(7);
  const truth = (time) => 5000 + time * RATE;
  const clock = new Clock(RATE, 0, false, 0);
  for (let sent = 0; sent < 20; sent += 0.25) {
    const [there, back] = [
      0.048 + 0.004 * random(),
      random() < 0.1 ? 0.3 : 0.048 + 0.004 * random(),
    ];
    const told = truth(sent + there);
    const pong = {
      stamp: BigInt(sent * 1e6),
      tick: BigInt(Math.floor(told)),
      fraction: told % 1,
      paused: false,
    };
    clock.onPong(pong, sent + there + back);
    if (sent > 5) {
      near(clock.read(sent + 0.4), truth(sent + 0.4), 0.25);
    }
  }
  near(clock.roundTrip, 0.1, 0.04);
});

test("inputs that outrun the ticks are merged, and keep their presses", () => {
  const sent = [];
  const clock = new Clock(RATE, 100, true, 0);
  const driver = new Driver(1, 1n, clock, (tick, { steer, jump }) =>
    sent.push([tick, steer, !!jump]),
  );
  const stamps = [{ steer: 0.1 }, { steer: 0.2, jump: true }, { steer: 0.3 }].map((c) =>
    driver.input(c),
  );
  clock.onTick(101, 0);
  driver.flush();
  assert.deepEqual(stamps, [101, 102, 102]);
  assert.deepEqual(sent, [
    [101, 0.1, false],
    [102, 0.3, true],
  ]);
  assert.throws(() => driver.input({ brake: NaN }), { code: "INVALID_ARGUMENT", field: "brake" });
});

test("an input is stamped for the first tick that it can reach", () => {
  const clock = Object.assign(new Clock(RATE, 0, false, 0), { roundTrip: 0.1, read: () => 200.5 });
  // It arrives at 203.5, and the margin is a quarter of a tick.
  assert.equal(new Driver(1, 1n, clock, () => {}).input({}), 204);
});

function makeInterpolator() {
  const view = Object.assign(new Emitter(), { sequence: 0n, clock: { tickRate: RATE } });
  const tell = (tick, changed, left = []) =>
    Object.assign(view, { tick }).emit("snapshot", { changed, left, removed: left }, tick / RATE);
  return [new Interpolator(view), tell, view];
}

/** Thrown, and spinning at 40 rad/s about Y. */
function projectileAt(tick, id = 1n) {
  const t = tick / RATE;
  const orientation = { x: 0, y: Math.sin(20 * t), z: 0, w: Math.cos(20 * t) };
  const [position, velocity] = [xyz(3 * t, 9 * t - 5 * t * t, 0), xyz(3, 9 - 10 * t, 0)];
  return {
    id,
    tick,
    position,
    velocity,
    orientation,
    angularVelocity: xyz(0, 40, 0),
    teleports: 0,
    wheels: [],
  };
}

const resting = (tick, x) => ({
  ...projectileAt(tick),
  position: xyz(x, 0, 0),
  velocity: xyz(0, 0, 0),
  angularVelocity: xyz(0, 0, 0),
});

test("a parabola and a spin of over half a turn between snapshots are followed exactly", () => {
  const [smooth, tell] = makeInterpolator();
  [0, 6, 12].forEach((tick) => tell(tick, [projectileAt(tick)]));
  for (let tick = 0; tick < 12; tick += 0.7) {
    const [[found], expected] = [smooth.bodies(tick), projectileAt(tick)];
    near(distance(found.position, expected.position), 0, 1e-12);
    near(
      Math.abs(
        found.orientation.y * expected.orientation.y + found.orientation.w * expected.orientation.w,
      ),
      1,
      1e-12,
    );
  }
  near(smooth.tickAt(0.25), (0.25 - 0.1) * RATE, 1e-9);
});

test("a body with no later state coasts for half a second, and in a paused world not at all", () => {
  const [smooth, tell, view] = makeInterpolator();
  tell(0, [projectileAt(0)]);
  near(smooth.body(1n, 15).position.x, 0.75, 1e-12);
  near(smooth.body(1n, 600).position.x, 1.5, 1e-12);
  view.clock.paused = true;
  assert.equal(smooth.tickAt(10), 0);
});

test("neither a teleport nor a long rest is blended", () => {
  const [smooth, tell] = makeInterpolator();
  tell(0, [resting(0, 0)]);
  tell(100, []);
  tell(102, [resting(102, 1)]);
  tell(104, [{ ...resting(104, 50), teleports: 1 }]);
  assert.deepEqual(
    [99, 101, 103.9, 104].map((tick) => smooth.body(1n, tick).position.x),
    [0, 0.5, 1, 50],
  );
});

test("a body is shown from its arrival to its removal", () => {
  const [smooth, tell] = makeInterpolator();
  tell(0, [projectileAt(0)]);
  tell(2, [projectileAt(2, 2n)]);
  tell(4, [], [1n]);
  const ids = (tick) => smooth.bodies(tick).map(({ id }) => id);
  assert.deepEqual([1, 3, 4].map(ids), [[1n], [1n, 2n], [2n]]);
});
