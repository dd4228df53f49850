"""Builds and runs images: with Docker where an engine answers, and otherwise with Buildah."""

import json
import os
import secrets
import shutil
import signal
from pathlib import Path

import pytest

from daemon import ROOT, run
from deployment import output

BUILD = ("--file", ROOT / "docker/Dockerfile")
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"


def _flags(env, mounts):
    return [f"--env={name}={value}" for name, value in env.items()] + [
        f"--volume={mount}" for mount in mounts
    ]


class Docker:
    def __init__(self):
        self._prefix = f"jounce-test-{secrets.token_hex(4)}-"
        self._made = {"image": set(), "volume": set()}

    def build(self, target):
        output("docker", "build", *BUILD, "--target", target, "--tag", self._prefix + target, ROOT)
        self._made["image"].add(self._prefix + target)

    def config(self, image):
        return json.loads(output("docker", "inspect", self._prefix + image))[0]["Config"]

    def command(self, image, words, env, volumes):
        """Runs `words` in place of the entry point. Volumes are NAME:PATH[:ro], as in compose."""
        self._made["volume"] |= {self._prefix + volume.split(":")[0] for volume in volumes}
        flags = _flags(env, [self._prefix + volume for volume in volumes])
        confined = ("--rm", "--read-only", "--cap-drop=ALL", "--network=host", "--no-healthcheck")
        entry = (f"--entrypoint={words[0]}", self._prefix + image, *words[1:])
        return ["docker", "run", *confined, *flags, *entry]

    def stop(self, process):
        process.terminate()

    def run_on_package(self, script):
        """Runs a script as root on the server's image, with the .deb in /package."""
        mount = f"--volume={self._prefix}package:/package"
        self._made["volume"].add(f"{self._prefix}package")
        docker = ("docker", "run", "--rm", "--user=0", "--entrypoint=sh", mount)
        output(*docker, f"{self._prefix}build", "-c", "cp build/package/*.deb /package")
        return output(*docker, f"{self._prefix}server", "-exc", script)

    def close(self):
        for kind, names in self._made.items():
            run("docker", kind, "rm", "--force", *names)


class Buildah:
    """It needs root, and no registry: the base is made from the machine's own Debian mirror."""

    def __init__(self, folder):
        self._folder = folder
        store = ("--storage-driver=vfs", "--root", folder / "store", "--runroot", folder / "run")
        self._buildah = ("env", "BUILDAH_ISOLATION=chroot", "buildah", *store)
        self._containers = {}
        self._make_base(folder / "base")

    def _make_base(self, root):
        wanted = ("Origin: Debian", "Label: Debian", "Identifier: Packages")
        found = output("apt-get", "indextargets", "--format", "$(CODENAME) $(REPO_URI)", *wanted)
        if not found:
            pytest.skip("it needs a Docker engine, or a Debian mirror among apt's sources")
        release, mirror = min(line.split() for line in found.splitlines())
        output("debootstrap", "--variant=minbase", release, root, mirror)
        shutil.rmtree(root / "var/cache/apt")
        # pip and npm must trust whatever this machine does, as behind a proxy.
        shutil.copy(CERTIFICATES, root / "machine.crt")
        container = output(*self._buildah, "from", "scratch")
        output(*self._buildah, "add", container, root, "/")
        trust = {"PIP_CERT": "/machine.crt", "NODE_EXTRA_CA_CERTS": "/machine.crt"}
        output(*self._buildah, "config", *_flags(trust, []), container)
        output(*self._buildah, "commit", "--rm", container, "base")

    def build(self, target):
        # With vfs each cached layer is a whole copy, so only the stage that compiles is kept.
        flags = ["--format=docker", "--build-arg=BASE=localhost/base", "--target", target]
        if target != "build":
            flags.append("--build-context=build=container-image://localhost/build")
        output(*self._buildah, "build", *BUILD, *flags, "--tag", target, ROOT)

    def _container(self, image):
        if image not in self._containers:
            container = output(*self._buildah, "from", f"localhost/{image}")
            # Given an image's own volume and ours for one path, Buildah may mount either.
            for path in self.config(image).get("Volumes") or ():
                output(*self._buildah, "config", f"--volume={path}-", container)
            self._containers[image] = container
        return self._containers[image]

    def config(self, image):
        found = output(*self._buildah, "inspect", "--type=image", f"localhost/{image}")
        return json.loads(found)["Docker"]["config"]

    def _root(self, image):
        return Path(output(*self._buildah, "mount", self._container(image)))

    def _volume(self, image, volume):
        """As with Docker, a new volume takes the owner and mode of the folder that it is mounted
        on.
        """
        name, path = volume.split(":")[:2]
        if not (self._folder / name).exists():
            output("cp", "--archive", f"{self._root(image)}{path}", self._folder / name)
        return f"{self._folder}/{volume}"

    def command(self, image, words, env, volumes):
        # Buildah has no --read-only, so what the image's user could write to is covered instead.
        (self._folder / "nothing").mkdir(exist_ok=True)
        mounts = [self._volume(image, volume) for volume in volumes]
        covered = {"/tmp", "/var/tmp", "/run/lock"}
        mounts += [f"{self._folder}/nothing:{path}:ro" for path in covered]
        flags = (*_flags(env, mounts), "--cap-drop=ALL")
        return [*self._buildah, "run", *flags, self._container(image), "--", *words]

    def stop(self, process):
        """Buildah answers a signal by killing its command, so this goes to the command itself."""
        pid = process.pid
        while children := run("pgrep", "--parent", pid).stdout.split():
            (pid,) = map(int, children)
        os.kill(pid, signal.SIGTERM)

    def run_on_package(self, script):
        self.build("package")
        container = output(*self._buildah, "from", "localhost/server")
        mount = f"--volume={self._root('package')}:/package:ro"
        return output(*self._buildah, "run", "--user=0", mount, container, "sh", "-exc", script)

    def close(self):
        shutil.rmtree(self._folder)


def find_engine(folder):
    if shutil.which("docker") and run("docker", "info").returncode == 0:
        return Docker()
    if os.geteuid() != 0 or not (shutil.which("buildah") and shutil.which("debootstrap")):
        pytest.skip("it needs a Docker engine, or root with buildah and debootstrap")
    return Buildah(folder)
