"""--check explains a GPU that Vulkan cannot reach."""

import json
import os

import pytest

from daemon import JOUNCED, run

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.fixture
def broken_driver(tmp_path):
    """An environment whose only driver names a library that is absent."""
    driver = {"library_path": "libvulkan_absent.so", "api_version": "1.3.0"}
    manifest = tmp_path / "icd.json"
    manifest.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
    return {**os.environ, "VK_ICD_FILENAMES": str(manifest), "VK_DRIVER_FILES": str(manifest)}


def test_a_driver_that_cannot_be_loaded_is_named(broken_driver):
    result = run(JOUNCED, "--check", env=broken_driver)
    assert result.returncode == 1
    assert "libvulkan_absent.so: cannot open shared object file" in result.stderr
    assert "icd.json limits the drivers that Vulkan tries" in result.stderr
    assert "no Vulkan driver" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("vendor", "files", "said"),
    [
        ("0x10de", [], "an NVIDIA GPU is on the bus, but there is no /dev/nvidiactl"),
        ("0x10de", ["nvidiactl"], "NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics"),
        ("0x1002", [], "--device /dev/dri"),
        ("0x8086", ["dri/renderD128"], "newer than the card"),
        ("0x1a03", [], "the PCI bus has no NVIDIA, AMD or Intel GPU"),
    ],
)
def test_what_a_card_lacks_is_named(tmp_path, broken_driver, vendor, files, said):
    if os.path.exists("/dev/nvidiactl") or run(*PRIVATE_MOUNTS, "true").returncode != 0:
        pytest.skip("it needs a mount namespace, and no real NVIDIA driver, to stage a machine")
    card = tmp_path / "bus/pci/devices/0000:01:00.0"
    for folder in (card, tmp_path / "dev/dri"):
        folder.mkdir(parents=True)
    (card / "class").write_text("0x030200\n")
    (card / "vendor").write_text(f"{vendor}\n")
    for name in files:
        (tmp_path / "dev" / name).touch()
    stage = 'mount --bind "$1/bus" /sys/bus && mount --bind "$1/dev" /dev && exec "$2" --check'
    result = run(*PRIVATE_MOUNTS, "sh", "-c", stage, "sh", tmp_path, JOUNCED, env=broken_driver)
    assert (result.returncode, said in result.stderr) == (1, True), result.stderr
