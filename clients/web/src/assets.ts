// The layouts of meshes, tracks and field samples, as docs/reference/protocol.md gives them.
import { fromBinary } from "@bufbuild/protobuf";
import { bufferOf, viewOf } from "./bytes.js";
import { JounceError, messageOf } from "./errors.js";
import { type Field, FieldSchema } from "./jounce/v1/field_pb.js";
import type { Vec3 } from "./space.js";

const MESH_HEADER_BYTES = 40;
const SAMPLE_NUMBERS = 11;

export interface Mesh {
  /** The x, y and z of each vertex. */
  vertices: Float32Array;
  /** Three vertex indices per triangle. */
  triangles: Uint32Array;
  /** An offset that is added to every vertex. */
  offset?: Vec3;
}

export interface FieldSample {
  /** The direction of the fields' summed push. */
  direction: Vec3;
  strength: number;
  /** Which way is down. Its length is the fields' weight in deciding that, up to 1. */
  down: Vec3;
  /** The distance to the nearest surface. It is infinite if none is in range. */
  clearance: number;
  normal: Vec3;
}

export function malformedAsset(what: string): JounceError {
  return new JounceError("MALFORMED", `the bytes are not ${what}`);
}

export function readMesh(bytes: Uint8Array): Required<Mesh> {
  const header = viewOf(bytes);
  const count = (at: number): number =>
    bytes.length < MESH_HEADER_BYTES ? NaN : header.getUint32(at, true);
  const trianglesAt = MESH_HEADER_BYTES + 12 * count(0);
  if (bytes.length !== trianglesAt + 12 * count(4)) {
    throw malformedAsset("a mesh");
  }
  const vertices = new Float32Array(bufferOf(bytes.subarray(MESH_HEADER_BYTES, trianglesAt)));
  const triangles = new Uint32Array(bufferOf(bytes.subarray(trianglesAt)));
  if (triangles.some((index) => 3 * index >= vertices.length)) {
    throw malformedAsset("a mesh");
  }
  const [x, y, z] = [16, 24, 32].map((at) => header.getFloat64(at, true));
  return { vertices, triangles, offset: { x, y, z } };
}

export function readTrack(bytes: Uint8Array): Field["kind"] {
  try {
    return fromBinary(FieldSchema, bytes).kind;
  } catch (problem) {
    throw malformedAsset(`a track: ${messageOf(problem)}`);
  }
}

export function readFieldSamples(bytes: Uint8Array, count: number): FieldSample[] {
  if (bytes.length !== 4 * SAMPLE_NUMBERS * count) {
    throw malformedAsset(`${count} field samples`);
  }
  const all = new Float32Array(bufferOf(bytes));
  const vector = (at: number): Vec3 => ({ x: all[at], y: all[at + 1], z: all[at + 2] });
  return Array.from({ length: count }, (_, i) => {
    const at = i * SAMPLE_NUMBERS;
    return {
      direction: vector(at),
      strength: all[at + 3],
      down: vector(at + 4),
      clearance: all[at + 7],
      normal: vector(at + 8),
    };
  });
}
