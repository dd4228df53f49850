// The kinds of request, and the kind of reply that each has.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { RequestSchema, ServerMessage } from "./jounce/v1/protocol_pb.js";

export type AnyRequest = NonNullable<MessageInitShape<typeof RequestSchema>["kind"]>;
type Kind = Exclude<NonNullable<AnyRequest["case"]>, "input">;

// With `satisfies`, a request that the schema gains fails the type check until it is here.
export const REPLIES = {
  addField: "fieldAdded",
  addImpulse: "done",
  addJoint: "added",
  addTrigger: "added",
  batch: "batch",
  cancelJob: "done",
  cast: "hits",
  configureBody: "done",
  configurePlayer: "done",
  createCompound: "jobStarted",
  createConvexHull: "jobStarted",
  createLevel: "jobStarted",
  createTerrain: "terrain",
  createWorld: "world",
  defineVehicle: "done",
  describeShape: "shape",
  destroyWorld: "done",
  drive: "world",
  driveRagdoll: "done",
  editTerrain: "done",
  explode: "done",
  fetchAsset: "asset",
  fetchTiles: "tileAssets",
  findGround: "ground",
  findWorld: "world",
  followEvents: "following",
  getJoints: "joints",
  getLooks: "looks",
  getScene: "scene",
  getStates: "states",
  getStatus: "status",
  hashWorld: "hash",
  hello: "welcome",
  hideBodies: "done",
  kick: "done",
  leave: "done",
  listPlayers: "players",
  listWorlds: "worlds",
  moveField: "done",
  overlap: "overlaps",
  queryFields: "fieldSamples",
  relay: "done",
  releaseShape: "done",
  releaseTerrain: "done",
  removeBody: "done",
  removeField: "done",
  removeJoint: "done",
  removeTrigger: "done",
  resetWorld: "world",
  retune: "done",
  setControls: "done",
  setForce: "done",
  setManyControls: "done",
  setMotor: "done",
  setOwner: "done",
  setPaused: "world",
  setRecording: "world",
  setVelocity: "done",
  setViewers: "world",
  spawnMany: "spawnedMany",
  spawnProp: "spawned",
  spawnRagdoll: "spawnedRagdoll",
  spawnVehicle: "spawned",
  step: "world",
  subscribe: "subscribed",
  takeCheckpoint: "checkpoint",
  teleport: "done",
  unfollowEvents: "done",
  unsubscribe: "done",
  upload: "done",
  voxelize: "jobStarted",
} as const satisfies Record<Kind, ServerMessage["kind"]["case"]>;

/** The fields of a request. Those left out have the schema's defaults. */
export type Fields<K extends AnyRequest["case"]> = Exclude<
  Extract<AnyRequest, { case: K }>["value"],
  { $typeName: string }
>;

export type Reply<K extends Kind> = Extract<
  ServerMessage["kind"],
  { case: (typeof REPLIES)[K] }
>["value"];

export type AnsweredKind = Kind;

/**
 * The requests that `request` can send. The others start something that the client must track, and
 * so have methods of their own.
 */
export type RequestKind = Exclude<
  Kind,
  "hello" | "subscribe" | "unsubscribe" | "drive" | "fetchAsset" | "fetchTiles" | JobKind
>;

export type JobKind = "voxelize" | "createLevel" | "createConvexHull" | "createCompound";

/** The requests that name a world. */
export type WorldRequestKind = {
  [K in RequestKind]: "world" extends keyof Fields<K> ? K : never;
}[RequestKind];
