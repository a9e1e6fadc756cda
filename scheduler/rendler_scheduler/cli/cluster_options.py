"""The options for a run on a cluster."""

import dataclasses
import re
from pathlib import Path
from typing import Any

import click
import msgspec

from rendler.common.errors import InputError
from rendler.model import cluster
from rendler.model.cluster import Cluster, Constraint, Containerizer
from rendler_scheduler.cli.config import typed_options
from rendler_scheduler.cli.values import FILE, Parsed, number, together

LOCAL = "local"
_FOR_DASK = {"master", "advertise", "blobs", "offer_timeout"}
_YEAR = 365 * 24 * 3600


def _constraint(text: str) -> Constraint:
    found = re.fullmatch(r"\s*([^\s=!]+)\s*(!?)=(.*)", text)
    values = tuple(each.strip() for each in found[3].split(",")) if found else ("",)
    if not found or not all(values) or values[0].startswith("="):
        raise ValueError("give NAME=VALUE or NAME!=VALUE, with commas between several values")
    return Constraint(found[1], values, bool(found[2]))


def _address(text: str) -> str:
    found = re.fullmatch(r"(\[[0-9a-fA-F:]+\]|[\w-]+(?:\.[\w-]+)*)(?::(\d{1,5}))?", text, re.ASCII)
    if not found or int(found[2] or 0) >> 16 or found[1] in ("0.0.0.0", "[::]"):
        raise ValueError("give the HOST or HOST:PORT at which agents reach this machine")
    return text


def _blobs(text: str) -> str:
    path = text.removeprefix("file://")
    if not re.fullmatch(r"/[^*?[]*|s3://[\w.-]+(/[\w./=-]*)?", path) or not path.isprintable():
        # Click's own error would quote the value, and with it any secret.
        raise InputError(
            "--blobs takes a shared folder's absolute path, or s3://BUCKET/PREFIX. "
            "Credentials go in each machine's environment."
        )
    return path


def _word(text: str) -> str:
    if not re.fullmatch(r"\S+", text) or not text.isprintable():
        raise ValueError("give one word")
    return text


cluster_options = together(
    click.option(
        "--master",
        metavar="ADDRESS",
        help="Run on Mesos: [https://]HOST:PORT[,…], zk://HOST:PORT[,…]/PATH or file://PATH. "
        f"Or on Dask: dask://HOST:PORT.  [default: {LOCAL}, which is this machine]",
    ),
    click.option("--master-ca", type=FILE, help="Trust this CA for the master's https."),
    click.option("--credential", type=FILE, help="The framework's principal and secret."),
    click.option("--role", type=Parsed("NAME", _word), help="The Mesos role.  [default: *]"),
    click.option(
        "--user",
        type=Parsed("NAME", _word),
        help="Whom executors run as. Not root, if you can help it.  [default: you]",
    ),
    click.option(
        "--max-cpus", type=number("N", 0.75, 1e6), help="The most CPUs to hold on the cluster."
    ),
    click.option(
        "--constraint",
        type=Parsed("NAME=VALUE", _constraint),
        multiple=True,
        help="Only agents with this attribute or hostname; with !=, only others. Repeatable.",
    ),
    click.option(
        "--executor-command",
        metavar="COMMAND",
        help="The shell command that starts an executor.  [default: this Python, by its path]",
    ),
    click.option(
        "--executor-image",
        type=Parsed("IMAGE", _word),
        help="Start executors in this Docker image, which has Rendler and the browsers.",
    ),
    click.option(
        "--containerizer",
        type=click.Choice(Containerizer, case_sensitive=False),
        help="What runs --executor-image.  [default: mesos]",
    ),
    click.option(
        "--advertise",
        type=Parsed("HOST[:PORT]", _address),
        help="Where agents reach this machine.  [default: the address that reaches the master]",
    ),
    click.option(
        "--blobs",
        type=Parsed("URL", _blobs),
        help="A shared folder or s3://BUCKET/PREFIX, through which executors pass pictures.",
    ),
    click.option(
        "--failover-timeout",
        type=number("SECONDS", 0, _YEAR),
        help="How long Mesos keeps the executors after a crash, and Rendler waits for a lost "
        f"master.  [default: {cluster.FAILOVER_TIMEOUT:g}]",
    ),
    click.option(
        "--offer-timeout",
        type=number("SECONDS", 1, _YEAR),
        help=f"How long to wait on a full cluster.  [default: {cluster.OFFER_TIMEOUT:g}]",
    ),
)


@dataclasses.dataclass(frozen=True)
class ClusterChoice:
    """What the command line says of the cluster, and what rendler.toml does."""

    typed: dict[str, Any]
    configured: dict[str, Any]

    @classmethod
    def take_from(cls, options: dict[str, Any], context: click.Context) -> "ClusterChoice":
        values = {name: options.pop(name) for name in Cluster.__struct_fields__}
        given = {
            name: str(value.resolve()) if isinstance(value, Path) else value
            for name, value in values.items()
            if value not in (None, ())
        }
        typed = typed_options(context)
        return cls({k: v for k, v in given.items() if k in typed}, given)

    def for_new_run(self) -> Cluster | None:
        return self._cluster(self.configured)

    def for_resuming(self, earlier: Cluster | None) -> Cluster | None:
        """A run stays where it was, unless the command line moves it."""
        if earlier:
            return self._cluster(msgspec.structs.asdict(earlier) | self.typed)
        return self._cluster(self.configured if "master" in self.typed else {})

    def _cluster(self, values: dict[str, Any]) -> Cluster | None:
        if values.get("master", LOCAL).startswith(cluster.DASK):
            if stray := sorted(self.typed.keys() - _FOR_DASK):
                raise InputError(f"--{stray[0].replace('_', '-')} is for Mesos, not for Dask.")
            return Cluster(**{name: values[name] for name in values.keys() & _FOR_DASK})
        if values.get("master", LOCAL) != LOCAL:
            return Cluster(**values)
        if stray := sorted(self.typed.keys() - {"master"}):
            raise InputError(f"--{stray[0].replace('_', '-')} is for a cluster. Give --master too.")
        return None
