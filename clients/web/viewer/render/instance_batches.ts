// Instancing: all instances of a geometry are one draw call, and are listed again for each frame.
import * as THREE from "three";

export const WHITE = new THREE.Color(1, 1, 1);

export class InstanceBatch {
  readonly #group: THREE.Group;
  #mesh: THREE.InstancedMesh;

  constructor(group: THREE.Group, geometry: THREE.BufferGeometry, material: THREE.Material) {
    this.#group = group;
    this.#mesh = this.#allocate(geometry, material, 16);
  }

  add(matrix: THREE.Matrix4, colour = WHITE): void {
    if (this.#mesh.count === this.#mesh.instanceMatrix.count) {
      this.#grow();
    }
    const at = this.#mesh.count++;
    const numbers = this.#mesh.instanceMatrix.array;
    const { position } = this.#group;
    const { elements } = matrix;
    numbers.set(elements, 16 * at);
    // Subtract the group's origin, since float32 positions far from it would jitter.
    numbers[16 * at + 12] = elements[12] - position.x;
    numbers[16 * at + 13] = elements[13] - position.y;
    numbers[16 * at + 14] = elements[14] - position.z;
    this.#mesh.setColorAt(at, colour);
    this.#mesh.visible = true;
  }

  clear(): void {
    [this.#mesh.count, this.#mesh.visible] = [0, false];
    this.#mesh.instanceMatrix.needsUpdate = this.#mesh.instanceColor!.needsUpdate = true;
  }

  dispose(): void {
    this.#mesh.removeFromParent().dispose();
    this.#mesh.geometry.dispose();
  }

  #allocate(
    geometry: THREE.BufferGeometry,
    material: THREE.Material,
    capacity: number,
  ): THREE.InstancedMesh {
    const mesh = new THREE.InstancedMesh(geometry, material, capacity);
    mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
    mesh.setColorAt(0, WHITE);
    [mesh.count, mesh.visible, mesh.frustumCulled] = [0, false, false];
    mesh.receiveShadow = !(material instanceof THREE.MeshBasicMaterial);
    mesh.castShadow = mesh.receiveShadow && material.side !== THREE.BackSide;
    this.#group.add(mesh);
    return mesh;
  }

  #grow(): void {
    const old = this.#mesh;
    this.#mesh = this.#allocate(old.geometry, old.material as THREE.Material, 2 * old.count);
    this.#mesh.instanceMatrix.array.set(old.instanceMatrix.array);
    this.#mesh.instanceColor!.array.set(old.instanceColor!.array);
    this.#mesh.count = old.count;
    old.removeFromParent().dispose();
  }
}

export class InstanceBatches {
  readonly group = new THREE.Group();
  readonly #named = new Map<string, InstanceBatch>();

  /** Returns the batch of this name. `make` is called only if there is none yet. */
  get(name: string, material: THREE.Material, make: () => THREE.BufferGeometry): InstanceBatch {
    const batch = this.#named.get(name) ?? new InstanceBatch(this.group, make(), material);
    this.#named.set(name, batch);
    return batch;
  }

  /** Starts a frame, whose instances are most precise near `centre`. */
  clear(centre: THREE.Vector3): void {
    this.group.position.copy(centre).round();
    this.#named.forEach((batch) => batch.clear());
  }

  /** Frees every batch that is not in `wanted`. */
  retainOnly(wanted: Set<InstanceBatch>): void {
    for (const [name, batch] of this.#named) {
      if (!wanted.has(batch)) {
        batch.dispose();
        this.#named.delete(name);
      }
    }
  }
}
