// The page around the canvas. Strings from the server are only ever set as text, never as HTML.
import type { Body } from "../../src/index.js";
import type { WorldInfo } from "../../src/jounce/v1/world_pb.js";

const NOTICE_SECONDS = 7;

export function element<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

export const mainCanvas = element<HTMLCanvasElement>("picture");

export function setText(target: Element, text: string | number): void {
  if (target.textContent !== String(text)) {
    target.textContent = String(text);
  }
}

export function isChecked(id: string): boolean {
  const box = element<HTMLInputElement>(id);
  return box.checked && !box.disabled;
}

export function setEnabled(ids: string[], isEnabled: boolean): void {
  ids.forEach((id) => (element<HTMLInputElement>(id).disabled = !isEnabled));
}

let noticeTimer: ReturnType<typeof setTimeout> | undefined;

export function notify(text: string, kind: "plain" | "bad" = "plain"): void {
  const notice = Object.assign(element("notice"), {
    textContent: text,
    className: `card ${kind}`,
    hidden: false,
  });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), 1000 * NOTICE_SECONDS);
}

export interface ErrorDialog {
  title: string;
  text: string;
  wantsToken?: boolean;
}

export function showErrorDialog(dialog?: ErrorDialog): void {
  element("trouble").hidden = !dialog;
  element("token").hidden = !dialog?.wantsToken;
  setText(element("trouble-title"), dialog?.title ?? "");
  setText(element("trouble-text"), dialog?.text ?? "");
  if (dialog?.wantsToken) {
    element("token").focus();
  }
}

/** The buttons are reused between calls, so that none is replaced in the middle of a click. */
export function showWorlds(worlds: WorldInfo[], current?: string): void {
  const list = element("worlds");
  while (list.children.length > worlds.length) {
    list.lastElementChild?.remove();
  }
  while (list.children.length < worlds.length) {
    const button = list
      .appendChild(document.createElement("li"))
      .appendChild(document.createElement("button"));
    button.append(document.createElement("bdi"), document.createElement("span"));
  }
  list.querySelectorAll("button").forEach((button, i) => {
    const { name, bodyCount, paused } = worlds[i];
    button.value = button.title = name;
    button.setAttribute("aria-current", String(name === current));
    setText(button.children[0], name);
    setText(
      button.children[1],
      `${bodyCount} ${bodyCount === 1 ? "body" : "bodies"}${paused ? ", paused" : ""}`,
    );
  });
}

export interface Gauge {
  body: Body;
  model: string;
  isDriven: boolean;
  turbo?: number;
}

export function showGauge(gauge: Gauge | undefined): void {
  element("gauge").hidden = !gauge;
  if (gauge) {
    const { id, velocity: v, position: p } = gauge.body;
    const name = `${gauge.model || "prop"} ${id}`;
    setText(element("followed"), `${gauge.isDriven ? "Driving" : "Following"} ${name}`);
    setText(element("speed"), Math.round(3.6 * Math.hypot(v.x, v.y, v.z)));
    setText(element("place"), [p.x, p.y, p.z].map((metres) => metres.toFixed(1)).join(", "));
    Object.assign(element("turbo"), { hidden: gauge.turbo === undefined, value: gauge.turbo ?? 0 });
  }
}
