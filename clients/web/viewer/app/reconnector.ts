// Keeps the page connected to the server that it came from, and says why when it is not.
import { messageOf } from "../src/errors.js";
import { type Client, connect, JounceError, type Seat } from "../src/index.js";
import { element, setText, showTrouble } from "./page.js";

const [LEAST_WAIT, MOST_WAIT] = [1, 8];
const TIMEOUT = 10;
/** These may pass by themselves. */
const PASSING = new Set(["UNAVAILABLE", "FULL", "TOO_SLOW"]);

/** A token works once, so a reloaded page takes its seat again by the ticket. */
function keptSeat(): Seat | undefined {
  return (history.state as Seat | null) ?? undefined;
}

export class Link {
  #token?: string;
  #wait = LEAST_WAIT;
  #timer?: ReturnType<typeof setTimeout>;
  #isTrying = false;

  constructor(readonly onClient: (client: Client) => void) {
    const field = element<HTMLInputElement>("token");
    element("trouble").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#token = field.value.replace(/\s/g, "") || this.#token;
      field.value = "";
      void this.#connect();
    });
    // A fragment reaches no server or log, and it is taken out of the history too.
    this.#token = new URLSearchParams(location.hash.slice(1)).get("token") ?? undefined;
    history.replaceState(history.state, "", location.pathname + location.search);
    addEventListener("hashchange", () => location.reload());
    void this.#connect();
  }

  async #connect(): Promise<void> {
    if (this.#isTrying) {
      return;
    }
    clearTimeout(this.#timer);
    this.#isTrying = true;
    const token = this.#token;
    const address = new URL(".", location.href).href;
    const client = await connect(address, {
      token,
      resume: token ? undefined : keptSeat(),
      timeout: TIMEOUT,
    })
      .catch((problem) => this.#fail(problem, false))
      .finally(() => (this.#isTrying = false));
    if (client) {
      [this.#token, this.#wait] = [undefined, LEAST_WAIT];
      history.replaceState(client.seat, "");
      showTrouble();
      client.on("close", (reason) => this.#fail(reason, true));
      this.onClient(client);
    }
  }

  #fail(problem: unknown, wasConnected: boolean): undefined {
    const code = problem instanceof JounceError ? problem.code : "UNAVAILABLE";
    const isPassing = PASSING.has(code);
    const title = wasConnected || code === "UNAVAILABLE" ? "Disconnected" : "Refused";
    const reason = messageOf(problem).replace(/^./, (first) => first.toUpperCase());
    setText(element("status"), title);
    showTrouble({
      title,
      text: `${reason}.${isPassing ? " Trying again." : ""}`,
      wantsToken: !isPassing && code !== "MALFORMED",
    });
    if (isPassing) {
      this.#timer = setTimeout(() => void this.#connect(), 1000 * this.#wait);
      this.#wait = Math.min(2 * this.#wait, MOST_WAIT);
    } else if (code !== "MALFORMED") {
      this.#token = undefined;
      history.replaceState(null, "");
    }
  }
}
