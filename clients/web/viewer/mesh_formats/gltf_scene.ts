// Flattens the default scene of a glTF or GLB file into triangles.
import type { GLTF } from "@gltf-transform/core";
import { Matrix4, Quaternion, Vector3 } from "three";
import type { Mesh } from "../../src/index.js";
import {
  entryOf,
  type GltfDocument,
  INSTANCING,
  MAX_TRIANGLES,
  MAX_VERTICES,
  openGltf,
} from "./gltf_document.js";
import { triangulate } from "./polygons.js";

const [TRIANGLES, STRIP, FAN] = [4, 5, 6];

/** An accessor's numbers, element after element. */
function numbersOf(
  { accessors }: GltfDocument,
  index: number,
  type: GLTF.AccessorType,
): Float64Array {
  const accessor = entryOf(accessors, index, "accessors");
  if (accessor.getType() !== type) {
    throw new Error(`an accessor is not of the type ${type}`);
  }
  const numbers = new Float64Array(accessor.getCount() * accessor.getElementSize());
  const element: number[] = [];
  for (let i = 0; i < accessor.getCount(); i++) {
    numbers.set(accessor.getElement(i, element), i * accessor.getElementSize());
  }
  return numbers;
}

/** The matrix of instance `i`. It normalizes, since quantization changes a quaternion's length. */
function compose(
  [translation, rotation, scale]: (ArrayLike<number> | undefined)[],
  i = 0,
): Matrix4 {
  return new Matrix4().compose(
    translation ? new Vector3().fromArray(translation, 3 * i) : new Vector3(),
    rotation ? new Quaternion().fromArray(rotation, 4 * i).normalize() : new Quaternion(),
    scale ? new Vector3().fromArray(scale, 3 * i) : new Vector3(1, 1, 1),
  );
}

function localTransform(node: GLTF.INode): Matrix4 {
  const numbers = (
    key: "matrix" | "translation" | "rotation" | "scale",
    count: number,
  ): number[] | undefined => {
    if (node[key] && !(node[key].length === count && node[key].every(Number.isFinite))) {
      throw new Error(`a node's ${key} needs ${count} numbers`);
    }
    return node[key];
  };
  const matrix = numbers("matrix", 16);
  return matrix
    ? new Matrix4().fromArray(matrix)
    : compose([numbers("translation", 3), numbers("rotation", 4), numbers("scale", 3)]);
}

/**
 * Returns each node's world transform, and the nodes of the default scene. In a file with no
 * scenes, all nodes count as part of it.
 */
function worldTransforms({
  nodes = [],
  scenes = [],
  scene = 0,
}: GLTF.IGLTF): [Matrix4[], Set<number>] {
  const children = nodes.flatMap((node) => node.children ?? []);
  const hasParent = new Set(children);
  const queue = [...nodes.keys()].filter((index) => !hasParent.has(index));
  const inScene = new Set(scenes.length > 0 ? entryOf(scenes, scene, "scenes").nodes : queue);
  const worldMatrices = nodes.map(localTransform);
  const hasSingleParents = queue.length + children.length === nodes.length;
  for (const parent of hasSingleParents ? queue : []) {
    for (const child of nodes[parent].children ?? []) {
      worldMatrices[child].premultiply(worldMatrices[parent]);
      queue.push(child);
      if (inScene.has(parent)) {
        inScene.add(child);
      }
    }
  }
  if (!hasSingleParents || queue.length !== nodes.length) {
    throw new Error("its nodes do not form trees");
  }
  return [worldMatrices, inScene];
}

/** How many instances a node has, and the transform of each. Without instancing it has one. */
function instancesOf(document: GltfDocument, node: GLTF.INode): [number, (i: number) => Matrix4] {
  const { attributes = {} } = (node.extensions?.[INSTANCING] ?? {}) as {
    attributes?: Record<string, number>;
  };
  const counts = new Set<number>();
  const parts = ["TRANSLATION", "ROTATION", "SCALE"].map((name) => {
    if (name in attributes) {
      const numbers = numbersOf(document, attributes[name], name === "ROTATION" ? "VEC4" : "VEC3");
      counts.add(document.accessors[attributes[name]].getCount());
      return numbers;
    }
  });
  if (counts.size > 1) {
    throw new Error("a node's instances differ in length");
  }
  return [[...counts][0] ?? 1, (i) => compose(parts, i)];
}

function morphed(
  document: GltfDocument,
  primitive: GLTF.IMeshPrimitive,
  weights: number[],
): Float64Array {
  const points = numbersOf(document, primitive.attributes.POSITION, "VEC3");
  primitive.targets?.forEach((target, i) => {
    if (weights[i] && "POSITION" in target) {
      numbersOf(document, target.POSITION, "VEC3").forEach(
        (offset, at) => (points[at] += weights[i] * offset),
      );
    }
  });
  return points;
}

