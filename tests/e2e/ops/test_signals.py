"""SIGHUP reloads keys and certificates, and SIGTERM drains."""

import signal
import time

import pytest

import jounce
from daemon import Daemon, wait_for
from secure_daemon import KEY, SecureDaemon, make_certificate, token

NEW_KEY = "fedcba9876543210" * 4


def reload(daemon):
    """Sends SIGHUP. Returns whether the daemon accepted all the new files."""
    before = daemon.metrics()
    daemon.process.send_signal(signal.SIGHUP)
    wait_for(lambda: daemon.metrics()["jounce_reloads_total"] > before["jounce_reloads_total"])
    failures = "jounce_reload_failures_total"
    return daemon.metrics()[failures] == before[failures]


def admits(address, *join_token, **options):
    try:
        jounce.connect(address, *join_token, **options).close()
    except jounce.Error:
        return False
    return True


def drain(daemon):
    daemon.process.send_signal(signal.SIGTERM)
    wait_for(lambda: daemon.get("/readyz")[0] == 503)


@pytest.fixture(scope="module")
def rotating(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rotating")
    (folder / "previous").write_text("\n")
    with SecureDaemon(folder, "--previous-key-file", folder / "previous") as daemon:
        yield daemon, folder


def test_a_key_is_replaced_with_no_player_lost(rotating):
    daemon, folder = rotating

    def accepted():
        return [
            admits(daemon.address, token(key=key, sub="bob")) for key in (KEY, NEW_KEY, "x" * 32)
        ]

    with jounce.connect(daemon.address, token()) as ann:
        assert accepted() == [True, False, False]
        (folder / "previous").write_text(KEY)
        daemon.key_file.write_text(NEW_KEY)
        assert reload(daemon)
        assert accepted() == [True, True, False]
        (folder / "previous").write_text("")
        assert reload(daemon)
        assert accepted() == [False, True, False]
        daemon.key_file.write_text("")
        assert not reload(daemon)
        assert "the keys stay as they were: --key-file: a key has at least" in daemon.log()
        assert accepted() == [False, True, False]
        assert not admits(daemon.address)
        assert ann.world("default").name == "default"
    daemon.key_file.write_text(KEY)
    assert reload(daemon)


def test_a_certificate_is_replaced_with_no_player_lost(rotating):
    daemon, folder = rotating
    secure = [daemon.addresses[1], daemon.web]
    with jounce.connect(secure[0], token(), tls=daemon.tls) as ann:
        renewed = make_certificate(folder, days=90)
        assert reload(daemon)
        expiry = daemon.metrics()["jounce_certificate_expiry_timestamp_seconds"]
        assert expiry == pytest.approx(time.time() + 90 * 86400, abs=3600)
        assert not admits(secure[0], token(sub="bob"), tls=daemon.tls)
        whole = daemon.certificate.read_text()
        daemon.certificate.write_text(whole[:200])
        assert not reload(daemon)
        assert "the certificate stays as it was" in daemon.log()
        assert all(admits(address, token(sub="bob"), tls=renewed) for address in secure)
        assert ann.world("default").name == "default"
    daemon.certificate.write_text(whole)


def test_a_drain_lets_matches_end_and_starts_none(tmp_path):
    with SecureDaemon(tmp_path, "--drain", 3600, "--grace", 3600) as daemon:
        ann = jounce.connect(daemon.address, token())
        bob = jounce.connect(daemon.address, token(sub="bob"))
        drain(daemon)
        assert (daemon.get("/healthz")[0], daemon.metrics()["jounce_draining"]) == (200, 1)
        for stranger in (token(sub="cy"), token("spectator")):
            with pytest.raises(jounce.Error, match="takes no new player") as caught:
                jounce.connect(daemon.address, stranger)
            assert caught.value.code == "UNAVAILABLE"
        with daemon.connect() as logic:
            with pytest.raises(jounce.Error, match="stopping"):
                logic.create_world("late")
            with jounce.connect(daemon.address, ticket=bob.seat.ticket) as resumed:
                assert admits(daemon.address, token())
                assert resumed.world("default").name == "default"
                assert daemon.process.poll() is None
            assert daemon.process.wait(60) == 0
        ann.close()
        bob.close()


@pytest.mark.parametrize("seconds", [2, 3600], ids=["its time is up", "a second signal"])
def test_a_drain_does_not_wait_for_ever(seconds):
    with Daemon("--drain", seconds) as daemon, daemon.connect() as client:
        snapshots = client.world("default").snapshots()
        daemon.process.send_signal(signal.SIGTERM)
        wait_for(lambda: "draining" in daemon.log())
        if seconds == 3600:
            assert not admits(daemon.address)
            daemon.process.send_signal(signal.SIGINT)
        with pytest.raises(jounce.Disconnected, match="stopping"):
            list(snapshots)
        assert daemon.process.wait(60) == 0
