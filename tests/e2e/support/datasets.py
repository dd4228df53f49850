"""The public meshes in JOUNCE_TEST_DATA, and the marks of the tests that read them."""

import importlib.util

import pytest

from daemon import HEIGHTMAPS

MESHES = HEIGHTMAPS.with_name("meshes")
needs_data = pytest.mark.skipif(not MESHES.is_dir(), reason=f"{MESHES} is absent")
AWKWARD = HEIGHTMAPS.with_name("awkward")
needs_awkward = pytest.mark.skipif(not AWKWARD.is_dir(), reason=f"{AWKWARD} is absent")
needs_trimesh = pytest.mark.skipif(not importlib.util.find_spec("trimesh"), reason="no trimesh")
