// The package's whole interface, besides the schema's own modules under "jounce/v1/".
export { type FieldSample, type Mesh } from "./assets.js";
export { bytesOf } from "./bytes.js";
export type { Body, OwnState, Wheel } from "./body.js";
export { type Client, connect, type ConnectOptions } from "./client.js";
export type { Clock } from "./clock.js";
export type { Socket } from "./connection.js";
export type { Controls, Driver } from "./driver.js";
export { Disconnected, type ErrorCode, JounceError } from "./errors.js";
export type { FetchOptions } from "./fetcher.js";
export { Interpolator, type InterpolatorOptions } from "./interpolator.js";
export { Role } from "./jounce/v1/protocol_pb.js";
export type {
  HullOptions,
  JobOptions,
  LevelOptions,
  TerrainDefinition,
  VoxelizeOptions,
} from "./uploader.js";
export type { Changes } from "./mirror.js";
export type { Fields, Reply, RequestKind, WorldRequestKind } from "./requests.js";
export type { ClientEvents, Seat } from "./session.js";
export type { Quat, Vec3 } from "./space.js";
export type { Area, Terrain } from "./terrain.js";
export type { View, ViewEvents } from "./view.js";
export type { World, WorldFields } from "./world.js";
