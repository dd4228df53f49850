// The viewer's entry point. It binds the page's buttons and keys, and runs the frame loop.
import { dropMeshFiles } from "./app/mesh_drop.js";
import { Reconnector } from "./app/reconnector.js";
import { WorldBrowser } from "./app/world_browser.js";
import type { WorldScene } from "./app/world_scene.js";
import { hasGpu, Renderer } from "./render/renderer.js";
import { Input, isReservedKey } from "./ui/input.js";
import { element, mainCanvas, setText, showErrorDialog } from "./ui/page.js";

const INPUTS_PER_SECOND = 60;

const COMMANDS: [button: string, key: string, act: (worldScene: WorldScene) => unknown][] = [
  ["drive-car", "KeyC", ({ playerVehicle }) => playerVehicle.spawn("car")],
  ["drive-hover", "KeyH", ({ playerVehicle }) => playerVehicle.spawn("hover")],
  ["next", "KeyV", (worldScene) => worldScene.followNext()],
  [
    "take",
    "KeyT",
    ({ playerVehicle, orbitCamera }) =>
      orbitCamera.followed && playerVehicle.takeOver(orbitCamera.followed),
  ],
];

let browser: WorldBrowser | undefined;

function listenForCommands(renderer: Renderer): void {
  for (const [button, key, act] of COMMANDS) {
    element(button).addEventListener("click", () => browser?.worldScene && act(browser.worldScene));
    addEventListener("keydown", (event) => {
      if (event.code === key && !event.repeat && !isReservedKey(event)) {
        element(button).click();
      }
    });
  }
  element("worlds").addEventListener("click", ({ target }) => {
    const name = (target as Element).closest("button")?.value;
    if (name !== undefined) {
      browser?.choose(name);
    }
  });
  element("menu").addEventListener("change", () => (renderer.needsRedraw = true));
  // A clicked control gives up the focus, or the space bar would press it again.
  element("menu").addEventListener("click", ({ detail }) => {
    if (detail > 0) {
      setTimeout(() => (document.activeElement as HTMLElement).blur());
    }
  });
  addEventListener("pagehide", () => browser?.worldScene?.playerVehicle.end());
}

function listenForFiles(): void {
  const take = (list?: FileList | null): void => {
    const [worldScene, files] = [browser?.worldScene, [...(list ?? [])]];
    worldScene?.tasks.run(() => dropMeshFiles(worldScene, files));
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
    });
  }
  addEventListener("drop", (event) => take(event.dataTransfer?.files));
  const chooser = element<HTMLInputElement>("files");
  chooser.addEventListener("change", () => {
    take(chooser.files);
    chooser.value = "";
  });
}

function runFrames(renderer: Renderer, maxFps: number): void {
  let last = 0;
  const frame = (ms: number): void => {
    requestAnimationFrame(frame);
    const seconds = (ms - last) / 1000;
    if (seconds >= 0.95 / maxFps && browser?.worldScene) {
      last = ms;
      browser.worldScene.draw(seconds);
      setText(element("drawn"), browser.worldScene.bodyRenderer.drawn);
      setText(element("calls"), renderer.drawCalls);
    }
  };
  requestAnimationFrame(frame);
}

function start(): void {
  const settings = new URLSearchParams(location.search);
  const isHighQuality = settings.has("quality") ? settings.get("quality") === "high" : hasGpu();
  let renderer: Renderer;
  try {
    renderer = new Renderer(mainCanvas, isHighQuality);
  } catch {
    showErrorDialog({
      title: "No picture",
      text: "The viewer needs WebGL 2, which this browser lacks or has off.",
    });
    element("connect").hidden = true;
    return;
  }
  const input = new Input();
  listenForCommands(renderer);
  listenForFiles();
  // Inputs have their own timer, so that slow frames do not delay them.
  setInterval(() => {
    const controls = input.read();
    browser?.worldScene?.playerVehicle.steer(controls);
  }, 1000 / INPUTS_PER_SECOND);
  runFrames(renderer, Number(settings.get("fps")) || (isHighQuality ? Infinity : 30));
  new Reconnector((client) => (browser = new WorldBrowser(renderer, client)));
}

start();
