"""The `jounce` command."""

from __future__ import annotations

import argparse
import asyncio
import dataclasses
import io
import itertools
import json
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import jounce
from jounce._cli.arguments import access_flags, find_key, key_flags, positive, read_access
from jounce._cli.particle_image import draw_particles
from jounce._import.decomposition import convex_pieces, pieces_as_obj
from jounce._import.mesh import read_mesh
from jounce._load import command as load_command
from jounce._token import QUOTA_NAMES


def _connect(options: argparse.Namespace) -> jounce.Client:
    access = read_access(options)
    return jounce.connect(access.address, access.logic_token(), tls=access.tls())


def _status(options: argparse.Namespace) -> int:
    with _connect(options) as client:
        server, status, worlds = client.server, client.status(), client.worlds()
    if options.json:
        described = [dataclasses.asdict(world) for world in worlds]
        parts = {"server": dataclasses.asdict(server), "status": dataclasses.asdict(status)}
        print(json.dumps({**parts, "worlds": described}))
        return 0
    print(f"jounced {server.version} at {options.address}, up {status.uptime_seconds:.0f} s")
    print(f"device   {server.device} ({'GPU' if server.gpu else 'software, on the CPU'})")
    print(
        f"tick     {server.tick_rate} a second; median {status.tick_median_ms:.2f} ms, "
        f"p99 {status.tick_p99_ms:.2f} ms; {status.late_ticks} of {status.ticks} late"
    )
    print(f"in use   {status.connections} connections, {status.bodies} bodies")
    for world in worlds:
        ground = f"{world.terrain.columns} x {world.terrain.rows}" if world.terrain else "no"
        print(
            f'world    "{world.name}": {world.body_count} bodies, {ground} terrain, '
            f"{'paused' if world.paused else 'running'} at tick {world.tick}"
        )
    return 0


def _record(options: argparse.Namespace) -> int:
    with _connect(options) as client:
        world = client.world(options.world)
        if options.stop:
            file = world.info().recording
            world.stop_recording()
        else:
            file = world.start_recording()
    print(json.dumps({"recording": file}) if options.json else file)
    return 0


def _checkpoint(options: argparse.Namespace) -> int:
    with _connect(options) as client:
        saved = client.checkpoint()
    if options.json:
        print(json.dumps(dataclasses.asdict(saved)))
        return 0
    print(
        f"{saved.file}: {saved.worlds} worlds and {saved.bodies} bodies, "
        f"{saved.bytes} bytes in {saved.seconds:.2f} s"
    )
    return 0


def _print_snapshot(name: str, snapshot: jounce.Snapshot, max_lines: int) -> None:
    print(f'"{name}" at tick {snapshot.tick}: {len(snapshot.bodies)} bodies')
    for removal in snapshot.removed[:max_lines]:
        print(f"  {removal.body:>12}  removed: {removal.reason}")
    for body, state in itertools.islice(snapshot.bodies.items(), max_lines):
        x, y, z = state.position
        print(f"  {body:>12}  x {x:9.2f}  y {y:8.2f}  z {z:9.2f}  {state.speed * 3.6:5.0f} km/h")


def _watch(options: argparse.Namespace) -> int:
    with _connect(options) as client:
        names = [options.world] if options.world else [world.name for world in client.worlds()]
        if not names:
            raise jounce.Error(jounce.ErrorCode.NOT_FOUND, "the server has no world")
        snapshots = client.world(names[0]).snapshots(options.rate)
        for snapshot in itertools.islice(snapshots, options.count):
            if options.json:
                bodies = {body: dataclasses.asdict(s) for body, s in snapshot.bodies.items()}
                removed = [dataclasses.asdict(removal) for removal in snapshot.removed]
                print(json.dumps({"tick": snapshot.tick, "bodies": bodies, "removed": removed}))
            else:
                _print_snapshot(names[0], snapshot, options.bodies)
            sys.stdout.flush()
    return 0


def _load(options: argparse.Namespace) -> int:
    return load_command.run(options, read_access(options))


def _token(options: argparse.Namespace) -> int:
    if (key := find_key(options)) is None:
        raise ValueError("a token needs the server's key: give --key-file")
    quota = {name: getattr(options, name) for name in QUOTA_NAMES}
    token = jounce.mint_token(
        key,
        options.role,
        options.world,
        options.player,
        seconds=options.seconds,
        audience=options.audience,
        quota={name: value for name, value in quota.items() if value is not None},
    )
    print(token)
    return 0


