// Keeps the page connected to the server that it came from, and says why when it is not.
import { messageOf } from "../../src/errors.js";
import { type Client, connect, JounceError, type Seat } from "../../src/index.js";
import { element, setText, showErrorDialog } from "../ui/page.js";

const [MIN_BACKOFF, MAX_BACKOFF] = [1, 8];
const TIMEOUT = 10;
/** The errors that may go away by themselves, and so are retried. */
const TRANSIENT = new Set(["UNAVAILABLE", "FULL", "TOO_SLOW"]);

/** A token works only once, so a reloaded page resumes its seat with the saved ticket. */
function savedSeat(): Seat | undefined {
  return (history.state as Seat | null) ?? undefined;
}

export class Reconnector {
  #token?: string;
  #backoff = MIN_BACKOFF;
  #timer?: ReturnType<typeof setTimeout>;
  #isConnecting = false;

  constructor(readonly onClient: (client: Client) => void) {
    const field = element<HTMLInputElement>("token");
    element("trouble").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#token = field.value.replace(/\s/g, "") || this.#token;
      field.value = "";
      void this.#connect();
    });
    // The token comes in the URL's fragment, which reaches no server or log. It is removed from the
    // history too.
    this.#token = new URLSearchParams(location.hash.slice(1)).get("token") ?? undefined;
    history.replaceState(history.state, "", location.pathname + location.search);
    addEventListener("hashchange", () => location.reload());
    void this.#connect();
  }

  async #connect(): Promise<void> {
    if (this.#isConnecting) {
      return;
    }
    clearTimeout(this.#timer);
    this.#isConnecting = true;
    const token = this.#token;
    const address = new URL(".", location.href).href;
    const client = await connect(address, {
      token,
      resume: token ? undefined : savedSeat(),
      timeout: TIMEOUT,
    })
      .catch((problem) => this.#fail(problem, false))
      .finally(() => (this.#isConnecting = false));
    if (client) {
      [this.#token, this.#backoff] = [undefined, MIN_BACKOFF];
      history.replaceState(client.seat, "");
      showErrorDialog();
      client.on("close", (reason) => this.#fail(reason, true));
      this.onClient(client);
    }
  }

  #fail(problem: unknown, wasConnected: boolean): undefined {
    const code = problem instanceof JounceError ? problem.code : "UNAVAILABLE";
    const isTransient = TRANSIENT.has(code);
    const title = wasConnected || code === "UNAVAILABLE" ? "Disconnected" : "Refused";
    const reason = messageOf(problem).replace(/^./, (first) => first.toUpperCase());
    setText(element("status"), title);
    showErrorDialog({
      title,
      text: `${reason}.${isTransient ? " Trying again." : ""}`,
      wantsToken: !isTransient && code !== "MALFORMED",
    });
    if (isTransient) {
      this.#timer = setTimeout(() => void this.#connect(), 1000 * this.#backoff);
      this.#backoff = Math.min(2 * this.#backoff, MAX_BACKOFF);
    } else if (code !== "MALFORMED") {
      this.#token = undefined;
      history.replaceState(null, "");
    }
  }
}
