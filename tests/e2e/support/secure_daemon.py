"""A daemon that requires tokens and listens on every transport, and tokens for it."""

import contextlib
import secrets
import socket
import ssl
import time

import jwt

import jounce
from daemon import Daemon, run

KEY = "0123456789abcdef" * 4
GRACE_SECONDS = 2
# Quota entries that let a player spawn at any position.
SPAWN_ANYWHERE = {"spawn_range": 1e6, "spawn_overlap": 1e3}


def has_ipv6():
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET6) as probe:
        probe.bind(("::1", 0))
        return True
    return False


def token(role="player", world="default", key=KEY, algorithm="HS256", **claims):
    """A token signed by PyJWT. A claim of None is left out."""
    usual = {"role": role, "world": world, "sub": "ann", "exp": time.time() + 600}
    claims = {**usual, "jti": secrets.token_hex(8), **claims}
    return jwt.encode({k: v for k, v in claims.items() if v is not None}, key, algorithm)


def make_certificate(folder, days=30):
    """Writes cert.pem and tls.pem, and gives a context that trusts only them."""
    made = run(
        *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
        *("-nodes", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"),
        *("-days", days, "-keyout", folder / "tls.pem", "-out", folder / "cert.pem"),
    )
    assert made.returncode == 0, made.stderr
    return ssl.create_default_context(cafile=folder / "cert.pem")


class SecureDaemon(Daemon):
    def __init__(self, folder, *arguments, env=None):
        self.key_file, self.certificate = folder / "key", folder / "cert.pem"
        self.key_file.write_text(f"{KEY}\r\n", "utf-8-sig")
        self.tls = make_certificate(folder)
        super().__init__(
            *("--key-file", self.key_file, "--grace", GRACE_SECONDS, "--max-bodies", 8192),
            *("--tls-cert", self.certificate, "--tls-key", folder / "tls.pem"),
            *("--listen", "127.0.0.1:0", "--listen", "tls://127.0.0.1:0"),
            *(("--listen", "[::1]:0") if has_ipv6() else ()),
            *("--web", "wss://127.0.0.1:0", "--stream-threads", 3),
            *arguments,
            env=env,
        )

    def connect(self):
        return jounce.connect(self.address, token("logic", None))

    def join(self, world, name="ann", role="player", quota=None, address=None, **options):
        join_token = token(role, world.name, sub=name, quota=quota)
        return jounce.connect(address or self.address, join_token, **options)
