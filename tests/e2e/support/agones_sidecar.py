"""A stand-in for the Agones sidecar, from its REST documentation and its beta.proto."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}


class Handler(BaseHTTPRequestHandler):
    def _body(self):
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def _answer(self, code, content):
        text = json.dumps(content).encode()
        self.send_response(code)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def do_GET(self):
        state = self.server.states[-1] if self.server.states else "Scheduled"
        self._answer(200 if self.path == "/gameserver" else 404, {"status": {"state": state}})

    def do_POST(self):
        sidecar = self.server
        if self._body() != {} or self.path not in ("/health", *STATES):
            return self._answer(404, {})
        if self.path == "/health":
            sidecar.pings += 1
        else:
            sidecar.states.append(STATES[self.path])
        return self._answer(200, {})

    def do_PATCH(self):
        change = {member: int(value) for member, value in self._body().items()}
        counter = self.server.counters.get(self.path.removeprefix("/v1beta1/counters/"))
        if counter is None:
            return self._answer(404, {})
        if change.keys() - counter.keys() or not 0 <= change.get("count", 0) <= counter["capacity"]:
            return self._answer(400, {})
        counter.update(change)
        counter["count"] = min(counter["count"], counter["capacity"])
        return self._answer(200, counter)

    def log_message(self, *_):
        pass


class Sidecar(HTTPServer):
    """It has its port at once, and refuses connections until it is started."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.pings, self.states, self.counters = 0, [], {}
        self._thread = threading.Thread(target=self.serve_forever, args=(0.05,))

    def start(self):
        self.server_activate()
        self._thread.start()

    def __exit__(self, *exception):
        if self._thread.is_alive():
            self.shutdown()
        self.server_close()
