"""Both ends of an https connection that the proxy has opened."""

import functools
import ssl
import tempfile
from datetime import UTC, datetime, timedelta


@functools.cache
def as_server() -> ssl.SSLContext:
    """With a certificate that lives as long as the process, and that nothing is told to trust.

    A tab accepts it only because all its connections end at the proxy.
    """
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Rendler's proxy")
    builder = x509.CertificateBuilder(
        name,
        name,
        key.public_key(),
        x509.random_serial_number(),
        now - timedelta(days=1),
        now + timedelta(days=365),
    )
    pem = serialization.Encoding.PEM
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.set_alpn_protocols(["http/1.1"])
    with tempfile.NamedTemporaryFile() as file:  # ssl reads keys from files only.
        file.write(builder.sign(key, hashes.SHA256()).public_bytes(pem))
        file.write(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        file.flush()
        context.load_cert_chain(file.name)
    return context


@functools.cache
def as_client(*, insecure: bool = False) -> ssl.SSLContext:
    """It checks servers as the crawler does, since the browser no longer can."""
    import certifi

    context = ssl.create_default_context(cafile=certifi.where())
    if insecure:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
