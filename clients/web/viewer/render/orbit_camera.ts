// The camera. It chases a body or stays in place, and the pointer orbits, pans and zooms it.
import * as THREE from "three";
import type { Body, Terrain } from "../../src/index.js";
import type { RenderModel } from "./render_model.js";

const { clamp, damp } = THREE.MathUtils;
const CHASE_PITCH = 0.24;
const [X, Y] = [new THREE.Vector3(1, 0, 0), new THREE.Vector3(0, 1, 0)];

export class OrbitCamera {
  /** The point that the camera looks at. */
  readonly focus = new THREE.Vector3();
  followed?: bigint;
  /** Whether the camera swings back behind the body while the body moves. */
  recentres = false;
  /** The frame that the pointer's yaw and pitch are relative to. */
  readonly #axes = new THREE.Quaternion();
  #yaw = 0;
  #pitch = CHASE_PITCH;
  #distance = 9;
  #isDragging = false;
  /** The followed body's id and teleport count. When either changes, the camera snaps to it. */
  #snapKey = "";

  constructor(
    readonly camera: THREE.PerspectiveCamera,
    canvas: HTMLCanvasElement,
    signal: AbortSignal,
  ) {
    const options = { signal, passive: false };
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    canvas.addEventListener(
      "pointerdown",
      (event) => canvas.setPointerCapture(event.pointerId),
      options,
    );
    canvas.addEventListener("pointermove", (event) => this.#drag(event), options);
    canvas.addEventListener("pointerup", () => (this.#isDragging = false), options);
    canvas.addEventListener("wheel", (event) => this.#zoom(event), options);
  }

  /** The angle about +Y of the view direction. */
  get heading(): number {
    const { x, z } = this.camera.getWorldDirection(new THREE.Vector3());
    return Math.atan2(x, z);
  }

  follow(body: bigint): void {
    [this.followed, this.#snapKey, this.#yaw, this.#pitch] = [body, "", 0, CHASE_PITCH];
  }

  focusOn(point: THREE.Vector3Like, distance: number): void {
    this.focus.copy(point);
    [this.#distance, this.#pitch, this.#yaw] = [distance, 0.5, 0.6];
  }

  /**
   * The camera rolls with a hover car through its loops. For other bodies the horizon stays level.
   */
  chase(body: Body, { look, radius }: RenderModel, seconds: number): void {
    const { x, y, z, w } = body.orientation;
    const axes = new THREE.Quaternion(x, y, z, w);
    if (!look.model || look.wheels.length > 0) {
      const forward = new THREE.Vector3(0, 0, 1).applyQuaternion(axes);
      axes.setFromAxisAngle(Y, look.model ? Math.atan2(forward.x, forward.z) : 0);
    }
    const snapKey = `${body.id} ${body.teleports}`;
    this.#distance = this.#snapKey ? this.#distance : 4.2 * radius;
    this.#axes.slerp(axes, snapKey === this.#snapKey ? 1 - Math.exp(-6 * seconds) : 1);
    this.#snapKey = snapKey;
    this.focus
      .set(0, 0.6 * radius, 0)
      .applyQuaternion(this.#axes)
      .add(body.position);
    if (
      this.recentres &&
      !this.#isDragging &&
      new THREE.Vector3().copy(body.velocity).length() > 3
    ) {
      this.#yaw = damp(this.#yaw, 0, 2, seconds);
    }
  }

  /** Sets the camera's transform, and returns whether it has changed. */
  updateTransform(terrain?: Terrain): boolean {
    const { position, quaternion, up } = this.camera;
    const [lastPosition, lastRotation] = [position.clone(), quaternion.clone()];
    position.set(0, 0, -this.#distance).applyAxisAngle(X, this.#pitch).applyAxisAngle(Y, this.#yaw);
    position.applyQuaternion(this.#axes).add(this.focus);
    position.y = Math.max(
      position.y,
      (terrain?.heightAt(position.x, position.z) ?? -Infinity) + 0.7,
    );
    up.copy(Y).applyQuaternion(this.#axes);
    this.camera.lookAt(this.focus);
    return position.distanceTo(lastPosition) > 1e-4 || quaternion.angleTo(lastRotation) > 1e-5;
  }

  #drag({ buttons, movementX, movementY, ctrlKey }: PointerEvent): void {
    this.#isDragging = buttons !== 0;
    if (buttons === 1 && !ctrlKey) {
      this.#yaw =
        THREE.MathUtils.euclideanModulo(this.#yaw - movementX / 200 + Math.PI, 2 * Math.PI) -
        Math.PI;
      this.#pitch = clamp(this.#pitch + movementY / 200, -0.5, 1.5);
    } else if (buttons !== 0) {
      this.followed = undefined;
      const shift = new THREE.Vector3(movementX, 0, movementY).applyAxisAngle(Y, this.#yaw);
      this.focus.addScaledVector(shift.applyQuaternion(this.#axes), this.#distance / 400);
    }
  }

  #zoom(event: WheelEvent): void {
    event.preventDefault();
    this.#distance = clamp(this.#distance * Math.exp(event.deltaY / 700), 1, 20000);
  }
}
