"""Telling the public internet's addresses from those of this machine and its networks."""

import ipaddress

from rendler.common.errors import PageError
from rendler.model.reasons import Why

# RFC 6052: a gateway turns these into the IPv4 address in their last 32 bits.
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
REFUSAL = Why.PRIVATE_ADDRESS.value


class PrivateAddressError(PageError):
    """The page lies at an address that is not public, and those are not allowed."""


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64 or int(address) >> 32 == 0:
            address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local:
            return False
        else:
            address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast
