"""What can be checked of the demo cluster without a VM, and without changing this machine."""

import gzip
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.command import ROOT
from tests.support.site import closed_port_url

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
      vm = file.machine_config(name, :virtualbox, nil, nil, false)[:config].vm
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


def vagrant(folder, *arguments, **variables):
    environment = {"PATH": os.environ["PATH"], "HOME": folder, "VAGRANT_CHECKPOINT_DISABLE": "1"}
    environment["VAGRANT_NO_PLUGINS"] = "1"
    return call("vagrant", *arguments, cwd=folder, env=environment | variables)


def refusal(done):
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


@pytest.fixture
def validate(tmp_path):
    need("vagrant")
    shutil.copy(ROOT / "Vagrantfile", tmp_path)
    shutil.copytree(SCRIPTS, tmp_path / "vagrant")
    return lambda **variables: vagrant(tmp_path, "validate", "--ignore-provider", **variables)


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
    assert master["steps"]["start"][1]["RENDLER_RESOURCES"] == "cpus:2;mem:4096"
    assert master["box"] == ["rendler-debian-12", None]
    for command, _ in map(master["steps"].get, ["mesos", "rendler", "start"]):
        assert (ROOT / command.split()[1].removeprefix("/home/vagrant/hostfiles/")).is_file()


def test_the_variables_reach_every_machine(cluster):
    machines = cluster(
        RENDLER_AGENTS="2",
        RENDLER_NETWORK="10.141.141",
        RENDLER_CPUS="3",
        RENDLER_MEMORY="3072",
        RENDLER_START_SECONDS="600",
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
        assert variables == {"RENDLER_RESOURCES": "cpus:3;mem:2048", "RENDLER_START_SECONDS": "600"}


def test_a_cluster_that_exists_is_known_without_the_variables(cluster, tmp_path):
    folder = tmp_path / ".vagrant/machines/agent2/virtualbox"
    folder.mkdir(parents=True)
    (folder / "id").touch()
    (tmp_path / ".vagrant/engine").write_text("dask")
    machines = cluster()
    assert list(machines) == ["master", "agent1", "agent2"]
    steps = machines["agent2"]["steps"]
    assert "mesos" not in steps
    assert steps["start"][0].endswith("/start-dask.sh vagrant 192.168.56.12 192.168.56.10")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RENDLER_AGENTS", "two"),
        ("RENDLER_AGENTS", "90"),
        ("RENDLER_MEMORY", "2048"),
        ("RENDLER_ENGINE", "slurm"),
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
@pytest.mark.parametrize("script", [["start-mesos.sh"], ["start-dask.sh", "nobody"]])
def test_a_cluster_starts_only_on_a_private_address_of_the_machine(
    tmp_path, script, addresses, cause
):
    need("ip")
    # Should a check let it through, the script stops at not being root.
    (tmp_path / "id").write_text("#!/bin/sh\necho 1000\n")
    (tmp_path / "id").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert cause in refusal(call("sh", *script, *addresses, env=environment, cwd=SCRIPTS))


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


# What happens on the host before a VM is made. All cases share one Vagrant, which starts slowly.
PREPARE = """
require "json"
require "ostruct"
%w[box mesos_check providers].each { |name| require File.join(ENV["SCRIPTS"], "host", name) }
Vagrant.configure("2") { _1.vm.box = "none" }
at_exit do
  next if File.exist?("results.json") # Vagrant loads this file twice.

  vagrant = Vagrant::Environment.new(vagrantfile_name: "none")
  machine = OpenStruct.new(env: vagrant, ui: Vagrant::UI::Silent.new, provider_name: :libvirt)
  actions = {
    "mesos" => ->(settings) { Rendler::MesosCheck.new(settings, machine.ui).run; "passed" },
    "box" => ->(settings) { Rendler::Box.new(settings, machine).add.directory.to_s },
    "qemu" => lambda do |settings|
      (0..2).map do |index|
        provider, vm = OpenStruct.new, VagrantPlugins::Kernel_V2::VMConfig.new
        Rendler::Providers.new(settings, index).send(:qemu, provider, vm)
        provider.extra_qemu_args.join(" ")
      end
    end
  }
  clean = ENV.to_h
  results = JSON.parse(ENV["CASES"]).to_h do |name, variables|
    ENV.replace(clean.merge(variables.transform_keys { "RENDLER_#{_1}" }))
    [name, actions.fetch(name.split.first).call(Rendler::Settings.new(__dir__))]
  rescue Rendler::Failure => e
    [name, e.message]
  end
  File.write("results.json", results.to_json)
end
"""
ARCHITECTURE = "arm64" if platform.machine() in ("aarch64", "arm64") else "amd64"
SHARED = "file:///home/vagrant/hostfiles"


def mesos_cases(folder, keys):
    for suite, package in [("full", "aventer-mesos"), ("other", "aventer-mesos-dns")]:
        (index := folder / f"apt/dists/{suite}/main/binary-{ARCHITECTURE}").mkdir(parents=True)
        (index / "Packages.gz").write_bytes(gzip.compress(f"Package: {package}\n".encode()))
    valid, expired = keys.make("valid"), keys.make("expired", expires="1y")
    for key in (valid, expired):
        (folder / key).write_text(keys.export(key))
    (folder / "mesos.deb").write_bytes(b"package")

    def source(suite="full", key=valid, url=f"{SHARED}/apt"):
        return {
            "MESOS_SOURCE": f"{url} {suite} main",
            "MESOS_KEY_URL": f"{SHARED}/{key}",
            "MESOS_FINGERPRINT": key,
        }

    def deb(content):
        digest = hashlib.sha256(content).hexdigest()
        return {"MESOS_DEB": f"{SHARED}/mesos.deb", "MESOS_SHA256": digest}

    return {
        "mesos from a repository": source(),
        "mesos from a folder in the box": source(url="file:/no/such/folder"),
        "mesos from a file": deb(b"package"),
        "mesos without the package": source("other"),
        "mesos without the architecture": source("none"),
        "mesos with an expired key": source(key=expired),
        "mesos from a changed file": deb(b"another"),
    }


def box_cases(folder):
    call("qemu-img", "create", "-f", "qcow2", folder / "good.qcow2", "1M", check=True)
    image = (folder / "good.qcow2").read_bytes()
    (folder / "changed.qcow2").write_bytes(image + b"\0")
    digest = hashlib.sha512(image).hexdigest()
    (folder / "SHA512SUMS").write_text(f"{digest}  good.qcow2\n{digest}  changed.qcow2\n")
    url = folder.as_uri()
    return {
        "box from a changed image": {"IMAGE_URL": f"{url}/changed.qcow2"},
        "box from an unlisted image": {"IMAGE_URL": f"{url}/good"},
        "box with another pin": {"IMAGE_URL": f"{url}/good.qcow2", "IMAGE_SHA512": "0" * 128},
        "box over plain http": {"IMAGE_URL": f"{closed_port_url()}/good.qcow2"},
        "box": {"IMAGE_URL": f"{url}/good.qcow2"},  # last, since the others would find it
    }


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, keys):
    need("vagrant", "qemu-img")
    folder = tmp_path_factory.mktemp("host")
    cases = mesos_cases(folder, keys) | box_cases(folder) | {"qemu": {"AGENTS": "2"}}
    (folder / "Vagrantfile").write_text(PREPARE)
    done = vagrant(folder, "validate", "-p", SCRIPTS=SCRIPTS, CASES=json.dumps(cases))
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "results.json").read_text())


