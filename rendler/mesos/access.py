"""How to reach a cluster's masters and be let in. Errors never repeat a secret."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import urllib3

from rendler.common.errors import InputError
from rendler.common.saved_text import read_text
from rendler.mesos.masters import Masters
from rendler.model.cluster import Cluster


class _Credential(msgspec.Struct):
    principal: str
    secret: str


@dataclass(frozen=True)
class Access:
    masters: Masters
    principal: str | None = None
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    tls: ssl.SSLContext | None = None

    @classmethod
    def to(cls, cluster: Cluster) -> "Access":
        masters = Masters.parse(cluster.master, https=bool(cluster.master_ca))
        tls = _trusting(cluster.master_ca) if cluster.master_ca else None
        if not cluster.credential:
            return cls(masters, tls=tls)
        credential = _read_credential(Path(cluster.credential))
        login = f"{credential.principal}:{credential.secret}"
        headers = urllib3.make_headers(basic_auth=login, basic_auth_encoding="utf-8")
        return cls(masters, credential.principal, headers, tls)


def _read_credential(path: Path) -> _Credential:
    """The JSON of Mesos's own --credential, or the two words that its older releases took."""
    text = read_text(path).strip()
    try:
        if text.startswith("{"):
            return msgspec.json.decode(text, type=_Credential)
        principal, secret = text.split()
    except (ValueError, msgspec.DecodeError):
        raise InputError(
            f'{path} must hold {{"principal": "…", "secret": "…"}}, or those two words on a line.'
        ) from None
    return _Credential(principal, secret)


def _trusting(ca_file: str) -> ssl.SSLContext:
    # Bundles have comments that are not ASCII. With no text, the system's CAs would be trusted.
    pem = read_text(Path(ca_file)).encode("ascii", "ignore").decode() + "\n"
    try:
        return ssl.create_default_context(cadata=pem)
    except OSError:
        raise InputError(f"{ca_file} cannot be read as certificates in PEM format.") from None
