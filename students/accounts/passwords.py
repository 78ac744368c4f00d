import re
import secrets
from collections.abc import Iterator
from datetime import timedelta
from itertools import count

from django.contrib.auth.hashers import Argon2PasswordHasher, make_password
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from students.models import User
from students.names import fold

FIRST_PASSWORD_LIFE = timedelta(days=14)
FIRST_PASSWORD_LETTERS = 12
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
_LOCAL_WORDS = (
    "si tu mat khau truong lop thpt hoc sinh giao vien van quan tri admin viet nam anh yeu em abc"
).split()
_MANY_WORDS = 25  # letters; so long a phrase is hard to guess whatever its words


class Argon2Hasher(Argon2PasswordHasher):
    """OWASP's parameters.

    Django's take 100 MiB each, too much when a class signs in at once on one PC.
    """

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1


class _FirstPasswordHasher(Argon2Hasher):
    """Cheap, so that 500 logins take seconds.

    The password's 59 random bits are what resists guessing.
    """

    time_cost = 1
    memory_cost = 1024


class LocalWordsValidator:
    """Django's list of common passwords is English.

    Here the first guesses are `matkhau123` and `nguyenvanan2009`.
    """

    def validate(self, password: str, user: User | None = None) -> None:
        own = f"{user.full_name} {user.username} {user.school or ''}" if user else ""
        words = [*_LOCAL_WORDS, *re.findall("[a-z]+", fold(own))]
        letters = "".join(re.findall("[a-z]+", fold(password)))
        if 0 < len(letters) < _MANY_WORDS and _spelled_with(letters, words):
            raise ValidationError(self.get_help_text())

    def get_help_text(self) -> str:
        return _(
            "Add a word other than your name, your school's or an everyday one such as “matkhau”."
        )


def _spelled_with(letters: str, words: list[str]) -> bool:
    """Whether the letters are these words end to end, as "matkhau" is "mat" and "khau"."""
    reached = {0}  # the positions at which a word can start
    for start in range(len(letters)):
        if start in reached:
            reached |= {start + len(word) for word in words if letters.startswith(word, start)}
    return len(letters) in reached


def new_seed() -> str:
    return secrets.token_urlsafe()


def passwords_from(seed: str) -> Iterator[str]:
    """Endless passwords such as `k3vd-9xqa-mm7p`. The same seed gives the same ones."""
    for number in count():
        bits = int.from_bytes(
            salted_hmac("handout", f"{seed} {number}", algorithm="sha256").digest()
        )
        letters = ""
        for _place in range(FIRST_PASSWORD_LETTERS):
            bits, index = divmod(bits, len(_UNMISTAKABLE))
            letters += _UNMISTAKABLE[index]
        yield f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


def random_password() -> str:
    return next(passwords_from(new_seed()))


def hash_random_password(password: str) -> str:
    return make_password(password, hasher=_FirstPasswordHasher())


def set_first_password(user: User, password: str) -> None:
    """Give the unsaved user a password to hand over. Changing the hash also ends their sessions."""
    user.password = hash_random_password(password)
    user.first_password_expires = timezone.now() + FIRST_PASSWORD_LIFE
