"""libjounce through ctypes, with a binding made from the text of jounce.h.

The library runs in a child of the test, where the sanitizers can be loaded ahead of Python.
"""

import ctypes
import os
import pickle
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

HEADER = Path(__file__).resolve().parents[3] / "clients/c/include/jounce.h"
_TEXT = re.sub(r"//.*|^#.*", "", HEADER.read_text(), flags=re.M)
C = SimpleNamespace(**{name: int(n) for name, n in re.findall(r"JOUNCE_(\w+) = (\d+)", _TEXT)})
_TYPES = {
    "void": None,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "int32_t": ctypes.c_int32,
    "uint32_t": ctypes.c_uint32,
    "uint64_t": ctypes.c_uint64,
}
STRUCTS = {}


def _declared(text, structs=()):
    """The names in a declaration, with their type. Fails on one that a binding could not parse."""
    kind, star, names = re.fullmatch(r"\s*(?:const )?(\w+)\s*(\*?)(.*)", text, re.S).groups()
    pointer = ctypes.c_char_p if kind == "char" else ctypes.c_void_p
    found = pointer if star else {**_TYPES, **dict(structs)}[kind]
    return [(name.strip(), found) for name in names.split(",")]


for _name, _body in re.findall(r"typedef struct Jounce(\w+) \{(.*?);\s*\}", _TEXT, re.S):
    _known = {f"Jounce{name}": struct for name, struct in STRUCTS.items()}
    _fields = [field for line in _body.split(";") for field in _declared(line, _known)]
    STRUCTS[_name] = type(_name, (ctypes.Structure,), {"_fields_": _fields})

FUNCTIONS = {
    name: (_declared(result)[0][1], [_declared(p)[0][1] for p in parameters.split(",")])
    for result, name, parameters in re.findall(
        r"JOUNCE_API ([^(]*?)(jounce_\w+)\((.*?)\)", _TEXT, re.S
    )
}


def _plain(value):
    if not isinstance(value, ctypes.Structure):
        return value.decode(errors="replace") if isinstance(value, bytes) else value
    fields = {name: _plain(getattr(value, name)) for name, _ in value._fields_}
    kind = type(value).__name__
    if kind in ("Vec3", "Quat", "Area"):
        return tuple(fields.values())
    sizes = {
        "Event": lambda: {"data": value.data_size},
        "Mesh": lambda: {
            "vertices": 12 * value.vertex_count,
            "triangles": 12 * value.triangle_count,
        },
        "Terrain": lambda: {
            "heights": 4 * value.rows * value.columns,
            "materials": value.rows * value.columns,
            "frictions": 1024,
        },
    }.get(kind, dict)()
    arrays = {name: fields[name] and ctypes.string_at(fields[name], n) for name, n in sizes.items()}
    return SimpleNamespace(**{**fields, **arrays})


def _native(value):
    return value.encode() if isinstance(value, str) else value


class _Host:
    def __init__(self, path):
        self._library = ctypes.CDLL(path)

    def call(self, name, *arguments):
        function = getattr(self._library, f"jounce_{name}")
        function.restype, types = FUNCTIONS[f"jounce_{name}"]
        function.argtypes = list(filter(None, types))
        return function(*map(_native, arguments))

    def put(self, name, before, kind, fields, after=()):
        struct = STRUCTS[kind](**{key: _native(value) for key, value in fields.items()})
        return self.call(name, *before, ctypes.byref(struct), ctypes.sizeof(struct), *after)

    def ask(self, method, *arguments):
        number = ctypes.c_uint32()
        last = ctypes.byref(number)
        return getattr(self, method)(*arguments, [last] if method == "put" else last), number.value

    def get(self, name, before, kind):
        struct = STRUCTS[kind]()
        return self.call(name, *before, ctypes.byref(struct), ctypes.sizeof(struct)), _plain(struct)

    def items(self, name, before, kind):
        size = [ctypes.sizeof(STRUCTS[kind])] if kind else []
        count = self.call(name, *before, None, 0, *size)
        array = (STRUCTS.get(kind, ctypes.c_uint64) * count)()
        assert self.call(name, *before, array, count, *size) == count
        return list(map(_plain, array))

    def poll(self, client, wait):
        code, events = self.call("poll", client, wait), []
        while (found := self.get("next_event", [client], "Event"))[0]:
            events.append(found[1])
        return code, events


