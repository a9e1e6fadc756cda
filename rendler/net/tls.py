"""TLS contexts: for the connections that the proxy opens, and for a cluster's endpoint."""

import functools
import ipaddress
import ssl
import tempfile
from datetime import UTC, datetime

# Any machine's clock lies between these. RFC 5280, 4.1.2.5 has the second for "does not expire".
_VALID_FROM = datetime(1970, 1, 1, tzinfo=UTC)
_VALID_UNTIL = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)


def self_signed(host: str) -> tuple[ssl.SSLContext, str]:
    """A server's context, and its certificate as PEM. The new key ends with the context."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    alternative_name: x509.GeneralName
    try:
        alternative_name = x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        alternative_name = x509.DNSName(host)
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Rendler")
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), _VALID_FROM, _VALID_UNTIL
    ).add_extension(x509.SubjectAlternativeName([alternative_name]), critical=False)
    pem = serialization.Encoding.PEM
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.set_alpn_protocols(["http/1.1"])
    with tempfile.NamedTemporaryFile() as file:  # ssl reads keys from files only.
        file.write(certificate)
        file.write(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        file.flush()
        context.load_cert_chain(file.name)
    return context, certificate.decode()


def pinned_to(certificate: str) -> ssl.SSLContext:
    """A client's context that trusts this certificate alone, under whatever name it is reached."""
    context = ssl.create_default_context(cadata=certificate)
    context.check_hostname = False
    return context


@functools.cache
def as_server() -> ssl.SSLContext:
    """The proxy's, with a certificate that nothing is told to trust.

    A tab accepts it only because all its connections end at the proxy.
    """
    return self_signed("proxy.invalid")[0]


@functools.cache
def as_client(authorities: str = "", *, insecure: bool = False) -> ssl.SSLContext:
    """The proxy's. It checks servers as a browser does, since the browser no longer can."""
    import certifi

    context = ssl.create_default_context(cafile=certifi.where(), cadata=authorities or None)
    context.hostname_checks_common_name = False
    # Any given certificate may end a chain. Python 3.13's strict mode refuses home-made ones.
    context.verify_flags = ssl.VERIFY_X509_TRUSTED_FIRST | ssl.VERIFY_X509_PARTIAL_CHAIN
    if insecure:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
