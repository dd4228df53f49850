// The two daemons that tests/e2e/web/test_web.py provides: one open, and one with a key and TLS.
import { createHmac, randomUUID } from "node:crypto";
import { connect } from "../../dist/library/index.js";
import { xyz } from "../support.js";

export const { OPEN_WEB: open, GUARDED_WEB: guarded, GUARDED_KEY: key } = process.env;

export function token(role, claims = {}, secret = key) {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const all = { role, jti: randomUUID(), exp: Math.floor(Date.now() / 1000) + 900, ...claims };
  const signed = `${part({ alg: "HS256" })}.${part(all)}`;
  return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
}

/** Runs `use` with a logic client and a new world, which is flat and 1 km wide unless told otherwise. */
export async function inWorld(address, fields, use) {
  const client = await connect(address, { token: token("logic"), timeout: 300 });
  const terrain = { columns: 2, rows: 2, cellSize: 1000, heights: new Float32Array(4) };
  const usual = { name: randomUUID(), terrain, terrainOrigin: xyz(-500, 0, -500) };
  const world = await client.createWorld({ ...usual, ...fields });
  try {
    await use(world, client);
  } finally {
    await world.request("destroyWorld", {}).catch(() => {});
    client.close();
  }
}

export const shape = (kind, value) => ({ kind: { case: kind, value } });
