"""Which user is at the other end of a connection on loopback."""

import functools
import os
import socket
import struct
from pathlib import Path

_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))  # see proc_net(5)
_ESTABLISHED = "01"


@functools.lru_cache(256)  # The tables are read once for a connection, not for each request.
def is_from_another_user(connection: socket.socket) -> bool:
    """Only Linux can tell. Root is let in, since it can read the run's folder anyway."""
    try:
        theirs = _as_listed(*connection.getpeername()[:2])
    except OSError:  # It has hung up already, so it could have been anyone.
        return True
    ours = _as_listed(*connection.getsockname()[:2])
    for table in filter(Path.exists, _TABLES):
        for fields in map(str.split, table.read_text().splitlines()[1:]):
            # An IPv6 socket lists an IPv4 address after a prefix.
            if fields[1].endswith(theirs) and fields[2].endswith(ours):
                return fields[3] != _ESTABLISHED or int(fields[7]) not in (0, os.getuid())
    return False


def _as_listed(host: str, port: int) -> str:
    packed = socket.inet_pton(socket.AF_INET6 if ":" in host else socket.AF_INET, host)
    return "".join(f"{word:08X}" for (word,) in struct.iter_unpack("=I", packed)) + f":{port:04X}"
