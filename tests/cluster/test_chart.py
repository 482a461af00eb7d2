import json
from itertools import count

import pytest
import yaml

from retinue_core.settings import Settings
from tests.support.kubernetes import CHART, api_server, named, render, run
from tests.support.servers import ROOT, need_programs

OWN_SERVERS = {
    "existingSecret": "ours",
    "postgresql": {"enabled": False, "url": "postgresql://retinue@db.example.org:6432/retinue"},
    "nats": {"enabled": False, "urls": ["tls://nats.example.org"]},
    "s3": {"enabled": False, "endpoint": "https://s3.example.org"},
    "triton": {"enabled": False, "url": "triton.example.org:8001"},
}
EVERYTHING = {
    "registry": "registry.example.org/eyes",
    "imagePullSecrets": [{"name": "registry"}],
    "caBundle": "authorities",
    "triton": {"profile": "cpu"},
    "oidc": {
        "issuer": "https://id.example.org",
        "clientSecret": "secret",
        "roles": {"Eyes": "resident"},
        "audience": "retinue",
    },
    "dicom": {"senders": ["CAMERA@10.1.2.0/24", "PACS@10.1.3.4"]},
    "monitoring": {"otlpEndpoint": "http://collector:4318"},
    "backup": {"claim": "backups"},
}
VARIANTS = [{}, OWN_SERVERS, EVERYTHING, {"backup": {"claim": "backups", "restoreFrom": "last"}}]
NUMBERS = count()


@pytest.fixture(scope="module")
def against(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("kubernetes")) as running:
        yield running


@pytest.fixture
def within(against):
    """A namespace that admits only restricted pods."""
    name = f"test{next(NUMBERS)}"
    against("kubectl", "create", "namespace", name)
    against(
        "kubectl",
        "label",
        "namespace",
        name,
        *(f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")),
    )
    against("kubectl", "create", "serviceaccount", "default", "-n", name)
    return lambda *command, **options: against(*command, "-n", name, **options)


@pytest.mark.parametrize("values", VARIANTS)
def test_the_api_server_takes_it_with_no_warning(within, values):
    objects = render(**values)
    gate = "kubectl", "apply", "--dry-run=server", "--warnings-as-errors", "-f", "-"
    assert within(*gate, input=yaml.dump_all(objects)).stdout.count("created") == len(objects)
    gateway = named(objects, "Deployment")["gateway"]
    gateway["spec"]["template"]["spec"]["securityContext"]["runAsNonRoot"] = False
    assert "restricted" in within(*gate, input=yaml.dump(gateway), check=False).stderr


def test_it_installs_with_only_a_host_and_keeps_its_secrets_through_upgrade_rollback_and_reinstall(within):
    def state():
        found = json.loads(
            within("kubectl", "get", "secret/retinue", "secret/retinue-tls", "configmap/retinue", "-o", "json").stdout
        )
        secret, certificate, settings = (one["data"] for one in found["items"])
        return secret, certificate, settings["RETINUE_TIME_ZONE"]

    install = "helm", "install", "retinue", CHART, "--set", "host=eyes.example.org"
    within(*install)
    secret, certificate, _ = state()
    assert len(set(secret.values())) == 5
    within(
        "helm", "upgrade", "retinue", CHART, "--reuse-values", "--set", "timeZone=Europe/Bucharest,triton.profile=cpu"
    )
    assert state() == (secret, certificate, "Europe/Bucharest")
    within("helm", "rollback", "retinue", 1)
    assert state() == (secret, certificate, "UTC")
    within("helm", "uninstall", "retinue")
    within(*install)
    assert state()[0] == secret


@pytest.mark.parametrize("folder", ["k8s", "k8s/cpu"])
def test_the_plain_manifests_apply(within, folder):
    applied = within("kubectl", "apply", "--warnings-as-errors", "-k", ROOT / folder).stdout
    assert applied.count("deployment.apps") == 6


def test_the_plain_manifests_are_what_the_chart_renders(tmp_path):
    need_programs("helm")
    run(ROOT / "k8s/generate", tmp_path)
    made = {file.relative_to(tmp_path): file.read_text() for file in tmp_path.rglob("*.yaml")}
    assert made == {name: (ROOT / "k8s" / name).read_text() for name in made} != {}, "run `make k8s`"


@pytest.mark.parametrize(
    "mistake", ["host=", "triton.profile=tpu", "hots=x", "postgresql.enabled=false", "dicom.senders={CAMERA}"]
)
def test_a_mistake_in_the_values_is_refused(mistake):
    need_programs("helm")
    assert run("helm", "template", CHART, "--set", "host=eyes.example.org", "--set", mistake, check=False).returncode


@pytest.mark.parametrize("values", VARIANTS[:3])
def test_every_setting_is_known_and_every_container_is_probed_and_sized(values):
    objects = render(**values)
    settings = {
        name.removeprefix("RETINUE_").lower()
        for name in named(objects, "ConfigMap")["retinue"]["data"]
        if name.startswith("RETINUE_")
    }
    assert settings <= set(Settings.model_fields)
    for one in (named(objects, "Deployment") | named(objects, "StatefulSet")).values():
        main, *_ = containers = one["spec"]["template"]["spec"]["containers"]
        assert {"startupProbe", "readinessProbe", "livenessProbe"} <= set(main)
        assert all(container["resources"]["requests"] for container in containers)
        assert all(container["image"].startswith(values.get("registry", "")) for container in containers)


def test_the_hospitals_own_servers_replace_the_bundled_ones_and_only_their_ports_open():
    objects = render(**OWN_SERVERS)
    assert (named(objects, "StatefulSet"), list(named(objects, "Secret"))) == ({}, ["tls"])
    egress = named(objects, "NetworkPolicy")["allocator"]["spec"]["egress"]
    assert sorted(rule["ports"][0]["port"] for rule in egress) == [4222, 6432]


def test_triton_asks_for_a_gpu_unless_told_that_there_is_none():
    for profile, wanted in (("gpu", 1), ("cpu", None)):
        pod = named(render(triton={"profile": profile}), "Deployment")["triton"]["spec"]["template"]["spec"]
        assert pod["containers"][0]["resources"]["limits"].get("nvidia.com/gpu") == wanted


def test_the_image_command_lists_all_that_must_be_mirrored():
    need_programs("helm")
    listed = run(ROOT / "image/build", "registry.example.org/eyes", environment={"BUILDER": "true"}).stdout
    pairs = [line.split() for line in listed.splitlines()]
    assert len(pairs) == 6
    assert all(mirrored == f"registry.example.org/eyes/{source.rpartition('/')[2]}" for source, mirrored in pairs)
