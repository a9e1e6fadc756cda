"""What can be checked of the demo cluster without a VM, and without changing this machine."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.command import ROOT

pytestmark = pytest.mark.slow
SCRIPTS = ROOT / "vagrant"

# Vagrant's own reading of the Vagrantfile. It runs as the tail of one, so that it needs no
# knowledge of where Vagrant keeps its Ruby.
DESCRIBE = """
require "json"
unless $describing
  $describing = true
  at_exit do
    file = Vagrant::Environment.new.vagrantfile
    machines = file.machine_names.to_h do |name|
      vm = file.machine_config(name, nil, nil)[:config].vm
      [name, {
        box: [vm.box, vm.box_url],
        networks: vm.networks.map { |kind, options| [kind, options[:ip] || options[:host_ip]] },
        folders: vm.synced_folders.values.reject { _1[:disabled] }.map { _1[:guestpath] },
        hardware: vm.get_provider_config(:virtualbox).customizations.map(&:last).flatten,
        steps: vm.provisioners.to_h { [_1.name, [_1.config.inline, _1.config.env]] },
      }]
    end
    File.write("machines.json", machines.to_json)
  end
end
"""


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"it needs {program}")


def call(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def refusal(done):
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


@pytest.fixture
def validate(tmp_path):
    need("vagrant")
    shutil.copy(ROOT / "Vagrantfile", tmp_path)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "VAGRANT_CHECKPOINT_DISABLE": "1",
    }
    return lambda **variables: call(
        "vagrant", "validate", "--ignore-provider", cwd=tmp_path, env=environment | variables
    )


@pytest.fixture
def cluster(tmp_path, validate):
    def machines(**variables):
        with (tmp_path / "Vagrantfile").open("a") as file:
            file.write(DESCRIBE)
        done = validate(**variables)
        assert done.returncode == 0, done.stderr
        return json.loads((tmp_path / "machines.json").read_text())

    return machines


def test_the_default_is_one_machine_that_is_closed_to_other_hosts(cluster):
    (master,) = cluster().values()
    assert sorted(master["networks"]) == [
        ["forwarded_port", "127.0.0.1"],  # Vagrant's own, for SSH
        ["private_network", "192.168.56.10"],
    ]
    assert master["folders"] == ["/home/vagrant/hostfiles"]
    assert master["steps"]["start"][1] == {"RENDLER_RESOURCES": "cpus:2;mem:4096"}
    for command, _ in master["steps"].values():
        assert (ROOT / command.split()[1].removeprefix("/home/vagrant/hostfiles/")).is_file()


def test_the_variables_reach_every_machine(cluster):
    machines = cluster(
        RENDLER_AGENTS="2",
        RENDLER_NETWORK="10.141.141",
        RENDLER_CPUS="3",
        RENDLER_MEMORY="3072",
        RENDLER_BOX="mine",
        RENDLER_BOX_URL="file:///mine.box",
        RENDLER_MESOS_SOURCE="file:/packages stable main",
    )
    assert list(machines) == ["master", "agent1", "agent2"]
    for number, machine in enumerate(machines.values(), 10):
        assert ["private_network", f"10.141.141.{number}"] in machine["networks"]
        assert machine["box"] == ["mine", ["file:///mine.box"]]
        assert {"3", "3072"} <= set(map(str, machine["hardware"]))
        assert machine["steps"]["mesos"][1] == {
            "RENDLER_MESOS_SOURCE": "file:/packages stable main"
        }
        command, variables = machine["steps"]["start"]
        assert command.endswith(f" 10.141.141.{number} 10.141.141.10")
        assert variables == {"RENDLER_RESOURCES": "cpus:3;mem:2048"}


def test_agents_that_exist_are_known_without_the_variable(cluster, tmp_path):
    folder = tmp_path / ".vagrant/machines/agent2/virtualbox"
    folder.mkdir(parents=True)
    (folder / "id").touch()
    assert list(cluster()) == ["master", "agent1", "agent2"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RENDLER_AGENTS", "two"),
        ("RENDLER_AGENTS", "90"),
        ("RENDLER_MEMORY", "2048"),
        ("RENDLER_NETWORK", "192.168.56.0/24"),
        ("RENDLER_NETWORK", "203.0.113"),
    ],
)
def test_a_bad_value_is_refused_in_one_line(validate, name, value):
    (line,) = refusal(validate(**{name: value})).splitlines()
    assert line.startswith(f"{name} must be")
    assert value in line


def test_shellcheck_passes():
    need("shellcheck")
    ci = [ROOT / ".ci/run", ROOT / ".ci/lint-js", ROOT / ".ci/install-npm"]
    done = call("shellcheck", "-x", *SCRIPTS.glob("*.sh"), *ROOT.glob("bin/*"), *ci, cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_windows_checkout_keeps_the_line_ends_of_scripts(tmp_path):
    need("git")
    for name in ("bin", "vagrant"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in (".gitattributes", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    for command in ("init", "add .", "checkout-index --all --prefix=out/"):
        call("git", "-c", "core.autocrlf=true", *command.split(), cwd=tmp_path, check=True)
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert {path.name for path in files if b"\r" in path.read_bytes()} <= {
        ".gitattributes",
        "README.md",
    }
    assert b"\r" in (tmp_path / "out/README.md").read_bytes()


@pytest.mark.parametrize(
    ("addresses", "cause"),
    [
        (["0.0.0.0", "127.0.0.1"], "'0.0.0.0' is not a private"),
        (["127.0.0.9", "172.32.0.1"], "'172.32.0.1' is not a private"),
        (["127.0.0.9", "127.0.0.1"], "no address 127.0.0.9"),
    ],
)
def test_mesos_starts_only_on_a_private_address_of_the_machine(tmp_path, addresses, cause):
    need("ip")
    # Should a check let it through, the script stops at not being root.
    (tmp_path / "id").write_text("#!/bin/sh\necho 1000\n")
    (tmp_path / "id").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert cause in refusal(call("sh", SCRIPTS / "start-mesos.sh", *addresses, env=environment))


class Keys:
    def __init__(self, home):
        self.home = home

    def gpg(self, *arguments, **options):
        plain = ["gpg", "--homedir", self.home, "--batch", "--passphrase", ""]
        return call(*plain, *arguments, check=True, **options).stdout

    def make(self, name, expires="never"):
        """Gives the fingerprint of a key from 2020."""
        then = "--faked-system-time=20200101T000000!"
        made = self.gpg(then, "--status-fd=1", "--quick-gen-key", name, "ed25519", "sign", expires)
        return made.split("KEY_CREATED P ")[1][:40]

    def export(self, *fingerprints):
        return "".join(self.gpg("--armor", "--export", each) for each in fingerprints)

    def fetch(self, served, fingerprint):
        file = self.home / "served.asc"
        file.write_text(served)
        return call("sh", SCRIPTS / "fetch-key.sh", file.as_uri(), fingerprint)


@pytest.fixture(scope="module")
def keys():
    need("gpg", "gpg-agent", "curl")
    # The agent's socket is in this folder, and a socket's path must be short.
    with tempfile.TemporaryDirectory() as home:
        yield Keys(Path(home))
        call("gpgconf", "--homedir", home, "--kill", "gpg-agent")


def test_the_pinned_key_is_taken_with_its_subkeys(keys):
    pinned = keys.make("pinned")
    keys.gpg("--quick-add-key", pinned, "ed25519", "sign")
    as_printed = f"{pinned[:20]} {pinned[20:]}".lower()
    assert keys.fetch(keys.export(pinned), as_printed).stdout == keys.export(pinned)


def test_another_key_is_refused_alone_or_beside_the_pinned_one(keys):
    pinned, other = keys.make("vendor"), keys.make("stranger")
    assert f"is {other}, not {pinned}" in refusal(keys.fetch(keys.export(other), pinned))
    assert "holds 2 keys" in refusal(keys.fetch(keys.export(pinned, other), pinned))


def test_a_key_id_is_no_fingerprint(keys):
    pinned = keys.make("short")
    assert "40 hexadecimal digits" in refusal(keys.fetch(keys.export(pinned), pinned[-16:]))


def test_an_expired_key_is_refused_until_it_is_renewed(keys):
    pinned = keys.make("old", expires="1y")
    assert "has expired" in refusal(keys.fetch(keys.export(pinned), pinned))
    keys.gpg("--quick-set-expire", pinned, "1y")
    assert keys.fetch(keys.export(pinned), pinned).stdout == keys.export(pinned)


def test_a_revoked_key_is_refused(keys):
    pinned = keys.make("lost")
    certificate = (keys.home / f"openpgp-revocs.d/{pinned}.rev").read_text()
    keys.gpg("--import", input=certificate.replace(":-----BEGIN", "-----BEGIN"))
    assert "has been revoked" in refusal(keys.fetch(keys.export(pinned), pinned))


def test_a_web_page_is_no_key(keys):
    assert "not an OpenPGP public key" in refusal(keys.fetch("<h1>Moved</h1>", "A" * 40))
