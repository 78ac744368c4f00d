"""A backup under a passphrase, for carrying away.

libsodium does the work: Argon2id, then its secretstream.

The file is MAGIC, the salt, the stream's header, and sealed chunks, each after its length in four
bytes. The first chunk is empty, which tells a wrong passphrase from a damaged file. The last is
marked, which shows a file cut short.
"""

import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedWriter, RawIOBase
from typing import IO, Any

from nacl import bindings as sodium
from nacl.exceptions import CryptoError
from nacl.pwhash import argon2id

from students.core.messages import InputError, gettext_noop
from students.operations.backups.archive import DAMAGED

SUFFIX = ".situ"
MAGIC = b"Si Tu encrypted backup 1\n"
SHORTEST_PASSPHRASE = 12
_CHUNK = 2**20
_MORE = sodium.crypto_secretstream_xchacha20poly1305_TAG_MESSAGE
_LAST = sodium.crypto_secretstream_xchacha20poly1305_TAG_FINAL

NEEDS_PASSPHRASE = gettext_noop(
    "This backup is encrypted. Give the passphrase that was chosen for it."
)
WRONG_PASSPHRASE = gettext_noop("This is not the passphrase of this backup. Nothing was changed.")
WEAK_PASSPHRASE = gettext_noop(
    "Use at least %(count)s characters, and not digits alone. A few words will do."
)


def check_strength(passphrase: str) -> None:
    typed = _normalised(passphrase)
    if len(typed) < SHORTEST_PASSPHRASE or typed.isdigit() or len(set(typed)) < 5:
        raise InputError(WEAK_PASSPHRASE, count=SHORTEST_PASSPHRASE)


def is_encrypted(file: IO[bytes]) -> bool:
    start = file.read(len(MAGIC))
    file.seek(0)
    return start == MAGIC


def encrypted(file: IO[bytes], passphrase: str) -> Iterator[bytes]:
    """Closes the file."""
    with file:
        seal = _Seal(passphrase)
        yield seal.start
        while chunk := file.read(_CHUNK):
            yield seal(chunk)
        yield seal(b"", _LAST)


@contextmanager
def encrypting(target: IO[bytes], passphrase: str) -> Iterator[IO[bytes]]:
    """A file to write to, so that nothing reaches the target's disk in the clear."""
    seal = _Seal(passphrase)
    target.write(seal.start)
    with BufferedWriter(_Sealing(target, seal), _CHUNK) as file:
        yield file
    target.write(seal(b"", _LAST))


def in_the_clear(file: IO[bytes], passphrase: str) -> Iterator[bytes]:
    """The zip, whether the file is encrypted or not. Trust none of it before the end."""
    if not is_encrypted(file):
        return iter(lambda: file.read(_CHUNK), b"")
    if not passphrase:
        raise InputError(NEEDS_PASSPHRASE)
    return _decrypted(file, passphrase)


def _decrypted(file: IO[bytes], passphrase: str) -> Iterator[bytes]:
    _read(file, len(MAGIC))
    key = _key(passphrase, _read(file, argon2id.SALTBYTES))
    header = _read(file, sodium.crypto_secretstream_xchacha20poly1305_HEADERBYTES)
    state = sodium.crypto_secretstream_xchacha20poly1305_state()
    sodium.crypto_secretstream_xchacha20poly1305_init_pull(state, header, key)
    refusal, tag = WRONG_PASSPHRASE, _MORE
    while tag != _LAST:
        sealed = _read(file, int.from_bytes(_read(file, 4)))
        try:
            chunk, tag = sodium.crypto_secretstream_xchacha20poly1305_pull(state, sealed)
        except CryptoError as error:
            raise InputError(refusal) from error
        refusal = DAMAGED
        yield chunk


def _read(file: IO[bytes], size: int) -> bytes:
    content = file.read(min(size, 2 * _CHUNK))
    if len(content) < size:
        raise InputError(DAMAGED)
    return content


def _key(passphrase: str, salt: bytes) -> bytes:
    """The costs are part of the format: other ones need a new MAGIC."""
    size = sodium.crypto_secretstream_xchacha20poly1305_KEYBYTES
    return argon2id.kdf(size, _normalised(passphrase).encode(), salt, opslimit=3, memlimit=2**27)


def _normalised(passphrase: str) -> str:
    """Keyboards differ in whether "ệ" is one character or three."""
    return unicodedata.normalize("NFC", passphrase.strip())


class _Seal:
    def __init__(self, passphrase: str) -> None:
        salt = secrets.token_bytes(argon2id.SALTBYTES)
        self._state = sodium.crypto_secretstream_xchacha20poly1305_state()
        header = sodium.crypto_secretstream_xchacha20poly1305_init_push(
            self._state, _key(passphrase, salt)
        )
        self.start = MAGIC + salt + header + self(b"")

    def __call__(self, chunk: bytes, tag: int = _MORE) -> bytes:
        sealed = sodium.crypto_secretstream_xchacha20poly1305_push(self._state, chunk, tag=tag)
        return len(sealed).to_bytes(4) + sealed


class _Sealing(RawIOBase):
    def __init__(self, target: IO[bytes], seal: _Seal) -> None:
        self._target, self._seal = target, seal

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        chunk = bytes(content[:_CHUNK])
        self._target.write(self._seal(chunk))
        return len(chunk)
