"""Every kind of request and body under Vulkan's validation layers. A report ends the daemon."""

import os
from pathlib import Path

import pytest

import all_features_scene
import request_scenarios
from recorded_world import RecordingDaemon, hills, record_world

LAYER = Path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json")


@pytest.mark.skipif(not LAYER.exists(), reason="the validation layers are not installed")
def test_the_layers_report_nothing(tmp_path):
    env = {**os.environ, "JOUNCE_VULKAN_VALIDATION": "1"}
    with (
        RecordingDaemon(tmp_path, "--state-dir", tmp_path, env=env) as recording_server,
        recording_server.connect() as client,
    ):
        world = all_features_scene.build(client, "fair")
        for scenario in request_scenarios.SCENARIOS:
            with record_world(recording_server, scenario.__name__, hills()) as recorded:
                scenario(recorded)
                recorded.finish()
            world.step(10)
        assert client.checkpoint().bodies == world.info().body_count > 0
