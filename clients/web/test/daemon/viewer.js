// The viewer in headless Chromium, against the real daemon. Frames are few, since they are costly.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { after, test } from "node:test";
import { launch, openPage, shows } from "../browser.js";
import { boxMesh, near, objOf, until, xyz } from "../support.js";
import { guarded, inWorld, open, shape, token } from "./servers.js";

const browser = await launch();
after(() => browser.close());

/** Runs `use` with a page, which must then have logged no error. */
async function onPage(address, settings, use) {
  const { hash = "", ...query } = settings;
  const search = new URLSearchParams({ quality: "low", fps: 2, ...query });
  const page = await openPage(browser, `${address.replace("ws", "http")}/?${search}${hash}`);
  try {
    await use(page);
    assert.deepEqual(page.complaints, []);
  } finally {
    await page.context().close();
  }
}

const drawn = (page, count) => shows(page, "#drawn", new RegExp(`^${count}$`));
const numberIn = async (page, selector) => Number(await page.textContent(selector));

/** Does something, and waits for the middle of the picture to change. */
async function changesPicture(page, act) {
  const look = () => page.screenshot({ clip: { x: 245, y: 130, width: 170, height: 220 } });
  let before = Buffer.alloc(0);
  await until(async () => {
    await page.waitForTimeout(600);
    return before.equals((before = await look()));
  });
  await act();
  await until(async () => !before.equals(await look()));
}

async function onlyBody(world) {
  const view = await world.subscribe({ rate: 5 });
  const [id] = await until(() => view.bodies.size === 1 && [...view.bodies.keys()]);
  return async () => (await world.states([id]))[0];
}

test("a key press drives a car on the server, and a second tab sees it move", () =>
  inWorld(open, {}, (world, client) =>
    onPage(open, { world: world.name }, async (page) => {
      await shows(page, '#worlds [aria-current="true"]', world.name);
      await page.keyboard.press("w");
      await shows(page, "#followed", "Driving car");
      const state = await onlyBody(world);
      await onPage(open, { world: world.name }, async (watcher) => {
        await shows(watcher, "#followed", "Following car");
        const seen = async () => (await watcher.textContent("#place")).split(",").map(Number);
        const [{ position: start }, [x, , z]] = [await state(), await seen()];
        await page.keyboard.down("w");
        await until(async () => {
          const { position } = await state();
          return Math.hypot(position.x - start.x, position.z - start.z) > 5;
        });
        await page.keyboard.down("d");
        await until(async () => (await state()).vehicle.steerAngle > 0.05);
        await world.request("setPaused", { paused: true });
        const { position: end } = await state();
        await until(async () =>
          (await seen()).every((value, i) => Math.abs(value - end["xyz"[i]]) < 0.06),
        );
        assert.ok(Math.hypot(end.x - x, end.z - z) > 4);
      });
      for (const [id, unit] of [
        ["tick", "ms"],
        ["latency", "ms"],
        ["bandwidth", "kbit/s"],
      ]) {
        await shows(page, `#${id} output`, new RegExp(`^[0-9.]+ ${unit}$`));
      }
      await page.goto("about:blank");
      await until(async () => (await client.world(world.name)).info.bodyCount === 0);
    }),
  ));

test("a gamepad drives a hover car along a track, whose field can be shown", () =>
  inWorld(open, { terrain: "" }, async (world) => {
    const tube = shape("tube", { points: [xyz(0, 0, 0), xyz(5000, 0, 0)], radius: 8 });
    await world.request("addField", { field: tube });
    await onPage(open, { world: world.name }, async (page) => {
      await page.evaluate(() => {
        const buttons = Array.from({ length: 16 }, (_, i) => ({ value: i === 7 ? 0.8 : 0 }));
        navigator.getGamepads = () => [null, { mapping: "standard", axes: [0.05, 0], buttons }];
      });
      await shows(page, "#followed", "Driving hover");
      const state = await onlyBody(world);
      await until(async () => (await state()).velocity.x > 15);
      await world.request("setPaused", { paused: true });
      near((await state()).position.y, 1.5 - 8, 0.3);
      await changesPicture(page, () => page.check("#directions"));
    });
  }));

function drop(page, name, content) {
  return page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, [...Buffer.from(content)]],
  );
}

