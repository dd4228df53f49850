// Whatever a server sends, the client ends with a result or a JounceError.
import { fromBinary } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { readMesh } from "../dist/library/assets.js";
import { bytesOf, connect, Interpolator, JounceError } from "../dist/library/index.js";
import { ServerMessageSchema } from "../dist/library/jounce/v1/protocol_pb.js";
import { Terrain } from "../dist/library/terrain.js";
import { encode, withFastHeartbeats, ScriptedServer } from "./scripted_server.js";
import { boxMesh, fromHex, seeded, vectors } from "./support.js";

const RUNS = process.env.JOUNCE_TEST_FULL === "1" ? 20000 : 600;

function asset(fetch, ...arrays) {
  const content = Buffer.concat(arrays.map(bytesOf));
  const planes = [0, 1, 2, 3].map((plane) => content.filter((_, at) => at % 4 === plane));
  const id = createHash("sha256").update(content).digest("hex");
  const chunk = ["assetChunk", { fetch, data: deflateSync(Buffer.concat(planes)) }];
  return { content, chunk, info: { fetch, id, size: BigInt(content.length), chunkCount: 1 } };
}

const terrain = asset(1, Uint32Array.of(2, 2, 0), Float64Array.of(1), new Float32Array(256 + 4));
const tile = asset(2, Float32Array.of(7, 7, 7, 7));
const snapshots = vectors.snapshots.steps.map(({ message }) => [
  "snapshot",
  fromBinary(ServerMessageSchema, fromHex(message)).kind.value,
]);
const ANSWERS = {
  findWorld: [["world", { id: 1, name: "a", terrain: { id: terrain.info.id } }]],
  subscribe: [["subscribed", { subscription: 1, positionSteps: 512, history: 32 }], ...snapshots],
  drive: [
    ["world", { id: 1 }],
    ["relayed", { number: 1n, data: fromHex("01") }],
  ],
  fetchAsset: [["asset", terrain.info], terrain.chunk],
  getScene: [["scene", { version: 2, allTiles: true, tiles: [{ columns: 2, rows: 2 }] }]],
  fetchTiles: [["tileAssets", { assets: [tile.info] }], tile.chunk],
  voxelize: [
    ["jobStarted", { job: 1 }],
    ["jobUpdate", { job: 1, percent: 50 }],
    ["jobUpdate", { job: 1, outcome: { case: "shape", value: { volume: 6 } } }],
  ],
};

async function play(script) {
  const client = await connect("script", { socket: script.open, timeout: 1 });
  try {
    const world = await client.world("a");
    const view = await world.subscribe();
    new Interpolator(view).bodies(view.tick + 0.5);
    (await world.drive(1n)).input({ throttle: 1 });
    const height = (await world.terrain())?.heightAt(0.5, 0.5);
    const { volume } = await client.voxelize(boxMesh(1, 2, 3));
    return { bodies: view.bodies.size, height, volume };
  } finally {
    client.close();
  }
}

/** Plays the script with one of its messages changed. */
function playWith(number, change) {
  const script = new ScriptedServer(ANSWERS);
  let count = 0;
  script.filter = (bytes) => (count++ === number ? change(bytes) : bytes);
  return withFastHeartbeats(() => play(script));
}

/** Its answers, the welcome, and the replies to two uploads. */
const MESSAGES = Object.values(ANSWERS).flat().length + 3;

test("the script plays to its end", async () => {
  const bodies = vectors.snapshots.steps.at(-1).bodies.length;
  assert.deepEqual(await playWith(-1), { result: { bodies, height: 7, volume: 6 } });
});

test("a message cut short gives an error", async () => {
  const random = seeded(3);
  for (let run = 0; run < RUNS / 3; run++) {
    const cut = (bytes) => bytes.slice(0, run < MESSAGES ? 0 : Math.floor(random() * bytes.length));
    const { error } = await playWith(run % MESSAGES, cut);
    assert.deepEqual([error?.name, error?.code], ["Disconnected", "MALFORMED"], `run ${run}`);
  }
});

test("a garbled message never gives a crash or a hang", async () => {
  const random = seeded(5);
  const below = (limit) => Math.floor(random() * limit);
  let errors = 0;
  for (let run = 0; run < RUNS; run++) {
    const { error } = await playWith(below(MESSAGES), (bytes) => {
      for (let left = 1 + below(3); left > 0; left--) {
        bytes[below(bytes.length)] = [0, 255, below(256)][below(3)];
      }
      return bytes;
    });
    assert.ok(!error || error instanceof JounceError, `run ${run}: ${error?.stack}`);
    errors += error ? 1 : 0;
  }
  assert.ok(errors > RUNS / 2);
});

test("a missing message never gives a hang", async () => {
  for (let number = 0; number < MESSAGES; number++) {
    const { error } = await playWith(number, () => undefined);
    assert.ok(!error || error.name === "Disconnected", `message ${number}: ${error?.stack}`);
  }
});

test("a kind of message from a later release is skipped", async () => {
  const script = new ScriptedServer({});
  const client = await connect("script", { socket: script.open });
  script.deliver(fromHex("fa3e020801"));
  assert.equal((await client.world("a")).id, 1);
  script.deliver(encode(0, "goodbye", { code: 999, message: "for a new reason" }));
  assert.deepEqual(
    [client.failure.code, client.failure.message],
    ["UNSPECIFIED", "for a new reason"],
  );
});

test("assets whose sizes or indices do not fit are refused", () => {
  const { vertices, triangles } = boxMesh(1, 1, 1);
  const mesh = (indices) =>
    asset(0, Uint32Array.of(8, 12, 0, 0), new Float64Array(3), vertices, indices).content;
  assert.deepEqual(readMesh(mesh(triangles)).triangles, triangles);
  assert.throws(() => readMesh(mesh(triangles.map((index) => index + 1))), { code: "MALFORMED" });
  for (const size of [0, 7, 39, 41, 100]) {
    assert.throws(() => readMesh(mesh(triangles).subarray(0, size)), { code: "MALFORMED" });
    assert.throws(() => new Terrain(terrain.content.subarray(0, 1059 - size)), {
      code: "MALFORMED",
    });
  }
});