def sanitizers(library):
    """The sanitizer runtimes that the library links to."""
    linked = subprocess.run(["ldd", library], capture_output=True, text=True, check=True).stdout
    return re.findall(r"=> (\S*/lib[at]san\S*)", linked)


class Library:
    """The library, loaded in a child process. Leaving the `with` block fails the test on a leak."""

    def __init__(self, path):
        env = {"LD_PRELOAD": " ".join(sanitizers(path)), "PYTHONMALLOC": "malloc"}
        self._child = subprocess.Popen(
            [sys.executable, "-S", __file__, path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **env},
        )

    def __call__(self, *call):
        pickle.dump(call, self._child.stdin)
        self._child.stdin.flush()
        return pickle.load(self._child.stdout)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._child.communicate(timeout=120)
        assert self._child.returncode == 0


class Game:
    """One client of the library. A getter that fails returns its error code instead of a result."""

    def __init__(self, library, address, **options):
        self._library = library
        self._client = library("put", "connect", [], "Options", {"address": address, **options})
        self.events = []
        self.controls = None
        """If set, `frame` sends these controls as its input."""

    def call(self, name, *arguments):
        return self._library("call", name, self._client, *arguments)

    def put(self, name, kind, **fields):
        return self._library("put", name, [self._client], kind, fields)

    def get(self, kind, *arguments):
        code, found = self._library("get", f"get_{kind.lower()}", [self._client, *arguments], kind)
        return code or found

    def items(self, name, kind, *arguments):
        return self._library("items", f"get_{name}", [self._client, *arguments], kind)

    def bodies(self, moment=C.LATEST):
        return {body.id: body for body in self.items("bodies", "Body", moment)}

    @property
    def status(self):
        return self.get("Status")

    @property
    def error(self):
        return self.call("last_error").decode()

    def send(self, name, data):
        """Calls a function that sends a request. Returns its code and the request's number."""
        return self._library("ask", "call", name, self._client, data, len(data))

    def spawn(self, **fields):
        code, number = self._library("ask", "put", "spawn_vehicle", [self._client], "Spawn", fields)
        assert code == C.OK, self.error
        return self.reply(number)

    def frame(self):
        code, events = self._library("poll", self._client, 0.01)
        self.events += events
        if self.controls is not None:
            assert self.put("input", "Controls", **self.controls) == C.OK
        return code

    def until(self, condition):
        """Runs frames, and gives the condition's first true result."""
        deadline = time.monotonic() + 120
        while not (result := condition()):
            assert time.monotonic() < deadline, (self.status, self.events[-9:])
            if self.frame() != C.OK:
                result = condition()
                assert result, self.error
                break
        return result

    def seen(self, kind):
        return [event for event in self.events if event.kind == kind]

    def event(self, kind, **fields):
        """Waits for a matching event, removes it from `events` and returns it."""
        found = self.until(
            lambda: [e for e in self.seen(kind) if fields.items() <= vars(e).items()]
        )
        self.events.remove(found[0])
        return found[0]

    def reply(self, number):
        return self.event(C.EVENT_REPLY, request=number)

    def join(self, world=None):
        self.call("join", world)
        self.event(C.EVENT_JOINED)
        return self

    def destroy(self):
        self.call("destroy")
        self._client = None


def _answer(host):
    method, *arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(getattr(host, method)(*arguments), sys.stdout.buffer)
    sys.stdout.flush()


def _serve(host):
    # The sanitizer cannot see into Python's frames, so a local string here would count as a leak.
    while sys.stdin.buffer.peek(1):
        _answer(host)
    # Python's own exit would leak.
    os._exit(getattr(ctypes.CDLL(None), "__lsan_do_recoverable_leak_check", int)())


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # as in a game
    _serve(_Host(sys.argv[1]))
