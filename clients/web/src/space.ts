// Vectors and quaternions, in metres and radians. Right-handed, with +Y up. Vehicles face +Z.

export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

export interface Quat {
  x: number;
  y: number;
  z: number;
  w: number;
}

export function unitQuat(x: number, y: number, z: number, w: number): Quat {
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return size > 0
    ? { x: x / size, y: y / size, z: z / size, w: w / size }
    : { x: 0, y: 0, z: 0, w: 1 };
}

/** Advances an orientation by an angular velocity in world axes. */
export function integrateRotation(q: Quat, spin: Vec3, seconds: number): Quat {
  const rate = Math.sqrt(spin.x * spin.x + spin.y * spin.y + spin.z * spin.z);
  if (rate === 0) {
    return q;
  }
  const w = Math.cos((rate * seconds) / 2);
  const scale = Math.sin((rate * seconds) / 2) / rate;
  const x = spin.x * scale;
  const y = spin.y * scale;
  const z = spin.z * scale;
  return {
    x: w * q.x + x * q.w + y * q.z - z * q.y,
    y: w * q.y + y * q.w + z * q.x - x * q.z,
    z: w * q.z + z * q.w + x * q.y - y * q.x,
    w: w * q.w - x * q.x - y * q.y - z * q.z,
  };
}
