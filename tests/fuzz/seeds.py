"""The first inputs and the dictionary of each target, from real traffic and the project's files."""

import json
import re
import shutil
import struct
from collections import defaultdict

import inputs_pb2 as inputs
import yaml
from client_sessions import golden_sessions, recorded_sessions, then_running
from scripts import excerpts_of, run_scenario, script_of, sweep

import checkpoints
import images
import recordings
import request_scenarios
from daemon import ROOT, run
from jounce.v1 import protocol_pb2 as pb
from jounce.v1 import world_file_pb2
from raw import delimited

BUILD = "fuzz"  # as in target.h, so that hashes are compared and caches are read
VECTORS = json.loads((ROOT / "proto" / "vectors.json").read_text())
UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: localhost:81\r\nOrigin: http://localhost:81\r\n"
    b"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
PICTURES = ("grey16", "grey8", "grey1i", "rgba16", "palette4")


def record_file_of(records):
    for record in records:
        record.ClearField("check")
    records[0].header.build = BUILD
    return inputs.RecordFile(records=records)


def checkpoint_file_of(checkpoint):
    checkpoint.entries[0].header.build = BUILD
    file = inputs.CheckpointFile.FromString(checkpoint.SerializeToString())
    world = checkpoints.entries(checkpoint, "world")[-1].id
    for kind in ("subscribe", "follow_events", "get_scene", "list_players"):
        file.after_restore.actions.add(request={kind: {"world": world}}, ticks=1)
    return file


def checkpoint_seeds():
    """The fixture, and each of its worlds with only the assets that it names."""
    whole = checkpoint_file_of(checkpoints.read(ROOT / "tests/e2e/checkpoints" / "format-1.jcp"))
    del whole.caches[:]  # they are another build's
    yield whole
    header, *entries = whole.entries
    starts = [i for i, entry in enumerate(entries) if entry.HasField("world")]
    assets = [entry for entry in entries if entry.HasField("asset")]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        own = [entry for entry in entries[start:end] if not entry.HasField("asset")]
        text = str(own)
        yield inputs.CheckpointFile(
            entries=[
                header,
                *(a for a in assets if (a.asset.terrain or a.asset.mesh) in text),
                *own,
            ],
        )


def websocket_frame(opcode, content, is_last=True):
    """Its mask is zeros, so that a change to the content stays what it is."""
    size = len(content)
    length = bytes([0x80 | size]) if size < 126 else struct.pack(">BH", 0xFE, size)
    return bytes([is_last << 7 | opcode]) + length + bytes(4) + content


def frame_seeds(requests):
    for vector in VECTORS["frames"]:
        yield b"\0" + bytes.fromhex(vector["bytes"])
    for request in requests.values():
        yield b"\0" + delimited(request)
    hello, step = (requests[kind].SerializeToString() for kind in ("hello", "step"))
    for frames in (
        [(2, hello), (2, step), (8, b"\x03\xe8")],
        [(2, step[:2], False), (9, b"ping"), (0, step[2:]), (1, b"text")],
    ):
        yield b"\x07" + UPGRADE + b"".join(websocket_frame(*frame) for frame in frames)
    for path in (b"/", b"/index.html", b"/a/../b?c"):
        yield b"\x21GET " + path + b" HTTP/1.1\r\nHost: [::1]\r\nAccept-Encoding: gzip\r\n\r\n"


def datagram_seeds(requests):
    probe = {"input": {"ping": {}}, "is_full": True}
    opening = [probe, {"input": {"ping": {"subscription": 1}}, "answers": True, "ticks": 3}]
    play = [
        {
            "input": {
                "controls": [{"tick": 2 * i + 6, "controls": {"throttle": 1}}],
                "acks": [{"subscription": 1, "sequence": 2 * i + 2, "missing": i % 3}],
            },
            "ticks": 2,
        }
        for i in range(6)
    ]
    yield inputs.DatagramSequence(datagrams=opening + play)
    yield inputs.DatagramSequence(
        datagrams=[{**d, "client": 1} for d in [*opening, *play[:2], {"ticks": 99}]]
    )
    yield inputs.DatagramSequence(
        datagrams=[*opening, {**probe, "source": 1}, {**play[0], "skip": -2}]
    )
    unsealed = {"unsealed": bytes.fromhex(VECTORS["datagram"]["bytes"])[4:]}
    others = [{"message": requests[kind].SerializeToString()} for kind in ("input", "step")]
    yield inputs.DatagramSequence(datagrams=[unsealed, *others])


def write_files(folder):
    """What world files may name."""
    shutil.copy(ROOT / "server" / "worlds" / "barrier.obj", folder)
    (folder / "map.r16").write_bytes(bytes(range(72)))
    for kind in PICTURES:
        images.write_png(folder / f"{kind}.png", kind)


