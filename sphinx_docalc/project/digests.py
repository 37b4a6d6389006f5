"""Short names for plain data, by which a build knows what hasn't changed."""

from hashlib import blake2b


def digest_of(*things: object) -> str:
    return blake2b(repr(things).encode(), digest_size=16).hexdigest()