def test_the_host_is_prepared_or_says_why_not(prepared):
    causes = {
        "mesos from a repository": "passed",
        "mesos from a folder in the box": "passed",
        "mesos from a file": "passed",
        "mesos without the package": f"has no aventer-mesos for {ARCHITECTURE}.*ENGINE=dask",
        "mesos without the architecture": f"Could not fetch .*binary-{ARCHITECTURE}.*ENGINE=dask",
        "mesos with an expired key": f"The key at {SHARED}/\\w+ has expired.*ENGINE=dask",
        "mesos from a changed file": "The SHA-256 of .*ENGINE=dask",
        "box from a changed image": "The SHA-512 of .*changed.qcow2 is",
        "box from an unlisted image": "does not list good",
        "box with another pin": "The SHA-512 of .*, not 000",
        "box over plain http": "needs RENDLER_IMAGE_SHA512",
    }
    assert {
        name: prepared[name]
        for name, cause in causes.items()
        if not re.search(cause, prepared[name], re.DOTALL)
    } == {}


def test_the_box_has_a_grown_disk_and_a_seed_that_makes_vagrants_user(prepared, tmp_path):
    need("mtype")
    box, seed = Path(prepared["box"]), tmp_path / "seed.raw"
    assert "virtual size: 20 GiB" in call("qemu-img", "info", box / "system.qcow2").stdout
    call("qemu-img", "convert", box / "seed.qcow2", seed, check=True)
    assert "is CIDATA" in call("mdir", "-i", seed).stdout
    assert "instance-id" in json.loads(call("mtype", "-i", seed, "::meta-data").stdout)
    kind, text = call("mtype", "-i", seed, "::user-data").stdout.splitlines()
    (user,) = json.loads(text)["users"]
    assert (kind, user["name"], user["uid"]) == ("#cloud-config", "vagrant", os.getuid() or 1000)
    assert user["ssh_authorized_keys"][0].startswith("ssh-rsa ")


def test_qemu_links_each_agent_to_the_master_and_listens_on_loopback_only(prepared):
    master, *agents = (re.findall(r"localaddr=(\S+),udp=(\S+)", each) for each in prepared["qemu"])
    assert [[link[::-1]] for link in master] == agents
    hosts = re.findall(r"(?:hostfwd=tcp:|localaddr=)([^:]*)", " ".join(prepared["qemu"]))
    assert hosts == ["127.0.0.1"] * 7
