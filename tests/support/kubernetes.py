"""A real API server with no kubelet, and the chart as it renders."""

import os
import secrets
import subprocess
from contextlib import contextmanager

import yaml

from retinue_cli.cluster.processes import free_ports
from tests.support.processes import eventually
from tests.support.servers import ROOT, need_programs, running

CHART = ROOT / "helm/retinue"


def run(*command, check=True, environment=None, **options):
    finished = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        timeout=600,
        env=os.environ | (environment or {}),
        **options,
    )
    assert not check or finished.returncode == 0, finished.stdout + finished.stderr
    return finished


def render(**values):
    need_programs("helm")
    text = run(
        "helm", "template", "retinue", CHART, "--values", "-", input=yaml.dump({"host": "eyes.example.org"} | values)
    ).stdout
    return [one for one in yaml.safe_load_all(text) if one]


def named(objects, kind):
    return {one["metadata"]["name"].removeprefix("retinue-"): one for one in objects if one["kind"] == kind}


@contextmanager
def api_server(folder):
    """Gives a function that runs a command against it."""
    need_programs("etcd", "kube-apiserver", "kubectl", "helm", "openssl")
    (store, peers, port), token = free_ports(3), secrets.token_hex(16)
    run("openssl", "genrsa", "-out", folder / "sa.key", 2048)
    (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    etcd, address = f"http://127.0.0.1:{store}", f"https://127.0.0.1:{port}"
    options = {
        "etcd-servers": etcd,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",
        "secure-port": port,
        "cert-dir": "certs",
        "token-auth-file": "tokens.csv",
        "authorization-mode": "RBAC",
        "service-account-issuer": address,
        "service-account-key-file": "sa.key",
        "service-account-signing-key-file": "sa.key",
        "service-cluster-ip-range": "10.96.0.0/24",
    }
    configuration = {
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "clusters": [{"name": "test", "cluster": {"server": address, "certificate-authority": "certs/apiserver.crt"}}],
        "users": [{"name": "admin", "user": {"token": token}}],
    }
    (folder / "kubeconfig").write_text(yaml.dump(configuration))
    (folder / "kubeconfig").chmod(0o600)

    def against(*command, **more):
        return run(
            *command,
            environment={"KUBECONFIG": str(folder / "kubeconfig"), "KUBECACHEDIR": str(folder / "cache")},
            **more,
        )

    listening = [
        f"--listen-client-urls={etcd}",
        f"--advertise-client-urls={etcd}",
        f"--listen-peer-urls=http://127.0.0.1:{peers}",
    ]
    with (
        running(["etcd", "--data-dir=etcd", *listening], store, folder / "etcd.log", cwd=folder),
        running(
            ["kube-apiserver", *(f"--{name}={value}" for name, value in options.items())],
            port,
            folder / "api.log",
            cwd=folder,
        ),
    ):
        eventually(lambda: against("kubectl", "get", "--raw", "/readyz", check=False).returncode == 0, 120)
        yield against
