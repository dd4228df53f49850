"""Fixtures of libjounce, which is found beside the daemon. PYTEST_DONT_REWRITE"""

from pathlib import Path

import pytest

from daemon import JOUNCED
from libjounce import Game, Library

BUILD = Path(JOUNCED).resolve().parent
LIBRARY = BUILD / "clients/c/libjounce.so"


@pytest.fixture(scope="session")
def library():
    with Library(LIBRARY) as loaded:
        yield loaded


@pytest.fixture
def connect_game(library):
    """Makes clients, from an address and the fields of JounceOptions."""
    games = []
    yield lambda address, **options: games.append(Game(library, address, **options)) or games[-1]
    for game in games:
        game.destroy()
