import { fromBinary, fromJson } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readBlock } from "../dist/library/block_reader.js";
import { Clock } from "../dist/library/clock.js";
import { encodeRequest } from "../dist/library/connection.js";
import { unpackChunk } from "../dist/library/fetcher.js";
import { RequestSchema, ServerMessageSchema } from "../dist/library/jounce/v1/protocol_pb.js";
import { REPLIES } from "../dist/library/requests.js";
import { View } from "../dist/library/view.js";
import { fromHex, near, root, vectors } from "./support.js";

test("frames, whose lengths a WebSocket carries", () => {
  for (const { request, bytes } of vectors.frames) {
    const { id, kind } = fromJson(RequestSchema, request);
    const frame = fromHex(bytes);
    assert.deepEqual(encodeRequest(id, kind), frame.slice(frame[0] < 128 ? 1 : 2));
  }
});

test("blocks", () => {
  for (const { values, bytes } of vectors.blocks) {
    const [found, rest] = readBlock(fromHex(`${bytes}abcd`), values.length, values[0].length);
    assert.deepEqual([[...found], rest], [values.flat(), fromHex("abcd")]);
  }
});

test("the chunk", () => {
  assert.deepEqual(unpackChunk(fromHex(vectors.chunk.data)), fromHex(vectors.chunk.content));
});

test("snapshots", () => {
  const { history, position_steps: steps, tick_rate: rate } = vectors.snapshots;
  const view = new View(1, { history, positionSteps: steps }, new Clock(rate, 0, false, 0));
  for (const { about, message, bodies } of vectors.snapshots.steps) {
    const snapshot = fromBinary(ServerMessageSchema, fromHex(message)).kind.value;
    view.receive(snapshot, 0);
    assert.equal(view.bodies.size, bodies.length, about);
    for (const { id, state, wheels } of bodies) {
      const body = view.bodies.get(BigInt(id));
      const scaled = (vector, scale) => Object.values(vector).map((value) => value * scale);
      const found = [
        Number(body.asleep) + 2 * body.teleports,
        body.steerAngle * 64,
        ...scaled(body.velocity, 16),
        ...scaled(body.angularVelocity, 16),
        ...scaled(body.position, steps),
      ];
      assert.deepEqual(found, state.slice(0, 11), about);
      scaled(body.orientation, Math.hypot(...state.slice(11))).forEach((value, i) =>
        near(value, state[11 + i], 1e-9),
      );
      assert.deepEqual(
        body.wheels.map((w) => [Math.round(w.compression * 15), w.slip * 2]),
        wheels,
        about,
      );
    }
  }
});

test("each request expects the reply that docs/reference/protocol.md gives it", () => {
  const [table] = /^\| Request \| Reply[^]*?\n\n/m.exec(
    readFileSync(`${root}docs/reference/protocol.md`),
  );
  const names = (cell) => cell.replace(/_(.)/g, (_, letter) => letter.toUpperCase()).match(/\w+/g);
  const rows = [...table.matchAll(/^\| (`.*?) \| (.*?) \|/gm)];
  assert.ok(rows.length > 30);
  for (const [requests, replies] of rows.map((row) => row.slice(1).map(names))) {
    const expected = new Set(
      requests.map((request) => (request === "input" ? "done" : REPLIES[request])),
    );
    assert.deepEqual([...expected], replies, requests.join());
  }
});
