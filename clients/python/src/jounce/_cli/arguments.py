"""The flags that the `jounce` subcommands share."""

import argparse
import math
import os
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from jounce._token import mint_token, read_key
from jounce._transport.wire import DEFAULT_ADDRESS, parse_address

N = TypeVar("N", int, float)


@dataclass(frozen=True)
class Access:
    """A server's address and credentials: a token, or a key to mint tokens with."""

    address: str
    token: str | None = None
    key: str | None = None
    audience: str | None = None
    ca_file: str | None = None

    def tls(self) -> ssl.SSLContext | None:
        if not self.address.startswith(("tls://", "wss://")):
            return None
        return ssl.create_default_context(cafile=self.ca_file)

    def logic_token(self) -> str | None:
        if self.token or self.key is None:
            return self.token
        return mint_token(self.key, "logic", audience=self.audience)


def positive(kind: Callable[[str], N]) -> Callable[[str], N]:
    def number(text: str) -> N:
        if not 0 < kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not above 0")
        return kind(text)

    return number


def within(low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is outside {low:g} to {high:g}")
        return float(text)

    return number


def _address(text: str) -> str:
    try:
        parse_address(text)
    except ValueError as problem:
        raise argparse.ArgumentTypeError(str(problem)) from None
    return text


def _key(path: str) -> str:
    try:
        return read_key(path)
    except OSError as problem:
        raise argparse.ArgumentTypeError(str(problem)) from None


def _certificates(path: str) -> str:
    try:
        ssl.create_default_context(cafile=path)
    except OSError as problem:
        raise argparse.ArgumentTypeError(f"{path} is no PEM certificate: {problem}") from None
    return path


def key_flags() -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(add_help=False)
    flags.add_argument(
        "--key-file",
        dest="key",
        metavar="PATH",
        type=_key,
        default=os.environ.get("JOUNCE_KEY_FILE") or None,
        help="the server's key, to mint tokens with ($JOUNCE_KEY_FILE, or the text of $JOUNCE_KEY)",
    )
    flags.add_argument("--audience", help="the server's --audience")
    return flags


def find_key(options: argparse.Namespace) -> str | None:
    key: str | None = options.key
    return key if key is not None else os.environ.get("JOUNCE_KEY") or None


def access_flags() -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(add_help=False, parents=[key_flags()])
    flags.add_argument(
        "address",
        nargs="?",
        type=_address,
        default=DEFAULT_ADDRESS,
        help="HOST:PORT, that after tls://, ws:// or wss://, or unix:PATH (%(default)s)",
    )
    flags.add_argument("--token", help="for a server that has a key")
    flags.add_argument(
        "--ca", type=_certificates, metavar="PATH", help="trust this certificate for TLS"
    )
    flags.add_argument("--json", action="store_true", help="print JSON")
    return flags


def read_access(options: argparse.Namespace) -> Access:
    return Access(options.address, options.token, find_key(options), options.audience, options.ca)
