"""Where the masters are: given by address, or named by ZooKeeper."""

import contextlib
import logging
import re
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from rendler.common.errors import InputError
from rendler.common.saved_text import read_text
from rendler.mesos.messages import Address
from rendler.mesos.wire import WireError

_PORT = 5050
_ZOOKEEPER_SECONDS = 8
_HOST = r"(?:\[[0-9a-fA-F:]+\]|[\w-]+(?:\.[\w-]+)*\.?)(?::\d{1,5})?"
_HOSTS = rf"(?P<hosts>{_HOST}(?:,{_HOST})*)"
_DIRECT = re.compile(rf"(?:(?P<scheme>https?)://|master@)?{_HOSTS}/?(?:#.*)?", re.ASCII)
_ZOOKEEPER = re.compile(rf"zk://(?:(?P<login>.+)@)?{_HOSTS}(?P<path>/[^\s@]*)", re.ASCII)


class _MasterInfo(msgspec.Struct):
    address: Address


@dataclass(frozen=True)
class Masters:
    hosts: tuple[str, ...]  # the masters', or with a path, ZooKeeper's
    scheme: str
    path: str | None = None
    login: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str, *, https: bool = False) -> "Masters":
        """As Mesos's own --master: a `file://` holds the address. Errors never repeat the text."""
        if text.startswith("file://"):
            text = read_text(Path(text.removeprefix("file://")))
        found = _ZOOKEEPER.fullmatch(text.strip()) or _DIRECT.fullmatch(text.strip())
        hosts = found["hosts"].split(",") if found else []
        ports = [int(port) for host in hosts for port in re.findall(r":(\d+)$", host)]
        if not found or not all(0 < port < 1 << 16 for port in ports):
            raise InputError(
                "--master takes HOST:PORT, https://HOST:PORT, zk://HOST:PORT/PATH or "
                "dask://HOST:PORT. A principal and its secret go in --credential FILE."
            )
        scheme = found.groupdict().get("scheme") or ("https" if https else "http")
        if found.re is _ZOOKEEPER:
            return cls(tuple(hosts), scheme, found["path"], found["login"])
        return cls(tuple(h if re.search(r":\d+$", h) else f"{h}:{_PORT}" for h in hosts), scheme)

    def __str__(self) -> str:
        """Without ZooKeeper's password."""
        if self.path:
            return f"zk://{','.join(self.hosts)}{self.path}"
        return "https://" * (self.scheme == "https") + ",".join(self.hosts)

    def candidates(self) -> tuple[str, ...]:
        """Each is HOST:PORT. One that does not lead will redirect to the leader."""
        return (self._leader(),) if self.path else self.hosts

    def _leader(self) -> str:
        from kazoo.client import KazooClient
        from kazoo.exceptions import AuthFailedError, KazooException, NoAuthError, NoNodeError
        from kazoo.handlers.threading import KazooTimeoutError

        logging.getLogger("kazoo").addHandler(logging.NullHandler())
        logins = [("digest", self.login)] if self.login else None
        client = KazooClient(",".join(self.hosts), _ZOOKEEPER_SECONDS, auth_data=logins)
        try:
            client.start(_ZOOKEEPER_SECONDS)
            # The node with the lowest number is the leader. Other nodes belong to the log.
            names = sorted(n for n in client.get_children(self.path) if n.startswith("json.info_"))
            if not names:
                raise NoNodeError
            data, _ = client.get(f"{self.path}/{names[0]}")
            address = msgspec.json.decode(data, type=_MasterInfo).address
        except (NoAuthError, AuthFailedError):
            reason = "ZooKeeper wants a login, as in zk://USER:PASSWORD@HOST:PORT/PATH"
            raise WireError(reason, is_permanent=True) from None
        except (NoNodeError, msgspec.DecodeError):
            raise WireError(f"ZooKeeper names no leader under {self.path}") from None
        except (KazooException, KazooTimeoutError):
            raise WireError("ZooKeeper is silent") from None
        finally:
            with contextlib.suppress(KazooException):
                client.stop()
                client.close()
        # A certificate is made out to the name, but the address needs no DNS.
        host = address.hostname if self.scheme == "https" else address.ip
        return f"{host or address.hostname or address.ip}:{address.port}"
