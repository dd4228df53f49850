// The library against the real daemon.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { bytesOf, connect, Disconnected, JounceError, Role } from "../../dist/library/index.js";
import { boxMesh, distance, near, seeded, until, viewerModule, xyz } from "../support.js";
import { guarded, inWorld, open, shape, token } from "./servers.js";

const PAUSED = { paused: true };

test("a refusal has its code and field, and the connection goes on", () =>
  inWorld(open, PAUSED, async (world, client) => {
    const [refusal, tick] = await Promise.all([
      world.spawnVehicle({ model: "car", position: xyz(NaN, 0, 0) }).catch((error) => error),
      world.step(2),
    ]);
    assert.ok(refusal instanceof JounceError && !(refusal instanceof Disconnected));
    assert.deepEqual([refusal.code, refusal.field, tick], ["INVALID_ARGUMENT", "position.x", 2]);
    await assert.rejects(client.world("nowhere"), { code: "NOT_FOUND" });
    await assert.rejects(world.step(-1), { code: "INVALID_ARGUMENT" });
    await assert.rejects(world.relay(new Uint8Array(2 << 20)), { code: "TOO_LARGE" });
    const ticks = await Promise.all(Array.from({ length: 100 }, () => world.step(1)));
    assert.deepEqual(
      ticks,
      ticks.map((_, i) => 3 + i),
    );
  }));

test("an address that is not text is refused", async () => {
  for (const address of [undefined, 7402]) {
    const message = `address: expected HOST:PORT or a URL, not ${typeof address}`;
    await assert.rejects(connect(address), { code: "INVALID_ARGUMENT", field: "address", message });
  }
});

test("a server that hangs up or says nothing gives an error", async () => {
  for (const [greet, message] of [
    [(socket) => socket.destroy(), /cannot reach a server/],
    [(socket) => socket.unref(), /sent nothing for 1 s/],
  ]) {
    const server = createServer(greet).listen(0, "127.0.0.1");
    await once(server, "listening");
    const attempt = connect(`127.0.0.1:${server.address().port}`, { timeout: 1 });
    await assert.rejects(attempt, { name: "Disconnected", code: "UNAVAILABLE", message });
    server.close();
  }
});

test("the mirror has the server's states, to half a step, as bodies come and go", () =>
  inWorld(open, PAUSED, async (world) => {
    const random = seeded(11);
    const vector = (size) => xyz(size * (random() - 0.5), size * random(), size * (random() - 0.5));
    const spawn = () =>
      world.spawnProp({
        shape: shape("sphere", { radius: 0.3 }),
        position: vector(200),
        velocity: vector(30),
        angularVelocity: vector(20),
      });
    const ids = [
      await world.spawnVehicle({
        model: "car",
        onGround: true,
        controls: { throttle: 1, steer: 1 },
      }),
    ];
    ids.push(...(await Promise.all(Array.from({ length: 700 }, spawn))));
    const [removed, expected] = [[], []];
    const view = await world.subscribe();
    view.on("snapshot", (changes) => removed.push(...changes.removed));
    for (let round = 0; round < 8; round++) {
      const positionSteps = round < 4 ? 512 : 64;
      assert.equal(await world.subscribe({ positionSteps }), view);
      await until(() => view.sequence > 0n);
      expected.push(ids.pop());
      await world.request("removeBody", { body: expected.at(-1) });
      ids.splice(1, 0, await spawn());
      const tick = await world.step(1 + Math.floor(4 * random()));
      await until(() => view.tick === tick);
      assert.equal(view.bodies.size, ids.length);
      for (const state of await world.states(ids)) {
        const body = view.bodies.get(state.body);
        near(distance(body.position, state.position), 0, Math.sqrt(3) / 2 / positionSteps + 1e-4);
        near(distance(body.velocity, state.velocity), 0, Math.sqrt(3) / 32 + 1e-3);
        assert.equal(body.wheels.length, state.vehicle?.wheels.length ?? 0);
      }
    }
    assert.deepEqual(removed, expected);
    const ended = new Promise((resolve) => view.on("end", resolve));
    await world.request("destroyWorld", {});
    assert.equal((await ended).code, "NOT_FOUND");
  }));