test("a dropped mesh becomes a body, with its particles and its centre of mass", () =>
  inWorld(open, { paused: true }, (world, client) =>
    onPage(open, { world: world.name }, async (page) => {
      await shows(page, '#worlds [aria-current="true"]', world.name);
      await drop(page, "<i>notes.txt", "words");
      await shows(page, "#notice", "<i>notes.txt is not an OBJ");
      await drop(page, "slab.obj", objOf(boxMesh(2, 3, 4)));
      await drawn(page, 1);
      const { prop } = await (await onlyBody(world))();
      near((await client.request("describeShape", { shape: prop.shape })).volume, 24, 0.24);
      await changesPicture(page, () => page.check("#particles"));
      await changesPicture(page, () => page.check("#centres"));
      const crater = {
        kind: { case: "crater", value: { x: -500, z: -500, radius: 100, depth: -300 } },
      };
      await changesPicture(page, () => world.request("editTerrain", crater));
      // Each holds a box of 6 m³, and needs a library that must work under the page's policy.
      for (const name of readdirSync(process.env.BOX_FILES)) {
        await drop(page, name, readFileSync(`${process.env.BOX_FILES}/${name}`));
        await shows(page, "#notice", `${name} is now a body: 12 triangles, 6 m³`);
      }
    }),
  ));

test("names show as text, worlds can be chosen, and draw calls follow the shapes", () => {
  const name = '<img src=x onerror="alert(1)"><b>bold</b>';
  return inWorld(open, { name, paused: true, terrain: "" }, (world) =>
    onPage(open, {}, async (page) => {
      await world.request("defineVehicle", { name, kind: { case: "wheeled", value: {} } });
      await world.spawnVehicle({ model: name });
      const addBoxes = (from, count) =>
        Promise.all(
          Array.from({ length: count }, (_, i) =>
            world.spawnProp({
              shape: shape("box", xyz(1, 1 + i / 500, 1)),
              position: xyz(3, 1, 2 * (from + i)),
            }),
          ),
        );
      await addBoxes(0, 1);
      await page.locator("#worlds button", { hasText: name }).click();
      await shows(page, "#followed", name);
      assert.equal(await page.locator("b, img[src=x]").count(), 0);
      await drawn(page, 2);
      const calls = await numberIn(page, "#calls");
      await addBoxes(1, 300);
      await drawn(page, 302);
      assert.equal(await numberIn(page, "#calls"), calls);
      await world.request("destroyWorld", {});
      await shows(page, "#notice", "has been destroyed");
      await shows(page, '#worlds [aria-current="true"]', "default");
    }),
  );
});

test("with shadows and reflections too, it loads with no error", () =>
  inWorld(open, { paused: true }, async (world) => {
    await world.spawnVehicle({ model: "car", onGround: true });
    await onPage(open, { world: world.name, quality: "high", fps: 1 }, (page) => drawn(page, 1));
  }));

test("it says when it is refused, takes a token, and keeps its seat through a reload", () =>
  inWorld(guarded, { paused: true }, (world) =>
    onPage(guarded, { hash: `#token=${token("logic", {}, "another key")}` }, async (page) => {
      await shows(page, "#trouble", /Refused.*signature/s);
      assert.ok(!page.url().includes("token"));
      await page.fill(
        "#token",
        token("player", { world: world.name, sub: "<b>ann</b>", quota: { vehicles: 1 } }),
      );
      await page.keyboard.press("Enter");
      await shows(page, "#status", "Connected as <b>ann</b>");
      await shows(page, '#worlds [aria-current="true"]', world.name);
      await page.click("#drive-car");
      await shows(page, "#followed", "Driving car");
      const driving = await page.textContent("#followed");
      await page.reload();
      await shows(page, "#followed", driving);
      await world.request("kick", { player: "<b>ann</b>", reason: "<b>no ramming</b>" });
      await shows(page, "#trouble", /Disconnected.*<b>no ramming<\/b>/s);
    }),
  ));

test("it says when it is disconnected, and connects again by itself", async () => {
  const { hostname, port } = new URL(open);
  const sockets = [];
  const relay = createServer((near) => {
    const far = connect(port, hostname);
    sockets.push(near, far);
    near
      .on("error", () => {})
      .pipe(far.on("error", () => {}))
      .pipe(near);
  }).listen(0, "127.0.0.1");
  await once(relay.unref(), "listening");
  await onPage(`ws://127.0.0.1:${relay.address().port}`, {}, async (page) => {
    await shows(page, "#status", /^Connected/);
    // The notice stands for a second, which a slow machine could miss.
    await page.evaluate(() => {
      const trouble = document.getElementById("trouble");
      const note = () => trouble.hidden || (document.title = trouble.innerText);
      new MutationObserver(note).observe(trouble, { attributes: true });
    });
    sockets.forEach((socket) => socket.destroy());
    await until(async () =>
      /^Disconnected Lost the connection.*Trying again/.test(await page.title()),
    );
    await shows(page, "#status", /^Connected/);
    assert.ok(await page.isHidden("#trouble"));
  });
});
