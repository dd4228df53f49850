// The camera: it chases a body or stays where it is put, and the pointer turns, moves and zooms it.
import * as THREE from "three";
import type { Body, Terrain } from "../src/index.js";
import type { Outfit } from "./outfit.js";

const { clamp, damp } = THREE.MathUtils;
const CHASE_PITCH = 0.24;
const [X, Y] = [new THREE.Vector3(1, 0, 0), new THREE.Vector3(0, 1, 0)];

export class Rig {
  /** What it looks at. */
  readonly focus = new THREE.Vector3();
  followed?: bigint;
  /** It swings back behind the body while that moves. */
  returns = false;
  /** The axes that the pointer's yaw and pitch count from. */
  readonly #axes = new THREE.Quaternion();
  #yaw = 0;
  #pitch = CHASE_PITCH;
  #distance = 9;
  #isHeld = false;
  /** Which body it has been placed behind, and after how many of its teleports. */
  #placedFor = "";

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
    canvas.addEventListener("pointerup", () => (this.#isHeld = false), options);
    canvas.addEventListener("wheel", (event) => this.#zoom(event), options);
  }

  /** The angle about +Y of the way that it looks. */
  get heading(): number {
    const { x, z } = this.camera.getWorldDirection(new THREE.Vector3());
    return Math.atan2(x, z);
  }

  follow(body: bigint): void {
    [this.followed, this.#placedFor, this.#yaw, this.#pitch] = [body, "", 0, CHASE_PITCH];
  }

  overlook(point: THREE.Vector3Like, distance: number): void {
    this.focus.copy(point);
    [this.#distance, this.#pitch, this.#yaw] = [distance, 0.5, 0.6];
  }

  /** A hover car takes the camera round its loops. For any other body the horizon stays level. */
  chase(body: Body, { look, radius }: Outfit, seconds: number): void {
    const { x, y, z, w } = body.orientation;
    const axes = new THREE.Quaternion(x, y, z, w);
    if (!look.model || look.wheels.length > 0) {
      const forward = new THREE.Vector3(0, 0, 1).applyQuaternion(axes);
      axes.setFromAxisAngle(Y, look.model ? Math.atan2(forward.x, forward.z) : 0);
    }
    const placement = `${body.id} ${body.teleports}`;
    this.#distance = this.#placedFor ? this.#distance : 4.2 * radius;
    this.#axes.slerp(axes, placement === this.#placedFor ? 1 - Math.exp(-6 * seconds) : 1);
    this.#placedFor = placement;
    this.focus
      .set(0, 0.6 * radius, 0)
      .applyQuaternion(this.#axes)
      .add(body.position);
    if (this.returns && !this.#isHeld && new THREE.Vector3().copy(body.velocity).length() > 3) {
      this.#yaw = damp(this.#yaw, 0, 2, seconds);
    }
  }

  /** Returns whether the camera has moved. */
  place(terrain?: Terrain): boolean {
    const { position, quaternion, up } = this.camera;
    const [lastPosition, lastTurn] = [position.clone(), quaternion.clone()];
    position.set(0, 0, -this.#distance).applyAxisAngle(X, this.#pitch).applyAxisAngle(Y, this.#yaw);
    position.applyQuaternion(this.#axes).add(this.focus);
    position.y = Math.max(
      position.y,
      (terrain?.heightAt(position.x, position.z) ?? -Infinity) + 0.7,
    );
    up.copy(Y).applyQuaternion(this.#axes);
    this.camera.lookAt(this.focus);
    return position.distanceTo(lastPosition) > 1e-4 || quaternion.angleTo(lastTurn) > 1e-5;
  }

  #drag({ buttons, movementX, movementY, ctrlKey }: PointerEvent): void {
    this.#isHeld = buttons !== 0;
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
