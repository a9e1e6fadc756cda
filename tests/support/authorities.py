"""A private certificate authority, and the servers' certificates that it signs."""

import ipaddress
import ssl
import tempfile
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM


class Authority:
    def __init__(self, name="Root", parent=None):
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = x509.Name.from_rfc4514_string(f"CN={name}")
        is_authority = x509.BasicConstraints(ca=True, path_length=None)
        self.certificate = (parent or self)._sign(self._name, self._key, [is_authority])
        self.pem = self.certificate.public_bytes(PEM).decode()

    def server(self, host="127.0.0.1", days_left=1):
        """A context for `Site`. Without a host, it has only the common name localhost."""
        key = ec.generate_private_key(ec.SECP256R1())
        is_address = host and host[0].isdigit()
        name = x509.IPAddress(ipaddress.ip_address(host)) if is_address else x509.DNSName(host)
        names = [x509.SubjectAlternativeName([name])] if host else []
        leaf = self._sign(x509.Name.from_rfc4514_string("CN=localhost"), key, names, days_left)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(leaf.public_bytes(PEM).decode() + self.pem + key_as_pem(key))
            file.flush()
            context.load_cert_chain(file.name)
        return context

    def _sign(self, name, key, extensions, days_left=1):
        now, number = datetime.now(UTC), x509.random_serial_number()
        validity = now - timedelta(days=9), now + timedelta(days=days_left)
        builder = x509.CertificateBuilder(self._name, name, key.public_key(), number, *validity)
        for each in extensions:
            builder = builder.add_extension(each, critical=False)
        return builder.sign(self._key, hashes.SHA256())


def key_as_pem(key=None):
    key = key or ec.generate_private_key(ec.SECP256R1())
    form = serialization.PrivateFormat.PKCS8
    return key.private_bytes(PEM, form, serialization.NoEncryption()).decode()
