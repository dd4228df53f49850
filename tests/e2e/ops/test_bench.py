import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from daemon import FULL, ROOT, run
from libjounce_fixtures import BUILD

SUBSTEPS = 4
SCRIPTS = ROOT / "tests" / "bench"


@pytest.mark.skipif(not FULL, reason="it times 200 ticks; ./dev test --full runs it")
def test_the_profile_counts_the_items_and_dispatches_of_each_kernel():
    result = run(BUILD / "jounce-bench", "pile", 50, "--profile")
    assert result.returncode == 0, result.stderr
    rows = {words[1]: words[2:] for words in map(str.split, result.stdout.splitlines())}
    assert rows["collide_cull"][:2] == ["50", "1"]
    assert rows["solve_advance"][:2] == ["50", str(SUBSTEPS)]
    # Each box of a column rests on the one below it, or on the ground.
    assert rows["solve_sort"][:2] == ["50", "1"]
    assert not {"collide_stir", "collide_probed", "step_clear"} & set(rows)


def last_json(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def test_a_small_pyramid_stands_and_its_sag_is_beside_its_time():
    result = run(BUILD / "jounce-bench", "pyramid", 10, "--ticks", 120, "--json")
    report = last_json(result)
    assert report["fallen"] == 0
    # Four rows sag less than the ten boxes of a column may.
    assert 0 <= report["sag_mm"] < 11
    assert re.search(r"^tick .* ms, sag [\d.]+ mm$", result.stdout, re.MULTILINE)


def test_a_net_with_a_short_last_row_hangs_from_its_top_row():
    report = last_json(run(BUILD / "jounce-bench", "net", 14, "--ticks", 120, "--json"))
    # Two seconds of free fall would reach 20 m/s.
    assert report["mean_speed"] < 0.1
    assert 0 <= report["stretch_mm"] < 10


def test_ragdolls_land_on_their_level_and_hold_together():
    report = last_json(run(BUILD / "jounce-bench", "ragdolls", 2, "--json"))
    assert report["n"] == 2
    assert report["below_ground"] == 0
    # They land at 20 m/s.
    assert report["mean_speed"] < 1
    assert report["stretch_mm"] < 10


@pytest.mark.parametrize("ticks", ["119", "-1", "many"])
def test_a_run_must_have_its_timed_ticks(ticks):
    result = run(BUILD / "jounce-bench", "pyramid", 10, "--ticks", ticks)
    assert result.returncode == 2
    assert f"--ticks is {ticks}, and must be from 120" in result.stderr


def test_the_daemon_bench_drives_its_cars_and_its_client_sees_them():
    report = last_json(run(BUILD / "jounce-bench", "daemon", 9, "--seconds", 1, "--json"))
    assert report["known_bodies"] == 9
    # With no throttle they would only creep down their slopes.
    assert report["mean_speed"] > 3
    snapshots = report["snapshots_per_second"] * report["seconds"]
    assert 0 < snapshots < report["ticks"]
    assert report["below_ground"] == report["lost"] == report["dropped"] == 0


def test_a_daemon_bench_that_is_cut_short_does_not_count():
    words = [BUILD / "jounce-bench", "daemon", "1", "--seconds", "30", "--json"]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as bench:
        assert bench.stdout.readline().startswith("http on 127.0.0.1:")
        bench.terminate()
        output, errors = bench.communicate(timeout=60)
    assert bench.returncode == 1
    assert "the run does not count" in errors
    assert "{" not in output


def test_the_idle_bench_measures_a_daemon_that_ticks_the_worlds_of_its_case():
    small = {"JOUNCE_MAX_BODIES": "256", "JOUNCE_MAX_WORLDS": "4", "JOUNCE_TERRAIN_MIB": "8"}
    flags = ["--seconds", 0.3, "--case", "none", "--case", "asleep", "--json"]
    result = run(sys.executable, SCRIPTS / "idle.py", *flags, env=os.environ | small)
    none, asleep = last_json(result)["cases"]
    assert (none["worlds"], none["bodies"]) == (0, 0)
    assert (asleep["worlds"], asleep["bodies"]) == (1, 104)
    assert asleep["ticks_per_second"] > 0


def bench_line(scene, n, ms, peer_ms=None, **others):
    peer = {"peer_median_ms": peer_ms, "peer_threads": 16} if peer_ms else {}
    return json.dumps({"scene": scene, "n": n, "device": "A GPU", "median_ms": ms} | peer | others)


def plot(folder, *lines):
    (folder / "runs.txt").write_text("\n".join(lines))
    return run(
        sys.executable, SCRIPTS / "plot.py", folder / "runs.txt", "--output", folder / "ticks.svg"
    )


def test_the_plot_finds_where_two_power_laws_cross_and_is_reproducible(tmp_path):
    # sqrt(n) / 10 = n / 200 at n = 400.
    lines = [bench_line("drive", n, n**0.5 / 10, n / 200) for n in (10_000, 10, 100)]
    lines += ["tick    median 1 ms", bench_line("drive", 10**6, 100), bench_line("heap", 5, 1)]
    lines += [bench_line("pile", 10, 1, 2), bench_line("pile", 100, 1, 3)]
    lines += [bench_line("pile", 1000, 9, 1, dropped=1), bench_line("pile", 2000, 9, 1, fallen=1)]
    assert plot(tmp_path, *lines).stdout.splitlines() == [
        "drive: Jolt is faster below 400 bodies",
        "pile: no crossing: Jounce is faster from 10 to 100 bodies",
    ]
    picture = (tmp_path / "ticks.svg").read_text()
    texts = set(ElementTree.fromstring(picture).itertext())
    assert {"drive", "pile", "Jounce on A GPU", "Jolt on 16 threads", "16.7 ms", "1M"} <= texts
    assert not {"hover", "heap"} & texts
    assert plot(tmp_path, *reversed(lines)).returncode == 0
    assert (tmp_path / "ticks.svg").read_text() == picture


def test_the_plot_refuses_runs_of_two_devices(tmp_path):
    result = plot(tmp_path, bench_line("drive", 1, 1), bench_line("drive", 2, 1, device="Another"))
    assert result.returncode == 1
    assert "not of one machine" in result.stderr
    assert not (tmp_path / "ticks.svg").exists()
