"""This machine's addresses. Nothing here sends a packet."""

import itertools
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from rendler.common.errors import InputError, RendlerError
from rendler.model.pages import Page
from rendler.model.plan import Plan
from rendler.net.addresses import address_towards, resolve
from rendler.web import urls


def is_this_machine(host: str) -> bool:
    try:
        _listen(host, 0).close()
    except OSError:
        return False
    return True


def loopback_origin(plan: Plan, pages: Iterable[Page]) -> str | None:
    """An origin that agents would have to fetch, and that only this machine can reach."""
    given = itertools.takewhile(lambda page: page.depth == 0, pages)
    sides = list(filter(plan.is_live, plan.sides))
    named = itertools.chain(
        (page.url_of(side) for page in given for side in sides), plan.extra_urls
    )
    origins = (each for each in set(map(urls.origin, named)) if urls.host(each) not in plan.folders)
    return min(filter(urls.is_loopback, origins), default=None)


def check_reach(loopback_origin: str | None, host: str, machine: str) -> None:
    """Refuse a run whose site is on loopback, if the cluster's machine at `host` is another."""
    if loopback_origin and not is_this_machine(host):
        raise InputError(
            f"{loopback_origin} is on this machine's loopback, which the {machine} "
            "cannot reach. Give an address that it can, or a folder."
        )


def listen_for_agents(master: str, advertise: str | None) -> tuple[socket.socket, str]:
    """A listening socket, and its URL for agents. `master` and `advertise` are HOST[:PORT]."""
    given = urlsplit(f"//{advertise or ''}")
    host = given.hostname or _address_towards(master)
    # Behind NAT or in a container, the address that others use is none of the machine's own.
    own = host if is_this_machine(host) else _address_towards(master)
    if own != host and not given.port:
        raise InputError(
            f"--advertise {host} is not an address of this machine. "
            "If it forwards a port to here, give that too: HOST:PORT."
        )
    try:
        listener = _listen(own, given.port or 0)
    except OSError as error:
        raise RendlerError(f"Cannot listen on {own}:{given.port}: {error.strerror}.") from None
    name = f"[{host}]" if ":" in host else host
    return listener, f"https://{name}:{listener.getsockname()[1]}"


def _address_towards(master: str) -> str:
    try:
        return address_towards(urlsplit(f"//{master}").hostname or "")
    except (OSError, UnicodeError) as error:
        reason = "its name is not known"
        if isinstance(error, OSError) and not isinstance(error, socket.gaierror):
            reason = str(error.strerror).lower()
        raise RendlerError(f"The master at {master} cannot be reached: {reason}.") from None


def _listen(host: str, port: int) -> socket.socket:
    family, address = resolve(host, port)
    return socket.create_server(address, family=family, backlog=1024)