test("an input acts in the tick of its stamp, as logic's own controls would", () =>
  inWorld(open, PAUSED, async (world) => {
    const at = (x) => world.spawnVehicle({ model: "car", position: xyz(x, 0, 0), onGround: true });
    const [driven, twin, view] = await Promise.all([at(0), at(100), world.subscribe()]);
    const driver = await world.drive(driven);
    for (let tick = 1; tick <= 30; tick++) {
      const controls = { throttle: 1, steer: tick / 30, jump: tick === 25 };
      assert.equal(driver.input(controls), tick);
      await world.request("setControls", { bodies: [{ body: twin, controls }] });
      await world.step(1);
      await until(() => driver.acknowledged === tick);
    }
    const [mine, theirs] = await world.states([driven, twin]);
    assert.ok(mine.velocity.z > 1 && mine.velocity.y > 3);
    near(distance(mine.velocity, theirs.velocity), 0, 1e-3);
    near(distance(view.own.velocity, mine.velocity), 0, 1 / 1024);
    await world.stopDriving();
    assert.throws(() => driver.input({}), { code: "WRONG_STATE" });
  }));

test("the clock follows a running world, and stops with it", () =>
  inWorld(open, { startTick: 1000000n }, async (world, client) => {
    const view = await world.subscribe();
    // That is more snapshots than a client gets without acknowledging.
    await until(() => view.sequence > 70n && view.clock.roundTrip > 0);
    await until(
      async () =>
        Math.abs(Number((await client.world(world.name)).info.tick) - view.clock.read()) < 2,
    );
    const { tick } = await world.request("setPaused", { paused: true });
    await until(() => view.clock.paused && view.clock.read() === Number(tick));
  }));

test("a terrain has the server's ground, through craters and a reset", () => {
  const random = seeded(13);
  const heights = new Float32Array(200 * 150).map(() => 3 * random());
  const materialMap = new Uint8Array(heights.length).map((_, i) => i % 2);
  const terrain = {
    columns: 200,
    rows: 150,
    cellSize: 2,
    heights,
    materialMap,
    materials: [{ value: 1, friction: 0.25 }],
  };
  return inWorld(
    open,
    { ...PAUSED, terrain, terrainOrigin: xyz(8000, 5, -8000) },
    async (world) => {
      const dig = (x, z) =>
        world.request("editTerrain", {
          kind: { case: "crater", value: { x, z, radius: 100, depth: 9 } },
        });
      const check = async (copy) => {
        const places = Array.from({ length: 300 }, () => [
          8000 + 398 * random(),
          Infinity,
          -8000 + 298 * random(),
        ]);
        const points = {
          source: { case: "data", value: bytesOf(Float64Array.from(places.flat())) },
        };
        const samples = Buffer.from((await world.request("findGround", { points })).samples);
        places.forEach(([x, , z], i) =>
          near(copy.heightAt(x, z), samples.readDoubleLE(32 * i), 1e-3),
        );
      };
      await dig(8128, -7872);
      const copy = await world.terrain();
      await check(copy);
      assert.deepEqual(
        [copy.materials, copy.frictions[1], copy.heightAt(0, 0)],
        [materialMap, 0.25, undefined],
      );
      await dig(8300, -7800);
      assert.ok((await world.updateTerrain(copy)).length > 0);
      await check(copy);
      await world.request("resetWorld", {});
      await world.updateTerrain(copy);
      assert.deepEqual(copy.heights, heights);

      const stop = new AbortController();
      const slowly = { budget: 32000, signal: stop.signal, progress: () => stop.abort() };
      await assert.rejects(world.terrain(slowly), { code: "CANCELLED" });
      await check(await world.terrain());
    },
  );
});

test("a ragdoll is spawned by the names of its parts, and driven", () =>
  inWorld(open, PAUSED, async (world) => {
    const parts = await world.spawnRagdoll({ position: xyz(0, 50, 0) });
    assert.equal(parts.size, 14);
    await world.request("configureBody", { body: parts.get("pelvis"), locks: { linear: "xyz" } });
    await world.request("driveRagdoll", { body: parts.get("pelvis"), maxTorque: 500 });
    await world.request("step", { ticks: 10 });
    const [head] = await world.states([parts.get("head")]);
    near(head.position.y, 51.67, 0.01);
  }));

test("a mesh becomes a shape or a level, and comes back as an asset", () =>
  inWorld(open, PAUSED, async (world, client) => {
    const mesh = { ...boxMesh(1, 2, 3), offset: xyz(10, 0, 0) };
    const [solid, level] = await Promise.all([
      client.voxelize(mesh, { resolution: 16 }),
      client.createLevel(mesh),
    ]);
    near(solid.volume, 6, 0.06);
    near(distance(solid.centerOfMass, xyz(10.5, 1, 1.5)), 0, 0.01);
    assert.ok(level.level);
    const body = await world.spawnProp({ shape: shape("mesh", solid.id) });
    const view = await world.subscribe();
    const [look] = await world.looks([(await until(() => view.bodies.get(body))).look]);
    assert.deepEqual(await world.mesh(look.shape.kind.value), mesh);
    await assert.rejects(client.voxelize(mesh, { resolution: 3 }), { field: "resolution" });
    await assert.rejects(client.voxelize(mesh, { signal: AbortSignal.abort() }), {
      code: "CANCELLED",
    });
    await until(async () => (await client.request("getStatus", {})).uploadBytes === 0n);
  }));

