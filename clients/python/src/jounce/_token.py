"""Mints the tokens that a server with a key requires."""

import os
import secrets
import time
from collections.abc import Mapping
from pathlib import Path

_MIN_KEY_LENGTH = 32
QUOTA_NAMES = (
    "budget",
    "asset_budget",
    "range",
    "free_view",
    "vehicles",
    "props",
    "prop_size",
    "prop_mass",
    "particles",
    "spawn_range",
    "drop_range",
    "spawn_speed",
    "spawn_overlap",
    "spawn_rate",
    "meshes",
    "triangles",
)


def read_key(path: str | os.PathLike[str]) -> str:
    """Reads a key from a file, as the daemon's --key-file does."""
    return Path(path).read_text("utf-8-sig", "replace").strip()


def mint_token(
    key: str,
    role: str = "player",
    world: str | None = None,
    player: str | None = None,
    *,
    seconds: float = 300,
    audience: str | None = None,
    quota: Mapping[str, float] | None = None,
) -> str:
    """Returns a token that admits one connection, which must be made within `seconds`.

    `role` is "logic", "player" or "spectator". A player or spectator needs a `world`, and a player
    also needs a name in `player`.
    """
    import jwt

    key = key.strip()
    if len(key) < _MIN_KEY_LENGTH or not (key.isascii() and key.isprintable()):
        raise ValueError(
            f"a key is one line of {_MIN_KEY_LENGTH} or more printable ASCII characters, "
            "not UTF-16 or binary"
        )
    if (role != "logic" and not world) or (role == "player" and not player):
        raise ValueError("a spectator's token needs a world, and a player's also a name")
    if unknown := set(quota or ()) - set(QUOTA_NAMES):
        raise ValueError(f"a quota has {', '.join(QUOTA_NAMES)}; not {', '.join(sorted(unknown))}")
    claims = {
        "role": role,
        "world": world,
        "sub": player,
        "aud": audience,
        "quota": dict(quota) if quota else None,
        "exp": int(time.time() + seconds),
        "jti": secrets.token_urlsafe(16),
    }
    return jwt.encode({name: v for name, v in claims.items() if v is not None}, key, "HS256")
