"""The compose file and the Kubernetes manifests, as far as they can be checked with no engine."""

import json
import re
import shutil

import kubernetes_validate
import pytest
import yaml

from daemon import ROOT, run
from installed import DEPLOY, known_variables, output

KUBERNETES = "1.30"
FLEET, AUTOSCALER, ALLOCATION = (
    yaml.safe_load((DEPLOY / f"agones/{name}.yaml").read_text())
    for name in ("fleet", "autoscaler", "allocation")
)
PLAIN = list(yaml.safe_load_all((DEPLOY / "kubernetes/statefulset.yaml").read_text()))
GAME_SERVER = FLEET["spec"]["template"]["spec"]
PODS = {"agones": GAME_SERVER["template"], "plain": PLAIN[0]["spec"]["template"]}
DOCKERFILE = (ROOT / "docker/Dockerfile").read_text()


def settings_of(pod):
    (container,) = pod["spec"]["containers"]
    return {item["name"]: item.get("value") for item in container["env"]}


def test_every_variable_that_is_shipped_is_one_that_the_daemon_reads():
    files = [ROOT / "compose.yaml", ROOT / "docker/Dockerfile", *DEPLOY.rglob("*.*")]
    files += [ROOT / f"docs/{page}.md" for page in ("deploy", "operations", "security")]
    named = {name for file in files for name in re.findall(r"\bJOUNCE_\w+", file.read_text())}
    assert "JOUNCE_DRAIN" in named
    assert named - known_variables() == set()


def test_every_image_is_of_this_version():
    (version,) = re.findall(r"project\(jounce VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    files = [ROOT / "compose.yaml", *DEPLOY.rglob("*.yaml")]
    tags = {tag for f in files for tag in re.findall(r"image: \S*jounce:(\S+)", f.read_text())}
    assert tags == {version}


def test_the_manifests_fit_the_schemas_of_kubernetes():
    for resource in [*PLAIN, {"apiVersion": "v1", "kind": "Pod", **PODS["agones"]}]:
        assert kubernetes_validate.validate(resource, KUBERNETES, strict=True) == KUBERNETES
    misspelt = {**PLAIN[1], "spec": {"clusterIp": "None"}}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, KUBERNETES, strict=True)


@pytest.mark.parametrize("pod", PODS.values(), ids=PODS)
def test_a_pod_has_the_time_and_the_folders_that_the_daemon_needs(pod):
    settings = {**dict(re.findall(r"(\w+)=(/\S+)", DOCKERFILE)), **settings_of(pod)}
    assert pod["spec"]["terminationGracePeriodSeconds"] >= int(settings["JOUNCE_DRAIN"]) + 30
    mounts = pod["spec"]["containers"][0]["volumeMounts"]
    writable = {mount["mountPath"] for mount in mounts if not mount.get("readOnly")}
    assert writable == {settings["XDG_CACHE_HOME"], settings["JOUNCE_STATE_DIR"]} - {""}


def test_the_ports_are_those_of_the_image():
    served = {int(port) for port in re.findall(r"=0\.0\.0\.0:(\d+)", DOCKERFILE)}
    fleet = GAME_SERVER["ports"] + PODS["agones"]["spec"]["containers"][0]["ports"]
    for ports in (fleet, PODS["plain"]["spec"]["containers"][0]["ports"]):
        assert {port["containerPort"] for port in ports} == served
    assert {port["port"] for service in PLAIN[1:] for port in service["spec"]["ports"]} == served


def test_the_fleet_its_autoscaler_and_the_allocation_agree():
    name, policy = FLEET["metadata"]["name"], AUTOSCALER["spec"]["policy"]["counter"]
    capacity = GAME_SERVER["counters"]["worlds"]["capacity"]
    assert settings_of(PODS["agones"])["JOUNCE_MAX_WORLDS"] == str(capacity)
    assert (AUTOSCALER["spec"]["fleetName"], policy["key"]) == (name, "worlds")
    assert policy["bufferSize"] <= policy["minCapacity"] <= policy["maxCapacity"]
    for selector in ALLOCATION["spec"]["selectors"]:
        assert selector["matchLabels"] == {"agones.dev/fleet": name}
        assert selector["counters"] == {"worlds": {"minAvailable": 1}}
    (unless,) = ALLOCATION["spec"]["selectors"][0]["matchExpressions"]
    assert unless["key"] in FLEET["spec"]["allocationOverflow"]["labels"]


@pytest.fixture(scope="module")
def compose():
    for words in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(words[0]) and run(*words, "version").returncode == 0:
            return [*words, "--file", ROOT / "compose.yaml", "--env-file", "/dev/null"]
    pytest.skip("it needs Docker Compose")


@pytest.mark.parametrize(
    ("profiles", "daemon", "others"),
    [
        ([], "jounce", set()),
        (["cpu", "load"], "jounce", {"load"}),
        (["gpu", "monitoring"], "jounce-nvidia", {"prometheus", "grafana"}),
        (["gpu-mesa", "cli"], "jounce-mesa", {"cli"}),
    ],
)
def test_compose_runs_one_confined_daemon_with_each_profile(compose, profiles, daemon, others):
    flags = [f"--profile={profile}" for profile in profiles]
    services = json.loads(output(*compose, *flags, "config", "--format", "json"))["services"]
    assert set(services) == {"key", daemon} | others
    assert services[daemon]["read_only"]
    assert services[daemon]["networks"]["default"]["aliases"] == ["jounce"]
    assert ("JOUNCE_REQUIRE_GPU" in services[daemon]["environment"]) == (daemon != "jounce")
    for service in services.values():
        assert service["cap_drop"] == ["ALL"]
        assert {port["host_ip"] for port in service.get("ports", ())} <= {"127.0.0.1"}
        for volume in service["volumes"]:
            assert volume["type"] == "volume" or (ROOT / volume["source"]).is_dir()