def world_file_seeds():
    for path in sorted((ROOT / "server" / "worlds").glob("*.yaml")):
        yield path.read_bytes()
    for page in sorted((ROOT / "docs").rglob("*.md")):
        for example in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL):
            yield example.encode()
    every_key = (ROOT / "tests" / "fuzz" / "world.yaml").read_text()
    yield every_key.encode("utf-16")
    for world in yaml.safe_load(every_key)["worlds"]:
        meshes = {"meshes": yaml.safe_load(every_key)["meshes"]} if "props" in world else {}
        yield yaml.dump({**meshes, "worlds": [world]}, default_flow_style=None).encode()


def keys_of(message):
    for field in message.fields:
        yield f"{field.name}: "
        if field.message_type:
            yield from keys_of(field.message_type)


def dictionaries():
    claims = ("nbf", "aud", "crit", "asset_budget", "prop_size", "prop_mass", "triangles")
    return {
        "frames": [line.decode() for line in UPGRADE.splitlines()[:-1]]
        + ["\r\n", "https://a.test", "127.0.0.1", "[::1]", "HEAD ", "POST "],
        "requests": [f'"{claim}":1,' for claim in claims] + ["null", "[]", "spectator"],
        "world_files": [
            *sorted(set(keys_of(world_file_pb2.WorldFile.DESCRIPTOR))),
            *(f"{kind}.png" for kind in PICTURES),
            *("&a ", "*a", "<<: ", "---\n", "!!str ", "? ", "|\n", "~", ".inf", "0x", "true"),
        ],
    }


def collect():
    seeds, requests, excerpted, refusals = defaultdict(list), {}, set(), set()
    for scenario in request_scenarios.SCENARIOS:
        traffic, records, saved, log = run_scenario(scenario)
        script = script_of(traffic)
        seeds["requests"].insert(0, script)
        seeds["requests"] += excerpts_of(script, excerpted)
        seeds["recordings"].append(record_file_of(records))
        seeds["checkpoints"].append(checkpoint_file_of(saved))
        seeds["logs"].append(record_file_of(log))
        seeds["client_sessions"].append(then_running(script))
        for _, message in traffic:
            if isinstance(message, pb.Request):
                requests.setdefault(message.WhichOneof("kind"), message)
            elif message is not None:
                refusals.add(message.error.message)
    missing = {field.name for field in pb.Request.DESCRIPTOR.oneofs[0].fields} - set(requests)
    assert not missing, f"no scenario of request_scenarios.py makes {sorted(missing)}"
    fixture = recordings.read((ROOT / "tests/e2e/checkpoints" / "format-1.jrec").read_bytes())
    seeds["recordings"].append(inputs.RecordFile(records=record_file_of(fixture).records))
    seeds["checkpoints"] += checkpoint_seeds()
    seeds["frames"] += frame_seeds(requests)
    seeds["datagrams"] += datagram_seeds(requests)
    seeds["world_files"] += world_file_seeds()
    return seeds, refusals


def check_accepted(program, folder, count, refusals):
    """A seed that is refused early on would reach nothing, and still pass."""
    result = run(program, f"--target={folder.name}", *sorted(folder.iterdir())[:count])
    assert result.returncode == 0, result.stderr
    said = set(re.findall("refused: (.*)", result.stdout)) - refusals
    assert all("is not running" in line for line in said), f"only the target refuses: {said}"


def write_seeds(folder, seeds):
    folder.mkdir()
    for number, seed in enumerate(seeds):
        content = seed if isinstance(seed, bytes) else seed.SerializeToString()
        (folder / f"{number:05}").write_bytes(content)


def write(folder, program, is_long):
    by_target, refusals = collect()
    if is_long:
        excerpts = by_target["requests"][len(request_scenarios.SCENARIOS) :]
        by_target["requests"] += [seed for excerpt in excerpts for seed in sweep(excerpt)]
    for target, seeds in by_target.items():
        write_seeds(folder / target, seeds)
    write_seeds(
        folder / "snapshots",
        [
            *recorded_sessions(program, folder / "client_sessions"),
            *golden_sessions(VECTORS["snapshots"]),
        ],
    )
    check_accepted(program, folder / "snapshots", None, set())
    check_accepted(program, folder / "requests", len(request_scenarios.SCENARIOS), refusals)
    check_accepted(program, folder / "checkpoints", None, set())
    check_accepted(program, folder / "logs", None, set())
    for target, words in dictionaries().items():
        lines = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
        (folder / f"{target}.dict").write_text("".join(f'"{line}"\n' for line in lines))