function jointsOf(document: GltfDocument, index: number, worldMatrices: Matrix4[]): Matrix4[] {
  const { joints, inverseBindMatrices } = entryOf(document.json.skins, index, "skins");
  const binds =
    inverseBindMatrices === undefined
      ? undefined
      : numbersOf(document, inverseBindMatrices, "MAT4");
  return joints.map((joint, i) =>
    (binds ? new Matrix4().fromArray(binds, 16 * i) : new Matrix4()).premultiply(
      entryOf(worldMatrices, joint, "nodes"),
    ),
  );
}

function applySkin(
  document: GltfDocument,
  { attributes }: GLTF.IMeshPrimitive,
  transforms: Matrix4[],
  points: Float64Array,
): void {
  const sets = Object.keys(attributes)
    .filter((name) => name.startsWith("JOINTS_"))
    .map((name) =>
      [name, name.replace("JOINTS", "WEIGHTS")].map((each) =>
        numbersOf(document, attributes[each], "VEC4"),
      ),
    );
  const [moved, sum] = [new Vector3(), new Vector3()];
  for (let vertex = 0; 3 * vertex < points.length; vertex++) {
    let total = 0;
    sum.setScalar(0);
    for (const [joints, weights] of sets) {
      for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
        if (weights[at] !== 0) {
          moved
            .fromArray(points, 3 * vertex)
            .applyMatrix4(entryOf(transforms, joints[at], "joints"));
          sum.addScaledVector(moved, weights[at]);
          total += weights[at];
        }
      }
    }
    if (total > 0) {
      sum.divideScalar(total).toArray(points, 3 * vertex);
    }
  }
}

function trianglesOf(
  document: GltfDocument,
  primitive: GLTF.IMeshPrimitive,
  points: Float64Array,
): number[][] {
  const indices =
    primitive.indices === undefined
      ? new Float64Array(points.length / 3).map((_, i) => i)
      : numbersOf(document, primitive.indices, "SCALAR");
  const { mode = TRIANGLES } = primitive;
  const triangles: number[][] = [];
  for (let i = 0; i + 2 < indices.length; i += mode === TRIANGLES ? 3 : 1) {
    const swap = mode === STRIP ? i % 2 : 0;
    const corners = [mode === FAN ? 0 : i, i + 1 + swap, i + 2 - swap].map((at) => indices[at]);
    triangles.push(triangulate(points, corners));
  }
  return triangles;
}

/** External buffers are looked up in `files`. */
export async function readGltf(content: Uint8Array<ArrayBuffer>, files: File[]): Promise<Mesh> {
  const document = await openGltf(content, files);
  const [worldMatrices, inScene] = worldTransforms(document.json);
  const [vertices, triangles]: number[][] = [[], []];
  const point = new Vector3();
  for (const index of [...inScene].sort((a, b) => a - b)) {
    const node = entryOf(document.json.nodes, index, "nodes");
    const mesh =
      node.mesh === undefined ? undefined : entryOf(document.json.meshes, node.mesh, "meshes");
    for (const primitive of mesh?.primitives ?? []) {
      if ((primitive.mode ?? TRIANGLES) < TRIANGLES || !("POSITION" in primitive.attributes)) {
        continue;
      }
      const points = morphed(document, primitive, node.weights ?? mesh?.weights ?? []);
      const faces = trianglesOf(document, primitive, points);
      const joints =
        node.skin !== undefined && "JOINTS_0" in primitive.attributes
          ? jointsOf(document, node.skin, worldMatrices)
          : undefined;
      if (joints) {
        applySkin(document, primitive, joints, points);
      }
      const [count, instance] = instancesOf(document, joints ? {} : node);
      if (
        vertices.length + count * points.length > 3 * MAX_VERTICES ||
        triangles.length / 3 + count * faces.length > MAX_TRIANGLES
      ) {
        throw new Error(
          `its scene is over the limit of ${MAX_TRIANGLES} triangles or ${MAX_VERTICES} vertices`,
        );
      }
      for (let i = 0; i < count; i++) {
        const transform = joints ? new Matrix4() : instance(i).premultiply(worldMatrices[index]);
        const order = (joints?.[0] ?? transform).determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
        const first = vertices.length / 3;
        for (let at = 0; at < points.length; at += 3) {
          vertices.push(...point.fromArray(points, at).applyMatrix4(transform));
        }
        faces.forEach((face) => triangles.push(...order.map((corner) => first + face[corner])));
      }
    }
  }
  return { vertices: Float32Array.from(vertices), triangles: Uint32Array.from(triangles) };
}
