"""A private certificate authority, and a server's certificate from it."""

import ipaddress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


class Authority:
    def __init__(self, file):
        self.file, self._key = file, _new_key()
        self._name = _named(file.stem)
        self._sign(self._name, self._key, x509.BasicConstraints(ca=True, path_length=0), file)

    def certify(self, address, folder):
        """Under the names that Neo4j looks for."""
        key, names = _new_key(), x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))])
        self._sign(_named("server"), key, names, folder / "public.crt")
        (folder / "private.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))

    def _sign(self, subject, key, extension, file):
        now, day = datetime.now(UTC), timedelta(days=1)
        draft = x509.CertificateBuilder(
            self._name, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        signed = draft.add_extension(extension, critical=False).sign(self._key, hashes.SHA256())
        file.write_bytes(signed.public_bytes(Encoding.PEM))


def _new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def _named(name):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
