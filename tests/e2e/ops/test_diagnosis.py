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


@pytest.fixture
def check_staged(tmp_path, broken_driver):
    """Returns the log of --check on a fake machine with one card and only these driver files."""
    if os.path.exists("/dev/nvidiactl") or run(*PRIVATE_MOUNTS, "true").returncode != 0:
        pytest.skip("it needs a mount namespace, and no real NVIDIA driver, to stage a machine")

    def check(vendor, files, **variables):
        card = tmp_path / "bus/pci/devices/0000:01:00.0"
        for folder in (card, tmp_path / "dev/dri", tmp_path / "local/nvidia/lib64"):
            folder.mkdir(parents=True)
        (card / "class").write_text("0x030200\n")
        (card / "vendor").write_text(f"{vendor}\n")
        for name in files:
            if ".so" in name:
                assert (
                    run("cc", "-shared", "-xc", os.devnull, "-o", tmp_path / name).returncode == 0
                )
            else:
                (tmp_path / name).touch()
        stage = 'mount --bind "$1/bus" /sys/bus && mount --bind "$1/dev" /dev && '
        stage += 'mount --bind "$1/local" /usr/local && exec "$2" --check'
        env = {
            **broken_driver,
            "NVIDIA_DRIVER_CAPABILITIES": "",
            "LD_LIBRARY_PATH": "",
            **variables,
        }
        result = run(*PRIVATE_MOUNTS, "sh", "-c", stage, "sh", tmp_path, JOUNCED, env=env)
        assert result.returncode == 1, result.stderr
        return result.stderr

    return check


@pytest.mark.parametrize(
    ("vendor", "files", "said"),
    [
        ("0x10de", [], "an NVIDIA GPU is on the bus, but there is no /dev/nvidiactl"),
        ("0x10de", ["dev/nvidiactl"], "NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics"),
        ("0x1002", [], "--device /dev/dri"),
        ("0x8086", ["dev/dri/renderD128"], "newer than the card"),
        ("0x1a03", [], "the PCI bus has no NVIDIA, AMD or Intel GPU"),
    ],
)
def test_what_a_card_lacks_is_named(check_staged, vendor, files, said):
    assert said in check_staged(vendor, files)


DRIVER = "local/nvidia/lib64/libGLX_nvidia.so.0"


@pytest.mark.parametrize(
    ("files", "path", "said"),
    [
        ([], "", "the host's driver is compute-only"),
        ([DRIVER], "", "add /usr/local/nvidia/lib64 to LD_LIBRARY_PATH"),
        ([DRIVER], "/usr/local/nvidia/lib64", "give a container --runtime nvidia"),
    ],
    ids=["no libraries", "libraries off the path", "no nvidia_icd.json"],
)
def test_a_container_is_not_told_to_set_what_it_has_set(check_staged, files, path, said):
    variables = {"NVIDIA_DRIVER_CAPABILITIES": "compute,utility,graphics", "LD_LIBRARY_PATH": path}
    log = check_staged("0x10de", ["dev/nvidiactl", *files], **variables)
    assert said in log
    assert "NVIDIA_DRIVER_CAPABILITIES" not in log
