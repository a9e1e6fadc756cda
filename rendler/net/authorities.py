"""Files of certificate authorities: PEM, or DER and PKCS #7 as Windows exports them."""

import base64
import contextlib
import re
import ssl
import warnings
from collections.abc import Container, Iterable
from pathlib import Path

from rendler.common.errors import InputError
from rendler.common.limits import MAX_SETTINGS_BYTES
from rendler.common.saved_text import decode, read_bytes

_BLOCK = re.compile(r"-----BEGIN (?:CERTIFICATE|PKCS7)-----([^-]*)")
_DER = b"\x30\x82"  # a sequence whose length takes two bytes
_DEBIANS_PUBLIC = Path("/usr/share/ca-certificates/mozilla")


def read_authorities(path: Path, but: Container[bytes] = ()) -> list[bytes]:
    """Its certificates, as DER. A private key beside them is left out."""
    data = read_bytes(path, MAX_SETTINGS_BYTES)
    try:
        if blocks := [data] if data.startswith(_DER) else _blocks(decode(data)):
            return [each for block in blocks if block not in but for each in _certificates(block)]
    except ValueError:
        raise InputError(f"{path} holds a damaged certificate. Export it again, as PEM.") from None
    raise InputError(
        f"{path} holds no certificate. Give the authority's, which begins with "
        "-----BEGIN CERTIFICATE-----."
    )


def public_authorities() -> set[bytes]:
    """A system's bundle holds these too, and browsers know them already."""
    import certifi

    files = [Path(certifi.where()), *_DEBIANS_PUBLIC.glob("*.crt")]
    return {each for file in files for each in _blocks(file.read_text(encoding="latin-1"))}


def as_pem(certificates: Iterable[bytes]) -> str:
    return "".join(map(ssl.DER_cert_to_PEM_cert, dict.fromkeys(certificates)))


def _blocks(text: str) -> list[bytes]:
    """A CI's variable may have spaces or \\n where the lines ended."""
    return [base64.b64decode(re.sub(r"\\[rn]|\s+", "", x)) for x in _BLOCK.findall(text)]


def _certificates(block: bytes) -> list[bytes]:
    """Raises ValueError."""
    with contextlib.suppress(ssl.SSLError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=block)
        return [block]
    from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

    with warnings.catch_warnings(action="ignore"):  # Windows does not sort them as DER demands.
        return [x.public_bytes(Encoding.DER) for x in pkcs7.load_der_pkcs7_certificates(block)]
