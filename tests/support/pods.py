"""Stands in for a kubelet: each rendered pod gets its own address and mounts, and runs its commands as they are.

It runs inside a network namespace that reaches nothing else.
"""

import base64
import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress

import httpx

from tests.support.kubernetes import named, run
from tests.support.processes import eventually
from tests.support.servers import ROOT

# What the PostgreSQL image's entry point does with its environment and arguments. It will not run as root.
POSTGRES = """export PGDATA=/mnt/cluster PATH=$PATH:$(ls -d /usr/lib/postgresql/*/bin | tail -1)
initdb -U "$POSTGRES_USER" --pwfile=<(echo "$POSTGRES_PASSWORD")
echo "host all all all scram-sha-256" >> $PGDATA/pg_hba.conf
echo "CREATE DATABASE $POSTGRES_USER" | postgres --single postgres
exec postgres -h '*' -k /tmp "$@"
"""


class Node:
    def __init__(self, objects, folder, images):
        """`images` gives the folder that each of Retinue's two images keeps in /opt."""
        self._folder, self._images, self._processes = folder, images, []
        self._settings, self._secrets = named(objects, "ConfigMap"), named(objects, "Secret")
        self.pods, self.addresses, hosts = {}, {}, ["127.0.0.1 localhost"]
        for name, owner in (named(objects, "StatefulSet") | named(objects, "Deployment")).items():
            for number in range(owner["spec"].get("replicas", 1) if owner["kind"] == "StatefulSet" else 1):
                pod = f"retinue-{name}-{number}"
                self.pods[pod], self.addresses[pod] = owner["spec"]["template"]["spec"], f"10.9.0.{len(self.pods) + 2}"
                assert name in named(objects, "Service")
                hosts.append(f"{self.addresses[pod]} retinue-{name} {pod}.retinue-{name}")
        (folder / "hosts").write_text("\n".join(hosts) + "\n")

    def __enter__(self):
        network = [
            "mount -t tmpfs none /run",
            "ip link add name node type bridge",
            "ip address add 10.9.0.1/24 dev node",
            "ip link set node up",
        ]
        for number, (pod, address) in enumerate(self.addresses.items()):
            network += [
                f"ip netns add {pod}",
                f"ip link add name v{number} master node up type veth peer name eth0 netns {pod}",
                f"ip -n {pod} address add {address}/24 dev eth0",
                *(f"ip -n {pod} link set {link} up" for link in ("lo", "eth0")),
            ]
        run("sh", "-ec", "\n".join(network))
        for pod, spec in self.pods.items():
            first = " && ".join(
                ["true", *(self._script(pod, container) for container in spec.get("initContainers", []))]
            )
            together = " ".join(f"{self._script(pod, container)} &" for container in spec["containers"])
            with (self._folder / f"{pod}.log").open("w") as log:
                command = ["sh", "-c", f"{first} && {{ {together} wait; }}"]
                self._processes.append(subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True))
        return self

    def __exit__(self, *_):
        for process in self._processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def execute(self, pod, container):
        return run("sh", "-c", self._script(pod, container)).stdout

    def wait_for_probes(self):
        for (pod, spec), process in zip(self.pods.items(), self._processes, strict=True):
            container = spec["containers"][0]
            ports = {port["name"]: port["containerPort"] for port in container["ports"]}
            for probe in filter(
                None, (container[f"{kind}Probe"].get("httpGet") for kind in ("startup", "readiness", "liveness"))
            ):

                def passes(
                    pod=pod, url=f"http://{self.addresses[pod]}:{ports[probe['port']]}{probe['path']}", process=process
                ):
                    assert process.poll() is None, (self._folder / f"{pod}.log").read_text()
                    with suppress(httpx.TransportError):
                        return httpx.get(url, trust_env=False).is_success

                eventually(passes, 240)

    def _script(self, pod, container):
        image, environment = container["image"].rpartition("/")[2].partition(":")[0], self._environment(pod, container)
        command = [
            re.sub(r"\$\((\w+)\)", lambda name: environment[name[1]], word) for word in container.get("command", [])
        ]
        if image == "postgres":
            command = ["unshare", "--map-user=nobody", "bash", "-ec", POSTGRES, "-", *container["args"]]
        path, mounts = os.environ["PATH"], [f"mount --bind {self._folder}/hosts /etc/hosts"]
        if kept := self._images.get(image):
            mounts += ["mount -t tmpfs none /opt", f"ln -s {kept} /opt/{kept.name}"]
            path = f"{kept}/bin:/usr/bin:/bin"
            environment["LD_LIBRARY_PATH"] = (
                run(kept / "bin/python", "-c", "import sys; print(sys.base_prefix)").stdout.strip() + "/lib"
            )
        # /tmp last, since the volumes are kept under it.
        for mount in sorted(container["volumeMounts"], key=lambda one: one["mountPath"] == "/tmp"):
            (volume := self._folder / pod / mount["name"]).mkdir(parents=True, exist_ok=True)
            for name, text in self._files(pod, mount["name"]).items():
                (volume / name).write_text(text)
            # A mount must not hide the checkout, which holds the programs.
            if mount["name"] != "sockets" and not ROOT.is_relative_to(mount["mountPath"]):
                mounts.append(f"mount --bind {volume} {'/mnt' if mount['name'] == 'data' else mount['mountPath']}")
        variables = [f"{name}={value}" for name, value in ({"PATH": path, "HOME": "/tmp"} | environment).items()]
        inside = "\n".join([*mounts, "cd /", f"exec {shlex.join(['env', '-i', *variables, *command])}"])
        return shlex.join(["ip", "netns", "exec", pod, "sh", "-ec", inside])

    def _files(self, pod, volume):
        source = next((one for one in self.pods[pod].get("volumes", []) if one["name"] == volume), {}).get("configMap")
        files = self._settings[source["name"].removeprefix("retinue-")]["data"] if source else {}
        # Debian's NATS is older than the chart's, and lacks this one setting.
        return {name: text.replace("sync_interval: always", "") for name, text in files.items()}

    def _environment(self, pod, container):
        found = {}
        for source in container.get("envFrom", []):
            found |= self._settings[source["configMapRef"]["name"]]["data"]
        for one in container.get("env", []):
            secret = one.get("valueFrom", {}).get("secretKeyRef")
            found[one["name"]] = (
                base64.b64decode(self._secrets[secret["name"]]["data"][secret["key"]]).decode()
                if secret
                else one.get("value", pod)
            )
        return found
