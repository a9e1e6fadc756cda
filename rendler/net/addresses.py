"""This machine's address, as another one sees it. Nothing here sends a packet."""

import socket


def address_towards(host: str) -> str:
    """Raises OSError if there is no route, and that or UnicodeError for a name that is unknown."""
    family, address = resolve(host, 9)  # Any port will do.
    with socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.connect(address)
        return str(probe.getsockname()[0])


def resolve(host: str, port: int) -> tuple[socket.AddressFamily, tuple[str, int]]:
    """IPv4 first, since Mesos and many containers have nothing else."""
    family, *_, address = min(socket.getaddrinfo(host, port), key=lambda each: each[0])
    return family, (str(address[0]), port)
