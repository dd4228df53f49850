"""The flags and the entry point of `jounce load`."""

import argparse
import asyncio
import contextlib
import dataclasses
import json
import math
import os
import sys
from pathlib import Path

from jounce._cli.arguments import Access, positive, within
from jounce._load.coordinator import LoadTest
from jounce._load.plan import LoadPlan
from jounce._load.report import describe
from jounce._transport.conditions import Conditions

_BOTS_PER_PROCESS = 100


def _picture_path(text: str) -> str:
    if Path(text).suffix.lower() not in (".svg", ".png", ".pdf") or not Path(text).parent.is_dir():
        raise argparse.ArgumentTypeError(
            f"{text} is not a .svg, .png or .pdf in a folder that exists"
        )
    return text


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--clients", type=positive(int), default=50, help="players (50)")
    add("--seconds", type=positive(float), default=10.0, help="how long (10)")
    add("--world", help="drive in this world instead of in a new one")
    add("--carrier", choices=("tcp", "udp", "ws"), help="(that of the address, without UDP)")
    add("--rate", type=positive(int), default=30, help="snapshots a second (30)")
    add("--input-rate", type=positive(int), help="inputs a second (one for each tick)")
    add("--budget", type=within(32, 4e6), default=256, metavar="KBIT", help="of a client (256)")
    add("--bodies", type=positive(int), default=0, help="more cars, which drive in circles (0)")
    add("--pile-up", action="store_true", help="every player heads for the middle")
    add("--loss", type=within(0, 1), default=0, metavar="SHARE", help="0 to 1, each way (0)")
    add("--delay", type=within(0, 5000), default=0, metavar="MS", help="each way (0)")
    add("--jitter", type=within(0, 5000), default=0, metavar="MS", help="up to so much more (0)")
    add("--decode", type=within(0, 1), default=0.02, metavar="SHARE", help="decode fully (0.02)")
    add("--processes", type=positive(int), help="(one for each 100 players, as cores allow)")
    add("--report", type=_picture_path, metavar="FILE", help="draw plots to a .svg, .png or .pdf")


def _make_plan(options: argparse.Namespace, access: Access) -> LoadPlan:
    is_web = access.address.startswith(("ws://", "wss://"))
    if options.carrier == "ws" and "://" not in access.address:
        access = dataclasses.replace(access, address=f"ws://{access.address}")
    elif options.carrier is not None and is_web != (options.carrier == "ws"):
        raise ValueError(f"--carrier {options.carrier} does not go with {access.address}")
    default_processes = min(math.ceil(options.clients / _BOTS_PER_PROCESS), os.cpu_count() or 1)
    conditions = Conditions(options.loss, options.delay / 1000, options.jitter / 1000)
    return LoadPlan(
        access=access,
        clients=options.clients,
        seconds=options.seconds,
        processes=min(options.processes or default_processes, options.clients),
        udp=options.carrier == "udp",
        rate=options.rate,
        input_rate=options.input_rate,
        budget_kbit=options.budget,
        bodies=options.bodies,
        pile_up=options.pile_up,
        decode_share=options.decode,
        conditions=conditions if conditions != Conditions() else None,
    )


def _allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        # The usual soft limit is 1,024.
        hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))


def run(options: argparse.Namespace, access: Access) -> int:
    if options.report:
        from jounce._load.plots import draw_report
    _allow_many_sockets()
    test = LoadTest(_make_plan(options, access), lambda line: print(line, file=sys.stderr))
    report = asyncio.run(test.run(options.world))
    print("\n".join(describe(report)))
    if options.json:
        print(json.dumps(dataclasses.asdict(report)))
    if options.report:
        draw_report(report, test.samples, options.report)
    return 1 if report.first_failure else 0
