from students.accounts.passwords import Argon2Hasher


class QuickHasher(Argon2Hasher):
    """For tests in this process. Real servers, and the test of its strength, use the real one."""

    time_cost = 1
    memory_cost = 8
