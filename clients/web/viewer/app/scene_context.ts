// The parts of an open world that its player's vehicle works with.
import type { Client, View, World } from "../../src/index.js";
import type { FieldRenderer } from "../render/field_renderer.js";
import type { MeshCache } from "../render/mesh_cache.js";
import type { OrbitCamera } from "../render/orbit_camera.js";
import type { TaskGroup } from "../ui/task_group.js";

export interface SceneContext {
  readonly client: Client;
  readonly world: World;
  readonly view: View;
  /** Ends when the world is closed. */
  readonly tasks: TaskGroup;
  readonly meshCache: MeshCache;
  readonly fields: FieldRenderer;
  readonly orbitCamera: OrbitCamera;
  /** Resolves once the fields have been loaded. */
  readonly loaded: Promise<void>;
}
