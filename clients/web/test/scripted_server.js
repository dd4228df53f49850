// A server that follows a script, in place of a WebSocket. Its clock is the test's.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { setImmediate } from "node:timers/promises";
import { RequestSchema, ServerMessageSchema } from "../dist/library/jounce/v1/protocol_pb.js";

export const WELCOME = { tickRate: 60, limits: {}, resumeTicket: "ticket" };

export function encode(requestId, kind, value) {
  const message = create(ServerMessageSchema, { requestId, kind: { case: kind, value } });
  return toBinary(ServerMessageSchema, message);
}

export class ScriptedServer extends EventTarget {
  requests = [];
  /** A hook that may change or drop each message on its way out. */
  filter = (bytes) => bytes;

  /**
   * `answers` maps a request's kind to the reply's kind and fields, and then any other messages.
   */
  constructor(answers) {
    super();
    this.answers = { hello: [["welcome", WELCOME]], findWorld: [["world", { id: 1 }]], ...answers };
  }

  open = () => {
    queueMicrotask(() => this.dispatchEvent(new Event("open")));
    return this;
  };

  send(bytes) {
    const { id, kind } = fromBinary(RequestSchema, bytes);
    this.requests.push(kind);
    const [reply = ["done", {}], ...others] = this.answers[kind.case] ?? [];
    const messages = id ? [encode(id, ...reply), ...others.map((each) => encode(0, ...each))] : [];
    queueMicrotask(() => messages.forEach((message) => this.deliver(this.filter(message))));
    if (kind.value.ping) {
      queueMicrotask(() => this.deliver(encode(0, "pong", { stamp: kind.value.ping.stamp })));
    }
  }

  deliver(bytes) {
    if (bytes) {
      this.dispatchEvent(Object.assign(new Event("message"), { data: bytes.slice().buffer }));
    }
  }

  close() {}
}

/** Runs `task` with the client's heartbeats sped up, and returns its result or its error. */
export async function withFastHeartbeats(task) {
  const real = globalThis.setInterval;
  let [heartbeat, outcome] = [];
  globalThis.setInterval = (callback) => void (heartbeat = callback);
  task().then(
    (result) => (outcome = { result }),
    (error) => (outcome = { error }),
  );
  for (let heartbeats = 0; !outcome && heartbeats < 1000; heartbeats++) {
    await setImmediate();
    heartbeat?.();
  }
  globalThis.setInterval = real;
  return outcome ?? { error: new Error("it hangs") };
}
