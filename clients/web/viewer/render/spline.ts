// The curve of a tube or ribbon, as docs/build-a-game/fields.md defines it and common/geometry/spline.c samples
// it.
import { CubicBezierCurve3, MathUtils, Quaternion, Vector3 } from "three";
import type { Vec3 } from "../../src/index.js";

export interface Spline {
  points: Vec3[];
  closed: boolean;
  banks?: number[];
  up?: Vec3;
}

export interface Frame {
  position: Vector3;
  tangent: Vector3;
  up: Vector3;
  /** Metres from the start. */
  distance: number;
}

function tangentsOf(chords: Vector3[], closed: boolean): Vector3[] {
  const inner = chords.map((after, i) => {
    const before = chords.at(i - 1)!;
    const sum = before.clone().multiplyScalar(after.lengthSq());
    return sum.addScaledVector(after, before.lengthSq()).normalize();
  });
  if (closed) {
    return [...inner, inner[0]];
  }
  // The tangent at an end is its neighbour's tangent, mirrored about the chord.
  const end = (chord: Vector3, neighbour?: Vector3): Vector3 => {
    const along = chord.clone().normalize();
    return neighbour?.clone().reflect(along).negate() ?? along;
  };
  const middle = inner.slice(1);
  return [end(chords[0], middle.at(0)), ...middle, end(chords.at(-1)!, middle.at(-1))];
}

/** Returns a function that gives the bank angle at a fraction `t` along segment `i`. */
function banking(banks: number[], chords: Vector3[], closed: boolean) {
  const changes = chords.map((_, i) =>
    i + 1 < banks.length
      ? banks[i + 1] - banks[i]
      : MathUtils.euclideanModulo(banks[0] - banks[i] + Math.PI, 2 * Math.PI) - Math.PI,
  );
  const rates = changes.map((change, i) => change / chords[i].length());
  const slopes = banks.map((_, i) => {
    const [before, after] = [rates.at(i - 1)!, rates.at(i) ?? 0];
    return (closed || i > 0) && before * after > 0 ? (2 * before * after) / (before + after) : 0;
  });
  return (i: number, t: number): number => {
    const slopeTerm = (1 - t) * slopes[i] - t * slopes[(i + 1) % banks.length];
    return (
      banks[i] + t * t * (3 - 2 * t) * changes[i] + t * (1 - t) * slopeTerm * chords[i].length()
    );
  };
}

function firstUp(tangent: Vector3, wanted: Vec3 = { x: 0, y: 1, z: 0 }): Vector3 {
  const up = new Vector3().copy(wanted).normalize().projectOnPlane(tangent);
  const fallback = Math.abs(tangent.z) < 0.7 ? new Vector3(0, 0, -1) : new Vector3(0, 1, 0);
  return (up.length() < 1e-3 ? fallback.projectOnPlane(tangent) : up).normalize();
}

function tangentOf({ v0, v1, v2, v3 }: CubicBezierCurve3, t: number): Vector3 {
  return new Vector3()
    .addScaledVector(v1.clone().sub(v0), (1 - t) ** 2)
    .addScaledVector(v2.clone().sub(v1), 2 * t * (1 - t))
    .addScaledVector(v3.clone().sub(v2), t * t)
    .normalize();
}

/** The cubic Bezier segment that best follows a circular arc. */
function arcSegment(start: Vector3, chord: Vector3, from: Vector3, to: Vector3): CubicBezierCurve3 {
  const length = chord.length();
  const handleLength = (direction: Vector3): number =>
    (2 * length) / 3 / (1 + Math.max(direction.dot(chord) / length, 0));
  const end = start.clone().add(chord);
  const leaving = start.clone().addScaledVector(from, handleLength(from));
  return new CubicBezierCurve3(
    start,
    leaving,
    end.clone().addScaledVector(to, -handleLength(to)),
    end,
  );
}

/** Frames about `step` metres apart, or closer in a bend. A closed spline's last repeats its first. */
export function framesOf({ points, closed, banks, up }: Spline, step: number): Frame[] {
  const knots = points.map((point) => new Vector3().copy(point));
  const chords = knots.map((knot, i) => knots[(i + 1) % knots.length].clone().sub(knot));
  chords.length -= closed ? 0 : 1;
  const directions = tangentsOf(chords, closed);
  const bankAt = banking(banks?.length ? banks : knots.map(() => 0), chords, closed);
  const [tangent] = directions;
  const frames: Frame[] = [{ position: knots[0], tangent, up: firstUp(tangent, up), distance: 0 }];
  const rolls = [bankAt(0, 0)];
  chords.forEach((chord, i) => {
    const curve = arcSegment(knots[i], chord, directions[i], directions[i + 1]);
    const turning =
      directions[i].angleTo(directions[i + 1]) + Math.abs(bankAt(i, 1) - bankAt(i, 0));
    const count = Math.ceil(Math.max(chord.length() / step, Math.min(turning / 0.08, 64)));
    for (let piece = 1; piece <= count; piece++) {
      const last = frames[frames.length - 1];
      const [position, tangent] = [curve.getPoint(piece / count), tangentOf(curve, piece / count)];
      const rotation = new Quaternion().setFromUnitVectors(last.tangent, tangent);
      const distance = last.distance + position.distanceTo(last.position);
      frames.push({ position, tangent, up: last.up.clone().applyQuaternion(rotation), distance });
      rolls.push(bankAt(i, piece / count));
    }
  });
  const [start, end] = [frames[0], frames[frames.length - 1]];
  const twist = Math.atan2(tangent.clone().cross(end.up).dot(start.up), end.up.dot(start.up));
  const closing = closed ? twist / end.distance : 0;
  frames.forEach((frame, i) =>
    frame.up.applyAxisAngle(frame.tangent, rolls[i] + closing * frame.distance),
  );
  return frames;
}
