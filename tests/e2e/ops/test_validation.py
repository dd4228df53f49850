"""Every kind of request and of body under Vulkan's validation layers, which end the daemon."""

import os
from pathlib import Path

import pytest

import fairground
import tour
from takes import Studio, hills, taking

LAYER = Path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json")


@pytest.mark.skipif(not LAYER.exists(), reason="the validation layers are not installed")
def test_the_layers_report_nothing(tmp_path):
    env = {**os.environ, "JOUNCE_VULKAN_VALIDATION": "1"}
    with Studio(tmp_path, "--state-dir", tmp_path, env=env) as studio, studio.connect() as client:
        fair = fairground.build(client, "fair")
        for scene in tour.SCENES:
            with taking(studio, scene.__name__, hills()) as take:
                scene(take)
                take.finish()
            fair.step(10)
        assert client.checkpoint().bodies == fair.info().body_count > 0
