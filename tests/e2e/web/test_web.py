"""The viewer as the daemon serves it, and the tests of clients/web that need a daemon."""

import gzip
import http.client
import os
import shutil
import socket
import subprocess
import time

import pytest

import gltf_samples
import polygon_samples
from daemon import ROOT, Daemon
from secure_daemon import KEY

WEB = ROOT / "clients/web"
TYPES = {
    "index.html": "text/html; charset=utf-8",
    "viewer.js": "text/javascript; charset=utf-8",
    "style.css": "text/css; charset=utf-8",
    "draco_decoder.wasm": "application/wasm",
    "icon.svg": "image/svg+xml",
    "licences.txt": "text/plain; charset=utf-8",
}


def run_in(folder, *words, env=None):
    result = subprocess.run(
        words, cwd=folder, env=env, capture_output=True, text=True, timeout=900, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def get(server, path, encodings="identity", method="GET"):
    connection = http.client.HTTPConnection(server.web, timeout=60)
    connection.request(method, path, headers={"Accept-Encoding": encodings})
    with connection.getresponse() as response:
        return response.status, response.headers, response.read()


@pytest.mark.parametrize("name", TYPES)
def test_a_file_of_the_viewer_is_served_as_built(server, name):
    built = (WEB / "dist/viewer" / name).read_bytes()
    path = "/?world=a" if name == "index.html" else f"/{name}"
    for encodings in ("identity", "br, gzip;q=0"):
        status, headers, body = get(server, path, encodings)
        assert (status, headers["Content-Type"], body) == (200, TYPES[name], built)
    _, headers, body = get(server, path, "gzip, br;q=0")
    assert (headers["Content-Encoding"], gzip.decompress(body)) == ("gzip", built)
    policy = headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none';")
    # Compiling WebAssembly is all that it allows of what is called unsafe.
    policy = policy.replace("script-src 'self' 'wasm-unsafe-eval';", "")
    assert not any(word in policy for word in ("unsafe", "*", "http"))
    assert get(server, path, method="HEAD")[1]["Content-Length"] == str(len(built))


@pytest.mark.parametrize("path", ["/absent", "/../index.html", "/viewer.js.gz", "/" + "a" * 999])
def test_nothing_else_is_served(server, path):
    assert get(server, path)[0] == 404


def test_a_slow_reader_gets_the_whole_script(server):
    host, port = server.web.rsplit(":", 1)
    with socket.socket() as connection:
        # Small segments keep the server's own buffer small, as on a real link.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.settimeout(60)
        connection.connect((host, int(port)))
        connection.sendall(b"GET /viewer.js HTTP/1.1\r\n\r\n")
        time.sleep(1.5)
        with connection.makefile("rb") as stream:
            assert stream.read().endswith((WEB / "dist/viewer/viewer.js").read_bytes())


@pytest.fixture(scope="module")
def long_grace_server(secure_server):
    """A daemon that keeps seats for as long as a slow machine takes to reload a page."""
    with Daemon(
        *("--key-file", secure_server.key_file, "--grace", 600, "--web", "wss://127.0.0.1:0"),
        *(
            "--tls-cert",
            secure_server.certificate,
            "--tls-key",
            secure_server.key_file.with_name("tls.pem"),
        ),
    ) as daemon:
        yield daemon


@pytest.mark.parametrize("suite", ["library", "viewer"])
def test_the_node_and_browser_suites_pass_against_the_daemon(
    server, secure_server, long_grace_server, suite, tmp_path
):
    for storage in ("draco", "meshopt"):
        (tmp_path / f"{storage}.glb").write_bytes(gltf_samples.box(storage).glb())
    (tmp_path / "embedded.gltf").write_bytes(gltf_samples.box().gltf("utf-16"))
    (tmp_path / "binary.ply").write_bytes(polygon_samples.ply_bytes())
    settings = {
        "BOX_FILES": str(tmp_path),
        "OPEN_WEB": f"ws://{server.web}",
        "GUARDED_WEB": "wss://" + long_grace_server.web.removeprefix("wss://"),
        "GUARDED_KEY": KEY,
        "NODE_EXTRA_CA_CERTS": str(secure_server.certificate),
    }
    run_in(WEB, "node", f"test/daemon/{suite}.js", env=os.environ | settings)


def test_the_packed_package_drives_a_car_from_outside_the_checkout(server, tmp_path):
    # The package is not built again, since other tests may be reading the build's output.
    name = run_in(WEB, "npm", "pack", "--ignore-scripts", "--pack-destination", tmp_path).strip()
    (tmp_path / "package.json").write_text('{"type": "module"}')
    run_in(tmp_path, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", f"./{name}")
    shutil.copy(WEB / "examples/drive.js", tmp_path)
    assert float(run_in(tmp_path, "node", "drive.js", server.web).split()[-2]) >= 19.9

    (tmp_path / "typed.ts").write_text(
        'import { connect } from "jounce";\n'
        'import type { Look } from "jounce/v1/scene_pb";\n'
        'const world = await (await connect("")).world("");\n'
        'export const looks: Look[] = (await world.request("getLooks", { looks: [1] })).looks;\n'
        "// @ts-expect-error\n"
        'await world.request("step", { ticks: "one" });\n'
    )
    flags = ["--strict", "--noEmit", "--skipDefaultLibCheck", "--module", "nodenext"]
    run_in(tmp_path, WEB / "node_modules/.bin/tsc", *flags, "typed.ts")
