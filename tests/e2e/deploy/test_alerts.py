"""The alert rules and the dashboard, against promtool, a real Prometheus and a real daemon."""

import contextlib
import json
import re
import subprocess
import time
import urllib.parse

import yaml

from daemon import fetch, wait_for
from deployment import DEPLOY, needs, output
from secure_daemon import SecureDaemon

pytestmark = needs("prometheus", "promtool")
RULES_FILE = DEPLOY / "prometheus/rules.yml"
RULES = {r["alert"]: r for r in yaml.safe_load(RULES_FILE.read_text())["groups"][0]["rules"]}
DASHBOARD = json.loads((DEPLOY / "grafana/dashboards/jounce.json").read_text())
TICKING = {"jounce_ticks_total": "0+900x120"}

# For each alert, series that raise it in the 20th minute, and series that come near and do not.
# They have a sample every 15 s, in promtool's notation: start+step x count.
CASES = {
    "JounceDown": ({"up": "1x60 0x20"}, {"up": "1x76 0x4"}),
    "JounceStalled": ({"jounce_ticks_total": "0+900x70 63000x10"}, TICKING),
    "JounceRestarting": (
        {"jounce_ticks_total": "0+900x20 " * 4},
        {"jounce_ticks_total": "0+900x30 " * 3},
    ),
    "JounceOverloaded": (
        {**TICKING, "jounce_late_ticks_total": "0+54x80"},
        {**TICKING, "jounce_late_ticks_total": "0+36x80"},
    ),
    "JounceOnCpu": ({"jounce_gpu": "0x80"}, {"jounce_gpu": "1x80"}),
    "JounceNearlyFull": (
        {'jounce_used,resource="bodies"': "91x80", 'jounce_capacity,resource="bodies"': "100x80"},
        {'jounce_used,resource="bodies"': "89x80", 'jounce_capacity,resource="bodies"': "100x80"},
    ),
    "JounceFull": (
        {'jounce_refusals_total,reason="full"': "0x70 1x10"},
        {'jounce_refusals_total,reason="full"': "0x9 1x80"},
    ),
    "JounceDroppingContacts": (
        {"jounce_dropped_pairs_total": "0x70 1x10"},
        {"jounce_dropped_pairs_total": "0x9 1x80"},
    ),
    "JounceRefusingTokens": (
        {'jounce_refusals_total,reason="unauthenticated"': "0+20x80"},
        {'jounce_refusals_total,reason="unauthenticated"': "0+10x80"},
    ),
    "JounceShortOfDescriptors": (
        {**TICKING, "process_open_fds": "81x80", "process_max_fds": "100x80"},
        {"process_open_fds": "81x80", "process_max_fds": "100x80"},  # of some other program
    ),
    "JounceCheckpointFailing": (
        {"jounce_checkpoint_failures_total": "0x70 1x10"},
        {"jounce_checkpoint_failures_total": "0x9 1x80"},
    ),
    "JounceLogFailing": ({"jounce_wal_refusing": "0x70 1x10"}, {"jounce_wal_refusing": "1x9 0x80"}),
    "JounceCheckpointOld": (
        {"jounce_checkpoint_timestamp_seconds": "-60x80"},
        {"jounce_checkpoint_timestamp_seconds": "-300+15x80"},
    ),
    "JounceCheckpointDamaged": (
        {"jounce_damaged_checkpoints_total": "1x80"},
        {"jounce_damaged_checkpoints_total": "0x80"},
    ),
    "JounceReloadFailed": (
        {"jounce_reload_failures_total": "0x70 1x10"},
        {"jounce_reload_failures_total": "0x9 1x80"},
    ),
    "JounceCertificateExpiring": (
        {"jounce_certificate_expiry_timestamp_seconds": f"{13 * 86400}x80"},
        {"jounce_certificate_expiry_timestamp_seconds": f"{15 * 86400}x80"},
    ),
}


def unit_test(alert, series, is_raised):
    given = [
        {"series": re.sub(r"^(\w+)(.*)", r'\1{job="jounce"\2}', name), "values": values}
        for name, values in series.items()
    ]
    firing = f'count(ALERTS{{alertname="{alert}", alertstate="firing"}})'
    expected = {"expr": firing, "eval_time": "20m", "exp_samples": [{"value": 1}] * is_raised}
    return {"interval": "15s", "input_series": given, "promql_expr_test": [expected]}


def test_each_alert_is_raised_past_its_threshold_and_not_before(tmp_path):
    assert set(CASES) == set(RULES)
    output("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")
    tests = [
        unit_test(alert, series, is_raised)
        for alert, pair in CASES.items()
        for series, is_raised in zip(pair, (True, False), strict=True)
    ]
    suite = {"rule_files": [str(RULES_FILE)], "evaluation_interval": "15s", "tests": tests}
    (tmp_path / "tests.yml").write_text(yaml.safe_dump(suite))
    output("promtool", "test", "rules", tmp_path / "tests.yml")


def test_the_manual_says_what_to_do_about_each_alert():
    manual = (DEPLOY.parent / "docs/run-a-server/operations.md").read_text()
    assert set(re.findall(r"`(Jounce[A-Z]\w+)`", manual)) == set(RULES)


@contextlib.contextmanager
def prometheus(folder, target):
    """Runs Prometheus with the shipped settings, but with shorter intervals and this target.

    Yields a function that runs a query.
    """
    config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config["rule_files"] = [str(RULES_FILE)]
    config["scrape_configs"][0]["static_configs"] = [{"targets": [target]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    words = ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=series"]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [*words, "--web.listen-address=127.0.0.1:0"], cwd=folder, stderr=log
        )
    try:
        wait_for(lambda: "Server is ready" in (folder / "log").read_text())
        address = re.search(r"Listening on.* address=(\S+)", (folder / "log").read_text())[1]

        def query(text):
            _, answer = fetch(address, f"/api/v1/query?query={urllib.parse.quote(text)}")
            return json.loads(answer)["data"]["result"]

        yield query
    finally:
        process.kill()
        process.wait()


def test_all_that_the_rules_and_the_dashboard_ask_for_is_served(tmp_path, monkeypatch):
    (tmp_path / "state").mkdir()
    monkeypatch.setenv("JOUNCE_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.setenv("JOUNCE_CHECKPOINT_INTERVAL", "1")
    with SecureDaemon(tmp_path) as daemon, prometheus(tmp_path, daemon.http) as query:
        output("promtool", "check", "metrics", input=daemon.get("/metrics")[1])
        enough = (
            "count_over_time(jounce_checkpoints_total[1m]) > 2 and jounce_checkpoints_total > 0"
        )
        wait_for(lambda: query(enough), lambda seconds: time.sleep(2 * seconds))

        for rule in RULES.values():
            selectors = re.findall(r"\b(?:jounce_\w+|process_\w+|up\b)(?:{.*?})?", rule["expr"])
            assert selectors, rule
            assert [selector for selector in selectors if not query(selector)] == []
        for panel in DASHBOARD["panels"]:
            for target in panel["targets"]:
                text = target["expr"].replace("$instance", ".*").replace("$__rate_interval", "1m")
                series = query(text)
                assert series, text
                in_legend = set(re.findall(r"{{(\w+)}}", target["legendFormat"]))
                assert in_legend <= set(series[0]["metric"]), text

        # The test's certificate has 30 days.
        raised = {row["metric"]["alertname"] for row in query('ALERTS{alertstate="firing"}')}
        on_cpu = query("jounce_gpu == 0")
        assert raised == ({"JounceOnCpu"} if on_cpu else set())