def _voxelize(options: argparse.Namespace) -> int:
    with _connect(options) as client:
        shape = client.voxelize(
            options.file, options.resolution, options.scale, particles=options.particles
        )
    if options.picture:
        draw_particles(shape, options.picture)
    if options.json:
        print(json.dumps(dataclasses.asdict(shape), default=lambda array: array.tolist()))
        return 0
    solid = "a closed solid" if shape.closed else "a solid, with its holes filled"
    print(f"shape           {'a shell: it encloses nothing' if shape.shell else solid}")
    print(f"size            {_row(high - low for low, high in zip(*shape.bounds, strict=True))}")
    print(f"volume          {_row([shape.volume])}")
    print(f"centre of mass  {_row(shape.center_of_mass)}")
    for label, row in zip(("inertia", "", ""), shape.inertia, strict=True):
        print(f"{label:16}{_row(row)}")
    print(f"particles       {len(shape.particles)}, from voxels of {shape.voxel_size:.4g}")
    return 0


def _decompose(options: argparse.Namespace) -> int:
    if options.output.suffix.lower() != ".obj":
        raise ValueError(f"{options.output}: the output's name must end in .obj")
    if options.output.resolve() == Path(options.file).resolve():
        raise ValueError(f"{options.output}: the output would replace the mesh")
    pieces = convex_pieces(read_mesh(options.file, 1), options.concavity, options.max_hulls)
    try:
        options.output.write_text(pieces_as_obj(pieces))
    except OSError as problem:
        raise ValueError(f"{options.output}: {problem.strerror}") from None
    print(f"{options.output}: {len(pieces)} convex pieces")
    return 0


def _row(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:12.5g}" for number in numbers)


def _parser() -> argparse.ArgumentParser:
    shared = access_flags()
    parser = argparse.ArgumentParser(prog="jounce", description="Talks to a Jounce server.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    status = commands.add_parser("status", parents=[shared], help="describe the server")
    status.set_defaults(run=_status)

    checkpoint = commands.add_parser(
        "checkpoint", parents=[shared], help="have the server save its worlds to its --state-dir"
    )
    checkpoint.set_defaults(run=_checkpoint)

    record = commands.add_parser(
        "record", parents=[shared], help="start a world's recording, and print its file's name"
    )
    record.add_argument("--world", default="default", metavar="NAME")
    record.add_argument("--stop", action="store_true", help="end it instead")
    record.set_defaults(run=_record)

    watch = commands.add_parser(
        "watch", parents=[shared], help="print a world's bodies as they move"
    )
    watch.add_argument("--world", help="its name (the first world)")
    watch.add_argument("--rate", type=positive(int), default=2, help="snapshots a second (2)")
    watch.add_argument("--count", type=positive(int), help="stop after this many snapshots")
    watch.add_argument("--bodies", type=positive(int), default=10, help="lines a snapshot (10)")
    watch.set_defaults(run=_watch)

    load = commands.add_parser("load", parents=[shared], help="load-test a server that you run")
    load_command.add_flags(load)
    load.set_defaults(run=_load)

    token = commands.add_parser("token", parents=[key_flags()], help="mint a single-use token")
    token.add_argument("--role", choices=("player", "spectator", "logic"), default="player")
    token.add_argument("--world", help="the one that it admits to; logic may do without")
    token.add_argument("--player", help="the player's name")
    token.add_argument(
        "--seconds", type=positive(float), default=300, help="until it expires (300)"
    )
    quota = token.add_argument_group(
        "quota", "docs/build-a-game/players.md gives their meanings and defaults"
    )
    for name in QUOTA_NAMES:
        quota.add_argument(f"--{name.replace('_', '-')}", type=float, metavar="N")
    token.set_defaults(run=_token)

    mesh = argparse.ArgumentParser(add_help=False)
    mesh.add_argument("file", help="an OBJ, STL, PLY, glTF or GLB file")
    voxelize = commands.add_parser(
        "voxelize", parents=[mesh, shared], help="print a mesh's mass properties"
    )
    voxelize.add_argument("--resolution", type=int, default=64, help="8 to 128 (64)")
    voxelize.add_argument("--scale", type=positive(float), default=1.0, help="of the mesh (1)")
    voxelize.add_argument("--particles", type=int, default=512, help="8 to 4096 (512)")
    voxelize.add_argument("--picture", metavar="PNG", help="draw the particles to this file")
    voxelize.set_defaults(run=_voxelize)

    decompose = commands.add_parser(
        "decompose", parents=[mesh], help="cut a mesh into convex pieces; needs no server"
    )
    decompose.add_argument("output", type=Path, help="an OBJ file, for a world file's `pieces`")
    decompose.add_argument("--concavity", type=float, default=0.05, help="0.01 to 1 (0.05)")
    decompose.add_argument("--max-hulls", type=int, default=32, help="1 to 512 (32)")
    decompose.set_defaults(run=_decompose)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name may have characters that the terminal cannot encode.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(options.run(options))
    except (jounce.Error, ValueError, ImportError) as error:
        print(f"jounce: {error}", file=sys.stderr)
    except BrokenPipeError:
        # The reader has closed the pipe, as `head` does. Python would otherwise complain at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (OSError, asyncio.TimeoutError) as problem:
        reason = str(problem) or "no answer"
        print(f"jounce: cannot reach a server at {options.address}: {reason}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