test("hulls, compounds and a level's materials are made, and come back as meshes", () =>
  inWorld(open, PAUSED, async (world, client) => {
    const mesh = boxMesh(1, 2, 3);
    const hull = await client.createConvexHull(mesh.vertices);
    const compound = await client.createCompound([
      { shape: shape("mesh", hull.id) },
      { shape: shape("cylinder", { radius: 1, height: 2 }), position: xyz(5, 0, 0) },
    ]);
    near(compound.volume, 6 + 2 * Math.PI, 1e-5);
    const body = await world.spawnProp({ shape: shape("mesh", compound.id) });
    const view = await world.subscribe();
    const [look] = await world.looks([(await until(() => view.bodies.get(body))).look]);
    const { vertices, offset } = await world.mesh(look.shape.kind.value);
    near(Math.max(...vertices.filter((_, i) => i % 3 === 0)) + offset.x, 6, 1e-4);
    const materials = [{ friction: 0.1 }];
    assert.ok(
      (await client.createLevel(mesh, { materials, triangleMaterials: new Uint8Array(12) })).level,
    );
    await assert.rejects(
      client.createLevel(mesh, { materials, triangleMaterials: new Uint8Array(5) }),
      { field: "triangle_materials" },
    );
  }));

test("the viewer's ribbons lie where the server's do", async () => {
  const { framesOf } = await viewerModule("render/spline");
  const points = [
    xyz(0, 0, 0),
    xyz(10, 5, 60),
    xyz(70, 30, 110),
    xyz(140, 10, 70),
    xyz(120, -10, -30),
    xyz(50, 0, -60),
  ];
  for (const closed of [false, true]) {
    await inWorld(open, { ...PAUSED, terrain: "" }, async (world) => {
      await world.request("addField", {
        field: shape("ribbon", {
          points,
          closed,
          width: 12,
          banks: [0, 0.3, 0.9, 0.4, -0.5, -0.2],
        }),
      });
      const [{ asset }] = (await world.scene()).fields;
      const frames = framesOf((await world.track(asset)).value, 3).slice(1, -1);
      const over = ({ position, tangent, up }) =>
        position.clone().add(up).addScaledVector(tangent.clone().cross(up), 5);
      (await world.queryFields(frames.map(over))).forEach(({ clearance }) =>
        near(clearance, 1, 0.05),
      );
    });
  }
});

test("a token admits once, and a seat resumes with its car and its missed messages", () =>
  inWorld(guarded, PAUSED, async (world, logic) => {
    const refused = { name: "Disconnected", code: "UNAUTHENTICATED" };
    const pass = token("player", { world: world.name, sub: "ann", quota: { vehicles: 1 } });
    const [events, relayed] = [[], []];
    logic.on("event", ({ kind }) => events.push(kind));
    await world.request("followEvents", {});
    await assert.rejects(connect(guarded), refused);
    const first = await connect(guarded, { token: pass });
    await assert.rejects(connect(guarded, { token: pass }), refused);
    const mine = await first.world(world.name);
    const car = await mine.spawnVehicle({ model: "car", onGround: true });
    await assert.rejects(mine.step(1), { code: "FORBIDDEN" });
    await mine.relay(Uint8Array.of(42));
    const message = await until(() => events.find((kind) => kind.case === "playerMessage"));
    assert.deepEqual([message.value.player, [...message.value.data]], ["ann", [42]]);

    first.on("relayed", ({ data }) => relayed.push(...data));
    await world.relay(Uint8Array.of(1));
    await until(() => relayed.length === 1);
    const { seat } = first;
    await world.relay(Uint8Array.of(2), ["ann"]);
    await until(() => relayed.length === 2);
    const second = await connect(guarded, { resume: seat });
    second.on("relayed", ({ data }) => relayed.push(...data));
    await until(() => relayed.length === 3 && first.failure);
    assert.deepEqual([relayed, first.failure.code], [[1, 2, 2], "REPLACED"]);
    assert.deepEqual([second.welcome.role, second.welcome.bodies], [Role.PLAYER, [car]]);
    await second.leave();
    await until(() => events.some((kind) => kind.case === "bodiesRemoved"));
  }));
