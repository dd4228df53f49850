"""The compose file and the Kubernetes manifests, as far as they can be checked with no engine."""

import json
import re
import shutil

import kubernetes_validate
import pytest
import yaml

from agones_model import START_STEPS, Cluster
from daemon import ROOT, run
from deployment import DEPLOY, known_variables, output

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
    files += [
        ROOT / f"docs/run-a-server/{page}.md" for page in ("deploy", "operations", "security")
    ]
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
    name, policy = FLEET["metadata"]["name"], AUTOSCALER["spec"]["policy"]["buffer"]
    capacity = GAME_SERVER["counters"]["worlds"]["capacity"]
    assert settings_of(PODS["agones"])["JOUNCE_MAX_WORLDS"] == str(capacity)
    assert AUTOSCALER["spec"]["fleetName"] == name
    assert policy["bufferSize"] <= policy["minReplicas"] <= policy["maxReplicas"]
    for selector in ALLOCATION["spec"]["selectors"]:
        assert selector["matchLabels"] == {"agones.dev/fleet": name}
        assert selector["counters"] == {"worlds": {"minAvailable": 1}}
    (unless,) = ALLOCATION["spec"]["selectors"][0]["matchExpressions"]
    assert unless["key"] in FLEET["spec"]["allocationOverflow"]["labels"]


MATCH_STEPS = 110


def run_matches(cluster, steps, matches_a_step):
    for _ in range(steps):
        for _ in range(matches_a_step):
            assert cluster.start_match(MATCH_STEPS), f"refused at step {cluster.now}"
        cluster.step()


# The last keeps nine of the ten daemons busy.
@pytest.mark.parametrize("matches_a_step", [0, 1, 8, 20])
def test_a_fleet_starts_from_nothing_and_its_update_ends_with_no_match_refused(matches_a_step):
    cluster = Cluster(FLEET, AUTOSCALER, ALLOCATION)
    run_matches(cluster, START_STEPS + 2, 0)
    assert [server.state for server in cluster.servers] == ["Ready"]
    run_matches(cluster, 2 * MATCH_STEPS, matches_a_step)
    busy = sum(server.state == "Allocated" for server in cluster.servers)
    assert busy >= matches_a_step * (MATCH_STEPS - 1) / cluster.room

    cluster.apply()
    # At worst the old daemons empty one after another.
    run_matches(cluster, (busy + 1) * (MATCH_STEPS + START_STEPS + 2), matches_a_step)
    assert {server.version for server in cluster.servers} == {cluster.version}
    assert not any("jounce/retired" in server.labels for server in cluster.servers)


def test_the_image_finds_the_driver_where_gke_mounts_it():
    assert "LD_LIBRARY_PATH=/usr/local/nvidia/lib64 " in DOCKERFILE
    (vendor,) = re.findall(r"COPY (\S+) /usr/share/glvnd/egl_vendor.d/", DOCKERFILE)
    assert json.loads((ROOT / vendor).read_text())["ICD"]["library_path"] == "libEGL_nvidia.so.0"
    assert f"!{vendor}" in (ROOT / ".dockerignore").read_text().split()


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
    assert (services[daemon].get("runtime") == "nvidia") == (daemon == "jounce-nvidia")
    for service in services.values():
        assert service["cap_drop"] == ["ALL"]
        assert {port["host_ip"] for port in service.get("ports", ())} <= {"127.0.0.1"}
        for volume in service["volumes"]:
            assert volume["type"] == "volume" or (ROOT / volume["source"]).is_dir()
