// Messages over a WebSocket, and the pairing of replies with their requests.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { Disconnected, protocolError, JounceError, messageOf, readError } from "./errors.js";
import { RequestSchema, type ServerMessage, ServerMessageSchema } from "./jounce/v1/protocol_pb.js";
import {
  type AnsweredKind,
  type AnyRequest,
  type Fields,
  REPLIES,
  type Reply,
} from "./requests.js";

const MAX_FRAME_BYTES = 1 << 20;
// With twice this much pending, the server stops reading the connection, inputs and pings included.
// So further requests are queued here instead.
const [MAX_IN_FLIGHT, MAX_IN_FLIGHT_BYTES] = [32, 2 << 20];
const REPLY_KINDS = new Set<string | undefined>(Object.values(REPLIES));

/** The part of a WebSocket that the library needs. Browsers and the `ws` package provide it. */
export interface Socket {
  binaryType: string;
  send(data: Uint8Array): void;
  close(): void;
  addEventListener(
    type: "open" | "message" | "error" | "close",
    listener: (event: object) => void,
  ): void;
}

export interface Listener {
  /** Receives each message that is not a reply. If it throws, the connection ends. */
  onMessage(message: ServerMessage["kind"]): void;
  onEnd(reason: Disconnected): void;
}

interface Call {
  id: number;
  kind: AnsweredKind;
  bytes: Uint8Array;
  accept(reply: unknown): void;
  reject(reason: JounceError): void;
}

export function encodeRequest(id: number, kind: AnyRequest): Uint8Array {
  let bytes;
  try {
    bytes = toBinary(RequestSchema, create(RequestSchema, { id, kind }));
  } catch (problem) {
    throw new JounceError("INVALID_ARGUMENT", messageOf(problem));
  }
  if (bytes.length > MAX_FRAME_BYTES) {
    const message = `a request of ${bytes.length} bytes is over the limit of ${MAX_FRAME_BYTES}`;
    throw new JounceError("TOO_LARGE", message);
  }
  return bytes;
}

export class Connection {
  readonly traffic = { bytesReceived: 0, bytesSent: 0 };
  failure?: Disconnected;
  readonly #socket: Socket;
  readonly #listener: Listener;
  /** The calls with no reply yet, in order. The first `#sent` of them have been sent. */
  readonly #calls: Call[] = [];
  #sent = 0;
  #sentBytes = 0;
  #lastId = 0;
  #isOpen = false;

  constructor(socket: Socket, address: string, listener: Listener) {
    [this.#socket, this.#listener] = [socket, listener];
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => {
      this.#isOpen = true;
      this.#sendCalls();
    });
    socket.addEventListener("message", (event) => this.#receive((event as MessageEvent).data));
    for (const type of ["error", "close"] as const) {
      socket.addEventListener(type, (event) => {
        const what = this.#isOpen ? "lost the connection to" : "cannot reach a server at";
        const why = "message" in event && event.message ? `: ${messageOf(event.message)}` : "";
        this.end(new Disconnected("UNAVAILABLE", `${what} ${address}${why}`));
      });
    }
  }

  /** The id of the newest request that has no reply yet. */
  get newestPendingId(): number | undefined {
    return this.#calls.at(-1)?.id;
  }

  /**
   * Sends a request, and resolves to what `onReply` returns. `onReply` runs before any later
   * message is handled, which code after an `await` might not.
   */
  call<K extends AnsweredKind, T>(
    kind: K,
    fields: Fields<K>,
    onReply: (reply: Reply<K>) => T,
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.failure) {
        throw this.failure;
      }
      if (!Object.hasOwn(REPLIES, kind)) {
        throw new JounceError("UNSUPPORTED", `there is no request named "${kind}"`);
      }
      const id = (this.#lastId = (this.#lastId % 0xffffffff) + 1);
      const bytes = encodeRequest(id, { case: kind, value: fields } as AnyRequest);
      const accept = (reply: unknown): void => resolve(onReply(reply as Reply<K>));
      this.#calls.push({ id, kind, bytes, accept, reject });
      this.#sendCalls();
    });
  }

  /** Sends at once, and expects no reply. */
  sendWithoutReply(request: AnyRequest): void {
    this.#send(encodeRequest(0, request));
  }

  end(reason: Disconnected): void {
    if (!this.failure) {
      this.failure = reason;
      this.#socket.close();
      this.#calls.splice(0).forEach((call) => call.reject(reason));
      this.#listener.onEnd(reason);
    }
  }

  #send(bytes: Uint8Array): void {
    if (this.#isOpen && !this.failure) {
      this.traffic.bytesSent += bytes.length;
      this.#socket.send(bytes);
    }
  }

  #sendCalls(): void {
    const count = this.#isOpen ? Math.min(this.#calls.length, MAX_IN_FLIGHT) : 0;
    while (this.#sent < count && this.#sentBytes < MAX_IN_FLIGHT_BYTES) {
      const { bytes } = this.#calls[this.#sent++];
      this.#sentBytes += bytes.length;
      this.#send(bytes);
    }
  }

  #receive(data: unknown): void {
    if (this.failure) {
      return;
    }
    try {
      if (typeof data === "string") {
        throw protocolError("a message is text");
      }
      const bytes = new Uint8Array(data as ArrayBuffer);
      this.traffic.bytesReceived += bytes.length;
      this.#dispatch(fromBinary(ServerMessageSchema, bytes));
    } catch (problem) {
      this.end(problem instanceof Disconnected ? problem : protocolError(problem));
    }
  }

  #dispatch({ requestId, kind, $unknown }: ServerMessage): void {
    if (kind.case === "goodbye") {
      throw readError(kind.value, Disconnected);
    }
    if (requestId === 0) {
      if (REPLY_KINDS.has(kind.case) || !(kind.case ?? $unknown)) {
        throw protocolError("a message is empty, or answers no request");
      }
      this.#listener.onMessage(kind);
      return;
    }
    const call = this.#sent > 0 ? this.#calls[0] : undefined;
    if (call?.id !== requestId || (kind.case !== "error" && kind.case !== REPLIES[call.kind])) {
      throw protocolError(`a reply does not fit request ${call?.id ?? requestId}`);
    }
    if (kind.case === "error") {
      call.reject(readError(kind.value, JounceError));
    } else {
      call.accept(kind.value);
    }
    this.#calls.shift();
    this.#sent--;
    this.#sentBytes -= call.bytes.length;
    this.#sendCalls();
  }
}
